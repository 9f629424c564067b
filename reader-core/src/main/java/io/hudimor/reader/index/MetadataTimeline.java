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
package io.hudimor.reader.index;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.table.PropertiesFile;
import io.hudimor.reader.table.TableProperties;
import io.hudimor.reader.timeline.CommitMetadata;
import io.hudimor.reader.timeline.Commits;
import io.hudimor.reader.timeline.InstantTimes;
import io.hudimor.reader.timeline.Timeline;
import io.hudimor.reader.timeline.TimelineInstant;
import io.hudimor.reader.timeline.VisibleInstants;
import io.trino.filesystem.Location;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.airlift.concurrent.MoreFutures.getFutureValue;
import static io.hudimor.reader.timeline.InstantTimes.BEFORE_ALL;
import static io.hudimor.reader.timeline.InstantTimes.isAtOrAfter;
import static io.hudimor.reader.timeline.InstantTimes.isBefore;
import static java.util.concurrent.CompletableFuture.supplyAsync;

/**
 * The timeline of a metadata table, cut down to what one listing of the data table's timeline has committed.
 *
 * @param commits are the visible writes on the metadata table's active timeline
 */
record MetadataTimeline(TableProperties properties, Timeline timeline, VisibleInstants visible, List<CommitMetadata> commits)
{
    private static final String INITIALIZATION_PREFIX = "00000000000000";

    record Listing(TableProperties properties, Timeline timeline) {}

    /**
     * Reads a metadata table's properties and lists its timeline, in parallel.
     * Hudi upgrades both tables together, so the listing goes by the data table's properties, and is repeated only if the two differ.
     */
    static Listing list(IndexServices services, Storage storage, Location location, TableProperties dataProperties)
    {
        CompletableFuture<Timeline> likely = supplyAsync(() -> Timeline.list(storage, location, dataProperties), services.executor());
        TableProperties properties = PropertiesFile.read(storage, location).orElseThrow(() -> MetadataTable.unusable(location, "it is missing"));
        properties.checkReadable(location.toString());
        return new Listing(properties, Timeline.isListedAlike(properties, dataProperties) ? getFutureValue(likely) : Timeline.list(storage, location, properties));
    }

    /**
     * Decides which of the metadata table's writes are visible. Fails if they cannot describe the snapshot that the data timeline shows.
     */
    static MetadataTimeline read(IndexServices services, Storage storage, Location location, Listing listing, Timeline data)
    {
        Timeline timeline = listing.timeline();
        checkNotBehind(location, timeline, data);

        Set<String> doubtful = new HashSet<>();
        timeline.completedWrites().stream().filter(write -> write.action().equals("deltacommit")).forEach(write -> doubtful.add(write.time()));
        data.instants().stream().filter(TimelineInstant::isCompleted).forEach(instant -> doubtful.remove(instant.time()));
        doubtful.removeIf(data.committed()::isArchived);
        Commits reader = new Commits(storage, timeline, services.files(), services.executor());
        CompletableFuture<?> certain = supplyAsync(
                () -> reader.getAll(new VisibleInstants(Sets.difference(timeline.committed().completed(), doubtful), BEFORE_ALL, Optional.empty())),
                services.executor());
        Set<String> hidden = writesOfDataTable(storage, data, doubtful);
        getFutureValue(certain);

        // The archive ends before the first completed write. The instant that builds an index does not count, as Hudi gives it a time near zero.
        String firstActive = timeline.completedWrites().stream()
                .map(TimelineInstant::time)
                .filter(time -> !time.startsWith(INITIALIZATION_PREFIX))
                .findFirst()
                .orElse(BEFORE_ALL);
        Set<String> pendingAmongArchived = timeline.pendingWritesBefore(firstActive);
        for (TimelineInstant instant : timeline.instants()) {
            if (instant.action().equals("compaction") && pendingAmongArchived.contains(instant.time())) {
                throw MetadataTable.unusable(location, "archival has passed its compaction %s, which may have completed".formatted(instant.time()));
            }
        }
        VisibleInstants visible = new VisibleInstants(Sets.difference(timeline.committed().completed(), hidden), firstActive, Optional.empty(), pendingAmongArchived);
        Map<TimelineInstant, CommitMetadata> commits = reader.getAll(visible);
        commits.forEach((write, commit) -> {
            boolean compacts = write.action().equals("commit") || commit.operation().equals("LOG_COMPACT");
            if (compacts && hidden.stream().anyMatch(time -> isBefore(time, write.time()))) {
                throw MetadataTable.unusable(location, "its compaction %s may hold a write that the query does not see".formatted(write.time()));
            }
        });
        return new MetadataTimeline(listing.properties(), timeline, visible, ImmutableList.copyOf(commits.values()));
    }

    /**
     * Returns those of the times that belong to the data table, and not to the metadata table's own services.
     * A write commits to the metadata table first, so it may have begun after the data timeline was listed. That timeline is therefore listed again.
     */
    private static Set<String> writesOfDataTable(Storage storage, Timeline data, Set<String> times)
    {
        if (times.isEmpty()) {
            return ImmutableSet.of();
        }
        return Stream.concat(data.instants().stream(), Timeline.list(storage, data.folder()).instants().stream())
                .map(TimelineInstant::time)
                .filter(times::contains)
                .collect(toImmutableSet());
    }

    private static void checkNotBehind(Location location, Timeline timeline, Timeline data)
    {
        // A write before this time was taken in when the metadata table was built, or has left its active timeline.
        String start = timeline.completedWrites().stream()
                .map(write -> write.time().startsWith(INITIALIZATION_PREFIX) ? write.completionTime().orElse(write.time()) : write.time())
                .reduce(InstantTimes::earlier)
                .orElseThrow(() -> MetadataTable.unusable(location, "it has no completed write"));
        for (TimelineInstant write : data.completedWrites()) {
            if (isAtOrAfter(write.time(), start) && timeline.completedWrite(write.time()).isEmpty()) {
                throw MetadataTable.unusable(location, "it lacks the write " + write.time());
            }
        }
    }

    /**
     * Says whether a time is later than every instant in this listing.
     */
    boolean endsBefore(String time)
    {
        return isBefore(timeline.instants().getLast().time(), time);
    }

    long retainedBytes()
    {
        return commits.stream().mapToLong(CommitMetadata::retainedBytes).sum();
    }
}
