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

import it.unimi.dsi.fastutil.ints.IntList;

import java.util.BitSet;

/**
 * The outcome of a slice's merge, which depends on neither projection nor predicate. Nothing in it may be changed.
 *
 * @param deadBaseRows not returned as they are: deleted, replaced or part of a combination
 * @param liveLogRecords returned as they are
 * @param orphanedPartialUpdates that found no row to complete them
 */
public record Resolution(BitSet deadBaseRows, BitSet liveLogRecords, Combinations combinations, long inserts, long updates, long deletes, long orphanedPartialUpdates)
{
    public long retainedBytes()
    {
        return (deadBaseRows.size() + (long) liveLogRecords.size()) / Byte.SIZE + combinations.retainedBytes();
    }

    /**
     * Returns this outcome, which must have no combinations, with that of some keys exchanged for another.
     */
    Resolution replacing(Resolution old, Resolution current)
    {
        return new Resolution(
                replacing(deadBaseRows, old.deadBaseRows, current.deadBaseRows),
                replacing(liveLogRecords, old.liveLogRecords, current.liveLogRecords),
                current.combinations,
                inserts - old.inserts + current.inserts,
                updates - old.updates + current.updates,
                deletes - old.deletes + current.deletes,
                orphanedPartialUpdates - old.orphanedPartialUpdates + current.orphanedPartialUpdates);
    }

    private static BitSet replacing(BitSet all, BitSet old, BitSet current)
    {
        BitSet result = new BitSet();
        result.or(all);
        result.andNot(old);
        result.or(current);
        return result;
    }

    static final class Builder
    {
        private final BitSet deadBaseRows = new BitSet();
        private final BitSet liveLogRecords = new BitSet();
        private final Combinations combinations = new Combinations();
        private long inserts;
        private long updates;
        private long deletes;
        private long orphans;
        private final boolean combinesAll;

        /**
         * @param combinesAll makes even a lone record a combination
         */
        Builder(boolean combinesAll)
        {
            this.combinesAll = combinesAll;
        }

        void delete(int baseRow)
        {
            deadBaseRows.set(baseRow);
            deletes++;
        }

        void update(int baseRow, IntList records)
        {
            deadBaseRows.set(baseRow);
            addRow(records);
            updates++;
        }

        void combine(int baseRow, IntList records, boolean logWins)
        {
            deadBaseRows.set(baseRow);
            records.add(logWins ? records.size() : 0, Combinations.baseSource(baseRow));
            addRow(records);
            updates++;
        }

        void insert(IntList records, boolean partial)
        {
            addRow(records);
            inserts++;
            orphans += partial ? 1 : 0;
        }

        private void addRow(IntList sources)
        {
            if (sources.size() == 1 && !combinesAll) {
                liveLogRecords.set(sources.getInt(0));
            }
            else {
                combinations.add(sources);
            }
        }

        Resolution build()
        {
            return new Resolution(deadBaseRows, liveLogRecords, combinations, inserts, updates, deletes, orphans);
        }
    }
}
