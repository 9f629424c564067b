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
package io.hudimor.reader.scan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.airlift.log.Logger;
import io.hudimor.reader.index.IndexServices;
import io.hudimor.reader.index.PlanMetrics;
import io.hudimor.reader.index.PlannedSlice;
import io.hudimor.reader.index.ScanFilter;
import io.hudimor.reader.plan.ChangePlanner;
import io.hudimor.reader.plan.HudiTable;
import io.hudimor.reader.plan.IncrementalPlanner;
import io.hudimor.reader.plan.PlanningBatch;
import io.hudimor.reader.plan.SlicePlanner;
import io.hudimor.reader.plan.SnapshotPlanner;
import io.hudimor.reader.plan.WriteRange;
import io.hudimor.reader.read.SlicePart;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.table.PartitionFilter;
import io.trino.spi.TrinoException;
import io.trino.spi.predicate.TupleDomain;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

import static com.google.common.base.CaseFormat.LOWER_CAMEL;
import static com.google.common.base.CaseFormat.UPPER_UNDERSCORE;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableMap.toImmutableMap;

/**
 * Finds the tasks of one scan, and estimates its rows. Indexes describe the latest snapshot, so no other scan uses them. Thread-safe.
 */
public final class ScanPlanner
{
    private static final Logger log = Logger.get(ScanPlanner.class);

    private final HudiTable table;
    private final IndexServices services;
    private final Scan scan;
    private final TableSchema schema;
    private final PlanOptions options;
    private final PlanMetrics metrics = new PlanMetrics();

    ScanPlanner(HudiTable table, IndexServices services, Scan scan, PlanOptions options)
    {
        this.table = table;
        this.services = services;
        this.scan = scan;
        this.schema = scan.schema();
        this.options = options;
    }

    /**
     * Reads the commits and opens the indexes. The files are found as the batches run.
     *
     * @param dynamicFilter what joins have found out so far
     * @param lowerCase for some text columns, the texts that {@code lower} of the column must be one of
     */
    public List<TaskBatch> plan(TupleDomain<TableColumn> dynamicFilter, Map<TableColumn, Set<String>> lowerCase)
    {
        TupleDomain<ScanColumn> predicate = options.pruning().prunable(schema, dynamicFilter.intersect(scan.filter()));
        if (scan.range().isPresent()) {
            return planRange(scan.range().get(), predicate);
        }
        if (!isLatest()) {
            return toTasks(new SlicePlanner(table, new HudiTable.Snapshot(scan.descriptor(), scan.visible()), predicate, options.withLogs()).batches(), this::divide);
        }
        Map<ScanColumn, Set<String>> storedLowerCase = lowerCase.entrySet().stream()
                .filter(condition -> VirtualColumn.isStored(condition.getKey()))
                .collect(toImmutableMap(condition -> schema.toScanColumn(condition.getKey()), Map.Entry::getValue));
        ScanFilter filter = new ScanFilter(predicate, storedLowerCase, options.withLogs(), options.pruning().keysFollowFields());
        return toTasks(new SnapshotPlanner(services, table, filter, options.usesMetadataTable(), metrics).batches(), this::divide);
    }

    /**
     * Estimates the partitions that the scan reads. The rest of the filter is not taken into account.
     */
    public Optional<ScanEstimate> estimate()
    {
        if (!isLatest()) {
            return Optional.empty();
        }
        TupleDomain<ScanColumn> partitions = options.pruning().prunable(schema, scan.filter())
                .filter((column, _) -> schema.layout().partitions().isPartitionColumn(column));
        try {
            return new SnapshotPlanner(services, table, new ScanFilter(partitions, ImmutableMap.of(), options.withLogs()), options.usesMetadataTable(), new PlanMetrics())
                    .estimate()
                    .map(estimate -> ScanEstimate.of(schema, estimate));
        }
        catch (TrinoException e) {
            // The scan fails later, if it needs the damaged file.
            log.debug(e, "No statistics for table %s", table.location());
            return Optional.empty();
        }
    }

    /**
     * Returns what planning has done so far, by the names that the monitoring page lists.
     */
    public Map<String, Long> counters()
    {
        return Stream.of(PlanMetrics.Counter.values()).collect(toImmutableMap(counter -> UPPER_UNDERSCORE.to(LOWER_CAMEL, counter.name()), metrics::count));
    }

    private List<TaskBatch> planRange(RangeRead range, TupleDomain<ScanColumn> predicate)
    {
        WriteRange writes = table.writes(range.instants());
        PartitionFilter partitions = new PartitionFilter(schema.layout().partitions(), predicate);
        return switch (range.kind()) {
            case INCREMENTAL -> toTasks(new IncrementalPlanner(writes).batches(partitions), this::divide);
            case TABLE_CHANGES -> toTasks(new ChangePlanner(writes).batches(partitions), change -> ChangeTask.divide(change, options.maxTaskSize()));
        };
    }

    private List<ScanTask> divide(PlannedSlice planned)
    {
        if (planned.baseLacksKeys()) {
            return ImmutableList.of(new SliceTask(planned.slice(), SlicePart.WHOLE, true));
        }
        return divide(planned.slice());
    }

    private List<ScanTask> divide(FileSlice slice)
    {
        return SliceTask.divide(slice, options.maxTaskSize());
    }

    private boolean isLatest()
    {
        return scan.visible().equals(table.timeline().committed());
    }

    private static <T> List<TaskBatch> toTasks(List<PlanningBatch<T>> batches, Function<T, List<ScanTask>> divide)
    {
        return batches.stream()
                .<TaskBatch>map(batch -> () -> batch.plan().stream().map(divide).flatMap(List::stream).collect(toImmutableList()))
                .collect(toImmutableList());
    }
}
