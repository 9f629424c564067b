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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.io.IOException;

import static io.hudimor.plugin.SharedTrino.SQL;
import static io.hudimor.plugin.SharedTrino.STORAGE;
import static io.hudimor.plugin.SharedTrino.counters;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * Which partitions a filter reads.
 */
final class TestPartitionPruning
{
    private static final SqlClient REQUIRED = SQL.with("query_partition_filter_required=true");

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock =
            """
            flink_bucket_no_ordering;        dt >= '2024-01-03';                            1
            flink_bucket_no_ordering;        date(dt) = DATE '2024-01-02';                  1
            flink_bucket_no_ordering;        date(dt) = DATE '2024-01-02' AND price > 0;    1
            flink_bucket_no_ordering;        dt LIKE '%-03';                                1
            flink_bucket_no_ordering;        dt LIKE '%-03' OR hr % 2 = 0;                  2
            flink_bucket_no_ordering;        dt LIKE '%-03' OR price > 0;                   3
            flink_bucket_no_ordering;        CASE WHEN hr * 2 > 5 THEN true END;            1
            flink_bucket_no_ordering;        dt <> '2024-01-01';                            2
            flink_bucket_no_ordering;        dt NOT IN ('2024-01-01', '2024-01-02');        1
            flink_bucket_no_ordering;        "$partition" = 'dt=2024-01-02/hr=2';           1
            flink_bucket_no_ordering;        "$partition" LIKE '%hr=2';                     1
            v9_event_time;                   _hoodie_partition_path = 'city=lima';          1
            v9_partition_typed;              date_format(day, '%Y%m%d') = '20240301';       1
            v9_partition_typed;              month(day) = 2;                                2
            v9_partition_timestamp_keygen;   date(sold) = DATE '2024-02-29';                1
            v9_partition_timestamp_keygen;   sold < TIMESTAMP '2024-02-29 00:00:00';        1
            flink_date_partition;            dt = DATE '2024-01-02';                        1
            flink_date_partition;            day(dt) = 31;                                  1
            flink_append_clustering;         dt = DATE '2024-01-02';                        1
            flink_timestamp_keys;            at_time >= TIMESTAMP '2024-01-02 03:00:00';    0
            flink_timestamp_keys;            at_time < TIMESTAMP '2024-01-01 12:00:00';     1
            flink_keygen_type;               created < 1704080000000;                       1
            """)
    void testPartitionsKept(String table, String condition, long kept)
    {
        String sql = "SELECT * FROM %s WHERE %s".formatted(table, condition);
        SqlClient.Result result = SQL.with("metadata_table_enabled=false").query(sql);
        assertThat(result.lines()).containsExactlyInAnyOrderElementsOf(SQL.with("partition_pruning_enabled=false").query(sql).lines());
        assertThat(counters(result).getOrDefault("partitionsKept", 0L)).isEqualTo(kept);
        assertThat(counters(SQL.query(sql)).getOrDefault("partitionsKept", 0L)).isLessThanOrEqualTo(kept);
    }

    @Test
    void testValuesWithSlashesStayExact()
    {
        assertThat(SQL.query("SELECT id FROM v6_partition_trailing_slash WHERE p LIKE '%/'").lines()).containsExactly("2");
        assertThat(SQL.query("SELECT id FROM v6_partition_trailing_slash WHERE p = 'docs'").lines()).isEmpty();
        assertThat(SQL.query("SELECT count(*) FROM v6_partition_trailing_slash WHERE p <> 'docs'").onlyValue()).isEqualTo("2");
    }

    @Test
    void testTimeFoldersAreListedByLevel()
    {
        String sql = "SELECT id FROM v9_partition_timestamp_keygen WHERE date(sold) = DATE '2024-03-01'";
        SqlClient listing = SQL.with("metadata_table_enabled=false");
        assertThat(counters(listing.query(sql))).containsEntry("partitionsPrunedByFolder", 2L).containsEntry("slicesKept", 1L);
        assertThat(STORAGE.callsOf(() -> listing.query(sql))).noneMatch(call -> call.path().matches(".*/(2023|2024/02).*"));
        assertThat(counters(listing.with("rows_follow_time_folders=false").query(sql))).containsEntry("partitionsKept", 3L);
    }

    @Test
    void testTimeFoldersThatDoNotFitTheirRows()
            throws IOException
    {
        // Handmade: the stored zone is not the writer's.
        ScratchTable table = ScratchTable.of("v9_partition_timestamp_keygen");
        table.setProperties("hoodie.keygen.timebased.timezone=GMT-13:00");
        assertThat(SQL.query("SELECT id FROM %s WHERE sold = TIMESTAMP '2024-02-29 01:00:00'".formatted(table.name())).lines()).containsExactly("1");

        table = ScratchTable.of("v9_partition_timestamp_keygen");
        table.setProperties("hoodie.keygen.timebased.output.dateformat=yyyy/dd/MM");
        assertThat(SQL.query("SELECT id FROM %s WHERE date(sold) = DATE '2024-03-01'".formatted(table.name())).lines()).containsExactly("4");
        assertThat(SQL.query("SELECT code FROM " + table.name().replaceFirst("\\w+$", "\"$0\\$findings\"")).lines()).contains("FOLDERS_DO_NOT_PRUNE");
    }

    @Test
    void testTimestampsWithTimeZone()
    {
        SqlClient zoned = SQL.with("timestamps_with_time_zone=true", "metadata_table_enabled=false");
        SqlClient.Result result = zoned.query("SELECT id, typeof(sold) FROM v9_partition_timestamp_keygen WHERE sold >= TIMESTAMP '2024-03-01 09:00:00 +09:00'");
        assertThat(result.onlyValue()).isEqualTo("4,timestamp(6) with time zone");
        assertThat(counters(result)).containsEntry("partitionsKept", 1L);
    }

    @Test
    void testFilterThatFoldersSettleIsEnforced()
    {
        assertThat(SQL.query("EXPLAIN SELECT count(*) FROM v9_partition_typed WHERE floor = 2").onlyValue()).doesNotContain("filterPredicate");
        assertThat(SQL.query("SELECT id FROM v9_event_time WHERE city = 'lima' LIMIT 1").onlyValue()).isEqualTo("4");
    }

    @Test
    void testRequiredFilter()
    {
        for (String accepted : ImmutableList.of(
                "v9_event_time WHERE _hoodie_partition_path = 'city=lima'",
                "v9_event_time WHERE \"$partition\" = 'city=lima'",
                "v9_event_time WHERE upper(city) = 'LIMA' AND id > 0",
                "v9_partition_timestamp_keygen WHERE year(sold) = 2023",
                "flink_date_partition WHERE month(dt) = 12")) {
            assertThat(REQUIRED.query("SELECT count(*) FROM " + accepted).onlyValue()).as(accepted).isEqualTo("1");
        }
        for (String rejected : ImmutableList.of(
                "v9_event_time WHERE upper(city) = 'LIMA' OR id > 0",
                "v9_partition_timestamp_keygen WHERE month(sold) = 2",
                "v8_partition_date_string_keygen WHERE sent > '2024'")) {
            assertThatThrownBy(() -> REQUIRED.query("SELECT count(*) FROM " + rejected)).as(rejected).hasMessageStartingWith("QUERY_REJECTED: Filter required on");
        }
        assertThatThrownBy(() -> REQUIRED.with("partition_pruning_enabled=false").query("SELECT * FROM v9_event_time WHERE city = 'lima'")).hasMessageContaining("no partition column prunes");
    }

    @Test
    void testDynamicFilterThatArrivesLate()
    {
        // The splits come one a second, and planning does not wait for the join.
        SqlClient.Result result = SQL.with("dynamic_filtering_wait_timeout=0s", "max_splits_per_second=1")
                .query("SELECT count(*) FROM v9_mdt_column_stats t JOIN (SELECT 'z' || CAST(id - 1 AS varchar) AS zone FROM v9_event_time WHERE city = 'lima') k ON t.zone = k.zone");
        assertThat(result.onlyValue()).isEqualTo("25");
        assertThat(counters(result).get("splitsPrunedByDynamicFilter") + counters(result).get("partitionsPrunedByFolder")).isGreaterThanOrEqualTo(5);
    }
}
