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

import com.google.common.collect.ImmutableMap;
import io.trino.metastore.Column;
import io.trino.metastore.HiveType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.List;
import java.util.Map;
import java.util.Optional;

import static com.google.common.collect.Iterables.getOnlyElement;
import static io.hudimor.plugin.FileMetastore.BASE_FILES;
import static io.hudimor.plugin.FileMetastore.HIVE_ORC;
import static io.hudimor.plugin.FileMetastore.REALTIME;
import static io.hudimor.plugin.FileMetastore.locationOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestMetastoreCatalog
{
    private static final CorpusTable PRICES = CorpusTable.named("v9_event_time");
    private static final String LOCATION = locationOf(PRICES.name());
    private static final FileMetastore METASTORE = new FileMetastore();
    private static final SqlClient SQL = METASTORE.newCatalog(ImmutableMap.of("hudi.register-table-procedure.enabled", "true"));

    @ParameterizedTest
    @CsvSource({
            "synced_rt, " + REALTIME + ", false, snapshot",
            "synced_ro, " + BASE_FILES + ", true, read_optimized",
            "no_suffix, " + BASE_FILES + ", true, read_optimized",
            "only_named_ro, " + REALTIME + ", , snapshot",
            "only_named_rt, " + BASE_FILES + ", , read_optimized",
            "parameter_wins, " + BASE_FILES + ", false, snapshot",
            "uber, com.uber.hoodie.hadoop.realtime.HoodieRealtimeInputFormat, , snapshot",
    })
    void testKindOfEntry(String name, String inputFormat, String readOptimized, String read)
    {
        METASTORE.add(name, LOCATION, inputFormat, table -> table.withStorage(storage ->
                storage.setSerdeParameters(readOptimized == null ? ImmutableMap.of() : ImmutableMap.of("hoodie.query.as.ro.table", readOptimized))));
        getOnlyElement(PRICES.reads(read)).assertReturnedBy(SQL, "lake." + name);
        getOnlyElement(PRICES.reads("read_optimized")).assertReturnedBy(SQL.with("query_type=read_optimized"), "lake." + name);
    }

    @Test
    void testBothViewsInOneQuery()
    {
        METASTORE.add("both_rt", LOCATION, REALTIME);
        METASTORE.add("both_ro", LOCATION, BASE_FILES);
        assertThat(SQL.query("SELECT (SELECT count(*) FROM lake.both_rt), (SELECT count(*) FROM lake.both_ro)").onlyValue()).isEqualTo("4,5");
    }

    @Test
    void testEntriesWithOtherInputFormats()
    {
        METASTORE.add("orc", locationOf("v9_orc"), HIVE_ORC, table -> table.setParameter("spark.sql.sources.provider", "hudi"));
        CorpusTable.named("v9_orc").snapshot().assertReturnedBy(SQL, "lake.orc");

        METASTORE.add("spark", "local:///warehouse/spark-__PLACEHOLDER__", "org.apache.hadoop.mapred.SequenceFileInputFormat", table -> table
                .setParameter("spark.sql.sources.provider", "HUDI")
                .withStorage(storage -> storage.setSerdeParameters(ImmutableMap.of("path", LOCATION))));
        PRICES.snapshot().assertReturnedBy(SQL, "lake.spark");
    }

    @ParameterizedTest
    @CsvSource({"hadoop_file, file:%s", "uri_file, file://%s", "slashes, local://%s//"})
    void testSpellingsOfLocation(String name, String location)
    {
        METASTORE.add(name, location.formatted(LOCATION.substring("local://".length())), REALTIME);
        PRICES.snapshot().assertReturnedBy(SQL, "lake." + name);
    }

    @Test
    void testBrokenEntries()
    {
        METASTORE.add("moved", locationOf("absent"), REALTIME);
        METASTORE.add("nowhere", "not a location", REALTIME);
        METASTORE.add("elsewhere", "s3://bucket/table", REALTIME);
        assertThatThrownBy(() -> SQL.query("TABLE lake.moved")).hasMessageContainingAll("HUDI_INVALID_METADATA", "lake.moved", locationOf("absent"));
        assertThatThrownBy(() -> SQL.query("TABLE lake.nowhere")).hasMessageContainingAll("HUDI_INVALID_METADATA", "lake.nowhere");
        assertThatThrownBy(() -> SQL.query("TABLE lake.elsewhere")).hasMessageContainingAll("HUDI_STORAGE_ERROR", "No factory for location: s3://bucket/table");
        assertThatThrownBy(() -> SQL.query("TABLE lake.absent")).hasMessageStartingWith("TABLE_NOT_FOUND");
    }

    @Test
    void testNamesStayInTheMetastore()
    {
        FileMetastore other = new FileMetastore();
        other.add("secret", LOCATION, REALTIME);
        String lake = "../%s/lake".formatted(other.folder().getFileName());
        assertThatThrownBy(() -> SQL.query("TABLE \"%s\".secret".formatted(lake))).hasMessageStartingWith("SCHEMA_NOT_FOUND");
        assertThatThrownBy(() -> SQL.query("TABLE lake.\"../%s/secret\"".formatted(lake))).hasMessageStartingWith("TABLE_NOT_FOUND");
    }

    @Test
    void testDefinition()
    {
        METASTORE.add("described", locationOf("v9_partition_typed"), REALTIME, table -> table
                .setParameter("comment", "Doors")
                .addDataColumn(new Column("id", HiveType.HIVE_STRING, Optional.of("The key"), ImmutableMap.of()))
                .addDataColumn(new Column("ts", HiveType.HIVE_LONG, Optional.of(""), ImmutableMap.of())));
        assertThat(SQL.query("TABLE lake.described").columnNames()).endsWith("id", "state", "ts", "floor", "day", "open");
        assertThat(SQL.query("SHOW CREATE TABLE lake.described").onlyValue())
                .contains("id integer COMMENT 'The key',", "ts bigint,", "COMMENT 'Doors'", "location = '%s'".formatted(locationOf("v9_partition_typed")), "partitioned_by = ARRAY['floor','day','open']")
                .doesNotContain("stale");
        assertThat(SQL.query("SELECT table_name, comment FROM system.metadata.table_comments WHERE catalog_name = '%s' AND schema_name = 'lake'".formatted(SQL.catalog())).lines())
                .contains("described,Doors");
        CorpusTable.named("v9_partition_typed").snapshot().assertReturnedBy(SQL, "lake.described");
    }

    @Test
    void testSharedMetastore()
    {
        FileMetastore shared = new FileMetastore();
        shared.add("prices", LOCATION, REALTIME);
        shared.add("broken", locationOf("absent"), REALTIME);
        shared.add("other", LOCATION, HIVE_ORC);
        shared.add("a_view", "", HIVE_ORC, table -> table.setTableType("VIRTUAL_VIEW"));
        String tablesWithColumns = "SELECT DISTINCT table_name FROM information_schema.columns WHERE table_schema = 'lake'";

        SqlClient plain = shared.newCatalog(ImmutableMap.of());
        assertThat(plain.query("SHOW SCHEMAS").lines()).containsExactly("information_schema", "lake");
        assertThat(plain.query("SHOW TABLES FROM lake").lines()).containsExactly("a_view", "broken", "other", "prices");
        assertThat(plain.query(tablesWithColumns).lines()).containsExactly("prices");
        assertThatThrownBy(() -> plain.query("TABLE lake.other")).hasMessageContainingAll("UNSUPPORTED_TABLE_TYPE", "lake.other", "hudi.hive-catalog-name");
        assertThatThrownBy(() -> plain.query("CALL system.unregister_table('lake', 'prices')")).hasMessageContainingAll("PERMISSION_DENIED", "hudi.register-table-procedure.enabled");
        assertThatThrownBy(() -> plain.query("CALL system.register_table('lake', 'new', '%s')".formatted(LOCATION))).hasMessageStartingWith("PERMISSION_DENIED");

        // Any catalog with a table of that name can stand in for Hive
        METASTORE.add("other", locationOf("v9_cow"), BASE_FILES);
        SqlClient redirecting = shared.newCatalog(ImmutableMap.of("hudi.hive-catalog-name", SQL.catalog()));
        CorpusTable.named("v9_cow").snapshot().assertReturnedBy(redirecting, "lake.other");
        PRICES.snapshot().assertReturnedBy(redirecting, "lake.prices");
        assertThat(redirecting.query(tablesWithColumns).lines()).containsExactlyInAnyOrder("prices", "other");
        assertThatThrownBy(() -> redirecting.query("TABLE lake.a_view")).hasMessageContainingAll("UNSUPPORTED_TABLE_TYPE", "is a Hive view");
    }

    @ParameterizedTest
    @ValueSource(strings = {"v9_partition_typed", "v9_cow", "v9_avro_time", "v9_variant", "v8_column_names", "v9_nested_row_writer"})
    void testRegisterAndUnregister(String table)
    {
        SQL.query("CALL system.register_table(schema_name => 'lake', table_name => '%s', table_location => '%s/')".formatted(table, locationOf(table)));
        assertThat(METASTORE.get(table).getStorage().getStorageFormat().getInputFormat()).isEqualTo(table.equals("v9_cow") ? BASE_FILES : REALTIME);
        String rows = "SELECT _hoodie_record_key, _hoodie_commit_time FROM %s." + table;
        List<String> registered = SQL.query(rows.formatted("lake")).lines();

        SQL.query("CALL system.unregister_table('lake', '%s')".formatted(table));
        assertThat(SQL.query("SHOW TABLES FROM lake").lines()).doesNotContain(table);
        assertThat(SharedTrino.SQL.query(rows.formatted("corpus")).lines()).isNotEmpty().containsExactlyInAnyOrderElementsOf(registered);
    }

    @Test
    void testRegistrationFailures()
    {
        METASTORE.add("taken", LOCATION, HIVE_ORC);
        Map<String, String> failures = ImmutableMap.<String, String>builder()
                .put("register_table('lake', 'taken', '%s')", "TABLE_ALREADY_EXISTS")
                .put("register_table('absent', 'new', '%s')", "SCHEMA_NOT_FOUND")
                .put("register_table('lake', 'new', '%s/.hoodie')", "INVALID_PROCEDURE_ARGUMENT: There is no Hudi table")
                .put("register_table('lake', 'new', 'folder')", "INVALID_PROCEDURE_ARGUMENT: table_location")
                .put("register_table('lake', 'new', NULL)", "INVALID_PROCEDURE_ARGUMENT: table_location")
                .put("register_table('lake', '', '%s')", "INVALID_PROCEDURE_ARGUMENT: table_name")
                .put("unregister_table(NULL, 'taken')", "INVALID_PROCEDURE_ARGUMENT: schema_name")
                .put("unregister_table('lake', 'taken')", "UNSUPPORTED_TABLE_TYPE")
                .put("unregister_table('lake', 'new')", "TABLE_NOT_FOUND")
                .buildOrThrow();
        failures.forEach((call, error) -> assertThatThrownBy(() -> SQL.query("CALL system." + call.formatted(LOCATION))).as(call).hasMessageStartingWith(error));
    }
}
