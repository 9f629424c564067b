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

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import io.hudimor.reader.testing.CorpusFiles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

import static io.hudimor.plugin.SharedTrino.counters;
import static org.assertj.core.api.Assertions.assertThat;

final class TestStorageCredentials
{
    private static final CorpusTable TABLE = CorpusTable.named("v6_appended_log");

    @ParameterizedTest
    @CsvSource({
            "s3.security-mapping.enabled=true, PER_USER",
            "s3.security-mapping.enabled=false, SHARED",
            "hive.hdfs.impersonation.enabled=TRUE, PER_USER",
            "gcs.auth-type=ACCESS_TOKEN, PER_USER",
            "gcs.auth-type=access-token, PER_USER",
            "gcs.auth-type=SERVICE_ACCOUNT, SHARED",
            "hive.metastore.thrift.impersonation.enabled=true, SHARED",
    })
    void testKind(String property, StorageCredentials expected)
    {
        assertThat(StorageCredentials.of(Splitter.on(' ').withKeyValueSeparator('=').split(property))).isEqualTo(expected);
    }

    @Test
    void testRowsAreSharedOnlyWithTheCredentials()
            throws IOException
    {
        assertThat(hitsOfRepeatedQuery(ImmutableMap.of())).isPositive();

        Path mappings = Files.writeString(CorpusFiles.temporaryFolder().resolve("mappings.json"), "{\"mappings\": [{\"useClusterDefault\": true}]}");
        assertThat(hitsOfRepeatedQuery(ImmutableMap.of("s3.security-mapping.enabled", "true", "s3.security-mapping.config-file", mappings.toString()))).isZero();
    }

    private static long hitsOfRepeatedQuery(Map<String, String> properties)
    {
        SqlClient sql = SharedTrino.newUnwatchedCatalog(ImmutableMap.<String, String>builder()
                        .put("hudi.warehouse", "local://" + SharedTrino.WAREHOUSE)
                        .put("fs.local.enabled", "true")
                        .put("local.location", "/")
                        .put("fs.s3.enabled", "true")
                        .put("s3.endpoint", "http://127.0.0.1:1")
                        .put("s3.region", "us-east-1")
                        .put("s3.aws-access-key", "test")
                        .put("s3.aws-secret-key", "test")
                        .putAll(properties)
                        .buildOrThrow())
                .with("merge_cache_enabled=true");
        TABLE.snapshot().assertReturnedBy(sql, TABLE.name());
        return counters(sql.query("TABLE " + TABLE.name())).get("mergeCacheHits");
    }
}
