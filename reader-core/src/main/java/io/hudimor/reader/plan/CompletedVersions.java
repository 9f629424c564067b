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

import com.google.common.collect.Sets;
import io.hudimor.reader.timeline.CommitMetadata;
import io.hudimor.reader.timeline.TimelineInstant;
import io.hudimor.reader.timeline.VisibleInstants;
import io.trino.spi.TrinoException;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_COMMIT_PENDING;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_HISTORY_UNAVAILABLE;
import static io.hudimor.reader.timeline.InstantTimes.earlier;
import static io.hudimor.reader.timeline.InstantTimes.isAfter;
import static io.hudimor.reader.timeline.InstantTimes.isAtOrBefore;
import static io.hudimor.reader.timeline.InstantTimes.isBefore;
import static java.util.Comparator.naturalOrder;

/**
 * Finds the versions of a table by the time at which commits completed, which is also what ranges go by.
 */
public final class CompletedVersions
{
    private final HudiTable table;
    private final VisibleInstants committed;

    public CompletedVersions(HudiTable table)
    {
        this.table = table;
        this.committed = table.timeline().committed();
    }

    /**
     * Returns the table as the writes that had completed by a time left it. Before table version 8, a write counts at its requested time.
     */
    public HudiTable.Snapshot at(String time)
    {
        Set<String> late = lateWrites(time);
        Retention retention = new Retention(table);
        retention.checkVersion(time);
        // The cleaner keeps no files for a version that lacks an earlier write, unless it keeps the version before that write.
        late.stream().min(naturalOrder())
                .flatMap(first -> committed.completed().stream().filter(write -> isBefore(write, first)).max(naturalOrder()))
                .ifPresent(retention::checkVersion);
        Set<String> completed = Sets.difference(committed.completed(), late);
        if (!late.isEmpty() && completed.stream().noneMatch(write -> isAtOrBefore(write, time)) && table.archived().upTo(time).noneMatch(write -> write.isWrite() && !late.contains(write.time()))) {
            throw new TrinoException(HUDI_HISTORY_UNAVAILABLE, "Table %s cannot be read as of %s: no commit had completed by then".formatted(table.location(), time));
        }
        return table.snapshot(new VisibleInstants(completed, committed.archivedBefore(), Optional.of(time), Sets.union(committed.pendingAmongArchived(), late)));
    }

    /**
     * Returns the latest time from which a range of changes would miss no commit, or empty if none has completed.
     *
     * @param end the time that the caller asks for, which is refused if a range from it would miss one
     */
    public Optional<String> checkpoint(Optional<String> end)
    {
        Optional<String> pending = table.properties().hasTimelineFolder() ? Optional.empty() : table.timeline().instants().stream()
                                                                                               .filter(instant -> !instant.isCompleted() && table.changesRows(instant) && !committed.pendingAmongArchived().contains(instant.time()))
                                                                                               .map(TimelineInstant::time)
                                                                                               .findFirst();
        Optional<String> latest = table.timeline().completedWrites().stream()
                .map(TimelineInstant::rangeTime)
                .filter(time -> end.isPresent() || pending.isEmpty() || isBefore(time, pending.get()))
                .max(naturalOrder())
                .map(time -> earlier(time, end.orElse(time)));
        if (pending.isPresent() && latest.isPresent() && isBefore(pending.get(), latest.get())) {
            throw new TrinoException(HUDI_COMMIT_PENDING, "Table %s has commit %s pending before %s, and later commits have completed. Wait for it, roll it back, or end before it"
                    .formatted(table.location(), pending.get(), latest.get()));
        }
        return latest;
    }

    /**
     * Returns the writes that had begun by a time, but not completed. Compaction and clustering do not count, as they hold only what had completed when they began.
     */
    private Set<String> lateWrites(String time)
    {
        Predicate<TimelineInstant> isLate = write -> write.isWrite() && isAtOrBefore(write.time(), time) && isAfter(write.rangeTime(), time);
        Map<TimelineInstant, CommitMetadata> writes = new HashMap<>();
        if (table.properties().hasTimelineFolder()) {
            writes.putAll(table.archived().parse(table.archived().since(time, isLate), CommitMetadata::from));
        }
        table.timeline().completedWrites().stream().filter(isLate).forEach(write -> writes.put(write, table.commit(write)));
        return writes.entrySet().stream().filter(write -> !write.getValue().isTableService()).map(write -> write.getKey().time()).collect(toImmutableSet());
    }
}
