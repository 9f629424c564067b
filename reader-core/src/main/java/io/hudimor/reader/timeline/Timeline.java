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

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.table.TableProperties;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_INVALID_METADATA;
import static java.util.Comparator.comparing;

/**
 * One listing of a table's active timeline.
 */
public final class Timeline
{
    private final Location folder;
    private final List<TimelineInstant> instants;
    private final Map<String, TimelineInstant> completedWrites;
    private final VisibleInstants committed;

    private Timeline(Location folder, List<TimelineInstant> instants)
    {
        this.folder = folder;
        this.instants = instants;
        this.completedWrites = instants.stream()
                .filter(instant -> instant.isWrite() && instant.isCompleted())
                .collect(toImmutableMap(TimelineInstant::time, instant -> instant));
        this.committed = new VisibleInstants(completedWrites.keySet(), completedWrites.isEmpty() ? "" : firstActiveWrite(instants), Optional.empty());
    }

    public static Timeline list(Storage storage, Location table, TableProperties properties)
    {
        Location metadata = table.appendPath(".hoodie");
        if (!properties.hasTimelineFolder()) {
            return list(storage, metadata);
        }
        Timeline timeline = list(storage, subfolder(metadata, properties, "hoodie.timeline.path", "timeline"));
        // A mistyped path would make the table look empty
        Location standard = metadata.appendPath("timeline");
        if (timeline.instants.isEmpty() && !timeline.folder.equals(standard) && !list(storage, standard).instants.isEmpty()) {
            throw new TrinoException(HUDI_INVALID_METADATA, "hoodie.timeline.path leads to %s, but the timeline is in %s. Correct it in hoodie.properties".formatted(timeline.folder, standard));
        }
        return timeline;
    }

    public static Timeline list(Storage storage, Location folder)
    {
        // A write can change its action on completion, and a savepoint shares the time of its commit
        Map<List<String>, TimelineInstant> latest = new HashMap<>();
        for (ListedFile file : storage.listFiles(folder)) {
            TimelineInstant.parse(file).ifPresent(instant -> latest.merge(
                    ImmutableList.of(instant.time(), instant.isWrite() ? "" : instant.action()),
                    instant,
                    BinaryOperator.maxBy(comparing(TimelineInstant::state).thenComparing(candidate -> candidate.file().path()))));
        }
        return new Timeline(folder, ImmutableList.sortedCopyOf(comparing(TimelineInstant::time).thenComparing(TimelineInstant::action), latest.values()));
    }

    public static Location subfolder(Location parent, TableProperties properties, String key, String standard)
    {
        String name = properties.get(key).orElse(standard);
        if (name.startsWith("/") || Splitter.on('/').splitToList(name).contains("..")) {
            throw new TrinoException(HUDI_INVALID_METADATA, "%s=%s leads out of %s. Correct it in hoodie.properties".formatted(key, name, parent));
        }
        return parent.appendPath(name);
    }

    public Location folder()
    {
        return folder;
    }

    /**
     * In order of requested time.
     */
    public List<TimelineInstant> instants()
    {
        return instants;
    }

    /**
     * In order of requested time.
     */
    public List<TimelineInstant> completedWrites()
    {
        return ImmutableList.copyOf(completedWrites.values());
    }

    public Optional<TimelineInstant> completedWrite(String time)
    {
        return Optional.ofNullable(completedWrites.get(time));
    }

    /**
     * Of a committed write, active or not.
     */
    public String completionTime(String requestedTime, Archive archive)
    {
        // A completed instant of the old layout has no other time
        return completedWrite(requestedTime)
                .map(write -> write.completionTime().orElse(requestedTime))
                .or(() -> archive.completionTime(requestedTime))
                .orElse(requestedTime);
    }

    /**
     * The instants whose data a snapshot shows.
     */
    public VisibleInstants committed()
    {
        return committed;
    }

    private static String firstActiveWrite(List<TimelineInstant> instants)
    {
        // Archival can pass over a savepointed commit, so such a commit does not mark where the archive ends
        Set<String> savepoints = instants.stream()
                .filter(instant -> instant.action().equals("savepoint"))
                .map(TimelineInstant::time)
                .collect(toImmutableSet());
        List<String> writes = instants.stream().filter(TimelineInstant::isWrite).map(TimelineInstant::time).collect(toImmutableList());
        return writes.stream().filter(time -> !savepoints.contains(time)).findFirst().orElse(writes.getFirst());
    }
}
