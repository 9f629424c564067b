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
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Finds a table's files by listing storage, one top-level folder at a time.
 */
final class FolderListing
{
    private static final String METADATA_FOLDER = ".hoodie";
    private static final String PARTITION_MARKER = ".hoodie_partition_metadata";

    private final HudiTable table;
    private final Set<String> writtenPartitions;

    /**
     * @param writtenPartitions count as partitions even with no marker or no folder, so that lost files are noticed
     */
    FolderListing(HudiTable table, Set<String> writtenPartitions)
    {
        this.table = table;
        this.writtenPartitions = writtenPartitions;
    }

    /**
     * Folders that together hold every partition. The empty name is the table's own folder.
     */
    List<String> folders()
    {
        TableProperties properties = table.properties();
        if (properties.partitionFields().isEmpty() || properties.keyGenerator() == KeyGenerator.NON_PARTITIONED || writtenPartitions.contains("")) {
            return ImmutableList.of("");
        }
        Set<String> folders = new TreeSet<>(table.storage().listFolders(table.location()));
        folders.remove(METADATA_FOLDER);
        writtenPartitions.forEach(partition -> folders.add(topFolder(partition)));
        return folders.isEmpty() ? ImmutableList.of("") : ImmutableList.copyOf(folders);
    }

    /**
     * The files of each partition in or below a folder.
     */
    Map<String, List<DataFile>> list(String folder)
    {
        Map<String, List<ListedFile>> partitions = new TreeMap<>();
        Set<String> marked = new HashSet<>();
        Set<String> innerTables = new HashSet<>();
        for (ListedFile file : table.storage().listFiles(Storage.resolve(table.location(), folder))) {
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
        for (String partition : writtenPartitions) {
            if (folder.isEmpty() || topFolder(partition).equals(folder)) {
                marked.add(partition);
                partitions.putIfAbsent(partition, ImmutableList.of());
            }
        }
        partitions.keySet().retainAll(marked);
        return ImmutableMap.copyOf(Maps.transformValues(partitions, DataFile::among));
    }

    private static String topFolder(String partition)
    {
        int slash = partition.indexOf('/');
        return slash < 0 ? partition : partition.substring(0, slash);
    }
}
