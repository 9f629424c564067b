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
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.airlift.units.DataSize;
import io.hudimor.plugin.catalog.MetastoreConfig;
import io.hudimor.plugin.catalog.WarehouseConfig;
import io.hudimor.reader.testing.CorpusFiles;
import io.trino.spi.connector.Connector;
import io.trino.spi.session.PropertyMetadata;
import io.trino.testing.TestingConnectorContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.airlift.configuration.ConfigurationLoader.loadPropertiesFrom;
import static io.airlift.configuration.testing.ConfigAssertions.assertFullMapping;
import static io.airlift.units.DataSize.Unit.MEGABYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestCatalogProperties
{
    private static final Map<String, String> STOCK_PROPERTIES = ImmutableMap.<String, String>builder()
            .put("hudi.columns-to-hide", "_hoodie_File_Name, ts")
            .put("hudi.query-partition-filter-required", "true")
            .put("hudi.size-based-split-weights-enabled", "false")
            .put("hudi.standard-split-weight-size", "64MB")
            .put("hudi.minimum-assigned-split-weight", "0.1")
            .put("hudi.max-splits-per-second", "100")
            .put("hudi.max-outstanding-splits", "10")
            .put("hudi.split-generator-parallelism", "2")
            .put("hudi.per-transaction-metastore-cache-maximum-size", "1")
            .put("hudi.split-loader-parallelism", "3")
            .put("hudi.parquet.use-column-names", "false")
            .put("hudi.ignore-absent-partitions", "true")
            .buildOrThrow();

    @Test
    void testMappings()
    {
        assertFullMapping(STOCK_PROPERTIES, new StockConfig()
                .setColumnsToHide(ImmutableList.of("_hoodie_file_name", "ts"))
                .setQueryPartitionFilterRequired(true)
                .setSizeBasedSplitWeightsEnabled(false)
                .setStandardSplitWeightSize(DataSize.of(64, MEGABYTE))
                .setMinimumAssignedSplitWeight(0.1)
                .setMaxSplitsPerSecond(100)
                .setMaxOutstandingSplits(10)
                .setSplitGeneratorParallelism(2)
                .setPerTransactionMetastoreCacheMaximumSize(1)
                .setSplitLoaderParallelism(3)
                .setUseParquetColumnNames(false)
                .setIgnoreAbsentPartitions(true));
        assertFullMapping(
                ImmutableMap.of("hudi.hive-catalog-name", "Hive", "hudi.register-table-procedure.enabled", "true"),
                new MetastoreConfig().setHiveCatalogName("hive").setRegisterTableProcedureEnabled(true));
        assertFullMapping(ImmutableMap.of("hudi.security", "read-only"), new SecurityConfig().setSecurity(SecurityConfig.Security.READ_ONLY));
        assertFullMapping(ImmutableMap.of("hudi.warehouse", "s3://bucket"), new WarehouseConfig().setWarehouse("s3://bucket"));
    }

    @Test
    void testCatalogOfStockConnector()
    {
        Connector connector = create(ImmutableMap.<String, String>builder()
                .putAll(STOCK_PROPERTIES)
                .put("hudi.max-split-size", "1GB")
                .put("hive.metastore.uri", "thrift://127.0.0.1:9083")
                .put("hive.metastore-cache-ttl", "1m")
                .put("parquet.max-read-block-row-count", "256")
                .put("parquet.writer.page-size", "2MB")
                .buildOrThrow());
        Map<String, String> defaults = connector.getSessionProperties().stream().collect(toImmutableMap(PropertyMetadata::getName, property -> String.valueOf(property.getDefaultValue())));
        connector.shutdown();

        assertThat(defaults).containsAllEntriesOf(ImmutableMap.<String, String>builder()
                .put("columns_to_hide", "[_hoodie_file_name, ts]")
                .put("query_partition_filter_required", "true")
                .put("size_based_split_weights_enabled", "false")
                .put("standard_split_weight_size", "64MB")
                .put("minimum_assigned_split_weight", "0.1")
                .put("max_splits_per_second", "100")
                .put("max_outstanding_splits", "10")
                .put("split_generator_parallelism", "2")
                .put("use_parquet_column_names", "false")
                .put("ignore_absent_partitions", "true")
                .put("parquet_max_read_block_row_count", "256")
                .put("parquet_small_file_threshold", "3MB")
                .put("parquet_vectorized_decoding_enabled", "true")
                .buildOrThrow());
    }

    @ParameterizedTest
    @MethodSource("examples")
    void testExampleStarts(Path example)
            throws IOException
    {
        Map<String, String> properties = new HashMap<>(loadPropertiesFrom(example.toString()));
        assertThat(properties.remove("connector.name")).isEqualTo("hudi_mor");
        // Starting makes no request. Should that change, it must not leave this machine
        if (properties.containsKey("s3.region")) {
            properties.putAll(ImmutableMap.of("s3.endpoint", "http://127.0.0.1:1", "s3.aws-access-key", "test", "s3.aws-secret-key", "test"));
        }
        if (properties.containsKey("hive.metastore.glue.region")) {
            properties.putAll(ImmutableMap.of("hive.metastore.glue.endpoint-url", "http://127.0.0.1:1", "hive.metastore.glue.aws-access-key", "test", "hive.metastore.glue.aws-secret-key", "test"));
        }
        Connector connector = create(properties);
        assertThat(connector.getProcedures()).hasSize(properties.containsKey("hudi.warehouse") ? 0 : 2);
        connector.shutdown();
    }

    // Starting makes no request, but needs the client's jars
    @ParameterizedTest
    @ValueSource(strings = {
            "hudi.warehouse=abfs://lake@account.dfs.localhost/w fs.azure.enabled=true azure.endpoint=localhost azure.auth-type=ACCESS_KEY azure.access-key=dGVzdHM0",
            "hudi.warehouse=gs://lake/w fs.gcs.enabled=true gcs.endpoint=http://127.0.0.1:1 gcs.auth-type=ACCESS_TOKEN gcs.project-id=test",
    })
    void testOtherObjectStoresStart(String properties)
    {
        create(Splitter.on(' ').withKeyValueSeparator('=').split(properties)).shutdown();
    }

    static List<Path> examples()
    {
        return CorpusFiles.filesUnder(Path.of("..", "etc", "catalog", "examples"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', value = {
            "hudi.query-type=snapshot | Set hive.metastore.uri, hive.metastore=glue, hive.metastore=file or hudi.warehouse",
            "hudi.warehouse=local:///w hive.metastore.uri=thrift://127.0.0.1:9083 | hudi.warehouse is for a catalog with no metastore, and cannot be set together with hive.metastore.uri",
            "hudi.warehouse=local:///w hudi.hive-catalog-name=hive | cannot be set together with hudi.hive-catalog-name",
            "hudi.warehouse=s3://bucket/w | No file system is enabled for hudi.warehouse. Set fs.s3.enabled=true",
            "hudi.warehouse=/w | No file system is enabled for hudi.warehouse. Start it",
            "hudi.warehouse=\"local:///w\" | without quotes",
            "hudi.warehouse= | hudi.warehouse must be a location",
            "hudi.warehouse=local:///w/../x | hudi.warehouse must be a location",
            "hudi.warehouse=local:///w hudi.query-type=latest | hudi.query-type",
            "hudi.warehouse=local:///w hudi.max-split-size=0B | hudi.max-split-size",
            "hudi.warehouse=local:///w hudi.minimum-assigned-split-weight=0 | hudi.minimum-assigned-split-weight",
            "hudi.warehouse=local:///w hudi.merge-cache-enabled=yes | hudi.merge-cache-enabled",
            "hudi.warehouse=local:///w hudi.metadata-enabled=true | hudi.metadata-enabled",
            "hudi.warehouse=local:///w hudi.no-such-thing=1 | hudi.no-such-thing",
            "hudi.warehouse=local:///w hudi.security=file | security.config-file",
            "hudi.warehouse=local:///w security.config-file=rules.json | security.config-file",
            "hudi.warehouse=local:///w hudi.spill-path= | hudi.spill-path",
            "hudi.warehouse=local:///w hudi.columns-to-hide=a;b | hudi.columns-to-hide must be column names with commas between",
            "hudi.warehouse=local:///w hudi.columns-to-hide=\"a,b\" | hudi.columns-to-hide must be column names with commas between",
            "hive.metastore=files | hive.metastore",
    })
    void testRefused(String properties, String message)
    {
        assertThatThrownBy(() -> create(Splitter.on(' ').withKeyValueSeparator('=').split("fs.local.enabled=true " + properties))).hasMessageContaining(message);
    }

    @ParameterizedTest
    @ValueSource(strings = {" # the lake", "/\t#production", "# the lake", " ! the lake", " ; the lake", " -- the lake"})
    void testCommentAfterWarehouse(String comment)
    {
        assertThatThrownBy(() -> create(ImmutableMap.of("fs.local.enabled", "true", "hudi.warehouse", "local:///w" + comment)))
                .hasMessageContaining("hudi.warehouse has a comment after its value");
    }

    private static Connector create(Map<String, String> properties)
    {
        return new HudiConnectorFactory(Optional.empty()).create("configured", properties, new TestingConnectorContext());
    }
}
