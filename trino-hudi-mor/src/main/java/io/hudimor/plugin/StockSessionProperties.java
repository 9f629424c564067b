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
import io.airlift.units.DataSize;
import io.trino.parquet.ParquetReaderOptions;
import io.trino.plugin.hive.parquet.ParquetReaderConfig;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;

import static io.trino.plugin.base.session.PropertyMetadataUtil.dataSizeProperty;
import static io.trino.plugin.base.session.PropertyMetadataUtil.validateMaxDataSize;
import static io.trino.plugin.hive.parquet.ParquetReaderConfig.PARQUET_READER_MAX_SMALL_FILE_THRESHOLD;
import static io.trino.spi.StandardErrorCode.INVALID_SESSION_PROPERTY;
import static io.trino.spi.session.PropertyMetadata.booleanProperty;
import static io.trino.spi.session.PropertyMetadata.doubleProperty;
import static io.trino.spi.session.PropertyMetadata.integerProperty;

/**
 * The session properties of Trino's own Hudi connector, under the same names.
 */
final class StockSessionProperties
{
    private static final String COLUMNS_TO_HIDE = "columns_to_hide";
    private static final String PARTITION_FILTER_REQUIRED = "query_partition_filter_required";
    private static final String SPLIT_WEIGHTS_ENABLED = "size_based_split_weights_enabled";
    private static final String STANDARD_SPLIT_WEIGHT_SIZE = "standard_split_weight_size";
    private static final String MINIMUM_SPLIT_WEIGHT = "minimum_assigned_split_weight";
    private static final String MAX_SPLITS_PER_SECOND = "max_splits_per_second";
    private static final String MAX_OUTSTANDING_SPLITS = "max_outstanding_splits";
    private static final String SPLIT_GENERATOR_PARALLELISM = "split_generator_parallelism";
    private static final String PARQUET_BLOCK_ROWS = "parquet_max_read_block_row_count";
    private static final String PARQUET_SMALL_FILE_THRESHOLD = "parquet_small_file_threshold";
    private static final String PARQUET_VECTORIZED_DECODING = "parquet_vectorized_decoding_enabled";

    private StockSessionProperties() {}

    static List<PropertyMetadata<?>> properties(StockConfig config, ParquetReaderConfig parquet)
    {
        return ImmutableList.of(
                NameListProperty.of(COLUMNS_TO_HIDE, "Columns to leave out of every table", config.getColumnsToHide()),
                booleanProperty(PARTITION_FILTER_REQUIRED, "Refuse to scan a partitioned table with no filter on a partition column", config.isQueryPartitionFilterRequired(), false),
                booleanProperty(SPLIT_WEIGHTS_ENABLED, "Weigh splits by their size", config.isSizeBasedSplitWeightsEnabled(), false),
                positiveSize(STANDARD_SPLIT_WEIGHT_SIZE, "Size of a split of full weight", config.getStandardSplitWeightSize()),
                doubleProperty(
                        MINIMUM_SPLIT_WEIGHT,
                        "Weight of the smallest splits",
                        config.getMinimumAssignedSplitWeight(),
                        weight -> check(weight > 0 && weight <= 1, MINIMUM_SPLIT_WEIGHT, "above 0 and at most 1"),
                        false),
                positive(MAX_SPLITS_PER_SECOND, "Rate at which a scan hands out splits", config.getMaxSplitsPerSecond()),
                positive(MAX_OUTSTANDING_SPLITS, "Splits that a scan hands out at once", config.getMaxOutstandingSplits()),
                positive(SPLIT_GENERATOR_PARALLELISM, "Folders that a scan lists at once", config.getSplitGeneratorParallelism()),
                integerProperty(
                        PARQUET_BLOCK_ROWS,
                        "Rows that the Parquet reader decodes at once",
                        parquet.getMaxReadBlockRowCount(),
                        rows -> check(rows >= 128 && rows <= 65536, PARQUET_BLOCK_ROWS, "from 128 to 65536"),
                        false),
                dataSizeProperty(
                        PARQUET_SMALL_FILE_THRESHOLD,
                        "A base file up to this size is fetched in one request",
                        parquet.getSmallFileThreshold(),
                        size -> validateMaxDataSize(PARQUET_SMALL_FILE_THRESHOLD, size, DataSize.valueOf(PARQUET_READER_MAX_SMALL_FILE_THRESHOLD)),
                        false),
                booleanProperty(PARQUET_VECTORIZED_DECODING, "Decode Parquet with the Java Vector API", parquet.isVectorizedDecodingEnabled(), false),
                booleanProperty("use_parquet_column_names", "No effect: columns are never matched by position", config.isUseParquetColumnNames(), false),
                booleanProperty("ignore_absent_partitions", "No effect: partitions come from the table", config.isIgnoreAbsentPartitions(), false));
    }

    static List<String> columnsToHide(ConnectorSession session)
    {
        return NameListProperty.names(session.getProperty(COLUMNS_TO_HIDE, List.class));
    }

    static boolean isPartitionFilterRequired(ConnectorSession session)
    {
        return session.getProperty(PARTITION_FILTER_REQUIRED, Boolean.class);
    }

    static SplitPolicy splitPolicy(ConnectorSession session)
    {
        return new SplitPolicy(
                session.getProperty(STANDARD_SPLIT_WEIGHT_SIZE, DataSize.class).toBytes(),
                session.getProperty(SPLIT_WEIGHTS_ENABLED, Boolean.class) ? session.getProperty(MINIMUM_SPLIT_WEIGHT, Double.class) : 1,
                session.getProperty(SPLIT_GENERATOR_PARALLELISM, Integer.class),
                session.getProperty(MAX_OUTSTANDING_SPLITS, Integer.class),
                session.getProperty(MAX_SPLITS_PER_SECOND, Integer.class));
    }

    static ParquetReaderOptions parquetOptions(ConnectorSession session, ParquetReaderOptions catalogOptions)
    {
        return ParquetReaderOptions.builder(catalogOptions)
                .withMaxReadBlockRowCount(session.getProperty(PARQUET_BLOCK_ROWS, Integer.class))
                .withSmallFileThreshold(session.getProperty(PARQUET_SMALL_FILE_THRESHOLD, DataSize.class))
                .withVectorizedDecodingEnabled(session.getProperty(PARQUET_VECTORIZED_DECODING, Boolean.class))
                .build();
    }

    static PropertyMetadata<DataSize> positiveSize(String name, String description, DataSize defaultValue)
    {
        return dataSizeProperty(name, description, defaultValue, size -> check(size.toBytes() > 0, name, "at least 1B"), false);
    }

    private static PropertyMetadata<Integer> positive(String name, String description, int defaultValue)
    {
        return integerProperty(name, description, defaultValue, value -> check(value > 0, name, "at least 1"), false);
    }

    private static void check(boolean valid, String name, String range)
    {
        if (!valid) {
            throw new TrinoException(INVALID_SESSION_PROPERTY, name + " must be " + range);
        }
    }
}
