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

import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.Type;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.base.Verify.verify;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.slice.SizeOf.sizeOf;
import static java.lang.Math.clamp;
import static java.lang.Math.max;
import static java.lang.Math.min;

/**
 * The source rows of some combinations, which arrive in the order of the files and are needed in the order of the
 * combinations. Past a budget they are dealt out to disk by ranges of combinations, and come back one range at a time.
 */
final class CombinationSources
{
    private static final int MAX_RANGES = 1024;
    private static final long MIN_RANGE_BYTES = 4 << 20;

    private final Combinations combinations;
    private final List<Type> types;
    private final long budgetBytes;
    private final SpillStore spill;

    private List<BlockBuilder> columns;
    private IntArrayList entries = new IntArrayList();
    private final List<SpillStream> ranges = new ArrayList<>();
    // These arrays hold the first combination of each range, and the first entry of that combination.
    private int[] firstCombinations;
    private int[] firstEntries = {0};
    private @Nullable RowCodec codec;
    private int nextRange;

    /**
     * @param positions where in the page each source is, counted from the first of the range
     */
    record Loaded(int firstCombination, int endCombination, Page page, int[] positions) {}

    CombinationSources(Combinations combinations, List<Type> types, long budgetBytes, SpillStore spill)
    {
        this.combinations = combinations;
        this.types = types;
        this.budgetBytes = budgetBytes;
        this.spill = spill;
        this.columns = newColumns();
        this.firstCombinations = new int[] {0, combinations.size()};
    }

    /**
     * @param rowEntries for each of those positions, its index among the sources of the combinations
     */
    void add(Page page, int[] positions, int[] rowEntries)
    {
        if (codec != null) {
            deal(codec, page, positions, rowEntries);
            return;
        }
        for (int channel = 0; channel < columns.size(); channel++) {
            columns.get(channel).appendBlockRange(page.getBlock(channel).getPositions(positions, 0, positions.length), 0, positions.length);
        }
        entries.addElements(entries.size(), rowEntries);
        if (heldBytes() > budgetBytes) {
            startSpilling();
        }
    }

    /**
     * Loads the next range, or returns null after the last one.
     */
    @Nullable
    Loaded nextRange()
    {
        if (nextRange == firstCombinations.length - 1) {
            return null;
        }
        if (codec != null) {
            ranges.forEach(SpillStream::finishWriting);
            while (ranges.get(nextRange).hasNextChunk()) {
                codec.read(ranges.get(nextRange).nextChunk(), entries, columns);
            }
        }
        int first = firstCombinations[nextRange];
        int end = firstCombinations[nextRange + 1];
        verify(entries.size() == combinations.start(end) - combinations.start(first), "A source of a combined row was not read");
        int[] positions = new int[entries.size()];
        for (int position = 0; position < positions.length; position++) {
            positions[entries.getInt(position) - combinations.start(first)] = position;
        }
        nextRange++;
        return new Loaded(first, end, takePage(), positions);
    }

    long retainedBytes()
    {
        return heldBytes() + ranges.stream().mapToLong(SpillStream::retainedBytes).sum() + spill.retainedBytes();
    }

    private void startSpilling()
    {
        double expectedBytes = (double) heldBytes() / entries.size() * combinations.start(combinations.size());
        int count = clamp((long) (2 * expectedBytes / max(budgetBytes, MIN_RANGE_BYTES)) + 2, 1, min(MAX_RANGES, combinations.size()));
        firstCombinations = IntStream.rangeClosed(0, count).map(range -> (int) ((long) combinations.size() * range / count)).toArray();
        firstEntries = Arrays.stream(firstCombinations).map(combinations::start).toArray();
        Stream.generate(() -> new SpillStream(spill)).limit(count).forEach(ranges::add);
        codec = new RowCodec(types);
        int[] held = entries.toIntArray();
        deal(codec, takePage(), IntStream.range(0, held.length).toArray(), held);
    }

    private void deal(RowCodec rows, Page page, int[] positions, int[] rowEntries)
    {
        for (int index = 0; index < positions.length; index++) {
            int found = Arrays.binarySearch(firstEntries, rowEntries[index]);
            rows.write(rowEntries[index], page, positions[index], ranges.get(found >= 0 ? found : -found - 2));
        }
    }

    private Page takePage()
    {
        Page page = new Page(entries.size(), columns.stream().map(BlockBuilder::build).toArray(Block[]::new));
        columns = newColumns();
        entries = new IntArrayList();
        return page;
    }

    private List<BlockBuilder> newColumns()
    {
        return types.stream().map(type -> type.createBlockBuilder(null, 0)).collect(toImmutableList());
    }

    private long heldBytes()
    {
        return sizeOf(entries.elements()) + columns.stream().mapToLong(BlockBuilder::getRetainedSizeInBytes).sum();
    }
}
