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
package io.hudimor.reader.timeline;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.hudimor.reader.format.BatchReader;
import io.hudimor.reader.format.ColumnarFile;
import io.hudimor.reader.format.FileFormat;
import io.hudimor.reader.format.FormatOptions;
import io.hudimor.reader.format.RowBatch;
import io.hudimor.reader.format.TableFile;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.FieldNaming;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.storage.FileBytes;
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.table.TableProperties;
import io.trino.filesystem.Location;
import io.trino.spi.block.Block;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static io.hudimor.reader.error.FileErrors.corrupt;
import static io.hudimor.reader.storage.Storage.readWhole;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;

/**
 * The archived timeline of table versions 8 and later. Nothing is read until it is asked for. Thread-safe.
 */
public final class Archive
{
    private static final Pattern DATA_FILE = Pattern.compile("(\\d+)_(\\d+)_\\d+\\.parquet");
    private static final int MAX_MANIFEST_BYTES = 16 << 20;
    private static final int ENTRY_BYTES = 160;
    private static final List<Field> TIME_COLUMNS = ImmutableList.of(new Field("instantTime", Scalar.STRING), new Field("completionTime", Scalar.STRING));

    private final Storage storage;
    private final Location folder;
    private final ImmutableFileCache cache;
    private final Supplier<List<DataFile>> files = Suppliers.memoize(this::readManifest);

    private record DataFile(ListedFile file, String firstTime, String lastTime) {}

    private record CompletionTimes(Map<String, String> byRequestedTime) {}

    public Archive(Storage storage, Timeline timeline, TableProperties properties, ImmutableFileCache cache)
    {
        this.storage = requireNonNull(storage, "storage is null");
        this.folder = Timeline.subfolder(timeline.folder(), properties, "hoodie.timeline.history.path", "history");
        this.cache = requireNonNull(cache, "cache is null");
    }

    public Optional<String> completionTime(String requestedTime)
    {
        return files.get().stream()
                .filter(file -> file.firstTime().compareTo(requestedTime) <= 0 && requestedTime.compareTo(file.lastTime()) <= 0)
                .map(file -> cache.get(CompletionTimes.class, folder, file.file(), () -> readTimes(file.file()), times -> (long) ENTRY_BYTES * times.byRequestedTime().size()))
                .flatMap(times -> Optional.ofNullable(times.byRequestedTime().get(requestedTime)).stream())
                .findFirst();
    }

    private List<DataFile> readManifest()
    {
        Location pointer = folder.appendPath("_version_");
        Optional<String> version = storage.readIfExists(pointer, MAX_MANIFEST_BYTES).map(content -> content.toStringUtf8().strip());
        Map<String, ListedFile> listing = Maps.uniqueIndex(storage.listFiles(folder), ListedFile::path);
        // The pointer is missing for a moment while it is replaced
        Optional<ListedFile> manifest = version.map(number -> listing.get("manifest_" + number)).or(() -> listing.values().stream()
                .filter(file -> file.path().matches("manifest_\\d{1,9}"))
                .max(comparingInt(file -> Integer.parseInt(file.path().substring("manifest_".length())))));
        if (manifest.isEmpty()) {
            if (version.isPresent()) {
                throw corrupt(pointer.toString(), "the manifest that it names is missing");
            }
            return ImmutableList.of();
        }
        FileBytes bytes = storage.open(folder, manifest.get());
        ImmutableList.Builder<DataFile> dataFiles = ImmutableList.builder();
        for (JsonNode entry : InstantContent.parse(bytes.name(), readWhole(bytes)).path("files")) {
            Matcher name = DATA_FILE.matcher(entry.path("fileName").asText());
            if (!name.matches()) {
                throw corrupt(bytes.name(), "it lists a file that is no part of an archive");
            }
            ListedFile file = listing.getOrDefault(name.group(), new ListedFile(name.group(), entry.path("fileLen").asLong(), ListedFile.UNKNOWN_TIME));
            dataFiles.add(new DataFile(file, name.group(1), name.group(2)));
        }
        return dataFiles.build();
    }

    private CompletionTimes readTimes(ListedFile file)
    {
        ColumnarFile parquet = FileFormat.PARQUET.open(storage.open(folder, file), FormatOptions.DEFAULT);
        Map<String, String> times = new HashMap<>();
        try (BatchReader reader = new TableFile(parquet, FieldNaming.BY_NAME, TIME_COLUMNS, ImmutableMap.of()).readAll()) {
            for (RowBatch batch = reader.next(); batch != null; batch = reader.next()) {
                Block requested = batch.page().getBlock(0);
                Block completed = batch.page().getBlock(1);
                for (int position = 0; position < batch.size(); position++) {
                    if (!requested.isNull(position) && !completed.isNull(position)) {
                        times.put(VARCHAR.getSlice(requested, position).toStringUtf8(), VARCHAR.getSlice(completed, position).toStringUtf8());
                    }
                }
            }
        }
        return new CompletionTimes(ImmutableMap.copyOf(times));
    }
}
