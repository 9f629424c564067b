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
import com.google.inject.Inject;
import io.airlift.units.DataSize;
import io.airlift.units.Duration;
import io.hudimor.reader.scan.PlanOptions;
import io.hudimor.reader.scan.Pruning;
import io.hudimor.reader.scan.TaskOptions;
import io.trino.parquet.ParquetReaderOptions;
import io.trino.plugin.hive.parquet.ParquetReaderConfig;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;
import java.util.Map;

import static io.hudimor.plugin.StockSessionProperties.positiveSize;
import static io.trino.plugin.base.session.PropertyMetadataUtil.dataSizeProperty;
import static io.trino.plugin.base.session.PropertyMetadataUtil.durationProperty;
import static io.trino.spi.session.PropertyMetadata.booleanProperty;
import static io.trino.spi.session.PropertyMetadata.enumProperty;

final class HudiSessionProperties
{
    private static final String QUERY_TYPE = "query_type";
    private static final String MERGE_MEMORY_BUDGET = "merge_memory_budget";
    private static final String MERGE_CACHE_ENABLED = "merge_cache_enabled";
    private static final String RECORD_POSITIONS_ENABLED = "record_positions_enabled";
    private static final String VERSION_6_WRITTEN_BY_HUDI_1 = "version_6_written_by_hudi_1";
    private static final String METADATA_TABLE_ENABLED = "metadata_table_enabled";
    private static final String PARTITION_PRUNING_ENABLED = "partition_pruning_enabled";
    private static final String ROWS_FOLLOW_TIME_FOLDERS = "rows_follow_time_folders";
    private static final String AGGREGATION_PUSHDOWN_ENABLED = "aggregation_pushdown_enabled";
    private static final String TIME_TRAVEL_BY_COMPLETION = "time_travel_by_completion";
    private static final String TIMESTAMPS_WITH_TIME_ZONE = "timestamps_with_time_zone";
    private static final String KEY_PRUNING_ENABLED = "key_pruning_enabled";
    private static final String KEYS_FOLLOW_FIELDS = "keys_follow_fields";
    private static final String TABLE_STATISTICS_ENABLED = "table_statistics_enabled";
    private static final String DYNAMIC_FILTERING_WAIT_TIMEOUT = "dynamic_filtering_wait_timeout";
    private static final String MAX_SPLIT_SIZE = "max_split_size";

    private final List<PropertyMetadata<?>> properties;

    @Inject
    HudiSessionProperties(HudiConfig config, NamingConfig naming, IndexConfig indexes, StockConfig stock, ParquetReaderConfig parquet)
    {
        properties = ImmutableList.<PropertyMetadata<?>>builder()
                .add(enumProperty(QUERY_TYPE, "SNAPSHOT merges log files; READ_OPTIMIZED reads base files alone", QueryType.class, config.getQueryType(), false))
                .add(dataSizeProperty(MERGE_MEMORY_BUDGET, "Memory for the merge of one file slice, past which it spills to disk", config.getMergeMemoryBudget(), false))
                .add(booleanProperty(MERGE_CACHE_ENABLED, "Reuse the outcome of a merge in later queries", config.isMergeCacheEnabled(), false))
                .add(booleanProperty(RECORD_POSITIONS_ENABLED, "Merge by row position where the logs record it", config.isRecordPositionsEnabled(), false))
                .add(booleanProperty(VERSION_6_WRITTEN_BY_HUDI_1, "Merge every table of version 6 by the rules of Hudi 1.x, even if Hudi 0.x created it", config.isVersion6WrittenByHudi1(), false))
                .add(booleanProperty(METADATA_TABLE_ENABLED, "Find and prune files with the metadata table, where there is one", indexes.isMetadataTableEnabled(), false))
                .add(booleanProperty(PARTITION_PRUNING_ENABLED, "Skip the partitions whose folders cannot match a filter", indexes.isPartitionPruningEnabled(), false))
                .add(booleanProperty(ROWS_FOLLOW_TIME_FOLDERS, "Takes each row to lie in the range of time that its folder names", indexes.isRowsFollowTimeFolders(), false))
                .add(booleanProperty(AGGREGATION_PUSHDOWN_ENABLED, "Answer min and max from folders, statistics and a few files", indexes.isAggregationPushdownEnabled(), false))
                .add(booleanProperty(TIME_TRAVEL_BY_COMPLETION, "FOR TIMESTAMP AS OF takes the commits that had completed by then", naming.isTimeTravelByCompletion(), false))
                .add(booleanProperty(TIMESTAMPS_WITH_TIME_ZONE, "Show zone-adjusted timestamps as timestamp with time zone", config.isTimestampsWithTimeZone(), false))
                .add(booleanProperty(KEY_PRUNING_ENABLED, "Merge only the keys whose fields match a filter", indexes.isKeyPruningEnabled(), false))
                .add(booleanProperty(KEYS_FOLLOW_FIELDS, "Declares that every stored record key is spelled from its row's key fields", indexes.isKeysFollowFields(), false))
                .add(booleanProperty(TABLE_STATISTICS_ENABLED, "Give the optimizer estimates of rows and values", indexes.isTableStatisticsEnabled(), false))
                .add(durationProperty(DYNAMIC_FILTERING_WAIT_TIMEOUT, "How long the planning of splits waits for the filters of joins", indexes.getDynamicFilteringWaitTimeout(), false))
                .add(positiveSize(MAX_SPLIT_SIZE, "A file slice larger than this is read by several splits", config.getMaxSplitSize()))
                .addAll(StockSessionProperties.properties(stock, parquet))
                .build();
    }

    List<PropertyMetadata<?>> properties()
    {
        return properties;
    }

    /**
     * Options are read when splits are made and not when the table is opened, as a view is analyzed without the session's properties.
     *
     * @param baseFilesOnly whether the table's name is a metastore's read-optimized entry
     */
    static PlanOptions planOptions(ConnectorSession session, boolean baseFilesOnly, Map<String, String> writerProperties)
    {
        boolean withLogs = session.getProperty(QUERY_TYPE, QueryType.class) == QueryType.SNAPSHOT && !baseFilesOnly;
        return new PlanOptions(pruning(session), withLogs, session.getProperty(METADATA_TABLE_ENABLED, Boolean.class), session.getProperty(MAX_SPLIT_SIZE, DataSize.class), writerProperties);
    }

    static TaskOptions taskOptions(ConnectorSession session, ParquetReaderOptions catalogOptions)
    {
        return new TaskOptions(
                pruning(session),
                session.getProperty(RECORD_POSITIONS_ENABLED, Boolean.class),
                session.getProperty(VERSION_6_WRITTEN_BY_HUDI_1, Boolean.class),
                isMergeCacheEnabled(session),
                session.getQueryId(),
                session.getProperty(MERGE_MEMORY_BUDGET, DataSize.class),
                StockSessionProperties.parquetOptions(session, catalogOptions));
    }

    static boolean isMergeCacheEnabled(ConnectorSession session)
    {
        return session.getProperty(MERGE_CACHE_ENABLED, Boolean.class);
    }

    static boolean isAggregationPushdownEnabled(ConnectorSession session)
    {
        return session.getProperty(AGGREGATION_PUSHDOWN_ENABLED, Boolean.class);
    }

    static boolean travelsByCompletion(ConnectorSession session)
    {
        return session.getProperty(TIME_TRAVEL_BY_COMPLETION, Boolean.class);
    }

    static boolean showsTimeZones(ConnectorSession session)
    {
        return session.getProperty(TIMESTAMPS_WITH_TIME_ZONE, Boolean.class);
    }

    static boolean isTableStatisticsEnabled(ConnectorSession session)
    {
        return session.getProperty(TABLE_STATISTICS_ENABLED, Boolean.class);
    }

    static Duration dynamicFilteringWaitTimeout(ConnectorSession session)
    {
        return session.getProperty(DYNAMIC_FILTERING_WAIT_TIMEOUT, Duration.class);
    }

    private static Pruning pruning(ConnectorSession session)
    {
        return new Pruning(
                session.getProperty(PARTITION_PRUNING_ENABLED, Boolean.class),
                session.getProperty(ROWS_FOLLOW_TIME_FOLDERS, Boolean.class),
                session.getProperty(KEY_PRUNING_ENABLED, Boolean.class),
                session.getProperty(KEYS_FOLLOW_FIELDS, Boolean.class));
    }
}
