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

import io.hudimor.reader.merge.MergeRule.Deletes;
import io.hudimor.reader.merge.MergeRule.PreCombine;
import io.hudimor.reader.merge.MergeRule.Precedence;

import java.util.Arrays;

import static io.hudimor.reader.merge.VersionFlags.has;

/**
 * Which of two versions of a key takes precedence. The cases are worked out once for a merge, so a pair costs one look-up.
 */
final class VersionOrder
{
    // A version's kind depends on these flags alone, and they are the lowest bits.
    private static final int KIND_FLAGS = VersionFlags.DELETE | VersionFlags.ENTRY | VersionFlags.NATURAL;
    private static final int KINDS = KIND_FLAGS + 1;

    private final Wins[] overRecord = new Wins[KINDS * KINDS];
    private final Wins[] overBaseRow = new Wins[KINDS];
    private final boolean combinesMarkedRows;
    private final boolean fillsWinningBaseRow;

    /**
     * When the later of two versions wins, by how its ordering value compares with the earlier one's.
     */
    enum Wins
    {
        ALWAYS,
        NEVER,
        IF_HIGHER,
        UNLESS_LOWER,
        UNLESS_HIGHER;

        /**
         * Null is lowest, two nulls tie, and under reverse order too an earlier null loses.
         */
        boolean given(boolean laterIsNull, boolean earlierIsNull)
        {
            return (this == UNLESS_HIGHER && earlierIsNull) || given(Boolean.compare(earlierIsNull, laterIsNull));
        }

        /**
         * @param order positive if the later value is the higher
         */
        boolean given(int order)
        {
            return switch (this) {
                case ALWAYS -> true;
                case NEVER -> false;
                case IF_HIGHER -> order > 0;
                case UNLESS_LOWER -> order >= 0;
                case UNLESS_HIGHER -> order <= 0;
            };
        }

        boolean dependsOnValues()
        {
            return this != ALWAYS && this != NEVER;
        }
    }

    private record Kind(boolean delete, boolean entry, boolean natural)
    {
        Kind(int flags)
        {
            this(has(flags, VersionFlags.DELETE), has(flags, VersionFlags.ENTRY), has(flags, VersionFlags.NATURAL));
        }
    }

    VersionOrder(MergeRule rule)
    {
        PreCombine preCombine = rule.preCombine().orElse(null);
        Arrays.setAll(overRecord, pair -> {
            Kind incoming = new Kind(pair / KINDS);
            Kind held = new Kind(pair % KINDS);
            return preCombine == null ? inHudi1(rule, incoming, held) : betweenRecordsInHudi0(preCombine, incoming, held);
        });
        Arrays.setAll(overBaseRow, flags -> preCombine == null ? inHudi1(rule, new Kind(flags), new Kind(0)) : overBaseRowInHudi0(rule, new Kind(flags)));
        combinesMarkedRows = preCombine != null && preCombine.fills();
        fillsWinningBaseRow = preCombine == null || preCombine.fills();
    }

    Wins overRecord(int incomingFlags, int heldFlags)
    {
        return overRecord[(incomingFlags & KIND_FLAGS) * KINDS + (heldFlags & KIND_FLAGS)];
    }

    Wins overBaseRow(int survivorFlags)
    {
        return has(survivorFlags, VersionFlags.DELETED_LAST) ? Wins.ALWAYS : overBaseRow[survivorFlags & KIND_FLAGS];
    }

    /**
     * Returns whether a version can give columns to another, or take them.
     */
    boolean hasColumns(int flags)
    {
        return !has(flags, combinesMarkedRows ? VersionFlags.ENTRY : VersionFlags.DELETE);
    }

    boolean fillsWinningBaseRow()
    {
        return fillsWinningBaseRow;
    }

    /**
     * Hudi 1.x treats the base row as it does a log record that is held.
     */
    private static Wins inHudi1(MergeRule rule, Kind incoming, Kind held)
    {
        if (rule.precedence() == Precedence.LATEST) {
            return Wins.ALWAYS;
        }
        boolean forgetsEntries = rule.deletes() == Deletes.ENTRIES_ARE_FORGOTTEN;
        if (forgetsEntries && held.entry()) {
            // Hudi cannot tell two entries apart, and keeps the first even if the second is natural.
            return incoming.entry() ? Wins.NEVER : Wins.ALWAYS;
        }
        if (incoming.natural() || (incoming.delete() && rule.deletes() == Deletes.ALL_WIN)) {
            return Wins.ALWAYS;
        }
        if (held.natural()) {
            return incoming.entry() && !forgetsEntries ? Wins.NEVER : Wins.ALWAYS;
        }
        Wins byValue = byValue(rule.precedence());
        // Hudi 1.0, the last with a payload that keeps the first on a tie, settles deletes without asking the payload.
        return byValue == Wins.IF_HIGHER && (incoming.delete() || held.delete()) ? Wins.UNLESS_LOWER : byValue;
    }

    /**
     * The log scanner of Hudi 0.x settles entries of delete blocks itself. To it, a row that is marked as deleted is a row like any other.
     */
    private static Wins betweenRecordsInHudi0(PreCombine preCombine, Kind incoming, Kind held)
    {
        if (held.entry()) {
            return Wins.ALWAYS;
        }
        if (incoming.entry()) {
            return incoming.natural() ? Wins.ALWAYS : Wins.UNLESS_LOWER;
        }
        return byValue(preCombine.precedence());
    }

    private static Wins overBaseRowInHudi0(MergeRule rule, Kind survivor)
    {
        return survivor.entry() ? Wins.ALWAYS : byValue(rule.precedence());
    }

    private static Wins byValue(Precedence precedence)
    {
        return switch (precedence) {
            case LATEST -> Wins.ALWAYS;
            case HIGHEST, HIGHEST_BINLOG_POSITION -> Wins.UNLESS_LOWER;
            case HIGHEST_FIRST_ON_TIE, HIGHEST_BINLOG_POSITION_FIRST_ON_TIE -> Wins.IF_HIGHER;
            case LOWEST -> Wins.UNLESS_HIGHER;
        };
    }
}
