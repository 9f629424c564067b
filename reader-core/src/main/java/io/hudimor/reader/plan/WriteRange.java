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

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableList;
import io.hudimor.reader.format.StreamedValue;
import io.hudimor.reader.slice.DataFile;
import io.hudimor.reader.slice.DataFileName;
import io.hudimor.reader.table.TableProperties;
import io.hudimor.reader.timeline.CommitMetadata;
import io.hudimor.reader.timeline.InstantRange;
import io.hudimor.reader.timeline.TimelineInstant;
import io.hudimor.reader.timeline.VisibleInstants;
import io.trino.spi.TrinoException;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_COMMIT_PENDING;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_EXCEEDED_LIMIT;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_HISTORY_RESTORED;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_HISTORY_UNAVAILABLE;
import static io.hudimor.reader.timeline.InstantTimes.isAfter;
import static io.hudimor.reader.timeline.InstantTimes.isAtOrAfter;
import static io.hudimor.reader.timeline.InstantTimes.isAtOrBefore;
import static io.hudimor.reader.timeline.InstantTimes.isBefore;
import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.function.Function.identity;

/**
 * The writes in a range of instants, and those around it that its slices are made of. Immutable.
 */
public final class WriteRange
{
    private static final int MAX_ARCHIVED_FILES = 1_000_000;

    private final HudiTable table;
    private final InstantRange range;
    private final VisibleInstants committed;
    private final String horizon;
    private final List<Write> known;
    private final Set<String> knownTimes;
    private final List<Write> selected;
    private final boolean precedesArchive;
    private final Optional<String> heldBackBy;

    record Write(String time, String rangeTime, CommitMetadata commit)
    {
        /**
         * Compaction and clustering hold just what had completed when they were planned, however long they then took.
         */
        String effectiveTime()
        {
            return commit.isTableService() ? time : rangeTime;
        }

        Stream<DataFileName> fileNames(String partition)
        {
            return commit.filesByPartition().get(partition).stream().flatMap(file -> DataFileName.parse(file.name()).stream());
        }
    }

    WriteRange(HudiTable table, InstantRange range)
    {
        this.table = table;
        this.range = range;
        this.committed = table.timeline().committed();
        checkNotUndone();
        checkStartNotRolledBack();

        List<TimelineInstant> archived = archivedWritesSince(range.start());
        this.horizon = Stream.concat(archived.stream(), table.timeline().completedWrites().stream())
                .filter(write -> isAfter(write.rangeTime(), range.start()))
                .map(TimelineInstant::time)
                .reduce(committed.archivedBefore(), Comparators::min);
        List<Write> writes = readArchived(isBefore(horizon, range.start()) ? archivedWritesSince(horizon) : archived);
        table.activeCommits().forEach((write, commit) -> writes.add(new Write(write.time(), write.rangeTime(), commit)));
        this.known = ImmutableList.sortedCopyOf(comparing(Write::effectiveTime).thenComparing(Write::time), writes);
        this.knownTimes = known.stream().map(Write::time).collect(toImmutableSet());
        this.precedesArchive = isBefore(range.start(), committed.archivedBefore()) && table.archived().upTo(range.start()).noneMatch(TimelineInstant::isWrite);
        checkArchiveIsWhole();

        Optional<String> pending = firstOvertakenWrite(archived);
        if (pending.isPresent() && range.end().isPresent()) {
            throw new TrinoException(HUDI_COMMIT_PENDING, "Table %s has commit %s pending in the range %s, and later commits have completed. Wait for it, roll it back, or end the range before it"
                    .formatted(table.location(), pending.get(), range));
        }
        this.heldBackBy = pending;
        this.selected = known.stream()
                .filter(write -> range.contains(write.rangeTime()) && pending.map(time -> isBefore(write.time(), time)).orElse(true))
                .collect(toImmutableList());
    }

    /**
     * Admits the writes in the range and no others.
     */
    public VisibleInstants instants()
    {
        return new VisibleInstants(selected.stream().map(Write::time).collect(toImmutableSet()), "", Optional.empty());
    }

    /**
     * Refuses the range unless the table is still whole as it was before each write that changed rows.
     */
    public void checkEarlierVersionsRemain()
    {
        Optional<Write> first = selected.stream().filter(write -> !write.commit().isTableService()).findFirst();
        if (first.isEmpty()) {
            return;
        }
        String intactFrom = new Retention(table).intactFrom(range.start());
        String earliestStart = known.stream()
                .filter(write -> isAtOrBefore(write.time(), intactFrom))
                .map(Write::effectiveTime)
                .reduce(intactFrom, Comparators::max);
        if (isAtOrBefore(first.get().rangeTime(), earliestStart)) {
            throw unavailable("Hudi's cleaner has removed files of that time. The earliest start_instant still readable is " + earliestStart);
        }
    }

    /**
     * Repeats the check against cleans that began between the listing of the timeline and that of these files.
     */
    void checkEarlierVersionsRemain(List<DataFile> listed)
    {
        table.cleanedBeforeListing(listed).ifPresent(now -> now.writes(range).checkEarlierVersionsRemain());
    }

    HudiTable table()
    {
        return table;
    }

    /**
     * Returns the writes in the range, in the order in which they took effect.
     */
    List<Write> selected()
    {
        return selected;
    }

    /**
     * Returns the known writes that precede the range.
     */
    List<Write> earlier()
    {
        return known.stream().filter(write -> isAtOrBefore(write.rangeTime(), range.start())).collect(toImmutableList());
    }

    boolean endsBefore(TimelineInstant write)
    {
        return range.endsBefore(write.rangeTime()) || heldBackBy.filter(time -> isBefore(time, write.time())).isPresent();
    }

    /**
     * Returns all writes from the horizon to the end of the range, and perhaps others, in the order in which they took effect.
     */
    List<Write> known()
    {
        return known;
    }

    /**
     * Returns the time from which on all writes are known. A write that was requested earlier, and is not known, is archived and precedes the range.
     */
    String horizon()
    {
        return horizon;
    }

    /**
     * Returns whether the range starts before every write that is on record. The archive then cannot show that it has lost none before those.
     */
    boolean precedesArchive()
    {
        return precedesArchive;
    }

    /**
     * Returns whether a commit that only wrote logs could be lost from the range with no trace but the blocks of those logs.
     * The older archive has no manifest, and merging leaves gaps in the numbers of its files.
     */
    boolean mayLackLogWrites()
    {
        TableProperties properties = table.properties();
        return properties.isMergeOnRead() && (properties.namesLogsByCommit()
                ? precedesArchive && properties.mayBeUpgraded()
                : isBefore(range.start(), committed.archivedBefore()));
    }

    /**
     * Returns whether a slice can hold blocks of archived writes in the range.
     *
     * @param end the instant of the base file that superseded it
     */
    boolean overlapsArchive(String baseInstant, Optional<String> end)
    {
        return isBefore(baseInstant, committed.archivedBefore()) && !range.endsBefore(baseInstant) && end.map(time -> isAfter(time, range.start())).orElse(true);
    }

    /**
     * Refuses the range if it holds one of these writes, and the archive has lost it.
     */
    void checkKnown(Stream<String> requestedTimes)
    {
        requestedTimes
                .filter(time -> range.contains(time) && committed.isArchived(time) && !knownTimes.contains(time))
                .max(naturalOrder())
                .ifPresent(time -> {
                    throw unavailable("commit %s wrote files, but is neither on the timeline nor in its archive. Put back the archive's files, or start after it".formatted(time));
                });
    }

    private void checkArchiveIsWhole()
    {
        if (precedesArchive) {
            // A later base can be that of a write that failed, so it proves nothing.
            String first = knownTimes.stream().min(naturalOrder()).orElse("");
            checkKnown(known.stream().flatMap(write -> write.commit().oldestBase().stream()).filter(time -> isBefore(time, first)));
        }
    }

    private List<TimelineInstant> archivedWritesSince(String time)
    {
        if (!table.properties().hasTimelineFolder() && isAtOrAfter(time, committed.archivedBefore())) {
            return ImmutableList.of();
        }
        // The archive is read after the timeline, so it can hold newer writes. A repeated archival leaves an instant in it twice.
        return ImmutableList.copyOf(table.archived().since(time, TimelineInstant::isWrite).stream()
                .filter(write -> committed.isArchived(write.time()))
                .collect(toImmutableMap(TimelineInstant::time, identity(), (first, _) -> first))
                .values());
    }

    private List<Write> readArchived(List<TimelineInstant> archived)
    {
        AtomicLong files = new AtomicLong();
        Map<TimelineInstant, CommitMetadata> commits = table.archived().parse(archived.stream().filter(write -> !range.endsBefore(write.time())).collect(toImmutableList()), content -> {
            CommitMetadata commit = CommitMetadata.from(content).withoutSchema();
            if (files.addAndGet(1 + commit.filesByPartition().size()) > MAX_ARCHIVED_FILES) {
                throw new TrinoException(HUDI_EXCEEDED_LIMIT, "The archived commits of table %s %s wrote more than %s files. Read a shorter range"
                        .formatted(table.location(), range, MAX_ARCHIVED_FILES));
            }
            table.hold(commit, commit.retainedBytes());
            return commit;
        });
        List<Write> writes = new ArrayList<>();
        commits.forEach((write, commit) -> writes.add(new Write(write.time(), write.rangeTime(), commit)));
        return writes;
    }

    /**
     * Returns a pending write that will complete at a time in the range, below one that already has. A table with completion times has none.
     */
    private Optional<String> firstOvertakenWrite(List<TimelineInstant> archived)
    {
        List<TimelineInstant> completed = table.timeline().completedWrites();
        if (table.properties().hasTimelineFolder() || completed.isEmpty()) {
            return Optional.empty();
        }
        return table.timeline().instants().stream()
                .filter(instant -> !instant.isCompleted() && range.contains(instant.time()) && isBefore(instant.time(), completed.getLast().time()))
                // A write that archival has passed over is dead.
                .filter(instant -> archived.stream().noneMatch(write -> isAfter(write.time(), instant.time())))
                .filter(table::changesRows)
                .map(TimelineInstant::time)
                .findFirst();
    }

    private void checkNotUndone()
    {
        Predicate<TimelineInstant> isLaterRestore = instant -> instant.action().equals("restore") && instant.isCompleted() && isAfter(instant.time(), range.start());
        Function<StreamedValue, JsonNode> undone = restore -> restore.field("instantsToRollback");
        table.timeline().instants().stream().filter(isLaterRestore).forEach(restore -> checkNotUndone(restore, table.parse(restore, undone)));
        // The older archive has no place for a restore.
        if (table.properties().hasTimelineFolder()) {
            table.archived().parse(table.archived().since(range.start(), isLaterRestore), undone).forEach(this::checkNotUndone);
        }
    }

    private void checkNotUndone(TimelineInstant restore, JsonNode undone)
    {
        undone.valueStream()
                .map(JsonNode::asText)
                .filter(time -> isAtOrBefore(time, range.start()))
                .min(naturalOrder())
                .ifPresent(time -> {
                    throw new TrinoException(HUDI_HISTORY_RESTORED, "Table %s was restored at %s, which undid commit %s, at or before start_instant %s. Copy the table afresh, and go on from its latest commit"
                            .formatted(table.location(), restore.time(), time, range.start()));
                });
    }

    /**
     * Before version 8 a checkpoint is the requested time of a commit, so a rollback of that time undid a commit that had been read.
     */
    private void checkStartNotRolledBack()
    {
        if (table.properties().hasTimelineFolder() || committed.contains(range.start())) {
            return;
        }
        table.timeline().instants().stream()
                .filter(instant -> instant.action().equals("rollback") && instant.isCompleted() && isAfter(instant.time(), range.start()))
                .filter(rollback -> table.parse(rollback, content -> content.field("commitsRollback")).valueStream().map(JsonNode::asText).anyMatch(range.start()::equals))
                .findFirst()
                .ifPresent(rollback -> {
                    throw new TrinoException(HUDI_HISTORY_RESTORED, "Table %s had commit %s, the start_instant, rolled back at %s. Copy the table afresh, and go on from its latest commit"
                            .formatted(table.location(), range.start(), rollback.time()));
                });
    }

    private TrinoException unavailable(String cause)
    {
        return new TrinoException(HUDI_HISTORY_UNAVAILABLE, "The commits of table %s %s cannot be read: %s".formatted(table.location(), range, cause));
    }
}
