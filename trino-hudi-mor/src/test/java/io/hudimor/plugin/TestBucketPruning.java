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
import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.Map;

import static io.hudimor.plugin.SharedTrino.SQL;
import static io.hudimor.plugin.SharedTrino.counters;
import static io.hudimor.plugin.SharedTrino.newCatalog;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * A look-up reads one bucket of each partition, wherever the settings are kept.
 */
final class TestBucketPruning
{
    private static final String FLINK = "flink_bucket_no_ordering";
    private static final Map<String, String> FLINK_OPTIONS =
            ImmutableMap.of("index.type", "BUCKET", "hoodie.bucket.index.num.buckets", "2", "hoodie.bucket.index.hash.field", "customer");

    @Test
    void testCatalogProperty()
    {
        SqlClient client = newCatalog(ImmutableMap.of("hudi.bucket-indexes", "corpus.other=8, corpus.%s = 2 : customer".formatted(FLINK)));
        assertLookUps(client, FLINK, FLINK, "customer", 2);
        assertThatThrownBy(() -> newCatalog(ImmutableMap.of("hudi.bucket-indexes", "orders=4"))).hasMessageContaining("hudi.bucket-indexes");
    }

    @Test
    void testMetastoreParameters()
    {
        FileMetastore metastore = new FileMetastore();
        metastore.add("orders", FileMetastore.locationOf(FLINK), FileMetastore.REALTIME, table -> table.setParameters(FLINK_OPTIONS));
        assertLookUps(metastore.newCatalog(ImmutableMap.of()), FLINK, "lake.orders", "customer", 2);
    }

    @Test
    void testOptionsOfFlinksCatalog()
            throws IOException
    {
        // Handmade: the file that Flink's catalog would have written for this table.
        ScratchTable table = ScratchTable.of(FLINK);
        Files.writeString(Files.createDirectories(table.folder().resolve(".hoodie/.aux")).resolve("table_option.properties"), Joiner.on('\n').withKeyValueSeparator('=').join(FLINK_OPTIONS));
        assertLookUps(SQL, FLINK, table.name(), "customer", 2);
    }

    @Test
    void testHashingMetadata()
    {
        // No ring names the two groups of the pending resize yet.
        assertLookUps(SQL, "flink_consistent_hashing", "flink_consistent_hashing", "id", 3);
        assertLookUps(SQL, "v9_bucket_resize_completed", "v9_bucket_resize_completed", "id", 1);
        assertLookUps(SQL, "v9_partition_buckets", "v9_partition_buckets", "id", 2);
    }

    @Test
    void testDamagedHashingMetadataOnlyCostsPruning()
            throws IOException
    {
        ScratchTable table = ScratchTable.of("flink_consistent_hashing");
        table.edit(".hoodie/.bucket_index/**/0*.hashing_meta", bytes -> Arrays.copyOf(bytes, bytes.length / 2));
        SqlClient.Result result = SQL.with("keys_follow_fields=true").query("SELECT word FROM %s WHERE id = 4".formatted(table.name()));
        assertThat(result.onlyValue()).isEqualTo("four");
        assertThat(counters(result)).containsEntry("slicesPrunedByBucket", 0L);
    }

    @Test
    void testFindings()
    {
        String sql = "SELECT message FROM \"%s$findings\" WHERE code = 'BUCKETS_DO_NOT_PRUNE'";
        assertThat(SQL.query(sql.formatted(FLINK)).onlyValue()).contains("hudi.bucket-indexes");
        assertThat(SQL.query(sql.formatted("flink_consistent_hashing")).onlyValue()).contains("keys_follow_fields");
        assertThat(SQL.with("keys_follow_fields=true").query(sql.formatted("flink_consistent_hashing")).lines()).isEmpty();
        assertThat(SQL.query(sql.formatted("v9_event_time")).lines()).isEmpty();
    }

    private static void assertLookUps(SqlClient client, String corpusTable, String name, String field, long maxSlices)
    {
        CorpusTable.Read snapshot = CorpusTable.named(corpusTable).snapshot();
        SqlClient declared = client.with("keys_follow_fields=true", "metadata_table_enabled=false");
        for (JsonNode value : ImmutableSet.copyOf(snapshot.values(field))) {
            Map<String, Long> counters = counters(snapshot.where(field, value::equals).assertReturnedBy(declared, "%s WHERE %s = %s".formatted(name, field, value)));
            assertThat(counters.get("slicesKept")).isLessThanOrEqualTo(maxSlices);
            assertThat(counters.get("slicesPrunedByBucket")).isPositive();
        }
    }
}
