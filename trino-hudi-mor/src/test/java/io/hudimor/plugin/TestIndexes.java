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
import com.google.common.collect.ImmutableSet;
import io.hudimor.plugin.CorpusTable.Read;
import io.hudimor.reader.testing.CorpusFiles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

import static io.hudimor.plugin.SharedTrino.SQL;
import static io.hudimor.plugin.SharedTrino.nameOf;
import static io.hudimor.plugin.SharedTrino.scratchCopy;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * Each index prunes, and keeps the rows that its obvious use would lose.
 */
final class TestIndexes
{
    private static final SqlClient LISTING = SQL.with("metadata_table_enabled=false");
    private static final SqlClient DECLARED = SQL.with("keys_follow_fields=true");
    private static final String BUCKETS = "hoodie.index.type=BUCKET\nhoodie.bucket.index.hash.field=customer\nhoodie.bucket.index.num.buckets=";

    static Stream<CorpusTable> withMetadataTable()
    {
        return TestCorpus.withSnapshots().filter(table -> Files.exists(SharedTrino.WAREHOUSE.resolve("corpus/" + table.name() + "/.hoodie/metadata")));
    }

    /**
     * {@link TestCorpus} reads with the metadata table, and the other tables are listed either way.
     */
    @ParameterizedTest
    @MethodSource("withMetadataTable")
    void testCorpusWithoutMetadataTable(CorpusTable table)
    {
        assertThat(SharedTrino.counters(table.snapshot().assertReturnedBy(LISTING, table.name())).getOrDefault("partitionsFromMetadataTable", 0L)).isZero();
        table.reads("read_optimized").forEach(read -> read.assertReturnedBy(LISTING.with("query_type=read_optimized"), table.name()));
    }

    @Test
    void testFilesLeaveOutAWriteThatOnlyTheMetadataTableCompleted()
    {
        String table = "v9_mdt_data_commit_unfinished";
        assertThat(SharedTrino.counters(CorpusTable.named(table).snapshot().assertReturnedBy(SQL, table)))
                .containsEntry("partitionsFromMetadataTable", 3L)
                .containsEntry("metadataTableFallbacks", 0L);
        // That write deletes key 9 from the record index
        assertThat(select("qty", table, "id = 9", "90")).containsEntry("slicesPrunedByRecordIndex", 0L).containsEntry("indexFailures", 0L);
    }

    @Test
    void testMetadataTableThatIsBehind()
            throws IOException
    {
        assertFallsBack("v8_mdt_disabled", withProperties("v8_mdt_disabled", "hoodie.table.metadata.partitions=column_stats,files,partition_stats"));
    }

    @Test
    void testMetadataTableThatIsHalfBuilt()
            throws IOException
    {
        assertFallsBack("v9_event_time", withProperties("v9_event_time", "hoodie.table.metadata.partitions=\nhoodie.table.metadata.partitions.inflight=files"));
    }

    @Test
    void testMetadataTableThatLostALog()
            throws IOException
    {
        Path copy = scratchCopy("v9_mdt_column_stats");
        Files.delete(lastLog(copy.resolve(".hoodie/metadata/files")));
        assertFallsBack("v9_mdt_column_stats", copy);
    }

    @Test
    void testDamagedIndexOnlyCostsPruning()
            throws IOException
    {
        Path copy = scratchCopy("v9_mdt_column_stats");
        Files.write(lastLog(copy.resolve(".hoodie/metadata/partition_stats")), new byte[0]);
        assertThat(select("id", nameOf(copy), "qty = 1000", "3"))
                .containsEntry("indexFailures", 1L)
                .containsEntry("partitionsPrunedByStats", 0L)
                .containsEntry("metadataTableFallbacks", 0L);
    }

    @ParameterizedTest
    @ValueSource(strings = {".log.", ".parquet"})
    void testDamagedDataFileIsNoticed(String kind)
            throws IOException
    {
        for (int kept : new int[] {-1, 0, 100}) {
            Path copy = scratchCopy("v9_event_time");
            Path file = CorpusFiles.filesUnder(copy.resolve("city=oslo")).stream().filter(path -> path.toString().contains(kind) && !path.toString().endsWith(".crc")).findFirst().orElseThrow();
            if (kept < 0) {
                Files.delete(file);
            }
            else {
                Files.write(file, Arrays.copyOf(Files.readAllBytes(file), kept));
            }
            assertThatThrownBy(() -> SQL.query("SELECT * FROM " + nameOf(copy))).hasMessageStartingWith("HUDI_").hasMessageContaining(file.getFileName().toString());
        }
    }

    @Test
    void testColumnStats()
    {
        // No partition statistics in version 6. The value is in a log, outside the range of its base file
        assertThat(select("id", "v6_mdt_indexes", "qty = 901", "k002")).containsEntry("slicesPrunedByColumnStats", 7L);
        assertThat(select("id", "v6_mdt_indexes", "qty = 160", "k160")).containsEntry("slicesPrunedByColumnStats", 7L);
        assertThat(select("id", "v6_mdt_indexes", "price = 410.5", "k002")).containsEntry("slicesPrunedByColumnStats", 7L);
        // The log that overwrites this value does not match
        select("id", "v6_mdt_indexes", "qty = 27");
        assertThat(select("id", "v6_mdt_cleaned_unpartitioned", "qty = 7000", "3")).containsEntry("slicesPrunedByColumnStats", 1L);
        // Hudi compares bytes as signed, and strings in Java's order
        assertSameAsListing("v9_types", "bytes = X'FF00FE80'");
        assertSameAsListing("v9_types", "f64 < 0");
    }

    @Test
    void testColumnStatsOfNestedFieldsAndZonedTimestamps()
    {
        String table = "v9_mdt_nested_stats";
        assertThat(select("id", table, "parcel.weight = 1000", "1")).containsEntry("slicesKept", 1L);
        assertThat(select("id", table, "parcel.weight = 70", "7")).containsEntry("slicesKept", 1L);
        select("id", table, "parcel.weight IS NULL", "11");

        SqlClient.Result zoned = SQL.with("timestamps_with_time_zone=true").query("SELECT id FROM %s WHERE seen = TIMESTAMP '2024-01-05 09:00:00 +09:00'".formatted(table));
        assertThat(zoned.onlyValue()).isEqualTo("4");
        assertThat(SharedTrino.counters(zoned)).containsEntry("slicesKept", 1L);
    }

    @Test
    void testColumnStatsOfAnEarlierVersion()
    {
        String version = "v9_mdt_nested_stats FOR VERSION AS OF '%s'".formatted(Commit.of("corpus.v9_mdt_nested_stats").getFirst().time());
        assertThat(select("id", version, "parcel.weight = 10", "1")).containsEntry("slicesPrunedByColumnStats", 3L);
        assertThat(select("id", version, "parcel.weight = 70", "7")).containsEntry("slicesKept", 1L);
    }

    @Test
    void testPartitionStats()
    {
        String table = "v9_mdt_column_stats";
        assertThat(select("id", table, "qty = 1000", "3")).containsEntry("partitionsPrunedByStats", 7L).containsEntry("partitionsFromMetadataTable", 1L);
        assertThat(select("id", table, "price = 1189.99", "3")).containsEntry("partitionsPrunedByStats", 7L);
        assertThat(select("id", table, "day > DATE '1972-01-01'", "3")).containsEntry("partitionsPrunedByStats", 7L);
        assertThat(select("id", table, "seen > TIMESTAMP '2023-12-20 00:00:00'", "3")).containsEntry("partitionsPrunedByStats", 7L);
        // Bounds say nothing of nulls, and the base file of this partition has nothing else
        select("id", table, "qty IS NULL AND id < 176", "61", "175");
        select("id", table, "qty = 5", "5", "180");
    }

    @Test
    void testPartitionStatsWrittenDuringAPendingCompaction()
            throws IOException
    {
        // Handmade: a compaction that was requested a millisecond after the second of three writes was
        Path copy = scratchCopy("v9_mdt_column_stats");
        Files.createFile(copy.resolve(".hoodie/timeline/20261225040203085.compaction.requested"));
        assertThat(select("id", nameOf(copy), "qty = 1000", "3"))
                .containsEntry("partitionsPrunedByStats", 0L)
                .containsEntry("partitionsFromMetadataTable", 8L);
    }

    @Test
    void testRecordIndex()
    {
        String table = "v9_mdt_record_index";
        assertThat(select("points", table, "id = 'k900'", "900")).containsEntry("slicesPrunedByRecordIndex", 1L);
        // A live key that has no entry
        assertThat(select("id", table, "id IN ('k010', 'k900')", "k010", "k900")).containsEntry("slicesPrunedByRecordIndex", 0L).containsEntry("slicesProbed", 0L);
    }

    @Test
    void testRecordIndexAfterAnInsert()
            throws IOException
    {
        assertThat(select("qty", "v6_mdt_indexes", "id = 'k160'", "160").get("slicesPrunedByRecordIndex")).isPositive();
        // Handmade: the last upsert is relabelled as an insert, which could have repeated any key
        Path copy = scratchCopy("v6_mdt_indexes");
        Path commit = CorpusFiles.filesUnder(copy.resolve(".hoodie")).stream().filter(path -> path.getParent().endsWith(copy.resolve(".hoodie")) && path.toString().endsWith(".deltacommit")).toList().getLast();
        Files.writeString(commit, Files.readString(commit).replace("\"UPSERT\"", "\"INSERT\""));
        assertThat(select("qty", nameOf(copy), "id = 'k160'", "160")).containsEntry("slicesPrunedByRecordIndex", 0L);
    }

    @Test
    void testRecordIndexOpensOneBaseFile()
    {
        String table = nameOf(scratchCopy("v9_mdt_secondary_index"));
        SQL.query("DESCRIBE " + table);
        List<WatchedFileSystem.Call> calls = SharedTrino.STORAGE.callsOf(() -> assertThat(select("owner", table, "id = 60", "8000"))
                .containsEntry("slicesPrunedByRecordIndex", 7L)
                .containsEntry("slicesProbed", 0L));
        assertThat(calls.stream().map(WatchedFileSystem.Call::path).filter(path -> !path.contains("/.hoodie/") && path.contains(".log."))).allMatch(path -> path.contains("z2"));
        assertThat(calls.stream().map(WatchedFileSystem.Call::path).filter(path -> path.endsWith(".parquet")).distinct()).singleElement().asString().contains("z2");
    }

    @Test
    void testPartitionedRecordIndex()
    {
        String table = "v9_mdt_partitioned_record_index";
        assertThat(select("zone", table, "id = 500", "z2", "z8")).containsEntry("slicesPrunedByRecordIndex", 1L);
        select("zone", table, "id = 10", "z0", "z1", "z2", "z4", "z5", "z6", "z7");
    }

    @ParameterizedTest
    @ValueSource(strings = {"v6_key_complex_one_field", "v8_key_complex_one_field", "v9_key_complex_one_field"})
    void testBothEncodingsOfAOneFieldComplexKey(String table)
    {
        Read snapshot = CorpusTable.named(table).snapshot();
        long found = 0;
        for (JsonNode id : snapshot.values("id")) {
            Map<String, Long> counters = SharedTrino.counters(snapshot.where("id", id::equals).assertReturnedBy(DECLARED, "%s WHERE id = '%s'".formatted(table, id.asText())));
            found += counters.get("slicesProbed") + counters.get("slicesPrunedByRecordIndex");
        }
        assertThat(found).isPositive();
    }

    @Test
    void testCompositeKey()
    {
        String table = "v6_key_composite";
        assertThat(select("n", table, "code = 'a,serial:1' AND serial = -9000000000 AND rate = 0", "3")).containsEntry("slicesPrunedByRecordIndex", 1L);
        assertThat(select("n", table, "code = '' AND serial = 4 AND rate = -2", "4")).containsEntry("slicesPrunedByRecordIndex", 1L);
        select("n", table, "code IS NULL AND serial = 4 AND rate = -2", "5");
    }

    @Test
    void testSecondaryIndex()
    {
        assertThat(select("id", "v9_mdt_secondary_index", "owner = 8000", "60")).containsEntry("slicesPrunedBySecondaryIndex", 7L).containsEntry("slicesKept", 1L);
        select("id", "v9_mdt_secondary_index", "owner = 30", "40", "110", "180");
        // Version 1 routes by the whole entry. The value has the separator in it
        assertThat(select("id", "v8_mdt_indexes", "plate = 'Ab$050'", "50", "170")).containsEntry("slicesPrunedBySecondaryIndex", 6L);
        // Of two indexes on one table, Hudi has updated only one
        assertThat(select("id", "v9_mdt_record_index", "points IN (900, 9000)", "k150", "k900")).containsEntry("slicesPrunedBySecondaryIndex", 0L);
    }

    @Test
    void testBloomFilters()
    {
        // Keys are spread over the partitions, so that their ranges overlap
        Map<String, Long> counters = select("driver", "v9_mdt_expression_bloom", "id = 'k105'", "Driver-3");
        assertThat(counters.get("slicesPrunedByBloomFilter")).isPositive();
        // A filter says nothing of the logs of its slice
        assertThat(counters.get("slicesProbed")).isPositive();
        select("state", "v9_bucket", "customer = 'c2' AND line = 5", "log insert");
    }

    @Test
    void testExpressionIndex()
    {
        String table = "v9_mdt_expression_bloom";
        assertThat(select("id", table, "lower(driver) = 'moved'", "k007").get("slicesPrunedByExpressionIndex")).isPositive();
        assertThat(select("id", "v8_mdt_indexes", "lower(plate) IN ('zz-moved', 'aa-moved')", "3", "160").get("slicesPrunedByExpressionIndex")).isPositive();
        // Its keys are those of the source column, but its bounds are not
        select("id", table, "driver = 'MOVED'", "k007");
        select("id", table, "lower(driver) = 'moved' OR id = 'k105'", "k007", "k105");
    }

    @Test
    void testKeysThatAreNotSpelledFromTheirFields()
            throws IOException
    {
        // Handmade: the stored keys are those of another field
        String table = nameOf(withProperties("v9_mdt_expression_bloom", "hoodie.table.recordkey.fields=driver"));
        for (SqlClient client : ImmutableList.of(SQL, DECLARED.with("key_pruning_enabled=false"))) {
            assertThat(client.with("merge_cache_enabled=false").query("SELECT id FROM %s WHERE driver = 'MOVED'".formatted(table)).lines()).containsExactly("k007");
        }
    }

    @Test
    void testIndexesOfKeysWaitForTheDeclaration()
    {
        assertThat(SharedTrino.counters(SQL.query("SELECT owner FROM v9_mdt_secondary_index WHERE id = 60")))
                .containsEntry("slicesPrunedByRecordIndex", 0L)
                .containsEntry("slicesProbed", 0L);
        assertThat(SharedTrino.counters(SQL.query("SELECT owner FROM v9_mdt_secondary_index WHERE _hoodie_record_key = '60'"))).containsEntry("slicesPrunedByRecordIndex", 7L);
    }

    @Test
    void testEachSwitchLeavesOtherPruningOn()
    {
        SqlClient withoutKeys = SQL.with("key_pruning_enabled=false");
        assertThat(SharedTrino.counters(withoutKeys.query("SELECT qty FROM v9_mdt_column_stats WHERE id = 3"))).containsEntry("partitionsPrunedByStats", 7L);
        String sql = "SELECT count(*) FROM v9_mdt_column_stats WHERE zone = 'z3'";
        assertThat(SharedTrino.counters(withoutKeys.query(sql))).containsEntry("partitionsFromMetadataTable", 1L);
        SqlClient.Result unpruned = SQL.with("partition_pruning_enabled=false").query(sql);
        assertThat(unpruned.onlyValue()).isEqualTo(SQL.query(sql).onlyValue());
        assertThat(SharedTrino.counters(unpruned)).containsEntry("partitionsFromMetadataTable", 8L);
    }

    @Test
    void testPartitionStatsThatAreNotProven()
            throws IOException
    {
        assertThat(select("id", "v9_stale_partition_stats", "price = 500", "1")).containsEntry("partitionsPrunedByStats", 0L);
        assertThat(select("id", "v9_partition_stats_retyped", "code = '9'", "2")).containsEntry("partitionsPrunedByStats", 0L);
        assertThat(select("id", "v8_mdt_indexes", "id = -1")).containsEntry("partitionsPrunedByStats", 0L);
        // Handmade: the column is back in the list, as after a later write to another partition
        ScratchTable relisted = ScratchTable.of("v9_stale_partition_stats");
        relisted.edit(".hoodie/.index_defs/index.json", json -> new String(json, UTF_8).replace("\"ts\"", "\"ts\", \"price\"").getBytes(UTF_8));
        assertThat(select("id", relisted.name(), "price = 500", "1")).containsEntry("partitionsPrunedByStats", 0L);
        // A column that was always text
        assertThat(select("id", "v9_mdt_column_stats", "name = ''").get("partitionsPrunedByStats")).isPositive();
    }

    @Test
    void testBuckets()
            throws IOException
    {
        Read snapshot = CorpusTable.named("v9_bucket").snapshot();
        String table = nameOf(withProperties("v9_bucket", BUCKETS + 4));
        for (JsonNode customer : ImmutableSet.copyOf(snapshot.values("customer"))) {
            SqlClient.Result result = snapshot.where("customer", customer::equals).assertReturnedBy(DECLARED, "%s WHERE customer = '%s'".formatted(table, customer.asText()));
            assertThat(SharedTrino.counters(result).get("slicesPrunedByBucket")).isGreaterThanOrEqualTo(5);
        }
    }

    @Test
    void testBucketsThatAreNotCertain()
            throws IOException
    {
        Path rescaled = withProperties("v9_bucket", BUCKETS + 5);
        // Handmade: only its presence matters
        Files.writeString(Files.createDirectories(rescaled.resolve(".hoodie/.bucket_index/partition_bucket_index_meta/configs")).resolve("00000000000000.hashing_config"), "{}");
        for (String table : ImmutableList.of("v9_bucket", nameOf(withProperties("v9_bucket", BUCKETS + 2)), nameOf(rescaled))) {
            assertThat(select("line", table, "customer = 'c2' AND zone = 'z0'", "0", "1", "5")).containsEntry("slicesPrunedByBucket", 0L);
        }
    }

    @Test
    void testDynamicFilter()
    {
        SqlClient.Result result = DECLARED.with("dynamic_filtering_wait_timeout=1m").query(
                """
                SELECT t.owner
                FROM v9_mdt_secondary_index t
                JOIN (SELECT id + 57 AS id FROM v9_mdt_column_stats WHERE qty = 1000) k ON t.id = k.id
                """);
        assertThat(result.onlyValue()).isEqualTo("8000");
        assertThat(SharedTrino.counters(result)).containsEntry("slicesPrunedByRecordIndex", 7L);
        // Each of the two scans keeps one slice
        assertThat(SharedTrino.counters(result)).containsEntry("slicesKept", 2L);
    }

    @Test
    void testStatistics()
    {
        assertThat(SQL.query("SHOW STATS FOR v9_mdt_column_stats").lines()).contains(
                "null,null,null,null,196.0,null,null",
                "id,null,196.0,0.0,null,0,199",
                "qty,null,171.0,0.125,null,null,null",
                "zone,null,8.0,0.0,null,null,null");
        assertThat(SQL.query("SHOW STATS FOR (SELECT id FROM v9_mdt_column_stats WHERE zone = 'z3')").lines()).contains("null,null,null,null,25.0,null,null");
        // From commit metadata alone
        assertThat(LISTING.query("SHOW STATS FOR v9_mdt_column_stats").lines()).contains("null,null,null,null,196.0,null,null", "id,null,196.0,0.0,null,null,null");
        assertThat(SQL.with("table_statistics_enabled=false").query("SHOW STATS FOR v9_mdt_column_stats").lines()).contains("null,null,null,null,null,null,null");
    }

    private static void assertFallsBack(String table, Path copy)
    {
        assertThat(SharedTrino.counters(CorpusTable.named(table).snapshot().assertReturnedBy(SQL, nameOf(copy))))
                .containsEntry("metadataTableFallbacks", 1L)
                .containsEntry("partitionsFromMetadataTable", 0L);
    }

    private static void assertSameAsListing(String table, String condition)
    {
        String sql = "SELECT id FROM %s WHERE %s".formatted(table, condition);
        assertThat(SQL.query(sql).lines()).isNotEmpty().containsExactlyInAnyOrderElementsOf(LISTING.query(sql).lines());
    }

    private static Map<String, Long> select(String column, String table, String condition, String... expected)
    {
        SqlClient.Result result = DECLARED.query("SELECT %s FROM %s WHERE %s".formatted(column, table, condition));
        assertThat(result.lines()).as(condition).containsExactlyInAnyOrder(expected);
        return SharedTrino.counters(result);
    }

    private static Path withProperties(String table, String lines)
            throws IOException
    {
        Path copy = scratchCopy(table);
        Files.writeString(copy.resolve(".hoodie/hoodie.properties"), lines + "\n", APPEND);
        return copy;
    }

    private static Path lastLog(Path folder)
    {
        return CorpusFiles.filesUnder(folder).stream().filter(path -> path.toString().contains(".log.") && !path.toString().endsWith(".crc")).toList().getLast();
    }
}
