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

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import io.hudimor.reader.format.FormatOptions;
import io.hudimor.reader.log.LogBlock;
import io.hudimor.reader.log.ScannedLog;
import io.hudimor.reader.slice.DataFile;
import io.hudimor.reader.slice.DataFileName;
import io.hudimor.reader.slice.LogFile;
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.storage.Storage;
import io.trino.filesystem.Location;

import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.stream.Collectors.toCollection;

/**
 * The files directly in one partition, listed for a range of writes. The listing is checked for files of writes that the archive has lost.
 */
record RangeListing(String partition, List<ListedFile> files, List<DataFile> dataFiles)
{
    /**
     * Returns batches that each plan one wanted partition, or only look for lost writes.
     *
     * @param partitions those that the range's writes touched
     */
    static <T> List<PlanningBatch<T>> batches(WriteRange range, Set<String> partitions, Predicate<String> wanted, Function<RangeListing, List<T>> plan)
    {
        ImmutableList.Builder<PlanningBatch<T>> batches = ImmutableList.builder();
        if (range.precedesArchive() || range.mayLackLogWrites()) {
            // A partition may have been written by lost commits alone.
            FolderListing listing = new FolderListing(range.table(), ImmutableSortedSet.of());
            boolean isPartitioned = !range.table().properties().partitionFields().isEmpty();
            // The table's own folder can be a partition and hold the others too.
            listing.folders().stream().filter(folder -> !partitions.contains(folder) || (folder.isEmpty() && isPartitioned)).forEach(folder -> batches.add(() -> {
                Maps.filterKeys(listing.list(folder, Listings.Purpose.SCAN), partition -> wanted.test(partition) && !partitions.contains(partition))
                        .forEach((partition, files) -> checkKnown(range, partition, files));
                return ImmutableList.of();
            }));
        }
        partitions.stream().filter(wanted).forEach(partition -> batches.add(() -> plan.apply(list(range, partition))));
        return batches.build();
    }

    private static RangeListing list(WriteRange range, String partition)
    {
        HudiTable table = range.table();
        List<ListedFile> files = table.listings().files(partition, Listings.Purpose.SCAN).stream()
                .filter(file -> file.folder().isEmpty())
                .collect(toImmutableList());
        List<DataFile> dataFiles = DataFile.among(files);
        checkKnown(range, partition, dataFiles);
        return new RangeListing(partition, files, dataFiles);
    }

    private static void checkKnown(WriteRange range, String partition, List<DataFile> files)
    {
        // Before version 8 a log is named after the write that opened its slice, and outlives a rollback of that write.
        boolean logsProveCommits = range.table().properties().namesLogsByCommit() && !range.table().properties().mayBeUpgraded();
        range.checkKnown(files.stream()
                .map(DataFile::name)
                .filter(name -> logsProveCommits || name.kind() == DataFileName.Kind.BASE)
                .map(DataFileName::instant));
        if (range.mayLackLogWrites()) {
            Multimaps.asMap(Multimaps.index(files, file -> file.name().fileId())).values().forEach(group -> checkBlocksAreKnown(range, partition, group));
        }
    }

    private static void checkBlocksAreKnown(WriteRange range, String partition, List<DataFile> group)
    {
        HudiTable table = range.table();
        NavigableSet<String> bases = group.stream()
                .map(DataFile::name)
                .filter(name -> name.kind() == DataFileName.Kind.BASE && table.timeline().committed().contains(name.instant()))
                .map(DataFileName::instant)
                .collect(toCollection(TreeSet::new));
        Location folder = Storage.resolve(table.location(), partition);
        Set<String> written = new HashSet<>();
        Set<String> rolledBack = new HashSet<>();
        for (DataFile log : group) {
            String slice = log.name().instant();
            if (log.name().kind() == DataFileName.Kind.INLINE_LOG && range.overlapsArchive(slice, Optional.ofNullable(bases.higher(slice)))) {
                LogFile file = new LogFile(log.file(), ImmutableList.of());
                for (LogBlock block : ScannedLog.scan(file, 0, table.storage().open(folder, log.file()), Optional.empty(), FormatOptions.DEFAULT).blocks()) {
                    if (block.kind() == LogBlock.Kind.ROLLBACK) {
                        Optional.ofNullable(block.headers().get(LogBlock.Header.TARGET_INSTANT_TIME)).ifPresent(rolledBack::add);
                    }
                    else {
                        written.add(block.instant());
                    }
                }
            }
        }
        range.checkKnown(Sets.difference(written, rolledBack).stream());
    }
}
