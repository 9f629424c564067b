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
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.storage.Storage;
import io.trino.filesystem.Location;

import java.lang.ref.SoftReference;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.supplyAsync;

/**
 * Lists the folders of one table for one transaction. What was listed for the optimizer is not listed again for the scan.
 * Reusing a listing is safe because it was made after the timeline was listed. Thread-safe.
 */
final class Listings
{
    static final String METADATA_FOLDER = ".hoodie";
    static final String PARTITION_MARKER = ".hoodie_partition_metadata";

    private static final List<String> MARKER_EXTENSIONS = ImmutableList.of("", ".parquet", ".orc");

    private final Storage storage;
    private final Location table;
    private final Executor executor;
    private final Map<String, CompletableFuture<List<String>>> subfolders = new ConcurrentHashMap<>();
    private final Map<Location, CompletableFuture<Boolean>> markers = new ConcurrentHashMap<>();
    private final Map<String, SoftReference<List<ListedFile>>> sampled = new ConcurrentHashMap<>();

    enum Purpose
    {
        SCAN,
        SAMPLE,
    }

    Listings(Storage storage, Location table, Executor executor)
    {
        this.storage = storage;
        this.table = table;
        this.executor = executor;
    }

    /**
     * Returns the names of a folder's direct subfolders.
     */
    CompletableFuture<List<String>> subfolders(String folder)
    {
        return once(subfolders, folder, () -> storage.listFolders(Storage.resolve(table, folder)));
    }

    /**
     * Returns whether a folder has the file that marks a partition.
     */
    CompletableFuture<Boolean> isMarked(String folder)
    {
        return MARKER_EXTENSIONS.stream()
                .map(extension -> Storage.resolve(table, folder).appendPath(PARTITION_MARKER + extension))
                .map(marker -> once(markers, marker, () -> storage.exists(marker)))
                .reduce(completedFuture(false), (one, other) -> one.thenCombine(other, Boolean::logicalOr));
    }

    /**
     * Returns the files at any depth of a folder, without those of the table's own metadata folder.
     */
    List<ListedFile> files(String folder, Purpose purpose)
    {
        SoftReference<List<ListedFile>> earlier = sampled.remove(folder);
        List<ListedFile> files = earlier == null ? null : earlier.get();
        if (files == null) {
            files = folder.isEmpty() ? storage.listFilesExcept(table, METADATA_FOLDER) : storage.listFiles(table.appendPath(folder));
        }
        if (purpose == Purpose.SAMPLE) {
            sampled.put(folder, new SoftReference<>(files));
        }
        return files;
    }

    private <K, V> CompletableFuture<V> once(Map<K, CompletableFuture<V>> requests, K key, Supplier<V> request)
    {
        return requests.compute(key, (_, earlier) -> earlier == null || earlier.isCompletedExceptionally() ? supplyAsync(request, executor) : earlier);
    }
}
