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
import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.slice.DataFile;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.slice.SliceBuilder;
import io.hudimor.reader.table.PartitionFilter;
import io.hudimor.reader.table.PartitionScheme;
import io.hudimor.reader.timeline.CommitMetadata;
import io.hudimor.reader.timeline.TimelineInstant;
import io.hudimor.reader.timeline.VisibleInstants;
import io.trino.spi.predicate.TupleDomain;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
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
    private final int filteredLevels;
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
        this.table = table;
        this.visible = snapshot.visible();
        PartitionScheme scheme = TableLayout.of(snapshot.table()).partitions();
        this.partitionFilter = new PartitionFilter(scheme, predicate);
        this.filteredLevels = filteredLevels(scheme, predicate);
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
        return listing.get().folders(partitionFilter, filteredLevels).stream()
                .<PlanningBatch<FileSlice>>map(folder -> () -> slices(listFolder(folder, purpose)))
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

    /**
     * Returns the number of partition fields up to the last one that the predicate prunes by. Each field takes at least one level of folders.
     */
    private static int filteredLevels(PartitionScheme scheme, TupleDomain<ScanColumn> predicate)
    {
        return predicate.getDomains().orElse(ImmutableMap.of()).keySet().stream()
                .filter(scheme::isSpelledByFolders)
                .mapToInt(column -> 1 + Iterables.indexOf(scheme.fields(), column.dottedPath()::equalsIgnoreCase))
                .max()
                .orElse(0);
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
                .filter(partition -> partitionFilter.test(partition.getKey()))
                .flatMap(partition -> slices(partition.getKey(), partition.getValue()).stream())
                .collect(toImmutableList());
    }
}
