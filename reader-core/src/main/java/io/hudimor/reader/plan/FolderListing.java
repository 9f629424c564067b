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
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.hudimor.reader.slice.DataFile;
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.table.KeyGenerator;
import io.hudimor.reader.table.TableProperties;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.concurrent.MoreFutures.getFutureValue;
import static io.hudimor.reader.plan.Listings.METADATA_FOLDER;
import static io.hudimor.reader.plan.Listings.PARTITION_MARKER;
import static java.lang.Math.max;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

/**
 * Finds a table's files by listing storage. It descends level by level while a filter can rule folders out, and lists what is left at all depths at once.
 */
final class FolderListing
{
    // Opening a folder costs requests of its own, while a recursive listing returns a thousand files in one request.
    private static final int MAX_FOLDERS_TO_OPEN = 32;

    private final HudiTable table;
    private final NavigableSet<String> writtenPartitions;

    /**
     * @param writtenPartitions paths that count as partitions even if their marker or folder is gone, so that lost files are noticed
     */
    FolderListing(HudiTable table, NavigableSet<String> writtenPartitions)
    {
        this.table = table;
        this.writtenPartitions = writtenPartitions;
    }

    /**
     * Returns folders that together hold every partition. The empty name is the table's own folder.
     */
    List<String> folders()
    {
        TableProperties properties = table.properties();
        if (properties.partitionFields().isEmpty() || properties.keyGenerator() == KeyGenerator.NON_PARTITIONED || writtenPartitions.contains("")) {
            return ImmutableList.of("");
        }
        // A partition whose value is a slash lies in the table's own folder. A listing of folders would miss it, so its marker is looked up.
        CompletableFuture<Boolean> isPartition = namesEveryPartition(properties) ? completedFuture(false) : table.listings().isMarked("");
        Set<String> folders = children("", getFutureValue(table.listings().subfolders("")));
        folders.remove(METADATA_FOLDER);
        return getFutureValue(isPartition) || folders.isEmpty() ? ImmutableList.of("") : ImmutableList.copyOf(folders);
    }

    /**
     * Returns folders, none inside another, that together hold every partition that the filter allows.
     *
     * @param levels how many levels of a path the filter says something about
     */
    List<String> folders(Predicate<String> mayMatchBelow, int levels)
    {
        List<String> folders = folders().stream().filter(mayMatchBelow).collect(toImmutableList());
        for (int level = 1; level < levels && folders.size() <= MAX_FOLDERS_TO_OPEN && !folders.contains(""); level++) {
            List<String> below = descend(folders);
            List<String> matching = below.stream().filter(mayMatchBelow).collect(toImmutableList());
            if (matching.size() > max(MAX_FOLDERS_TO_OPEN, below.size() / 2)) {
                break;
            }
            folders = matching;
        }
        return folders;
    }

    /**
     * Returns the files of each partition in or below a folder.
     */
    Map<String, List<DataFile>> list(String folder, Listings.Purpose purpose)
    {
        Map<String, List<ListedFile>> partitions = new TreeMap<>();
        Set<String> marked = new HashSet<>();
        Set<String> innerTables = new HashSet<>();
        for (ListedFile file : table.listings().files(folder, purpose)) {
            String partition = folder.isEmpty() || file.folder().isEmpty() ? folder + file.folder() : folder + "/" + file.folder();
            int metadata = ("/" + partition + "/").indexOf("/" + METADATA_FOLDER + "/");
            if (metadata > 0) {
                innerTables.add(partition.substring(0, metadata));
            }
            else if (metadata < 0) {
                partitions.computeIfAbsent(partition, _ -> new ArrayList<>()).add(new ListedFile(file.name(), file.length(), file.modifiedMillis()));
                if (file.name().startsWith(PARTITION_MARKER)) {
                    marked.add(partition);
                }
            }
        }
        marked.removeIf(partition -> innerTables.stream().anyMatch((partition + "/")::startsWith));
        for (String partition : Iterables.concat(writtenPartitions.subSet(folder, true, folder, true), writtenBelow(folder))) {
            marked.add(partition);
            partitions.putIfAbsent(partition, ImmutableList.of());
        }
        partitions.keySet().retainAll(marked);
        return ImmutableMap.copyOf(Maps.transformValues(partitions, DataFile::among));
    }

    /**
     * Replaces each folder with its subfolders, listing them in parallel. A folder that is itself a partition or another table is kept as it is.
     */
    private List<String> descend(List<String> folders)
    {
        // A partition with an empty value lies one level above the others. A listing of folders would miss it, so markers are looked up.
        Map<String, CompletableFuture<Boolean>> marks = Maps.toMap(folders, table.listings()::isMarked);
        Map<String, CompletableFuture<List<String>>> listings = Maps.toMap(folders, table.listings()::subfolders);
        ImmutableList.Builder<String> below = ImmutableList.builder();
        listings.forEach((folder, listing) -> {
            List<String> names = getFutureValue(listing);
            boolean isMarked = getFutureValue(requireNonNull(marks.get(folder)));
            boolean staysWhole = isMarked || writtenPartitions.contains(folder) || names.isEmpty() || names.contains(METADATA_FOLDER) || !names.stream().allMatch(Storage::staysInside);
            below.addAll(staysWhole ? ImmutableList.of(folder) : children(folder, names));
        });
        return below.build();
    }

    /**
     * Returns the paths of a folder's direct subfolders, both those that were listed and those that only commits name.
     */
    private Set<String> children(String folder, List<String> listedNames)
    {
        String prefix = folder.isEmpty() ? "" : folder + "/";
        Set<String> children = new TreeSet<>(Lists.transform(listedNames, prefix::concat));
        NavigableSet<String> written = writtenBelow(folder);
        String partition = written.ceiling(prefix);
        while (partition != null) {
            int slash = partition.indexOf('/', prefix.length());
            String child = slash < 0 ? partition : partition.substring(0, slash);
            children.add(child);
            partition = slash < 0 ? written.higher(child) : written.ceiling(afterAllBelow(child));
        }
        return children;
    }

    private NavigableSet<String> writtenBelow(String folder)
    {
        return folder.isEmpty() ? writtenPartitions : writtenPartitions.subSet(folder + "/", true, afterAllBelow(folder), false);
    }

    private static boolean namesEveryPartition(TableProperties properties)
    {
        return properties.flag(TableProperties.HIVE_STYLE) || properties.flag("hoodie.datasource.write.partitionpath.urlencode");
    }

    private static String afterAllBelow(String folder)
    {
        return folder + (char) ('/' + 1);
    }
}
