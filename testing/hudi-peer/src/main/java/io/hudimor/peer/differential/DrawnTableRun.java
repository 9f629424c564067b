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
package io.hudimor.peer.differential;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import io.hudimor.peer.differential.ColdFilters.Filter;
import io.hudimor.peer.differential.HistoryRun.Outcome;
import io.hudimor.peer.drawn.DrawnTables;
import io.hudimor.peer.drawn.KeptCopy;
import io.hudimor.peer.history.Dice;
import io.hudimor.peer.row.Row;
import io.hudimor.peer.trino.TrinoClient;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static com.google.common.base.Strings.nullToEmpty;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.peer.drawn.Scenario.COMPACTED;
import static io.hudimor.peer.drawn.Scenario.WRITTEN;
import static org.apache.hudi.common.model.HoodieRecord.HOODIE_META_COLUMNS_WITH_OPERATION;

/**
 * Checks one table that Spark or Flink has written, before and after Hudi compacted it.
 */
final class DrawnTableRun
{
    private static final Map<String, String> COLD = ImmutableMap.of("merge_cache_enabled", "false");

    private final long seed;
    private final DrawnTables tables;
    private final TrinoClient trino;
    private final Multiset<String> tally;
    private final Dice dice;
    private final List<String> differences = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private boolean readByHudi;

    DrawnTableRun(long seed, DrawnTables tables, TrinoClient trino, Multiset<String> tally)
    {
        this.seed = seed;
        this.tables = tables;
        this.trino = trino;
        this.tally = tally;
        this.dice = new Dice(seed);
    }

    Outcome run()
            throws IOException
    {
        try {
            check(tables.copy(seed, WRITTEN), tables.copy(seed, COMPACTED));
        }
        catch (SQLException e) {
            differences.add("a query failed\n  " + e.getMessage());
        }
        String log = tables.log(seed);
        boolean failed = log.contains("FAILED");
        Outcome outcome = !differences.isEmpty() ? Outcome.DIFFERED : failed || !readByHudi ? Outcome.CUT_SHORT : Outcome.AGREED;
        String writer = log.substring(0, log.indexOf(':'));
        System.out.printf("seed %s (%s): %s%n%s", seed, writer, outcome, failed ? log : "");
        notes.forEach(note -> System.out.println("  note: " + note));
        differences.forEach(System.out::println);
        tally.add("tables of %s: %s".formatted(writer, outcome));
        notes.forEach(note -> tally.add("times that " + note));
        return outcome;
    }

    private void check(KeptCopy written, KeptCopy compacted)
            throws SQLException, IOException
    {
        if (!written.exists()) {
            return;
        }
        List<Row> before = checkAgainstItself(written);
        Optional<RecordedRead> ownRead = ownRead(written);
        Optional<String> unlikeOwnRead = ownRead.flatMap(read -> read.findDifference(before));
        if (!compacted.exists()) {
            unlikeOwnRead.ifPresent(difference -> differences.add("the writer's own read of %s%n%s".formatted(written.name(), difference)));
            return;
        }

        List<Row> after = checkAgainstItself(compacted);
        Optional<RecordedRead> compactedRead = ownRead(compacted);
        compactedRead.flatMap(read -> read.findDifference(after))
                .ifPresent(difference -> differences.add("the writer's own read of %s%n%s".formatted(compacted.name(), difference)));
        Multiset<Row> dataBefore = ImmutableMultiset.copyOf(dataOf(before));
        Multiset<Row> dataAfter = ImmutableMultiset.copyOf(dataOf(after));
        if (dataBefore.equals(dataAfter)) {
            if (unlikeOwnRead.isPresent() && compactedRead.isPresent()) {
                notes.add("Hudi's reader disagreed with Hudi's compactor, which the connector follows");
                return;
            }
        }
        else if (ownRead.isPresent() && unlikeOwnRead.isEmpty() && written.hasPendingCompaction()) {
            notes.add("finishing a pending compaction changed the rows, in Hudi's own reading too");
        }
        else {
            differences.add("the rows that compaction wrote from %s%n%s".formatted(written.name(), Expectation.describe(dataAfter, dataBefore)));
        }
        unlikeOwnRead.ifPresent(difference -> differences.add("the writer's own read of %s%n%s".formatted(written.name(), difference)));
    }

    private Optional<RecordedRead> ownRead(KeptCopy copy)
            throws IOException
    {
        Optional<RecordedRead> read = RecordedRead.load(copy.recording(), tables.retractedNotes(seed));
        readByHudi |= read.isPresent();
        if (read.isEmpty()) {
            notes.add("Hudi's reader threw");
        }
        return read;
    }

    /**
     * Compares a table's changes and filtered rows with its snapshot, which it returns.
     */
    private List<Row> checkAgainstItself(KeptCopy copy)
            throws SQLException, IOException
    {
        List<Row> snapshot = trino.query("SELECT * FROM " + copy.name(), COLD).rows();
        if (snapshot.isEmpty()) {
            return snapshot;
        }
        ColdFilters coldFilters = new ColdFilters(snapshot, replayChanges(copy, snapshot), dice);
        List<Filter> filters = coldFilters.draw();
        if (copy.name().endsWith(COMPACTED)) {
            // Filters have less to get wrong with no logs
            checkFilters(coldFilters, copy, ImmutableList.of(dice.pick(filters), dice.pick(filters)), true);
            return snapshot;
        }
        checkFilters(coldFilters, copy, filters, false);
        if (copy.hasMetadataTable()) {
            checkFilters(coldFilters, copy, filters, true);
        }
        return snapshot;
    }

    private void checkFilters(ColdFilters coldFilters, KeptCopy copy, List<Filter> filters, boolean metadataTable)
    {
        tally.add("cold filters", filters.size());
        coldFilters.expectation(copy.name(), filters, metadataTable)
                .findDifference(trino, () -> {})
                .ifPresent(difference -> differences.add("a cold filter, with the unfiltered rows as Hudi's\n" + difference));
    }

    /**
     * Applies all changes to an empty table, and returns them. They are read without the meta columns, so that change logs are used where the table has them.
     */
    private List<Row> replayChanges(KeptCopy copy, List<Row> snapshot)
            throws SQLException, IOException
    {
        List<String> columns = dataColumns(snapshot.getFirst());
        String sql = "SELECT _change_type, %s FROM TABLE(system.table_changes('%s', '0'))".formatted(String.join(", ", columns), copy.name().replace(".", "', '"));
        List<Row> changes;
        try {
            changes = trino.query(sql, COLD).rows();
        }
        catch (SQLException e) {
            if (nullToEmpty(e.getMessage()).contains(ChangesCheck.CLEANED) && copy.wasCleaned()) {
                tally.add("replays refused, as the table was cleaned");
            }
            else {
                differences.add("a replay of the changes%n  query: %s%n  %s".formatted(sql, e.getMessage()));
            }
            return ImmutableList.of();
        }
        tally.add("replays of changes");
        Multiset<Row> expected = ImmutableMultiset.copyOf(dataOf(snapshot));
        Multiset<Row> replayed = ImmutableMultiset.copyOf(ChangesCheck.apply(ImmutableMultiset.of(), changes, columns));
        if (!replayed.equals(expected)) {
            differences.add("a replay of the changes, with the snapshot as Hudi's%n  query: %s%n%s".formatted(sql, Expectation.describe(expected, replayed)));
        }
        return changes;
    }

    private static List<Row> dataOf(List<Row> rows)
    {
        return rows.stream().map(row -> row.project(dataColumns(row))).collect(toImmutableList());
    }

    private static List<String> dataColumns(Row row)
    {
        return row.values().keySet().stream().filter(column -> !HOODIE_META_COLUMNS_WITH_OPERATION.contains(column)).collect(toImmutableList());
    }
}
