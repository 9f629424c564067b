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

import com.google.common.util.concurrent.ListenableFutureTask;
import io.hudimor.reader.schema.AvroSchemas;
import io.hudimor.reader.schema.SchemaHistory;
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.timeline.PlanningMemory;
import io.hudimor.reader.timeline.Timeline;
import io.hudimor.reader.timeline.TimelineInstant;
import io.hudimor.reader.timeline.VisibleInstants;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import java.util.Optional;

import static io.airlift.concurrent.MoreFutures.getFutureValue;
import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_INVALID_METADATA;
import static java.util.Comparator.comparingLong;

/**
 * Looks for the schema-on-read history in {@code .hoodie/.schema}. A commit made without schema-on-read does not mention the history, so every table is searched.
 * The search runs while the caller reads commits, and its result is cached until the next write.
 */
final class SchemaHistorySearch
{
    private final HudiTable table;
    private final Location folder;
    private final ListenableFutureTask<Optional<ListedFile>> search = ListenableFutureTask.create(this::findNewestOnce);

    private record Newest(Optional<ListedFile> file) {}

    private record Versions(String json) {}

    private SchemaHistorySearch(HudiTable table)
    {
        this.table = table;
        this.folder = table.location().appendPath(".hoodie/.schema");
    }

    static SchemaHistorySearch startSearch(HudiTable table)
    {
        SchemaHistorySearch history = new SchemaHistorySearch(table);
        Thread.ofVirtual().name("hudi-schema-history").start(history.search);
        return history;
    }

    /**
     * Returns the history for a schema whose commit gives the ids of its fields.
     */
    SchemaHistory.Json withCurrent(String fieldIds)
    {
        ListedFile file = awaitSearch().or(this::findNewest)
                .orElseThrow(() -> new TrinoException(HUDI_INVALID_METADATA, "Table %s uses schema-on-read, but %s has no history. Put back an intact copy".formatted(table.location(), folder)));
        return new SchemaHistory.Json(fieldIds, read(file));
    }

    /**
     * Returns the history, if there is one, for a schema that was written without schema-on-read.
     */
    Optional<SchemaHistory.Json> inferCurrent(String schema, Optional<String> bound)
    {
        return awaitSearch().flatMap(file -> SchemaHistory.inferCurrent(table.location().toString(), read(file), AvroSchemas.parse(table.location().toString(), schema).tableType(), bound));
    }

    private Optional<ListedFile> awaitSearch()
    {
        // This runs the search here if the other thread has not started it, and otherwise does nothing.
        search.run();
        return getFutureValue(search);
    }

    private Optional<ListedFile> findNewestOnce()
    {
        // A history counts only once its write completes, so the last write to complete is the cache key.
        return table.timeline().completedWrites().reversed().stream()
                .map(TimelineInstant::file)
                .max(comparingLong(ListedFile::modifiedMillis))
                .flatMap(write -> table.cache().get(Newest.class, table.timeline().folder(), write, () -> new Newest(findNewest()), _ -> 0).file());
    }

    /**
     * Returns the newest history file. It holds all versions, so it serves time travel too.
     */
    private Optional<ListedFile> findNewest()
    {
        VisibleInstants committed = table.timeline().committed();
        return Timeline.list(table.storage(), folder).instants().reversed().stream()
                .filter(history -> history.isCompleted() && history.file().length() > 0 && committed.contains(history.time()))
                .map(TimelineInstant::file)
                .findFirst();
    }

    private String read(ListedFile file)
    {
        PlanningMemory.checkParsed(folder.appendPath(file.path()).toString(), file.length());
        return table.cache().get(Versions.class, folder, file, () -> new Versions(Storage.readWhole(table.storage().open(folder, file)).toStringUtf8()), versions -> estimatedSizeOf(versions.json())).json();
    }
}
