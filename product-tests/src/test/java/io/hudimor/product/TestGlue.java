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
package io.hudimor.product;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.hudimor.process.ChildProcess;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.http.apache5.Apache5HttpClient;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.glue.model.Column;
import software.amazon.awssdk.services.glue.model.TableInput;

import java.net.URI;
import java.util.List;
import java.util.Map;

import static io.hudimor.product.Tpch.CUSTOMER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * Glue as moto imitates it, with handmade entries.
 */
final class TestGlue
{
    @Test
    void testGlueCatalog()
            throws Exception
    {
        Deployment deployment = Deployment.get();
        deployment.ownCluster();
        URI address = Loopback.freeAddress("http");
        ChildProcess moto = Programs.start("glue", ImmutableList.of(CondaProgram.MOTO.locate(), "-H", Loopback.HOST, "-p", String.valueOf(address.getPort())));
        try {
            moto.awaitReady(() -> Loopback.isListening(address));
            createEntries(address);
            deployment.replaceCatalog("glue", "hudi_mor", deployment.storage(), ImmutableMap.of(
                    "hive.metastore", "glue",
                    "hive.metastore.glue.endpoint-url", address.toString(),
                    "hive.metastore.glue.region", Bucket.REGION.id(),
                    "hive.metastore.glue.aws-access-key", Bucket.CREDENTIALS.accessKeyId(),
                    "hive.metastore.glue.aws-secret-key", Bucket.CREDENTIALS.secretAccessKey()));

            JdbcClient jdbc = deployment.jdbc();
            assertThat(jdbc.column("SHOW TABLES FROM glue.tpch")).containsExactly("customer_ro", "customer_rt", "other");
            CUSTOMER.assertReturnedBy(jdbc, "glue", "customer_rt");
            assertThat(jdbc.query("SELECT count(*), count_if(comment = 'stale') FROM glue.tpch.customer_ro")).containsExactly(List.of(1650L, 550L));
            assertThatThrownBy(() -> jdbc.query("SELECT * FROM glue.tpch.other")).hasMessageContaining("Not a Hudi table: tpch.other");
            jdbc.query("DROP CATALOG glue");
        }
        finally {
            moto.kill();
        }
    }

    private static void createEntries(URI address)
    {
        try (GlueClient glue = GlueClient.builder()
                .httpClientBuilder(Apache5HttpClient.builder())
                .endpointOverride(address)
                .region(Bucket.REGION)
                .credentialsProvider(StaticCredentialsProvider.create(Bucket.CREDENTIALS))
                .build()) {
            glue.createDatabase(request -> request.databaseInput(database -> database.name("tpch")));
            Map.of("customer_rt", Metastore.REALTIME_INPUT_FORMAT, "customer_ro", Metastore.BASE_FILE_INPUT_FORMAT, "other", "org.apache.hadoop.mapred.TextInputFormat")
                    .forEach((name, inputFormat) -> glue.createTable(request -> request.databaseName("tpch").tableInput(entry(name, inputFormat))));
        }
    }

    private static TableInput entry(String name, String inputFormat)
    {
        return TableInput.builder()
                .name(name)
                .tableType("EXTERNAL_TABLE")
                .partitionKeys(Column.builder().name("mktsegment").type("string").build())
                .storageDescriptor(storage -> storage
                        .location(Bucket.WAREHOUSE + "/tpch/customer")
                        .columns(Column.builder().name("custkey").type("bigint").build())
                        .inputFormat(inputFormat)
                        .outputFormat(Metastore.OUTPUT_FORMAT)
                        .compressed(false)
                        .numberOfBuckets(-1)
                        .serdeInfo(serde -> serde.serializationLibrary(Metastore.SERDE)))
                .build();
    }
}
