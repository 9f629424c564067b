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
import com.google.common.collect.ImmutableSet;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.table.TableProperties;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_INVALID_METADATA;
import static io.hudimor.reader.timeline.InstantTimes.BEFORE_ALL;
import static io.hudimor.reader.timeline.InstantTimes.isAtOrAfter;
import static io.hudimor.reader.timeline.InstantTimes.isAtOrBefore;
import static io.hudimor.reader.timeline.InstantTimes.isBefore;
import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.stream.Collectors.toCollection;

/**
 * One listing of a table's active timeline.
 */
public final class Timeline
{
    private static final Set<String> WRITES_WITHOUT_PLAN = ImmutableSet.of("commit", "deltacommit");

    private final Location folder;
    private final List<TimelineInstant> instants;
    private final boolean reachesBeforeUpgrade;
    private final Map<String, TimelineInstant> completedWrites;
    private final VisibleInstants committed;

    private Timeline(Location folder, List<TimelineInstant> instants, String archivedBefore, boolean reachesBeforeUpgrade)
    {
        this.folder = folder;
        this.instants = instants;
        this.reachesBeforeUpgrade = reachesBeforeUpgrade;
        this.completedWrites = instants.stream()
                .filter(instant -> instant.isWrite() && instant.isCompleted())
                .collect(toImmutableMap(TimelineInstant::time, instant -> instant));
        this.committed = new VisibleInstants(completedWrites.keySet(), archivedBefore, Optional.empty(), pendingWritesBefore(archivedBefore));
    }

    public static Timeline list(Storage storage, Location table, TableProperties properties)
    {
        Location metadata = table.appendPath(".hoodie");
        if (!properties.hasTimelineFolder()) {
            return list(storage, metadata);
        }
        Timeline timeline = list(storage, subfolder(metadata, properties, "hoodie.timeline.path", "timeline"), properties.mayBeUpgraded());
        // A mistyped path would make the table look empty.
        Location standard = metadata.appendPath("timeline");
        if (timeline.instants.isEmpty() && !timeline.folder.equals(standard) && !list(storage, standard).instants.isEmpty()) {
            throw new TrinoException(HUDI_INVALID_METADATA, "hoodie.timeline.path leads to %s, but the timeline is in %s. Correct it in hoodie.properties".formatted(timeline.folder, standard));
        }
        return timeline;
    }

    /**
     * Returns whether {@link #list} gives the same timeline under both sets of properties.
     */
    public static boolean isListedAlike(TableProperties one, TableProperties other)
    {
        return one.hasTimelineFolder() == other.hasTimelineFolder()
                && one.mayBeUpgraded() == other.mayBeUpgraded()
                && one.get("hoodie.timeline.path").equals(other.get("hoodie.timeline.path"));
    }

    public static Timeline list(Storage storage, Location folder)
    {
        return list(storage, folder, false);
    }

    private static Timeline list(Storage storage, Location folder, boolean mayBeUpgraded)
    {
        List<TimelineInstant> states = storage.listNumberedFiles(folder).stream().flatMap(file -> TimelineInstant.parse(file).stream()).collect(toImmutableList());
        // A write can change its action on completion, and a savepoint shares the time of its commit.
        Map<List<String>, TimelineInstant> latest = new HashMap<>();
        states.forEach(instant -> latest.merge(
                ImmutableList.of(instant.time(), instant.isWrite() ? "" : instant.action()),
                instant,
                BinaryOperator.maxBy(comparing(TimelineInstant::state).thenComparing(candidate -> candidate.file().path()))));

        String lastUpgraded = mayBeUpgraded ? lastUpgradedWrite(states) : BEFORE_ALL;
        NavigableSet<String> writes = states.stream().filter(TimelineInstant::isWrite).map(TimelineInstant::time).collect(toCollection(TreeSet::new));
        List<TimelineInstant> instants = latest.values().stream()
                .map(instant -> withUsableCompletionTime(instant, write -> isAtOrBefore(write.time(), lastUpgraded) && overlapsLaterWrite(write, writes)))
                .sorted(comparing(TimelineInstant::time).thenComparing(TimelineInstant::action))
                .collect(toImmutableList());
        return new Timeline(folder, instants, firstCompletedWrite(instants), !lastUpgraded.isEmpty());
    }

    /**
     * An upgrade to version 8 derives completion times from file modification times, in the zone of its own JVM, and copying a table resets those.
     * Where such a completion time would reorder the instants, it is replaced by the requested time, which ordered them before the upgrade.
     *
     * @param completesTooLate whether a write is from before the upgrade, and seems to complete after a later one began
     */
    static TimelineInstant withUsableCompletionTime(TimelineInstant instant, Predicate<TimelineInstant> completesTooLate)
    {
        boolean skewed = instant.completionTime().isPresent()
                && (isBefore(instant.rangeTime(), instant.time()) || (instant.isWrite() && completesTooLate.test(instant)));
        return skewed ? new TimelineInstant(instant.time(), instant.action(), instant.state(), Optional.of(instant.time()), instant.file()) : instant;
    }

    static boolean overlapsLaterWrite(TimelineInstant write, NavigableSet<String> requestedTimes)
    {
        String next = requestedTimes.higher(write.time());
        return next != null && isAtOrBefore(next, write.rangeTime());
    }

    public static Location subfolder(Location parent, TableProperties properties, String key, String standard)
    {
        String name = properties.get(key).orElse(standard);
        if (name.startsWith("/") || Splitter.on('/').splitToList(name).contains("..")) {
            throw new TrinoException(HUDI_INVALID_METADATA, "%s=%s leads out of %s. Correct it in hoodie.properties".formatted(key, name, parent));
        }
        return Storage.resolve(parent, name);
    }

    /**
     * Returns this timeline with the end of the archive settled. The archive is read only if a pending write is older than every completed one,
     * because the active timeline alone then does not show whether the instants between them were archived or have failed.
     */
    public Timeline reconciledWith(ArchivedInstants archive)
    {
        Optional<String> oldest = committed.pendingAmongArchived().stream().min(naturalOrder());
        if (oldest.isEmpty()) {
            return this;
        }
        Set<String> archived = archive.since(oldest.get(), TimelineInstant::isWrite).stream()
                .map(TimelineInstant::time)
                .filter(time -> isAtOrAfter(time, oldest.get()) && isBefore(time, committed.archivedBefore()))
                .collect(toImmutableSet());
        if (archived.isEmpty() && archive.upTo(oldest.get()).anyMatch(TimelineInstant::isWrite)) {
            // Archival stopped at the pending write, as it should, so a later write that is not on the timeline has failed.
            return new Timeline(folder, instants, oldest.get(), reachesBeforeUpgrade);
        }
        // An archival that was interrupted can leave the requested file of a write that completed.
        List<TimelineInstant> active = instants.stream()
                .filter(instant -> instant.isCompleted() || !instant.isWrite() || !archived.contains(instant.time()))
                .collect(toImmutableList());
        return new Timeline(folder, active, committed.archivedBefore(), reachesBeforeUpgrade);
    }

    public Location folder()
    {
        return folder;
    }

    /**
     * Returns every instant, in order of requested time.
     */
    public List<TimelineInstant> instants()
    {
        return instants;
    }

    /**
     * Returns the completed writes, in order of requested time.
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
     * Returns the completion time of a committed write, whether it is active or archived. A write that has none counts at its requested time.
     */
    public String completionTime(String requestedTime, Archive archive)
    {
        TimelineInstant active = completedWrites.get(requestedTime);
        if (active != null) {
            return active.rangeTime();
        }
        return archive.completionTime(requestedTime).orElse(requestedTime);
    }

    /**
     * Returns the instants whose data the latest snapshot shows.
     */
    public VisibleInstants committed()
    {
        return committed;
    }

    /**
     * Returns the requested times of the pending writes that are older than a time.
     */
    public Set<String> pendingWritesBefore(String time)
    {
        return instants.stream()
                .filter(instant -> instant.isWrite() && !instant.isCompleted() && isBefore(instant.time(), time))
                .map(TimelineInstant::time)
                .collect(toImmutableSet());
    }

    /**
     * Returns whether an active write, and therefore every archived one, is from before an upgrade to version 8.
     */
    boolean reachesBeforeUpgrade()
    {
        return reachesBeforeUpgrade;
    }

    /**
     * Returns the last write that precedes an upgrade to version 8. Writers leave a commit's requested file empty, and an upgrade rewrites it as an Avro container.
     * The upgrade leaves no such mark on table services, so they count as upgraded until another kind of write follows.
     */
    private static String lastUpgradedWrite(List<TimelineInstant> states)
    {
        List<TimelineInstant> requests = states.stream()
                .filter(instant -> instant.isWrite() && instant.state() == TimelineInstant.State.REQUESTED)
                .sorted(comparing(TimelineInstant::time))
                .collect(toImmutableList());
        String last = BEFORE_ALL;
        for (TimelineInstant request : requests) {
            boolean rewritten = WRITES_WITHOUT_PLAN.contains(request.action()) && request.file().length() > 0;
            // The upgrade renames the requested file of every replacecommit to that of a clustering.
            boolean fresh = !rewritten && (WRITES_WITHOUT_PLAN.contains(request.action()) || request.action().equals("replacecommit"));
            if (fresh && !last.isEmpty()) {
                break;
            }
            if (rewritten || !last.isEmpty()) {
                last = request.time();
            }
        }
        return last;
    }

    private static String firstCompletedWrite(List<TimelineInstant> instants)
    {
        // Archival can pass over a savepointed commit or a pending one, so neither marks where the archive ends.
        Set<String> savepoints = instants.stream()
                .filter(instant -> instant.action().equals("savepoint"))
                .map(TimelineInstant::time)
                .collect(toImmutableSet());
        List<String> writes = instants.stream().filter(instant -> instant.isWrite() && instant.isCompleted()).map(TimelineInstant::time).collect(toImmutableList());
        if (writes.isEmpty()) {
            return BEFORE_ALL;
        }
        return writes.stream().filter(time -> !savepoints.contains(time)).findFirst().orElse(writes.getFirst());
    }
}
