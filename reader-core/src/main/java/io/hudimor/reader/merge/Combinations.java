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

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;

import java.util.function.IntPredicate;

import static io.airlift.slice.SizeOf.sizeOf;
import static java.lang.Math.min;

/**
 * Rows that are put together column by column. Each has a run of sources, in the order in which they get to supply a
 * column: log records by their number, and at most one base row, as a negative number.
 */
public final class Combinations
{
    public static final int NO_BASE_ROW = -1;

    private final IntArrayList starts = IntArrayList.of(0);
    private final IntArrayList sources = new IntArrayList();

    Combinations() {}

    static int baseSource(int baseRow)
    {
        return ~baseRow;
    }

    void add(IntList run)
    {
        sources.addAll(run);
        starts.add(sources.size());
    }

    public int size()
    {
        return starts.size() - 1;
    }

    /**
     * @param baseRows is also asked about {@link #NO_BASE_ROW}
     */
    public Combinations withBaseRows(IntPredicate baseRows)
    {
        Combinations chosen = new Combinations();
        for (int row = 0; row < size(); row++) {
            int lowest = 0;
            for (int entry = start(row); entry < start(row + 1); entry++) {
                lowest = min(lowest, source(entry));
            }
            if (baseRows.test(~lowest)) {
                chosen.sources.addElements(chosen.sources.size(), sources.elements(), start(row), start(row + 1) - start(row));
                chosen.starts.add(chosen.sources.size());
            }
        }
        return chosen;
    }

    /**
     * Returns the index of a row's first source. Its last is just before the next row's first.
     */
    int start(int row)
    {
        return starts.getInt(row);
    }

    int source(int entry)
    {
        return sources.getInt(entry);
    }

    long retainedBytes()
    {
        return sizeOf(starts.elements()) + sizeOf(sources.elements());
    }
}
