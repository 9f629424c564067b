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
import com.google.common.collect.Lists;
import io.airlift.log.Logger;
import io.hudimor.reader.index.IndexServices;
import io.hudimor.reader.index.PlanMetrics;
import io.hudimor.reader.index.PlanMetrics.Counter;
import io.hudimor.reader.index.PlannedSlice;
import io.hudimor.reader.index.ScanFilter;
import io.hudimor.reader.index.SlicePruner;
import io.hudimor.reader.plan.ChangePlanner;
import io.hudimor.reader.plan.HudiTable;
import io.hudimor.reader.plan.IncrementalPlanner;
import io.hudimor.reader.plan.PlanningBatch;
import io.hudimor.reader.plan.SlicePlanner;
import io.hudimor.reader.plan.SnapshotPlanner;
import io.hudimor.reader.plan.WriteRange;
import io.hudimor.reader.read.SlicePart;
import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.table.PartitionFilter;
import io.trino.spi.TrinoException;
import io.trino.spi.predicate.TupleDomain;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

import static com.google.common.base.CaseFormat.LOWER_CAMEL;
import static com.google.common.base.CaseFormat.UPPER_UNDERSCORE;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableMap.toImmutableMap;

/**
 * Finds the tasks of one scan, and estimates its rows. Thread-safe.
 */
public final class ScanPlanner
{
    private static final Logger log = Logger.get(ScanPlanner.class);

    private final HudiTable table;
    private final IndexServices services;
    private final Scan scan;
    private final TableSchema schema;
    private final PlanOptions options;
    private final PartitionPruning partitions;
    private final PlanMetrics metrics = new PlanMetrics();
    private volatile PartitionFilter lateFilter = PartitionFilter.allOf(ImmutableList.of());

    ScanPlanner(HudiTable table, IndexServices services, Scan scan, PlanOptions options)
    {
        this.table = table;
        this.services = services;
        this.scan = scan;
        this.schema = scan.schema();
        this.options = options;
        this.partitions = new PartitionPruning(table, schema, options.pruning());
    }

    /**
     * Reads the commits and opens the indexes. The files are found as the batches run.
     *
     * @param dynamicFilter what joins have found out so far
     * @param conditions the conjuncts of the query's filter that the scan's own filter cannot express
     * @param lowerCase for some text columns, the texts that {@code lower} of the column must be one of
     */
    public List<TaskBatch> plan(TupleDomain<TableColumn> dynamicFilter, List<RowCondition> conditions, Map<TableColumn, Set<String>> lowerCase)
    {
        TupleDomain<TableColumn> known = dynamicFilter.intersect(scan.filter());
        List<PartitionFilter> filters = new ArrayList<>();
        filters.add(PartitionFilter.of(partition -> lateFilter.test(partition), folder -> lateFilter.mayMatchBelow(folder), 0));
        filters.add(partitions.filter(known));
        conditions.forEach(condition -> partitions.filter(condition).ifPresent(filters::add));
        PartitionFilter wanted = PartitionFilter.allOf(filters);

        if (scan.range().isPresent()) {
            return planRange(scan.range().get(), wanted);
        }
        TupleDomain<ScanColumn> predicate = options.pruning().prunable(schema, known);
        if (!isLatest()) {
            return planEarlierVersion(predicate, wanted);
        }
        Map<ScanColumn, Set<String>> storedLowerCase = lowerCase.entrySet().stream()
                .filter(condition -> VirtualColumn.isStored(condition.getKey()))
                .collect(toImmutableMap(condition -> schema.toScanColumn(condition.getKey()), Map.Entry::getValue));
        return toTasks(snapshotPlanner(predicate, storedLowerCase, wanted).batches(), each(this::divide));
    }

    /**
     * Applies what joins have found out since {@link #plan} to the batches that have not run yet, and to {@link #isStillWanted}.
     */
    public void narrow(TupleDomain<TableColumn> dynamicFilter)
    {
        lateFilter = partitions.filter(dynamicFilter);
    }

    public boolean isStillWanted(ScanTask task)
    {
        boolean isWanted = lateFilter.test(task.slices().getFirst().partition());
        metrics.add(Counter.SPLITS_PRUNED_BY_DYNAMIC_FILTER, isWanted ? 0 : 1);
        return isWanted;
    }

    /**
     * Says whether the scan's filter, or an expression of only the columns in one of these sets, can rule partitions out.
     */
    public boolean prunesPartitions(Collection<Set<TableColumn>> expressionColumns)
    {
        return scan.filter().isNone()
                || scan.filter().getDomains().orElseThrow().keySet().stream().anyMatch(partitions::isBoundedByFolders)
                || expressionColumns.stream().anyMatch(columns -> columns.stream().allMatch(partitions::isListedByFolders));
    }

    /**
     * Says whether a comparison with this column can rule partitions out.
     */
    public boolean prunesPartitionsBy(TableColumn column)
    {
        return partitions.isBoundedByFolders(column);
    }

    /**
     * Estimates the partitions that the enforced filter allows. The engine accounts for the rest of the filter.
     */
    public Optional<ScanEstimate> estimate()
    {
        if (scan.range().isPresent() || !isLatest()) {
            return Optional.empty();
        }
        ScanFilter filter = new ScanFilter(schema.toScanColumns(scan.enforcedFilter()), ImmutableMap.of(), options.withLogs());
        try {
            return new SnapshotPlanner(services, table, filter, options.usesMetadataTable(), new PlanMetrics()).estimate().map(estimate -> ScanEstimate.of(schema, estimate));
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
        return Stream.of(Counter.values()).collect(toImmutableMap(counter -> UPPER_UNDERSCORE.to(LOWER_CAMEL, counter.name()), metrics::count));
    }

    Scan scan()
    {
        return scan;
    }

    /**
     * Returns the planner of the scan's own filter, or empty unless it reads the latest snapshot.
     */
    Optional<SnapshotPlanner> snapshotPlanner()
    {
        if (scan.range().isPresent() || !isLatest()) {
            return Optional.empty();
        }
        return Optional.of(snapshotPlanner(options.pruning().prunable(schema, scan.filter()), ImmutableMap.of(), partitions.filter(scan.filter())));
    }

    private SnapshotPlanner snapshotPlanner(TupleDomain<ScanColumn> predicate, Map<ScanColumn, Set<String>> lowerCase, PartitionFilter wanted)
    {
        ScanFilter filter = new ScanFilter(predicate, lowerCase, options.withLogs(), options.pruning().keysFollowFields());
        return new SnapshotPlanner(services, table, filter, wanted, options.writerProperties(), options.usesMetadataTable(), metrics);
    }

    /**
     * Indexes describe the latest snapshot. Only the statistics of files hold for an earlier one, in columns that have not changed since.
     */
    private List<TaskBatch> planEarlierVersion(TupleDomain<ScanColumn> predicate, PartitionFilter wanted)
    {
        List<PlanningBatch<FileSlice>> batches = new SlicePlanner(table, scan.visible(), wanted, options.withLogs(), metrics).batches();
        TableLayout latest = TableLayout.of(table.latest().table());
        TupleDomain<ScanColumn> unchanged = predicate.filter((column, _) ->
                latest.schema().column(column.path()).equals(Optional.of(column)) && !schema.layout().partitions().isPartitionColumn(column));
        if (unchanged.isAll() || unchanged.isNone() || scan.descriptor().schemaHistory().isPresent()) {
            return toTasks(batches, each(this::divide));
        }
        ScanFilter filter = new ScanFilter(unchanged, ImmutableMap.of(), options.withLogs());
        SlicePruner statistics = new SnapshotPlanner(services, table, filter, options.usesMetadataTable(), metrics).statistics();
        return toTasks(Lists.transform(batches, batch -> batch.andThen(statistics::pruneByStatistics)), each(this::divide));
    }

    private List<TaskBatch> planRange(RangeRead range, PartitionFilter wanted)
    {
        Supplier<WriteRange> writes = () -> table.writes(range.instants());
        return switch (range.kind()) {
            case INCREMENTAL -> toTasks(new IncrementalPlanner(writes.get()).batches(wanted), each(this::divide));
            case TABLE_CHANGES -> toTasks(new ChangePlanner(writes.get()).batches(wanted), changes -> ChangeTask.group(changes, scan.descriptor().properties(), options.maxTaskSize()));
            case NET_CHANGES -> toTasks(new ChangePlanner(writes.get()).netBatches(wanted), groups -> groups.isEmpty() ? ImmutableList.of() : ImmutableList.of(new NetChangeTask(groups)));
            case SNAPSHOT -> toTasks(new SlicePlanner(table, scan.visible(), wanted, true, metrics).batches(), each(this::divide));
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

    private static <T> Function<List<T>, List<ScanTask>> each(Function<T, List<ScanTask>> divide)
    {
        return planned -> planned.stream().map(divide).flatMap(List::stream).collect(toImmutableList());
    }

    private <T> List<TaskBatch> toTasks(List<PlanningBatch<T>> batches, Function<List<T>, List<ScanTask>> toTasks)
    {
        return batches.stream().<TaskBatch>map(batch -> () -> count(toTasks.apply(batch.plan()))).collect(toImmutableList());
    }

    private List<ScanTask> count(List<ScanTask> tasks)
    {
        metrics.add(Counter.PARTITIONS_KEPT, tasks.stream().map(task -> task.slices().getFirst().partition()).distinct().count());
        metrics.add(Counter.SLICES_KEPT, tasks.stream().filter(task -> task.part().index() == 0).count());
        return tasks;
    }
}
