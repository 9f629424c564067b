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
import io.trino.metastore.Column;
import io.trino.metastore.HiveType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * The entries are handmade. The product tests compare entries of Hudi's own Hive sync with the stock connector.
 */
final class TestMetastoreColumns
{
    private static final FileMetastore METASTORE = new FileMetastore();
    private static final SqlClient REGISTERED = METASTORE.newCatalog(ImmutableMap.of("hudi.use-metastore-columns", "true"));

    @BeforeAll
    static void register()
    {
        METASTORE.add("depots", FileMetastore.locationOf("v9_mdt_nested_stats"), FileMetastore.REALTIME, table -> table
                .setDataColumns(columns("id smallint", "seen bigint", "parcel struct<label:varchar(2),lost:int,weight:bigint>", "ts bigint", "gone string"))
                .setPartitionColumns(columns("number int")));
        IntStream.range(0, 3).forEach(depot -> METASTORE.addPartition("depots", "d" + depot, String.valueOf(depot)));
        METASTORE.add("misfit", FileMetastore.locationOf("v9_keyed_row_groups"), FileMetastore.REALTIME, table -> table.setDataColumns(columns("id tinyint", "_hoodie_record_key date")));
    }

    @Test
    void testColumnsAndValues()
    {
        assertThat(REGISTERED.query("DESCRIBE lake.depots").lines()).contains("id,smallint,,", "seen,bigint,,", "gone,varchar,,").endsWith("number,integer,partition key,").hasSize(6);
        assertThat(REGISTERED.query("SELECT * FROM lake.depots WHERE id = 1").onlyValue()).isEqualTo("1,1704153600000000,[\"mo\",null,1000],2,null,0");
        assertThat(REGISTERED.query("SELECT parcel.weight FROM lake.depots WHERE seen = 1704153600000000 AND gone IS NULL").onlyValue()).isEqualTo("1000");
        // The fourth folder is not registered
        assertThat(REGISTERED.query("SELECT count(*), max(id), max(number) FROM lake.depots").onlyValue()).isEqualTo("9,8,2");
    }

    @Test
    void testPruning()
    {
        for (String filter : ImmutableList.of("number = 1", "number * 3 = 3")) {
            SqlClient.Result result = REGISTERED.with("query_partition_filter_required=true").query("SELECT id FROM lake.depots WHERE " + filter);
            assertThat(result.lines()).containsExactlyInAnyOrder("3", "4", "5");
            assertThat(SharedTrino.counters(result)).containsEntry("slicesKept", 1L);
        }
        assertThat(REGISTERED.query("SELECT id FROM lake.depots WHERE number = 7").rows()).isEmpty();
        assertThatThrownBy(() -> REGISTERED.with("query_partition_filter_required=true").query("TABLE lake.depots")).hasMessageEndingWith("partition columns: number");
    }

    @Test
    void testTableFromRegisterTable()
    {
        SqlClient sql = METASTORE.newCatalog(ImmutableMap.of("hudi.use-metastore-columns", "true", "hudi.register-table-procedure.enabled", "true"));
        sql.query("CALL system.register_table('lake', 'prices', '%s')".formatted(FileMetastore.locationOf("v9_event_time")));
        CorpusTable.named("v9_event_time").snapshot().assertReturnedBy(sql, "lake.prices");
    }

    @Test
    void testTimestampAsPartitionColumn()
    {
        METASTORE.add("days", FileMetastore.locationOf("v9_partition_timestamp_keygen"), FileMetastore.REALTIME, table -> table.setDataColumns(columns("id int")).setPartitionColumns(columns("sold timestamp")));
        METASTORE.addPartition("days", "2024/03/01", "2024-03-01 00:00:00");
        assertThat(REGISTERED.query("TABLE lake.days").onlyValue()).isEqualTo("4,2024-03-01 00:00:00.000");
    }

    @Test
    void testTypesThatDoNotFit()
    {
        assertThatThrownBy(() -> REGISTERED.query("SELECT id FROM lake.misfit")).hasMessageContainingAll("HUDI_INCOMPATIBLE_SCHEMA", "does not convert", "tinyint");
        assertThatThrownBy(() -> REGISTERED.query("SELECT _hoodie_record_key FROM lake.misfit")).hasMessageContainingAll("HUDI_INCOMPATIBLE_SCHEMA", "does not convert");
    }

    @Test
    void testFindingsListDifferences()
    {
        String query = "SELECT message FROM lake.\"depots$findings\" WHERE code = 'METASTORE_ENTRY_DIFFERS'";
        assertThat(METASTORE.newCatalog(ImmutableMap.of()).query(query).onlyValue()).contains(
                "column seen is bigint in the metastore and timestamp(6) in the table",
                "only the metastore has column number",
                "only the table has column depot",
                "the metastore gives folder 'd");
        assertThat(REGISTERED.query(query).rows()).isEmpty();
    }

    private static List<Column> columns(String... definitions)
    {
        return Stream.of(definitions).map(text -> text.split(" ", 2)).map(parts -> new Column(parts[0], HiveType.valueOf(parts[1]), Optional.empty(), ImmutableMap.of())).toList();
    }
}
