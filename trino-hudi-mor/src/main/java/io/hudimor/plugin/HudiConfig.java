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

import com.google.common.base.StandardSystemProperty;
import io.airlift.configuration.Config;
import io.airlift.configuration.ConfigDescription;
import io.airlift.units.DataSize;
import io.airlift.units.MinDataSize;
import jakarta.validation.constraints.AssertTrue;
import jakarta.validation.constraints.NotNull;

import java.nio.file.Path;
import java.time.ZoneId;

import static io.airlift.units.DataSize.Unit.MEGABYTE;
import static java.lang.Math.clamp;
import static java.util.Objects.requireNonNull;

public final class HudiConfig
{
    private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();

    private QueryType queryType = QueryType.SNAPSHOT;
    private DataSize mergeMemoryBudget = DataSize.of(clamp((HEAP_BYTES / 32) >> 20, 16, 256), MEGABYTE);
    private DataSize maxMergeMemory = heapFraction(4);
    private DataSize nodeMergeMemory = heapFraction(3);
    private DataSize footerCacheSize = heapFraction(50);
    private boolean mergeCacheEnabled = true;
    private DataSize mergeCacheSize = heapFraction(20);
    private DataSize mergeInputCacheSize = heapFraction(20);
    private DataSize metadataCacheSize = heapFraction(50);
    private boolean recordPositionsEnabled = true;
    private boolean version6WrittenByHudi1;
    private DataSize maxSplitSize = DataSize.of(120, MEGABYTE);
    private Path spillPath = Path.of(requireNonNull(StandardSystemProperty.JAVA_IO_TMPDIR.value()), "trino-hudi-mor");
    private boolean timestampsWithTimeZone;
    private ZoneId timelineTimeZone = ZoneId.of("UTC");

    private static DataSize heapFraction(int divisor)
    {
        return DataSize.of((HEAP_BYTES / divisor) >> 20, MEGABYTE);
    }

    @NotNull
    public QueryType getQueryType()
    {
        return queryType;
    }

    @Config("hudi.query-type")
    @ConfigDescription("SNAPSHOT merges log files; READ_OPTIMIZED reads base files alone")
    public HudiConfig setQueryType(QueryType queryType)
    {
        this.queryType = queryType;
        return this;
    }

    @NotNull
    public DataSize getMergeMemoryBudget()
    {
        return mergeMemoryBudget;
    }

    @Config("hudi.merge-memory-budget")
    @ConfigDescription("Memory for the merge of one file slice, past which it spills to disk")
    public HudiConfig setMergeMemoryBudget(DataSize mergeMemoryBudget)
    {
        this.mergeMemoryBudget = mergeMemoryBudget;
        return this;
    }

    @NotNull
    public DataSize getMaxMergeMemory()
    {
        return maxMergeMemory;
    }

    @Config("hudi.max-merge-memory")
    @ConfigDescription("Memory for the merge of one file slice, past which the query fails")
    public HudiConfig setMaxMergeMemory(DataSize maxMergeMemory)
    {
        this.maxMergeMemory = maxMergeMemory;
        return this;
    }

    @NotNull
    public DataSize getNodeMergeMemory()
    {
        return nodeMergeMemory;
    }

    @Config("hudi.node-merge-memory")
    @ConfigDescription("Memory for the logs and merges of all queries on a node, past which they wait, stream and spill")
    public HudiConfig setNodeMergeMemory(DataSize nodeMergeMemory)
    {
        this.nodeMergeMemory = nodeMergeMemory;
        return this;
    }

    @NotNull
    public DataSize getFooterCacheSize()
    {
        return footerCacheSize;
    }

    @Config("hudi.footer-cache-size")
    @ConfigDescription("Memory on each worker for the footers of Parquet files")
    public HudiConfig setFooterCacheSize(DataSize footerCacheSize)
    {
        this.footerCacheSize = footerCacheSize;
        return this;
    }

    public boolean isMergeCacheEnabled()
    {
        return mergeCacheEnabled;
    }

    @Config("hudi.merge-cache-enabled")
    @ConfigDescription("Reuse the outcome of a merge in later queries")
    public HudiConfig setMergeCacheEnabled(boolean mergeCacheEnabled)
    {
        this.mergeCacheEnabled = mergeCacheEnabled;
        return this;
    }

    @NotNull
    public DataSize getMergeCacheSize()
    {
        return mergeCacheSize;
    }

    @Config("hudi.merge-cache-size")
    @ConfigDescription("Memory on each worker for the outcomes of merges")
    public HudiConfig setMergeCacheSize(DataSize mergeCacheSize)
    {
        this.mergeCacheSize = mergeCacheSize;
        return this;
    }

    @NotNull
    public DataSize getMergeInputCacheSize()
    {
        return mergeInputCacheSize;
    }

    @Config("hudi.merge-input-cache-size")
    @ConfigDescription("Memory on each worker for the keys that merges have decoded, so that a merge after a commit reads only the new logs")
    public HudiConfig setMergeInputCacheSize(DataSize mergeInputCacheSize)
    {
        this.mergeInputCacheSize = mergeInputCacheSize;
        return this;
    }

    @NotNull
    public DataSize getMetadataCacheSize()
    {
        return metadataCacheSize;
    }

    @Config("hudi.metadata-cache-size")
    @ConfigDescription("Memory for commit metadata and other files that never change")
    public HudiConfig setMetadataCacheSize(DataSize metadataCacheSize)
    {
        this.metadataCacheSize = metadataCacheSize;
        return this;
    }

    public boolean isRecordPositionsEnabled()
    {
        return recordPositionsEnabled;
    }

    @Config("hudi.record-positions-enabled")
    @ConfigDescription("Merge by row position where the logs record it")
    public HudiConfig setRecordPositionsEnabled(boolean recordPositionsEnabled)
    {
        this.recordPositionsEnabled = recordPositionsEnabled;
        return this;
    }

    public boolean isVersion6WrittenByHudi1()
    {
        return version6WrittenByHudi1;
    }

    @Config("hudi.version-6-written-by-hudi-1")
    @ConfigDescription("Merge every table of version 6 by the rules of Hudi 1.x, even if Hudi 0.x created it")
    public HudiConfig setVersion6WrittenByHudi1(boolean version6WrittenByHudi1)
    {
        this.version6WrittenByHudi1 = version6WrittenByHudi1;
        return this;
    }

    @NotNull
    @MinDataSize("1B")
    public DataSize getMaxSplitSize()
    {
        return maxSplitSize;
    }

    @Config("hudi.max-split-size")
    @ConfigDescription("A file slice larger than this is read by several splits")
    public HudiConfig setMaxSplitSize(DataSize maxSplitSize)
    {
        this.maxSplitSize = maxSplitSize;
        return this;
    }

    @NotNull
    public Path getSpillPath()
    {
        return spillPath;
    }

    @Config("hudi.spill-path")
    @ConfigDescription("Local folder that merges spill to")
    public HudiConfig setSpillPath(Path spillPath)
    {
        this.spillPath = spillPath;
        return this;
    }

    @AssertTrue(message = "hudi.spill-path must be the path of a local folder, with no quotes, scheme or ~")
    public boolean isSpillPathValid()
    {
        return !spillPath.toString().matches("|[\"'~].*|\\w{2,}:/.*");
    }

    @NotNull
    public ZoneId getTimelineTimeZone()
    {
        return timelineTimeZone;
    }

    @Config("hudi.timeline-time-zone")
    @ConfigDescription("Time zone of the writers of tables whose timeline is in local time")
    public HudiConfig setTimelineTimeZone(ZoneId timelineTimeZone)
    {
        this.timelineTimeZone = timelineTimeZone;
        return this;
    }

    public boolean isTimestampsWithTimeZone()
    {
        return timestampsWithTimeZone;
    }

    @Config("hudi.timestamps-with-time-zone")
    @ConfigDescription("Show zone-adjusted timestamps as timestamp with time zone")
    public HudiConfig setTimestampsWithTimeZone(boolean timestampsWithTimeZone)
    {
        this.timestampsWithTimeZone = timestampsWithTimeZone;
        return this;
    }
}
