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
import io.hudimor.reader.merge.HashSpiller.Input;
import io.hudimor.reader.merge.HashSpiller.Partitions;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.Type;
import it.unimi.dsi.fastutil.ints.IntArrayList;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Holds the rows of a {@link RowComparison} that have no partner yet. The rows before a write are the first input, and those after it the second.
 */
final class DiffBuffer
        implements HashSpiller.Contents<Page>
{
    private final List<Type> types;
    private final RowMatcher keys;
    private final BiConsumer<Page, Page> sink;
    private final RowCodec codec;
    private final List<List<BlockBuilder>> held;

    /**
     * @param sink takes all the rows before and after of some keys
     */
    DiffBuffer(List<Type> types, RowMatcher keys, BiConsumer<Page, Page> sink)
    {
        this.types = types;
        this.keys = keys;
        this.sink = sink;
        this.codec = new RowCodec(types);
        this.held = new ArrayList<>(ImmutableList.of(newColumns(), newColumns()));
    }

    @Override
    public boolean add(Input input, Page rows)
    {
        for (int channel = 0; channel < types.size(); channel++) {
            held.get(input.ordinal()).get(channel).appendBlockRange(rows.getBlock(channel), 0, rows.getPositionCount());
        }
        return true;
    }

    @Override
    public boolean needsSecondInput()
    {
        return true;
    }

    @Override
    public void finish()
    {
        sink.accept(take(Input.FIRST), take(Input.SECOND));
    }

    @Override
    public long retainedBytes()
    {
        return held.stream().flatMap(List::stream).mapToLong(BlockBuilder::getRetainedSizeInBytes).sum();
    }

    @Override
    public void writeHeld(Partitions partitions)
    {
        for (Input input : Input.values()) {
            write(input, take(input), partitions);
        }
    }

    @Override
    public void write(Input input, Page rows, Partitions partitions)
    {
        long[] hashes = keys.hashes(rows);
        for (int row = 0; row < hashes.length; row++) {
            codec.write(row, rows, row, partitions.streamOf(input, hashes[row]));
        }
    }

    @Override
    public Page read(Input input, byte[] chunk)
    {
        List<BlockBuilder> columns = newColumns();
        codec.read(chunk, new IntArrayList(), columns);
        return toPage(columns);
    }

    private Page take(Input input)
    {
        return toPage(held.set(input.ordinal(), newColumns()));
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
