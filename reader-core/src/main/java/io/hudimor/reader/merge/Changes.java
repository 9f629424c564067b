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

import java.util.BitSet;

import static io.airlift.slice.SizeOf.sizeOf;

/**
 * A batch of log records or base rows, cut down to what decides a merge.
 */
public final class Changes
{
    final int count;
    /**
     * Each entry is a base row's position, or a record's number among all the slice's admitted log records.
     */
    final int[] rows;
    final int[] flags;
    final FlatValues keys;
    final Orderings orderings;

    Changes(int count, int[] rows, int[] flags, FlatValues keys, Orderings orderings)
    {
        this.count = count;
        this.rows = rows;
        this.flags = flags;
        this.keys = keys;
        this.orderings = orderings;
    }

    public Changes select(int[] positions)
    {
        return new Changes(positions.length, FlatValues.select(rows, positions), FlatValues.select(flags, positions), keys.select(positions), orderings.select(positions));
    }

    /**
     * Marks the base rows that these records address. The records must be matched by position.
     */
    public void markPositions(BitSet baseRows)
    {
        for (int index = 0; index < count; index++) {
            baseRows.set((int) keys.number(index));
        }
    }

    long retainedBytes()
    {
        return sizeOf(rows) + sizeOf(flags) + keys.retainedBytes() + orderings.retainedBytes();
    }

    public int count()
    {
        return count;
    }
}
