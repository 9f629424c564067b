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

import io.hudimor.reader.merge.VersionOrder.Wins;
import it.unimi.dsi.fastutil.ints.IntList;

import java.util.Arrays;

import static io.airlift.slice.SizeOf.sizeOf;
import static io.hudimor.reader.merge.VersionFlags.AFRESH;
import static io.hudimor.reader.merge.VersionFlags.CONSUMED;
import static io.hudimor.reader.merge.VersionFlags.CONTINUES;
import static io.hudimor.reader.merge.VersionFlags.CUT_TO_MILLIS;
import static io.hudimor.reader.merge.VersionFlags.DELETE;
import static io.hudimor.reader.merge.VersionFlags.DELETED_LAST;
import static io.hudimor.reader.merge.VersionFlags.FILLS;
import static io.hudimor.reader.merge.VersionFlags.NULL_BASE_ORDERING;
import static io.hudimor.reader.merge.VersionFlags.NULL_ORDERING;
import static io.hudimor.reader.merge.VersionFlags.PARTIAL;
import static io.hudimor.reader.merge.VersionFlags.has;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_MILLISECOND;

/**
 * Hudi's merge in its two phases: log records fold into one survivor for each key, and then each survivor meets its base
 * row. Applying records to the base row one by one gives other answers. A survivor holds no values, only the numbers of
 * the records that its row is made of.
 */
final class Survivors
{
    private final VersionOrder order;
    private final boolean keepsHistory;
    private final KeyIndex index;
    private final Orderings orderings;
    // This flag says that a survivor has a null to compare with its base row.
    private final int nullAgainstBase;
    private final SourceChains sources = new SourceChains();
    private int[] flags = {};
    private int consumed;
    // This field is never read. Storing the prefetched values stops the JIT from removing the loads.
    @SuppressWarnings("UnusedVariable")
    private long prefetched;

    interface Sink
    {
        void add(int row, int flags, FlatValues keys, Orderings orderings, int index);
    }

    Survivors(ChangeEncoder encoder, KeyIndex index)
    {
        order = encoder.order();
        keepsHistory = encoder.keepsHistory();
        this.index = index;
        orderings = encoder.noRecordOrderings();
        nullAgainstBase = orderings.areTwo() ? NULL_BASE_ORDERING : NULL_ORDERING;
    }

    void fold(Changes records)
    {
        int capacity = index.reserve(records.count);
        if (capacity > flags.length) {
            flags = Arrays.copyOf(flags, capacity);
            orderings.resize(capacity);
            sources.resize(capacity);
        }
        int known = index.size();
        int[] survivors = index.findOrAdd(records.keys, records.count);
        for (int record = 0; record < records.count; record++) {
            int survivor = survivors[record];
            if (survivor == known) {
                known++;
                replace(survivor, records, record, 0);
            }
            else {
                fold(survivor, records, record);
            }
        }
    }

    private void fold(int survivor, Changes records, int record)
    {
        int held = flags[survivor];
        int incoming = records.flags[record];
        if (has(incoming, CONTINUES)) {
            sources.append(survivor, records.rows[record]);
            return;
        }
        boolean incomingWins = laterWins(order.overRecord(incoming, held), incoming, NULL_ORDERING, records.orderings.amongRecords, record, held, orderings.amongRecords, survivor);
        if (!order.hasColumns(held | incoming) || !(has(incoming, FILLS) || has(incomingWins ? incoming : held, PARTIAL))) {
            if (incomingWins) {
                replace(survivor, records, record, keepsHistory && has(held, DELETE) ? AFRESH : 0);
            }
            return;
        }
        int lasting = (held & incoming & PARTIAL) | (held & AFRESH) | (incoming & DELETED_LAST);
        if (incomingWins) {
            sources.prepend(survivor, records.rows[record]);
            orderings.set(survivor, records.orderings, record);
        }
        else {
            sources.append(survivor, records.rows[record]);
        }
        flags[survivor] = ((incomingWins ? incoming : held) & ~(PARTIAL | DELETED_LAST)) | lasting;
    }

    private void replace(int survivor, Changes records, int record, int extraFlags)
    {
        flags[survivor] = records.flags[record] | extraFlags;
        orderings.set(survivor, records.orderings, record);
        sources.reset(survivor, records.rows[record]);
    }

    /**
     * Base rows must come in the order of the file: where it repeats a key, the first row consumes the survivor.
     */
    void resolve(Changes base, Resolution.Builder resolution)
    {
        KeyIndex.Matches matches = index.find(base.keys, base.count);
        // These loads do not wait for one another, so their cache misses overlap.
        for (int match = 0; match < matches.count(); match++) {
            int survivor = matches.numbers()[match];
            prefetched += flags[survivor] + orderings.againstBase.number(survivor) + sources.first(survivor);
        }
        for (int match = 0; match < matches.count(); match++) {
            int survivor = matches.numbers()[match];
            if (!has(flags[survivor], CONSUMED)) {
                resolve(survivor, base, matches.indexes()[match], resolution);
            }
        }
    }

    private void resolve(int survivor, Changes base, int row, Resolution.Builder resolution)
    {
        int logged = flags[survivor];
        flags[survivor] |= CONSUMED;
        consumed++;
        boolean logWins = laterWins(order.overBaseRow(logged), logged, nullAgainstBase, orderings.againstBase, survivor, base.flags[row], base.orderings.againstBase, row);
        boolean fills = has(base.flags[row], FILLS) && !has(logged, AFRESH);
        if (!logWins) {
            if (fills && order.fillsWinningBaseRow() && order.hasColumns(logged)) {
                resolution.combine(base.rows[row], sources.of(survivor), false);
            }
        }
        else if (has(logged, DELETE | DELETED_LAST)) {
            resolution.delete(base.rows[row]);
        }
        else if (fills || has(logged, PARTIAL)) {
            resolution.combine(base.rows[row], sources.of(survivor), true);
        }
        else {
            resolution.update(base.rows[row], sources.of(survivor));
        }
    }

    private static boolean laterWins(Wins wins, int laterFlags, int laterNullFlag, FlatValues later, int laterIndex, int earlierFlags, FlatValues earlier, int earlierIndex)
    {
        if (!wins.dependsOnValues()) {
            return wins == Wins.ALWAYS;
        }
        boolean laterIsNull = has(laterFlags, laterNullFlag);
        boolean earlierIsNull = has(earlierFlags, NULL_ORDERING);
        if (laterIsNull || earlierIsNull) {
            return wins.given(laterIsNull, earlierIsNull);
        }
        if (has(laterFlags, CUT_TO_MILLIS) && Long.compareUnsigned(earlier.number(earlierIndex) - later.number(laterIndex), MICROSECONDS_PER_MILLISECOND) < 0) {
            return wins.given(0);
        }
        return wins.given(later.compare(laterIndex, earlier, earlierIndex));
    }

    boolean allConsumed()
    {
        return consumed == index.size();
    }

    /**
     * The survivors that met no base row are inserts, unless they are deletes.
     */
    void finish(Resolution.Builder resolution)
    {
        for (int survivor = 0; survivor < index.size(); survivor++) {
            if (!has(flags[survivor], CONSUMED | DELETE | DELETED_LAST)) {
                resolution.insert(sources.of(survivor), has(flags[survivor], PARTIAL));
            }
        }
    }

    /**
     * Gives records that fold into the same survivors again.
     */
    void export(Sink sink)
    {
        FlatValues keys = index.keys();
        for (int survivor = 0; survivor < index.size(); survivor++) {
            IntList rows = sources.of(survivor);
            for (int source = 0; source < rows.size(); source++) {
                sink.add(rows.getInt(source), source == 0 ? flags[survivor] : CONTINUES, keys, orderings, survivor);
            }
        }
    }

    long retainedBytes()
    {
        return index.retainedBytes() + orderings.retainedBytes() + sources.retainedBytes() + sizeOf(flags);
    }
}
