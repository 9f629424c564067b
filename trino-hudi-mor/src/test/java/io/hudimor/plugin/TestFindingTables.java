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

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.stream.Stream;

import static com.google.common.collect.Iterables.getOnlyElement;
import static io.hudimor.plugin.SharedTrino.SQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * How a user finds the tables of a lake, and sees their state.
 */
final class TestFindingTables
{
    private final Path warehouse = CorpusFiles.temporaryFolder();

    @Test
    void testMisplacedWarehouse()
    {
        assertThatThrownBy(() -> catalog(warehouse.resolve("typo")).query("SHOW SCHEMAS")).hasMessageContainingAll("typo does not exist", "hudi.warehouse");
        CorpusFiles.copy("v9_cow", warehouse.resolve("lake/sales"));
        assertThatThrownBy(() -> catalog(warehouse).query("SHOW TABLES FROM lake")).hasMessageContainingAll("lie too deep", "lake/sales/v9_cow");
        CorpusFiles.copy("v9_cow", warehouse.resolve("other"));
        assertThat(catalog(warehouse).query("SHOW TABLES FROM lake").rows()).isEmpty();
    }

    @Test
    void testLinkedTable()
            throws IOException
    {
        Files.createSymbolicLink(Files.createDirectory(warehouse.resolve("corpus")).resolve("linked"), CorpusFiles.table("v9_lance_types"));
        SqlClient sql = catalog(warehouse);
        assertThat(sql.query("SHOW TABLES").onlyValue()).isEqualTo("linked");
        CorpusTable.named("v9_lance_types").snapshot().assertReturnedBy(sql, "linked");
    }

    @Test
    void testReadTable()
    {
        String call = "TABLE(system.read_table(location => '%s/'))".formatted(FileMetastore.locationOf("v9_event_time"));
        assertThatThrownBy(() -> SQL.query("SELECT * FROM " + call)).hasMessageContainingAll("PERMISSION_DENIED", "hudi.read-table-function.enabled");
        SqlClient enabled = SharedTrino.newCatalog(ImmutableMap.of("hudi.read-table-function.enabled", "true"));
        CorpusTable.named("v9_event_time").snapshot().assertReturnedBy(enabled, call);
        assertThatThrownBy(() -> enabled.query("SELECT * FROM TABLE(system.read_table('local://%s'))".formatted(warehouse))).hasMessageContaining("There is no Hudi table at");
    }

    @Test
    void testTableHealth()
            throws IOException
    {
        Stream.of("v9_cow", "v9_pending_compaction", "v6_commit_time").forEach(table -> CorpusFiles.copy(table, warehouse.resolve("lake")));
        Files.writeString(warehouse.resolve("lake/v6_commit_time/.hoodie/hoodie.properties"), "\nhoodie.table.version=77\n", StandardOpenOption.APPEND);
        SqlClient sql = catalog(warehouse);
        assertThat(sql.query("SELECT table_name, last_commit_time IS NULL, pending_services, log_bytes > 0, finding_status FROM system.table_health").lines()).containsExactlyInAnyOrder(
                "v9_cow,false,[],false,ADVISORY",
                "v9_pending_compaction,false,[\"compaction\"],true,ADVISORY",
                "v6_commit_time,true,null,null,BLOCKED");
        assertThat(sql.query("SELECT last_commit FROM system.table_health WHERE table_name = 'v9_cow'").onlyValue()).isEqualTo(Commit.of("corpus.v9_cow").getLast().time());
    }

    @Test
    void testCountsInSystemTables()
    {
        assertThat(SQL.query("SELECT inserts, updates, deletes FROM \"v9_cdc_mor_before_after$timeline\" ORDER BY timestamp LIMIT 1").onlyValue())
                .isEqualTo(SQL.query("SELECT count(*), 0, 0 FROM v9_cdc_mor_before_after FOR VERSION AS OF '%s'".formatted(Commit.of("corpus.v9_cdc_mor_before_after").getFirst().time())).onlyValue());
        SqlClient.Result scan = SQL.query("SELECT * FROM v9_event_time");
        String expected = "%s,%s,%s".formatted(
                SQL.with("query_type=read_optimized").query("SELECT count(*) FROM v9_event_time").onlyValue(),
                SharedTrino.counters(scan).get("logRecords"),
                Commit.of("corpus.v9_event_time").getLast().time());
        for (String suffix : ImmutableList.of("files", "partitions")) {
            assertThat(SQL.query("SELECT sum(base_rows), sum(log_records), max(last_write) FROM \"v9_event_time$%s\"".formatted(suffix)).onlyValue()).isEqualTo(expected);
        }
    }

    @Test
    void testQueryInfo()
    {
        SqlClient.Result result = SQL.query("SELECT * FROM v9_event_time");
        assertThat(getOnlyElement(SharedTrino.finalInfo(result).getInputs()).connectorInfo())
                .contains(new HudiMetadata.InputInfo(FileMetastore.locationOf("v9_event_time"), Optional.of(Commit.of("corpus.v9_event_time").getLast().time())));
        assertThat(SharedTrino.counters(result).get("ParquetReaderCompressionFormat_GZIP")).isPositive();
    }

    private static SqlClient catalog(Path folder)
    {
        return SharedTrino.newUnwatchedCatalog(ImmutableMap.of("hudi.warehouse", "local://" + folder, "fs.local.enabled", "true", "local.location", "/"));
    }
}
