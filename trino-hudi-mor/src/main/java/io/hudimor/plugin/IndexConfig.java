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
import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.units.DataSize;
import io.airlift.units.Duration;
import jakarta.validation.constraints.NotNull;

import java.util.List;

import static io.airlift.units.DataSize.Unit.MEGABYTE;
import static java.util.concurrent.TimeUnit.SECONDS;

public final class IndexConfig
{
    private static final DataSize DEFAULT_CACHE_SIZE = DataSize.of((Runtime.getRuntime().maxMemory() / 50) >> 20, MEGABYTE);

    private boolean metadataTableEnabled = true;
    private boolean partitionPruningEnabled = true;
    private boolean rowsFollowTimeFolders = true;
    private boolean aggregationPushdownEnabled = true;
    private List<String> bucketIndexes = ImmutableList.of();
    private boolean keyPruningEnabled = true;
    private boolean keysFollowFields;
    private boolean tableStatisticsEnabled = true;
    private Duration dynamicFilteringWaitTimeout = new Duration(1, SECONDS);
    private DataSize indexCacheSize = DEFAULT_CACHE_SIZE;
    private DataSize hfileBlockCacheSize = DEFAULT_CACHE_SIZE;

    public boolean isMetadataTableEnabled()
    {
        return metadataTableEnabled;
    }

    @Config("hudi.metadata-table-enabled")
    @ConfigDescription("Find and prune files with the metadata table, where there is one")
    public IndexConfig setMetadataTableEnabled(boolean metadataTableEnabled)
    {
        this.metadataTableEnabled = metadataTableEnabled;
        return this;
    }

    public boolean isPartitionPruningEnabled()
    {
        return partitionPruningEnabled;
    }

    @Config("hudi.partition-pruning-enabled")
    @ConfigDescription("Skip the partitions whose folders cannot match a filter")
    public IndexConfig setPartitionPruningEnabled(boolean partitionPruningEnabled)
    {
        this.partitionPruningEnabled = partitionPruningEnabled;
        return this;
    }

    public boolean isRowsFollowTimeFolders()
    {
        return rowsFollowTimeFolders;
    }

    @Config("hudi.rows-follow-time-folders")
    @ConfigDescription("Takes each row to lie in the range of time that its folder names, so that the folders of a timestamp key generator prune")
    public IndexConfig setRowsFollowTimeFolders(boolean rowsFollowTimeFolders)
    {
        this.rowsFollowTimeFolders = rowsFollowTimeFolders;
        return this;
    }

    public boolean isAggregationPushdownEnabled()
    {
        return aggregationPushdownEnabled;
    }

    @Config("hudi.aggregation-pushdown-enabled")
    @ConfigDescription("Answer min and max from folders, statistics and a few files")
    public IndexConfig setAggregationPushdownEnabled(boolean aggregationPushdownEnabled)
    {
        this.aggregationPushdownEnabled = aggregationPushdownEnabled;
        return this;
    }

    @NotNull
    public List<String> getBucketIndexes()
    {
        return bucketIndexes;
    }

    @Config("hudi.bucket-indexes")
    @ConfigDescription("Tables with a bucket index, each as schema.table=buckets or schema.table=buckets:field+field")
    public IndexConfig setBucketIndexes(List<String> bucketIndexes)
    {
        this.bucketIndexes = ImmutableList.copyOf(bucketIndexes);
        return this;
    }

    public boolean isKeyPruningEnabled()
    {
        return keyPruningEnabled;
    }

    @Config("hudi.key-pruning-enabled")
    @ConfigDescription("Merge only the keys whose fields match a filter")
    public IndexConfig setKeyPruningEnabled(boolean keyPruningEnabled)
    {
        this.keyPruningEnabled = keyPruningEnabled;
        return this;
    }

    public boolean isKeysFollowFields()
    {
        return keysFollowFields;
    }

    @Config("hudi.keys-follow-fields")
    @ConfigDescription("Declares that every stored record key is spelled from its row's key fields, so that indexes of keys can serve filters on those")
    public IndexConfig setKeysFollowFields(boolean keysFollowFields)
    {
        this.keysFollowFields = keysFollowFields;
        return this;
    }

    public boolean isTableStatisticsEnabled()
    {
        return tableStatisticsEnabled;
    }

    @Config("hudi.table-statistics-enabled")
    @ConfigDescription("Give the optimizer estimates of rows and values")
    public IndexConfig setTableStatisticsEnabled(boolean tableStatisticsEnabled)
    {
        this.tableStatisticsEnabled = tableStatisticsEnabled;
        return this;
    }

    @NotNull
    public Duration getDynamicFilteringWaitTimeout()
    {
        return dynamicFilteringWaitTimeout;
    }

    @Config("hudi.dynamic-filtering.wait-timeout")
    @ConfigDescription("How long the planning of splits waits for the filters of joins")
    public IndexConfig setDynamicFilteringWaitTimeout(Duration dynamicFilteringWaitTimeout)
    {
        this.dynamicFilteringWaitTimeout = dynamicFilteringWaitTimeout;
        return this;
    }

    @NotNull
    public DataSize getIndexCacheSize()
    {
        return indexCacheSize;
    }

    @Config("hudi.index-cache-size")
    @ConfigDescription("Memory on the coordinator for what was read from metadata tables")
    public IndexConfig setIndexCacheSize(DataSize indexCacheSize)
    {
        this.indexCacheSize = indexCacheSize;
        return this;
    }

    @NotNull
    public DataSize getHfileBlockCacheSize()
    {
        return hfileBlockCacheSize;
    }

    @Config("hudi.hfile-block-cache-size")
    @ConfigDescription("Memory on each node for blocks of HFiles")
    public IndexConfig setHfileBlockCacheSize(DataSize hfileBlockCacheSize)
    {
        this.hfileBlockCacheSize = hfileBlockCacheSize;
        return this;
    }
}
