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

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.hudimor.reader.testing.CorpusFiles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

import static io.hudimor.plugin.FileMetastore.locationOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestAccessControl
{
    private static final String RULES =
            """
            {
              "schemas": [{"owner": false}],
              "tables": [
                {"table": "v9_cow", "privileges": []},
                {"table": "v9_event_time", "privileges": ["SELECT"], "filter": "id = 1"},
                {"table": "v9_partition_moves", "privileges": ["SELECT"], "columns": [{"name": "state", "allow": false}, {"name": "$path", "allow": false}]},
                {"table": "v9_partition_typed", "privileges": ["SELECT"], "columns": [{"name": "state", "mask": "'***'"}]},
                {"table": "mine", "privileges": ["SELECT", "OWNERSHIP"]},
                {"privileges": ["SELECT"]}
              ],
              "functions": [{"function": "incremental|table_changes", "privileges": ["EXECUTE"]}],
              "procedures": [{"privileges": ["EXECUTE"]}]
            }
            """;
    private static final Map<String, String> FILE_SECURITY = fileSecurity();
    private static final SqlClient SQL = SharedTrino.newCatalog(FILE_SECURITY);
    private static final String DESIGN = "TABLE(system.flink_sink_design('{}'))";

    @Test
    void testReadOnly()
    {
        FileMetastore metastore = new FileMetastore();
        metastore.add("prices", locationOf("v9_event_time"), FileMetastore.REALTIME);
        SqlClient sql = metastore.newCatalog(ImmutableMap.of("hudi.security", "read-only", "hudi.register-table-procedure.enabled", "true"));

        CorpusTable.named("v9_event_time").snapshot().assertReturnedBy(sql, "lake.prices");
        for (String source : ImmutableList.of("lake.\"prices$timeline\"", call("incremental", "lake", "prices"), call("table_changes", "lake", "prices"), DESIGN)) {
            assertThat(sql.query("SELECT * FROM " + source).rows()).as(source).isNotEmpty();
        }
        assertDenied(sql, "CALL system.unregister_table('lake', 'prices')");
        assertDenied(sql, "CALL system.register_table('lake', 'other', '%s')".formatted(locationOf("v9_cow")));
    }

    @Test
    void testDeniedTable()
    {
        assertThat(SQL.query("SHOW TABLES").lines()).contains("v9_event_time").doesNotContain("v9_cow");
        assertDenied(SQL, "SELECT count(*) FROM v9_cow");
        assertDenied(SQL, "SELECT \"$path\" FROM v9_cow");
        assertDenied(SQL, "SHOW CREATE TABLE v9_cow");
    }

    @ParameterizedTest
    @ValueSource(strings = {"timeline", "files", "partitions", "properties", "findings"})
    void testSystemTableFollowsItsTable(String suffix)
    {
        assertThat(SQL.query("TABLE \"v9_orc$%s\"".formatted(suffix)).rows()).isNotEmpty();
        assertDenied(SQL, "TABLE \"v9_cow$%s\"".formatted(suffix));
        assertDenied(SQL, "SELECT count(*) FROM \"v9_cow$%s\"".formatted(suffix));
    }

    @Test
    void testFiltersAndMasks()
    {
        assertThat(SQL.query("SELECT id FROM v9_event_time").lines()).containsExactly("1");
        assertThat(SQL.with("query_type=read_optimized").query("SELECT id FROM v9_event_time").lines()).containsExactly("1");
        assertThat(SQL.query("SELECT id FROM v9_event_time FOR TIMESTAMP AS OF current_timestamp - INTERVAL '1' SECOND").lines()).containsExactly("1");
        assertThat(SQL.query("SELECT DISTINCT state FROM v9_partition_typed").lines()).containsExactly("***");
        assertThat(SQL.query("SELECT id FROM v9_partition_moves").rows()).hasSize(6);
        assertDenied(SQL, "SELECT state FROM v9_partition_moves");
        assertDenied(SQL, "SELECT \"$path\" FROM v9_partition_moves");
    }

    @ParameterizedTest
    @ValueSource(strings = {"incremental", "table_changes"})
    void testFunctionsAreNoWayAround(String function)
    {
        assertThat(SQL.query("SELECT * FROM " + call(function, "corpus", "v9_orc")).rows()).isNotEmpty();
        for (String table : ImmutableList.of("v9_cow", "V9_COW", "v9_event_time", "v9_partition_moves", "v9_partition_typed")) {
            assertDenied(SQL, "SELECT * FROM " + call(function, "corpus", table));
        }
        assertThatThrownBy(() -> SQL.query("SELECT * FROM " + call(function, "corpus", "../corpus/v9_cow"))).hasMessageContaining("NOT_FOUND");
    }

    @Test
    void testFunctionWithNoRule()
    {
        assertDenied(SQL, "SELECT * FROM " + DESIGN);
    }

    @Test
    void testRegistrationNeedsOwnership()
    {
        FileMetastore metastore = new FileMetastore();
        metastore.add("theirs", locationOf("v9_orc"), FileMetastore.REALTIME);
        SqlClient sql = metastore.newCatalog(ImmutableMap.<String, String>builder().putAll(FILE_SECURITY).put("hudi.register-table-procedure.enabled", "true").buildOrThrow());

        sql.query("CALL system.register_table('lake', 'mine', '%s')".formatted(locationOf("v9_orc")));
        assertDenied(sql, "CALL system.register_table('lake', 'other', '%s')".formatted(locationOf("v9_orc")));
        assertDenied(sql, "CALL system.unregister_table('lake', 'theirs')");
        assertThat(sql.query("SHOW TABLES FROM lake").lines()).containsExactly("mine", "theirs");
    }

    private static String call(String function, String schema, String table)
    {
        return "TABLE(system.%s('%s', '%s', '0'))".formatted(function, schema, table);
    }

    private static void assertDenied(SqlClient sql, String statement)
    {
        assertThatThrownBy(() -> sql.query(statement)).as(statement).hasMessageStartingWith("PERMISSION_DENIED: Access Denied");
    }

    private static Map<String, String> fileSecurity()
    {
        try {
            Path rules = Files.writeString(CorpusFiles.temporaryFolder().resolve("rules.json"), RULES);
            return ImmutableMap.of("hudi.security", "file", "security.config-file", rules.toString());
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
