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

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import io.hudimor.peer.history.Dice;
import io.hudimor.peer.row.Row;
import io.hudimor.peer.table.Snapshot;
import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.apache.hudi.common.model.HoodieRecord.HOODIE_META_COLUMNS;
import static org.apache.hudi.common.model.HoodieRecord.RECORD_KEY_METADATA_FIELD;

/**
 * The changes of a commit are just the difference between Hudi's snapshots around it, and any version plus the changes since is the later version.
 */
final class ChangesCheck
        implements Check
{
    private static final String CHANGE_TYPE = "_change_type";
    static final String CLEANED = "The earliest start_instant still readable";

    @Override
    public List<Expectation> expectations(String table, Versions versions, Dice dice)
    {
        Snapshot latest = versions.latest();
        List<Snapshot> standing = versions.standing();
        int first = dice.between(0, standing.size() - 1);
        ImmutableList.Builder<Expectation> expectations = ImmutableList.builder();
        expectations.add(sum(table, versions, standing.get(first), latest, ImmutableMap.of()));
        expectations.add(sum(table, versions, standing.get(first), standing.get(dice.between(first, standing.size() - 1)), SnapshotCheck.SPILLING));
        versions.beforeLastCommit()
                .filter(before -> !before.hasRepeatedKeys() && !latest.hasRepeatedKeys() && !versions.hasPendingWriteBetween(before, latest))
                .filter(before -> before.schema().toString().equals(latest.schema().toString()))
                .ifPresent(before -> expectations.add(difference(table, before, latest)));
        for (Snapshot undone : versions.justRestored()) {
            expectations.add(Expectation.refusal(query(table, ImmutableList.of(), undone, Optional.empty()), "was restored at"));
        }
        return expectations.build();
    }

    private static Expectation sum(String table, Versions versions, Snapshot from, Snapshot to, Map<String, String> session)
    {
        List<String> columns = new ArrayList<>(from.columnsSharedWith(versions.latest()));
        columns.retainAll(to.columnsSharedWith(from));
        String sql = query(table, columns, from, Optional.of(to));
        if (versions.hasPendingWriteBetween(from, to)) {
            return Expectation.refusal(sql, "pending in the range");
        }
        return new Expectation(sql, session, ImmutableList.copyOf(to.project(columns)))
                .after(changes -> apply(from.project(columns), changes, columns))
                .orRefusal(versions.mayBeCleaned(from), CLEANED);
    }

    /**
     * The removal of a row that is not there stays in the result, where it shows as a difference.
     */
    static List<Row> apply(Multiset<Row> version, List<Row> changes, List<String> columns)
    {
        Multiset<Row> rows = HashMultiset.create(version);
        Map<Boolean, List<Row>> adds = changes.stream()
                .collect(Collectors.partitioningBy(change -> "insert".equals(change.get(CHANGE_TYPE)) || "update_postimage".equals(change.get(CHANGE_TYPE))));
        requireNonNull(adds.get(true)).forEach(change -> rows.add(change.project(columns)));
        for (Row change : requireNonNull(adds.get(false))) {
            if (!rows.remove(change.project(columns))) {
                rows.add(change);
            }
        }
        return ImmutableList.copyOf(rows);
    }

    /**
     * Without the meta columns, so that change logs are used where the table has them.
     */
    private static Expectation difference(String table, Snapshot before, Snapshot after)
    {
        List<String> compared = before.columnsSharedWith(after);
        List<String> shown = compared.stream().filter(column -> !HOODIE_META_COLUMNS.contains(column)).collect(toImmutableList());
        Multiset<Row> removed = Multisets.difference(before.project(compared), after.project(compared));
        Multiset<Row> added = Multisets.difference(after.project(compared), before.project(compared));
        return new Expectation(query(table, shown, before, Optional.of(after)), ImmutableMap.of(), ImmutableList.<Row>builder()
                .addAll(label(removed, added, "update_preimage", "delete", shown))
                .addAll(label(added, removed, "update_postimage", "insert", shown))
                .build());
    }

    private static List<Row> label(Multiset<Row> rows, Multiset<Row> others, String paired, String alone, List<String> columns)
    {
        Set<String> otherKeys = others.stream().map(ChangesCheck::key).collect(toImmutableSet());
        return rows.stream().map(row -> {
            Map<String, @Nullable Object> values = new LinkedHashMap<>(row.project(columns).values());
            values.put(CHANGE_TYPE, otherKeys.contains(key(row)) ? paired : alone);
            return new Row(values);
        }).collect(toImmutableList());
    }

    private static String key(Row row)
    {
        return String.valueOf(row.get(RECORD_KEY_METADATA_FIELD));
    }

    private static String query(String table, List<String> columns, Snapshot from, Optional<Snapshot> to)
    {
        return "SELECT %s FROM TABLE(system.table_changes('%s', '%s'%s))".formatted(
                Stream.concat(Stream.of(CHANGE_TYPE), columns.stream()).map(column -> '"' + column + '"').collect(joining(", ")),
                table.replace(".", "', '"),
                from.checkpoint(),
                to.map(end -> ", '%s'".formatted(end.checkpoint())).orElse(""));
    }
}
