/*
 * Licensed under the Apache License, Version 2.0 (the "License");
 * you may not use this file except in compliance with the License.
 * You may obtain a copy of the License at
 *
 *     http://www.apache.org/licenses/LICENSE-2.0
 *
 * Unless required by applicable law or agreed to in writing, software
 * distributed under the License is distributed on an "AS IS" BASIS,
 * WITHOUT WARRANTIES OR CONDITIONS OF ANY KIND, either express or implied.
 * See the License for the specific language governing permissions and
 * limitations under the License.
 */
package io.hudimor.reader.merge;

import com.google.common.collect.ImmutableList;
import io.hudimor.reader.merge.RowComparison.Side;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.Type;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.lang.Math.max;

/**
 * The rows of two sides, within a memory budget. Past it they are dealt out to disk by the hash of their key, and come back
 * one partition at a time, so that the rows of a key come back together.
 */
final class UnmatchedRows
{
    private static final int PARTITION_BITS = 5;
    private static final int PARTITIONS = 1 << PARTITION_BITS;
    private static final int MAX_DEPTH = 3;
    // Below this, another level of partitions would take more memory than it saves
    private static final long MIN_PARTITION_BUDGET = 16 << 20;

    private final List<Type> types;
    private final RowMatcher keys;
    private final long budgetBytes;
    private final SpillStore spill;
    private final int depth;
    private final List<List<BlockBuilder>> held;
    // The partitions of one side, then those of the other
    private final List<SpillStream> streams = new ArrayList<>();
    private @Nullable RowCodec codec;
    private @Nullable UnmatchedRows partition;
    private int finishedPartitions;

    UnmatchedRows(List<Type> types, RowMatcher keys, long budgetBytes, SpillStore spill, int depth)
    {
        this.types = types;
        this.keys = keys;
        this.budgetBytes = budgetBytes;
        this.spill = spill;
        this.depth = depth;
        this.held = new ArrayList<>(ImmutableList.of(newColumns(), newColumns()));
    }

    void add(Side side, Page rows)
    {
        if (codec != null) {
            deal(codec, side, rows);
            return;
        }
        for (int channel = 0; channel < types.size(); channel++) {
            held.get(side.ordinal()).get(channel).appendBlockRange(rows.getBlock(channel), 0, rows.getPositionCount());
        }
        if (depth < MAX_DEPTH && retainedBytes() > budgetBytes) {
            Stream.generate(() -> new SpillStream(spill)).limit(2 * PARTITIONS).forEach(streams::add);
            codec = new RowCodec(types);
            deal(codec, Side.BEFORE, take(Side.BEFORE));
            deal(codec, Side.AFTER, take(Side.AFTER));
        }
    }

    /**
     * Does a bounded amount of work, and returns true when all rows have been given out.
     *
     * @param sink takes the rows before and the rows after of some keys, at most once in a call
     */
    boolean drainSome(BiConsumer<Page, Page> sink)
    {
        if (codec == null) {
            sink.accept(take(Side.BEFORE), take(Side.AFTER));
            return true;
        }
        if (partition == null) {
            streams.forEach(SpillStream::finishWriting);
            partition = new UnmatchedRows(types, keys, max(budgetBytes, MIN_PARTITION_BUDGET), spill, depth + 1);
        }
        for (Side side : Side.values()) {
            SpillStream stream = stream(side, finishedPartitions);
            if (stream.hasNextChunk()) {
                List<BlockBuilder> columns = newColumns();
                codec.read(stream.nextChunk(), new IntArrayList(), columns);
                partition.add(side, toPage(columns));
                return false;
            }
        }
        if (partition.drainSome(sink)) {
            partition = null;
            finishedPartitions++;
        }
        return finishedPartitions == PARTITIONS;
    }

    long retainedBytes()
    {
        return held.stream().flatMap(List::stream).mapToLong(BlockBuilder::getRetainedSizeInBytes).sum()
                + streams.stream().mapToLong(SpillStream::retainedBytes).sum()
                + (partition == null ? 0 : partition.retainedBytes());
    }

    private void deal(RowCodec rowCodec, Side side, Page rows)
    {
        long[] hashes = keys.hashes(rows);
        int shift = Long.SIZE - PARTITION_BITS * (depth + 1);
        for (int row = 0; row < hashes.length; row++) {
            rowCodec.write(row, rows, row, stream(side, (int) (hashes[row] >>> shift) & (PARTITIONS - 1)));
        }
    }

    private SpillStream stream(Side side, int index)
    {
        return streams.get(side.ordinal() * PARTITIONS + index);
    }

    private Page take(Side side)
    {
        return toPage(held.set(side.ordinal(), newColumns()));
    }

    private List<BlockBuilder> newColumns()
    {
        return types.stream().map(type -> type.createBlockBuilder(null, 0)).collect(toImmutableList());
    }

    private static Page toPage(List<BlockBuilder> columns)
    {
        return new Page(columns.stream().map(BlockBuilder::build).toArray(Block[]::new));
    }
}
