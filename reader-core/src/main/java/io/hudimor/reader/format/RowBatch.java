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
package io.hudimor.reader.format;

import io.hudimor.reader.schema.DomainFilter;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.connector.SourcePage;
import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntPredicate;

import static java.util.Objects.requireNonNull;

/**
 * A lazy page, and the number of each of its rows in the file. Numbers ascend.
 */
public final class RowBatch
{
    private final SourcePage page;
    private final int firstRow;
    // The offsets are relative to the first row. The array is null while the rows follow one another.
    private int @Nullable [] offsets;

    public RowBatch(SourcePage page, int firstRow)
    {
        this(page, firstRow, null);
    }

    public RowBatch(SourcePage page, int firstRow, int @Nullable [] offsets)
    {
        this.page = requireNonNull(page, "page is null");
        this.firstRow = firstRow;
        this.offsets = offsets;
    }

    public SourcePage page()
    {
        return page;
    }

    /**
     * Loads all columns of a page that is to be kept. One that is a small view of larger blocks is copied.
     */
    public static Page loadToKeep(SourcePage rows)
    {
        Page page = rows.getPage();
        if (page.getRetainedSizeInBytes() > 2 * page.getSizeInBytes()) {
            page.compact();
        }
        return page;
    }

    public RowBatch withPage(SourcePage sameRows)
    {
        return new RowBatch(sameRows, firstRow, offsets);
    }

    public int size()
    {
        return page.getPositionCount();
    }

    public int row(int position)
    {
        return firstRow + (offsets == null ? position : offsets[position]);
    }

    /**
     * Returns the positions of the rows whose bit, at the row's number plus {@code shift}, is {@code wanted}.
     */
    public int[] positionsWhere(BitSet rows, int shift, boolean wanted)
    {
        if (offsets != null) {
            return positionsWhere(position -> rows.get(shift + row(position)) == wanted);
        }
        int size = size();
        BitSet range = rows.get(shift + firstRow, shift + firstRow + size);
        if (!wanted) {
            range.flip(0, size);
        }
        int[] positions = new int[range.cardinality()];
        long[] words = range.toLongArray();
        int count = 0;
        for (int index = 0; index < words.length; index++) {
            for (long word = words[index]; word != 0; word &= word - 1) {
                positions[count] = index * Long.SIZE + Long.numberOfTrailingZeros(word);
                count++;
            }
        }
        return positions;
    }

    public int[] positionsWhere(IntPredicate test)
    {
        int[] positions = new int[size()];
        int count = 0;
        for (int position = 0; position < positions.length; position++) {
            positions[count] = position;
            count += test.test(position) ? 1 : 0;
        }
        return count == positions.length ? positions : Arrays.copyOf(positions, count);
    }

    /**
     * Drops the rows whose value in one channel fails a filter.
     */
    public void retainMatches(int channel, DomainFilter filter)
    {
        if (size() == 0) {
            return;
        }
        Block block = page.getBlock(channel);
        if (!(block instanceof RunLengthEncodedBlock)) {
            retain(positionsWhere(position -> filter.matches(block, position)));
        }
        else if (!filter.matches(block, 0)) {
            retain(new int[0]);
        }
    }

    /**
     * Drops all other rows. Columns that are not loaded yet stay so.
     */
    public void retain(int[] positions)
    {
        if (positions.length == size()) {
            return;
        }
        page.selectPositions(positions, 0, positions.length);
        int[] previous = offsets;
        offsets = previous == null ? positions : select(previous, positions);
    }

    /**
     * Returns the values at some positions.
     */
    public static int[] select(int[] values, int[] positions)
    {
        int[] selected = new int[positions.length];
        for (int index = 0; index < selected.length; index++) {
            selected[index] = values[positions[index]];
        }
        return selected;
    }
}
