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
package io.hudimor.plugin;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.hudimor.plugin.SharedTrino.SQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * Snapshots as inserts, net changes and versions by completion time, which together keep a copy of a table.
 */
final class TestReplication
{
    private static final String ROW = "_hoodie_partition_path, _hoodie_record_key, _hoodie_commit_time";

    /**
     * A copy at any checkpoint, with the net changes since then applied, is the table.
     */
    @ParameterizedTest
    @ValueSource(strings = {
            "v9_event_time",
            "v9_clustering",
            "v9_partition_moves",
            "v9_out_of_order_completion",
            "v9_pending_compaction",
            "v8_overwrite_and_drop",
            "v6_compaction",
            "v6_cow_replace",
            "flink_changelog_moved",
    })
    void testCopyPlusNetChanges(String table)
    {
        Map<String, String> latest = byKey(SQL.query("SELECT %s FROM %s".formatted(ROW, table)));
        for (Commit commit : Commit.of("corpus." + table)) {
            SqlClient.Result inserts = SQL.query("SELECT %s, _change_type, _completion_instant FROM %s".formatted(ROW, changes(table, "'snapshot', end_instant => '%s'".formatted(commit.checkpoint()))));
            assertThat(inserts.lines()).allMatch(line -> line.endsWith(",insert," + commit.checkpoint()));
            Map<String, String> copy = new HashMap<>(byKey(inserts));

            SqlClient.Result net = SQL.query("SELECT %s, _change_type FROM %s".formatted(ROW, changes(table, "'%s', net_changes => true".formatted(commit.checkpoint()))));
            assertThat(net.rows().stream().map(TestReplication::key)).doesNotHaveDuplicates();
            for (JsonNode row : net.rows()) {
                String type = row.get(3).asText();
                String earlier = type.equals("delete") ? copy.remove(key(row)) : copy.put(key(row), row.get(2).asText());
                assertThat(type).isIn(earlier == null ? ImmutableList.of("insert") : ImmutableList.of("update_postimage", "delete"));
            }
            assertThat(copy).as("from %s", commit).isEqualTo(latest);
        }
    }

    @Test
    void testSnapshotStopsBeforePendingCommit()
            throws IOException
    {
        Path copy = SharedTrino.scratchCopy("v6_commit_time");
        List<Commit> commits = Commit.of(SharedTrino.nameOf(copy));
        commits.get(1).makePending(copy);
        String call = "SELECT DISTINCT _completion_instant FROM TABLE(system.table_changes('scratch', '%s', 'snapshot'%s))";
        assertThat(SQL.query(call.formatted(copy.getFileName(), "")).onlyValue()).isEqualTo(commits.getFirst().time());
        assertThatThrownBy(() -> SQL.query(call.formatted(copy.getFileName(), ", '%s'".formatted(commits.getLast().time())))).hasMessageStartingWith("HUDI_COMMIT_PENDING");
    }

    @Test
    void testTimestampsAsBounds()
    {
        List<String> ends = SQL.query("SELECT completed_at FROM \"v9_event_time$timeline\" ORDER BY 1").lines();
        List<Commit> commits = Commit.of("corpus.v9_event_time");
        String call = "SELECT DISTINCT _commit_instant FROM TABLE(system.table_changes(schema_name => 'corpus', table_name => 'v9_event_time', %s))";
        assertThat(SQL.query(call.formatted("start_timestamp => TIMESTAMP '%s', end_timestamp => TIMESTAMP '%s'".formatted(ends.get(0), ends.get(1)))).onlyValue()).isEqualTo(commits.get(1).time());
        assertThatThrownBy(() -> SQL.query(call.formatted("start_instant => '0', start_timestamp => TIMESTAMP '%s'".formatted(ends.getFirst())))).hasMessageContaining("start_timestamp cannot be given beside");
    }

    @Test
    void testTimeTravelByCompletion()
    {
        List<String> times = SQL.query("SELECT requested_at FROM \"v9_event_time$timeline\" UNION ALL SELECT completed_at FROM \"v9_event_time$timeline\" ORDER BY 1").lines();
        String query = "SELECT name FROM v9_event_time FOR TIMESTAMP AS OF TIMESTAMP '%s' WHERE id = 1";
        SqlClient byCompletion = SQL.with("time_travel_by_completion=true");
        // The second commit has begun, and then it has completed
        assertThat(SQL.query(query.formatted(times.get(2))).onlyValue()).isEqualTo("a-newer");
        assertThat(byCompletion.query(query.formatted(times.get(2))).onlyValue()).isEqualTo("a");
        assertThat(byCompletion.query(query.formatted(times.get(3))).onlyValue()).isEqualTo("a-newer");
        assertThatThrownBy(() -> byCompletion.query(query.formatted(times.getFirst()))).hasMessageContainingAll("HUDI_HISTORY_UNAVAILABLE", "no commit had completed");
    }

    private static String changes(String table, String start)
    {
        return "TABLE(system.table_changes(schema_name => 'corpus', table_name => '%s', start_instant => %s))".formatted(table, start);
    }

    private static Map<String, String> byKey(SqlClient.Result result)
    {
        return result.rows().stream().collect(toImmutableMap(TestReplication::key, row -> row.get(2).asText()));
    }

    private static String key(JsonNode row)
    {
        return row.get(0).asText() + "/" + row.get(1).asText();
    }
}
