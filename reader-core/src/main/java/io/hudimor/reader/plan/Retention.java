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

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.SortedSetMultimap;
import io.hudimor.reader.slice.DataFileName;
import io.hudimor.reader.timeline.CommitMetadata;
import io.hudimor.reader.timeline.TimelineInstant;
import io.hudimor.reader.timeline.VisibleInstants;
import io.trino.spi.TrinoException;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_HISTORY_UNAVAILABLE;
import static io.hudimor.reader.timeline.InstantTimes.BEFORE_ALL;
import static io.hudimor.reader.timeline.InstantTimes.earlier;
import static io.hudimor.reader.timeline.InstantTimes.isAfter;
import static io.hudimor.reader.timeline.InstantTimes.isAtOrAfter;
import static io.hudimor.reader.timeline.InstantTimes.isAtOrBefore;
import static io.hudimor.reader.timeline.InstantTimes.isBefore;
import static io.hudimor.reader.timeline.InstantTimes.later;
import static java.util.Comparator.naturalOrder;

/**
 * Works out how much of a table's past can still be read. A listing does not show that a slice was cleaned, so the cleaner's own records are read.
 */
final class Retention
{
    private final HudiTable table;
    private final VisibleInstants committed;
    private final Supplier<Map<TimelineInstant, CommitMetadata>> commits;

    /**
     * @param lastEnd when the last of the slices that a clean removed was superseded, or empty if the commits do not tell
     */
    private record Loss(Optional<String> earliestRetained, Optional<String> lastEnd)
    {
        String intactFrom(TimelineInstant clean)
        {
            String policyBound = earliestRetained.orElse(clean.time());
            return earlier(policyBound, lastEnd.orElse(policyBound));
        }
    }

    Retention(HudiTable table)
    {
        this.table = table;
        this.committed = table.timeline().committed();
        this.commits = Suppliers.memoize(table::activeCommits);
    }

    /**
     * Fails if the table cannot be read as of a time.
     *
     * @param time a requested time
     */
    void checkVersion(String time)
    {
        List<TimelineInstant> writes = table.timeline().completedWrites();
        Optional<String> version = writes.reversed().stream().map(TimelineInstant::time).filter(write -> isAtOrBefore(write, time)).findFirst();
        if (version.isPresent()) {
            String write = version.get();
            // Archived commits can follow a savepointed one, so an active write before the archive's end need not be the version at this time.
            boolean isVersionAtTime = write.equals(time) || isAtOrAfter(time, committed.archivedBefore());
            if (isVersionAtTime && (write.equals(writes.getLast().time()) || isSavepoint(write))) {
                return;
            }
        }
        String intactFrom = intactFrom(time);
        if (isBefore(time, intactFrom)) {
            throw unavailable(time, "Hudi's cleaner has removed files of that time. The earliest instant still readable, savepoints aside, is " + intactFrom);
        }
        if (version.isEmpty() && table.archived().upTo(time).noneMatch(TimelineInstant::isWrite)) {
            throw unavailable(time, Stream.concat(table.archived().since(time, TimelineInstant::isWrite).stream(), writes.stream())
                    .map(TimelineInstant::time)
                    .min(naturalOrder())
                    .map(first -> "that is before its first commit. The earliest instant still readable is " + first)
                    .orElse("it has no commits. Query it without a version"));
        }
    }

    /**
     * Returns a requested time from which on no version has lost a file. Cleans that cannot affect {@code wanted} are not read,
     * so a result at or before {@code wanted} can be too early.
     */
    String intactFrom(String wanted)
    {
        List<TimelineInstant> cleans = table.timeline().instants().stream().filter(Retention::isClean).collect(toImmutableList());
        SortedSet<String> bounds = new TreeSet<>(ImmutableSet.of(BEFORE_ALL));
        // A clean removes only what had been superseded when it began.
        cleans.stream().filter(clean -> isAfter(clean.time(), wanted)).forEach(clean -> bounds.add(loss(read(clean), commits.get()).intactFrom(clean)));
        if (isAtOrBefore(bounds.last(), wanted) && cleans.stream().allMatch(clean -> isAfter(clean.time(), wanted))) {
            List<TimelineInstant> archived = table.archived().since(wanted, Retention::isClean);
            // The active commits are read first, because a parse of the archive must not start another parse.
            Map<TimelineInstant, CommitMetadata> active = archived.isEmpty() ? ImmutableMap.of() : commits.get();
            table.archived().parse(archived, content -> loss(CleanedFiles.parse(content), active)).forEach((clean, loss) -> bounds.add(loss.intactFrom(clean)));
        }
        return bounds.last();
    }

    private Loss loss(CleanedFiles cleaned, Map<TimelineInstant, CommitMetadata> active)
    {
        String lastEnd = BEFORE_ALL;
        for (Map.Entry<String, Collection<SliceId>> partition : cleaned.slicesByPartition().asMap().entrySet()) {
            SortedSetMultimap<String, String> ends = sliceEnds(partition.getKey(), active);
            for (SliceId slice : partition.getValue()) {
                String start = slice.baseInstant();
                if (committed.contains(start)) {
                    Optional<String> end = ends.get(slice.fileId()).stream().filter(time -> isAfter(time, start)).findFirst();
                    if (end.isEmpty() && !committed.isArchived(start)) {
                        return new Loss(cleaned.earliestRetained(), Optional.empty());
                    }
                    lastEnd = later(lastEnd, end.orElse(committed.archivedBefore()));
                }
            }
        }
        return new Loss(cleaned.earliestRetained(), Optional.of(lastEnd));
    }

    /**
     * Returns the active commits that gave each file group of a partition a new base file, or replaced it.
     */
    private static SortedSetMultimap<String, String> sliceEnds(String partition, Map<TimelineInstant, CommitMetadata> active)
    {
        SortedSetMultimap<String, String> ends = MultimapBuilder.hashKeys().treeSetValues().build();
        active.forEach((write, commit) -> {
            commit.replacedFileIdsByPartition().get(partition).forEach(fileId -> ends.put(fileId, write.time()));
            commit.filesByPartition().get(partition).forEach(file -> DataFileName.parse(file.name())
                    .filter(name -> name.kind() == DataFileName.Kind.BASE)
                    .ifPresent(name -> ends.put(name.fileId(), write.time())));
        });
        return ends;
    }

    private CleanedFiles read(TimelineInstant clean)
    {
        if (!clean.isCompleted()) {
            return table.commits().parsePlan(clean, CleanedFiles::parse);
        }
        return table.cache().get(CleanedFiles.class, table.timeline().folder(), clean.file(), () -> table.parse(clean, CleanedFiles::parse), CleanedFiles::retainedBytes);
    }

    private boolean isSavepoint(String time)
    {
        return table.timeline().instants().stream().anyMatch(instant -> instant.action().equals("savepoint") && instant.isCompleted() && instant.time().equals(time));
    }

    private static boolean isClean(TimelineInstant instant)
    {
        return instant.action().equals("clean");
    }

    private TrinoException unavailable(String time, String cause)
    {
        return new TrinoException(HUDI_HISTORY_UNAVAILABLE, "Table %s cannot be read as of %s: %s".formatted(table.location(), time, cause));
    }
}
