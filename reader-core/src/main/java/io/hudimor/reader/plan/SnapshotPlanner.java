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
package io.hudimor.reader.plan;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.hudimor.reader.index.ActiveWrites;
import io.hudimor.reader.index.BucketPruner;
import io.hudimor.reader.index.FilesIndex;
import io.hudimor.reader.index.FooterSample;
import io.hudimor.reader.index.IndexHealth;
import io.hudimor.reader.index.IndexOpener;
import io.hudimor.reader.index.IndexServices;
import io.hudimor.reader.index.MetadataTable;
import io.hudimor.reader.index.Once;
import io.hudimor.reader.index.PlanMetrics;
import io.hudimor.reader.index.PlanMetrics.Counter;
import io.hudimor.reader.index.PlannedSlice;
import io.hudimor.reader.index.ScanFilter;
import io.hudimor.reader.index.SlicePruner;
import io.hudimor.reader.index.TableEstimate;
import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.slice.DataFile;
import io.hudimor.reader.slice.DataFileName;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.table.PartitionFilter;
import io.trino.spi.TrinoException;
import io.trino.spi.predicate.TupleDomain;
import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.slice.SizeOf.sizeOf;
import static java.lang.Math.max;
import static java.lang.Math.min;

/**
 * Plans a scan of the latest snapshot with the table's indexes, and by listing where they cannot be used. Thread-safe.
 */
public final class SnapshotPlanner
{
    private static final int SAMPLED_PARTITIONS = 16;

    private final IndexServices services;
    private final HudiTable table;
    private final TableLayout layout;
    private final ScanFilter filter;
    private final PartitionFilter partitionFilter;
    private final Map<String, String> catalogProperties;
    private final boolean usesMetadataTable;
    private final PlanMetrics metrics;
    private final MetadataTable metadata;
    private final FilesIndex files;
    private final Supplier<SlicePlanner> planner;
    private final Supplier<ActiveWrites> writes;
    private final AtomicBoolean fellBack = new AtomicBoolean();

    private record EstimateKey(TupleDomain<ScanColumn> partitions, boolean withLogs, boolean usesMetadataTable) {}

    public SnapshotPlanner(IndexServices services, HudiTable table, ScanFilter filter, boolean usesMetadataTable, PlanMetrics metrics)
    {
        this(services, table, filter, PartitionFilter.of(TableLayout.of(table.latest().table()).partitions(), filter.predicate()), ImmutableMap.of(), usesMetadataTable, metrics);
    }

    /**
     * @param partitionFilter must rule out at least the partitions that the filter's predicate does
     * @param catalogProperties the writer's settings, as far as a catalog has them
     */
    public SnapshotPlanner(
            IndexServices services,
            HudiTable table,
            ScanFilter filter,
            PartitionFilter partitionFilter,
            Map<String, String> catalogProperties,
            boolean usesMetadataTable,
            PlanMetrics metrics)
    {
        this.partitionFilter = partitionFilter;
        this.catalogProperties = ImmutableMap.copyOf(catalogProperties);
        this.services = services;
        this.table = table;
        this.layout = TableLayout.of(table.latest().table());
        this.filter = filter;
        this.metrics = metrics;
        this.metadata = new MetadataTable(services, table.storage(), table.location(), table.properties(), table.timeline(), metrics);
        this.usesMetadataTable = usesMetadataTable && metadata.isDeclared();
        this.files = new FilesIndex(metadata);
        // The planner is made lazily, so that its commits are read in parallel with the metadata table's first files.
        this.planner = new Once<>(() -> new SlicePlanner(table, table.latest().visible(), partitionFilter, filter.withLogs(), metrics));
        this.writes = Suppliers.memoize(() -> new ActiveWrites(table.properties(), table.timeline(), planner.get().commits()));
    }

    public List<Supplier<List<PlannedSlice>>> tasks()
    {
        return PlanningBatch.asSuppliers(batches());
    }

    /**
     * Returns the batches of the scan, each of which plans the slices of some partitions.
     */
    public List<PlanningBatch<PlannedSlice>> batches()
    {
        return batches(Listings.Purpose.SCAN);
    }

    /**
     * Returns the same batches for a look at the table that a scan may follow. That scan does not list the folders again.
     */
    public List<PlanningBatch<PlannedSlice>> previewBatches()
    {
        return batches(Listings.Purpose.SAMPLE);
    }

    /**
     * Returns a pruner that goes by the statistics of files alone. They describe the files of earlier versions too.
     */
    public SlicePruner statistics()
    {
        return pruner(usesMetadataTable && files.partitions().isPresent(), Optional.empty());
    }

    private SlicePruner pruner(boolean hasFilesIndex, Optional<BucketPruner> buckets)
    {
        boolean prunesByIndexes = hasFilesIndex && !files.hasRespelledPartitions();
        return new SlicePruner(buckets, prunesByIndexes ? Optional.of(metadata) : Optional.empty(), layout, writes.get(), filter, this::indexedSlices, metrics);
    }

    private List<PlanningBatch<PlannedSlice>> batches(Listings.Purpose purpose)
    {
        if (filter.predicate().isNone()) {
            return ImmutableList.of();
        }
        if (usesMetadataTable) {
            new IndexOpener(services, metadata, layout, writes).openForScan(filter);
        }
        Optional<List<String>> partitions = matchingPartitions();
        SlicePruner pruner = pruner(partitions.isPresent(), BucketPruner.of(table.storage(), services.executor(), layout, catalogProperties, filter));
        if (partitions.isEmpty()) {
            return planner.get().batches(purpose).stream().map(batch -> batch.andThen(pruner::prune)).collect(toImmutableList());
        }
        return Lists.partition(partitions.get(), files.partitionsPerLookUp()).stream()
                .<PlanningBatch<PlannedSlice>>map(some -> () -> pruner.prune(slices(pruner.prunePartitions(stillMatching(some)), purpose)))
                .collect(toImmutableList());
    }

    /**
     * Tests partitions again when their turn comes, as a join may have narrowed the filter by then.
     */
    private List<String> stillMatching(List<String> partitions)
    {
        List<String> matching = partitions.stream().filter(partitionFilter).collect(toImmutableList());
        metrics.add(Counter.PARTITIONS_PRUNED_BY_FOLDER, partitions.size() - matching.size());
        return matching;
    }

    /**
     * Estimates the partitions that the filter's predicate allows, from a sample of them.
     */
    public Optional<TableEstimate> estimate()
    {
        return metadata.cache().get(
                new EstimateKey(filter.predicate(), filter.withLogs(), usesMetadataTable),
                this::estimateFromSample,
                estimate -> sizeOf(estimate, TableEstimate::retainedBytes) + filter.predicate().getRetainedSizeInBytes(_ -> 0));
    }

    IndexHealth indexHealth()
    {
        return new IndexHealth(metadata, layout, writes.get());
    }

    boolean findsFilesByIndex()
    {
        return matchingPartitions().isPresent();
    }

    private Optional<TableEstimate> estimateFromSample()
    {
        if (usesMetadataTable) {
            new IndexOpener(services, metadata, layout, writes).openForEstimate();
        }
        Optional<List<String>> partitions = matchingPartitions();
        if (partitions.isPresent()) {
            return estimate(Optional.of(metadata), slices(sample(partitions.get()), Listings.Purpose.SAMPLE), scale(partitions.get()));
        }
        List<PlanningBatch<FileSlice>> folders = planner.get().batches(Listings.Purpose.SAMPLE);
        return estimate(Optional.empty(), ImmutableList.copyOf(Iterables.concat(services.inParallel(sample(folders), PlanningBatch::plan))), scale(folders));
    }

    private Optional<TableEstimate> estimate(Optional<MetadataTable> indexes, List<FileSlice> sample, double scale)
    {
        return TableEstimate.of(indexes, layout, writes.get(), sample, scale)
                .map(estimate -> FooterSample.complete(estimate, services, table.storage(), layout, sample, scale));
    }

    private static <T> List<T> sample(List<T> all)
    {
        int size = min(all.size(), SAMPLED_PARTITIONS);
        return IntStream.range(0, size).mapToObj(index -> all.get((int) ((long) index * (all.size() - 1) / max(1, size - 1)))).collect(toImmutableList());
    }

    private static double scale(List<?> all)
    {
        return max(1, (double) all.size() / SAMPLED_PARTITIONS);
    }

    /**
     * Returns the partitions that can match the filter, or empty if the metadata table cannot name them and they must be found by listing.
     */
    private Optional<List<String>> matchingPartitions()
    {
        if (!usesMetadataTable) {
            return Optional.empty();
        }
        Optional<Set<String>> indexed = files.partitions();
        if (indexed.isEmpty()) {
            countFallback();
            return Optional.empty();
        }
        // Partitions that active commits wrote are included even if the index lacks them, so that lost files are noticed.
        PartitionSearch.Matches matches = PartitionSearch.matching(
                metadata.cache(),
                layout.partitions(),
                filter.predicate(),
                partitionFilter,
                () -> Sets.union(indexed.get(), planner.get().writtenPartitions()));
        metrics.add(Counter.PARTITIONS_PRUNED_BY_FOLDER, matches.searched() - matches.partitions().size());
        return Optional.of(matches.partitions());
    }

    private List<FileSlice> slices(List<String> partitions, Listings.Purpose purpose)
    {
        if (partitions.isEmpty()) {
            return ImmutableList.of();
        }
        Map<String, List<DataFile>> indexed = files.files(partitions).orElse(ImmutableMap.of());
        List<FileSlice> slices = new ArrayList<>();
        List<String> unresolved = new ArrayList<>();
        for (String partition : partitions) {
            fromIndex(partition, indexed.get(partition)).ifPresentOrElse(slices::addAll, () -> unresolved.add(partition));
        }
        metrics.add(Counter.PARTITIONS_FROM_METADATA_TABLE, partitions.size() - unresolved.size());
        services.inParallel(unresolved, partition -> planner.get().slices(partition, planner.get().list(partition, purpose))).forEach(slices::addAll);
        return slices;
    }

    /**
     * Builds a partition's slices from the files index, or returns empty if the partition must be listed.
     */
    private Optional<List<FileSlice>> fromIndex(String partition, @Nullable List<DataFile> indexed)
    {
        if (indexed == null) {
            countFallback();
            return Optional.empty();
        }
        // Before table version 8 a log can grow, and the index does not always have its current size.
        if (filter.withLogs() && table.properties().tableVersion().appendsToLogs() && indexed.stream().anyMatch(file -> file.name().kind() != DataFileName.Kind.BASE)) {
            return Optional.empty();
        }
        try {
            return Optional.of(planner.get().slices(partition, indexed));
        }
        catch (TrinoException _) {
            // The index disagrees with the commits. A listing will show whether the table itself is damaged.
            countFallback();
            return Optional.empty();
        }
    }

    /**
     * Returns slices that serve only to tell which file groups are live, so stale sizes of logs do not matter.
     */
    private List<FileSlice> indexedSlices(Set<String> partitions)
    {
        return files.files(partitions).orElse(ImmutableMap.of()).entrySet().stream()
                .flatMap(partition -> planner.get().slices(partition.getKey(), partition.getValue()).stream())
                .collect(toImmutableList());
    }

    private void countFallback()
    {
        if (!fellBack.getAndSet(true)) {
            metrics.add(Counter.METADATA_TABLE_FALLBACKS, 1);
        }
    }
}
