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
import com.google.common.collect.Iterables;
import io.hudimor.reader.index.PlanMetrics;
import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.slice.DataFile;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.slice.SliceBuilder;
import io.hudimor.reader.table.PartitionFilter;
import io.hudimor.reader.timeline.CommitMetadata;
import io.hudimor.reader.timeline.TimelineInstant;
import io.hudimor.reader.timeline.VisibleInstants;
import io.trino.spi.predicate.TupleDomain;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Comparator.naturalOrder;

/**
 * Finds the file slices that a scan must read. Thread-safe.
 */
public final class SlicePlanner
{
    private final HudiTable table;
    private final VisibleInstants visible;
    private final PartitionFilter partitionFilter;
    private final PlanMetrics metrics;
    // A folder can be tested both before and after it is listed.
    private final Set<String> prunedFolders = ConcurrentHashMap.newKeySet();
    private final boolean withLogs;
    private final Map<TimelineInstant, CommitMetadata> commits;
    private final SliceBuilder builder;
    private final Supplier<FolderListing> listing = Suppliers.memoize(this::newListing);
    private final BootstrapIndex bootstrapIndex;

    /**
     * Reads the metadata of the visible commits.
     *
     * @param withLogs false for base files alone
     */
    public SlicePlanner(HudiTable table, HudiTable.Snapshot snapshot, TupleDomain<ScanColumn> predicate, boolean withLogs)
    {
        this(table, snapshot.visible(), PartitionFilter.of(TableLayout.of(snapshot.table()).partitions(), predicate), withLogs, new PlanMetrics());
    }

    public SlicePlanner(HudiTable table, VisibleInstants visible, PartitionFilter partitionFilter, boolean withLogs, PlanMetrics metrics)
    {
        this.table = table;
        this.visible = visible;
        this.partitionFilter = partitionFilter;
        this.metrics = metrics;
        this.withLogs = withLogs;
        this.commits = table.commitsToCheck(visible);
        this.builder = table.sliceBuilder(visible, commits.values());
        this.bootstrapIndex = new BootstrapIndex(table.storage(), table.location());
    }

    public List<Supplier<List<FileSlice>>> tasks()
    {
        return PlanningBatch.asSuppliers(batches());
    }

    /**
     * Returns the batches of the scan, each of which plans the slices of all the partitions in or below one folder.
     */
    public List<PlanningBatch<FileSlice>> batches()
    {
        return batches(Listings.Purpose.SCAN);
    }

    List<PlanningBatch<FileSlice>> batches(Listings.Purpose purpose)
    {
        Predicate<String> mayMatchBelow = folder -> count(folder, partitionFilter.mayMatchBelow(folder));
        // A folder is tested again when its turn comes, as a join may have narrowed the filter by then.
        return listing.get().folders(mayMatchBelow, partitionFilter.levels()).stream()
                .<PlanningBatch<FileSlice>>map(folder -> () -> mayMatchBelow.test(folder) ? slices(listFolder(folder, purpose)) : ImmutableList.of())
                .collect(toImmutableList());
    }

    /**
     * Returns the visible commits, in order of requested time.
     */
    Collection<CommitMetadata> commits()
    {
        return commits.values();
    }

    NavigableSet<String> writtenPartitions()
    {
        return table.writtenPartitions(commits);
    }

    List<DataFile> list(String partition, Listings.Purpose purpose)
    {
        return listFolder(partition, purpose).getOrDefault(partition, ImmutableList.of());
    }

    /**
     * Builds the slices of a partition, whether or not it matches the predicate.
     */
    List<FileSlice> slices(String partition, List<DataFile> files)
    {
        return builder.build(partition, files, withLogs).stream().map(bootstrapIndex::withSource).collect(toImmutableList());
    }

    private boolean count(String folder, boolean isKept)
    {
        if (!isKept && prunedFolders.add(folder)) {
            metrics.add(PlanMetrics.Counter.PARTITIONS_PRUNED_BY_FOLDER, 1);
        }
        return isKept;
    }

    private FolderListing newListing()
    {
        return new FolderListing(table, writtenPartitions());
    }

    private Map<String, List<DataFile>> listFolder(String folder, Listings.Purpose purpose)
    {
        Map<String, List<DataFile>> partitions = listing.get().list(folder, purpose);
        Optional<HudiTable> cleaned = table.cleanedBeforeListing(Iterables.concat(partitions.values()));
        if (cleaned.isPresent()) {
            Optional<String> version = visible.bound().or(() -> visible.completed().stream().max(naturalOrder()));
            version.ifPresent(new Retention(cleaned.get())::checkVersion);
        }
        return partitions;
    }

    private List<FileSlice> slices(Map<String, List<DataFile>> partitions)
    {
        return partitions.entrySet().stream()
                .filter(partition -> count(partition.getKey(), partitionFilter.test(partition.getKey())))
                .flatMap(partition -> slices(partition.getKey(), partition.getValue()).stream())
                .collect(toImmutableList());
    }
}
