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
package io.hudimor.reader.scan;

import io.hudimor.reader.index.IndexServices;
import io.hudimor.reader.plan.HudiTable;
import io.hudimor.reader.plan.PlanningBatch;
import io.hudimor.reader.plan.SlicePlanner;
import io.hudimor.reader.plan.WriteRange;
import io.hudimor.reader.storage.ParallelReads;
import io.hudimor.reader.timeline.CommitMetadata;
import io.hudimor.reader.timeline.InstantRange;
import io.hudimor.reader.timeline.InstantTimes;
import io.hudimor.reader.timeline.TimelineInstant;
import io.trino.spi.TrinoException;
import io.trino.spi.predicate.TupleDomain;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_UNSUPPORTED_TABLE;
import static io.trino.spi.StandardErrorCode.INVALID_FUNCTION_ARGUMENT;

/**
 * A table as of one listing of its timeline. It makes scans and plans them. Thread-safe.
 */
public final class Table
{
    private final HudiTable table;
    private final IndexServices services;

    Table(HudiTable table, IndexServices services)
    {
        this.table = table;
        this.services = services;
    }

    /**
     * Returns a scan of the latest rows.
     */
    public Scan snapshot()
    {
        return Scan.of(table.latest());
    }

    /**
     * Returns a scan of the rows and the schema of an earlier time, and refuses a time whose files may have been cleaned.
     *
     * @param instant a requested time in the form of {@link InstantText}, which need not be that of a commit
     */
    public Scan asOf(String instant)
    {
        return Scan.of(table.asOf(instant));
    }

    /**
     * @param writerZone the zone of the table's writers, which counts unless the timeline is in UTC
     */
    public Scan asOf(Instant time, ZoneId writerZone)
    {
        return asOf(InstantTimes.at(time, table.properties().isTimelineInUtc() ? ZoneOffset.UTC : writerZone));
    }

    /**
     * Returns a scan of the latest image of each row that was written after {@code start}, up to and including {@code end}.
     */
    public Scan incremental(String start, Optional<String> end)
    {
        RangeRead read = new RangeRead(RangeRead.Kind.INCREMENTAL, new InstantRange(start, end));
        WriteRange writes = writes(read.instants());
        if (!table.properties().storesCommitTimes()) {
            throw new TrinoException(HUDI_UNSUPPORTED_TABLE, "Table %s stores no commit times in its rows, which an incremental read needs. Use table_changes".formatted(table.location()));
        }
        return Scan.of(table.latest().table(), writes.instants(), read);
    }

    /**
     * Returns a scan of the inserts, updates and deletes of each commit after {@code start}, up to and including {@code end}.
     * It can read the columns {@link VirtualColumn#OF_CHANGES}.
     */
    public Scan changes(String start, Optional<String> end)
    {
        RangeRead read = new RangeRead(RangeRead.Kind.TABLE_CHANGES, new InstantRange(start, end));
        WriteRange writes = writes(read.instants());
        writes.checkEarlierVersionsRemain();
        return Scan.of(table.latest().table(), writes.instants(), read);
    }

    /**
     * @param scan one that this table made
     */
    public ScanPlanner planner(Scan scan, PlanOptions options)
    {
        return new ScanPlanner(table, services, scan, options);
    }

    public Map<String, String> properties()
    {
        return table.properties().values();
    }

    /**
     * Returns the instants of the active timeline.
     */
    public List<InstantSummary> timeline()
    {
        Map<TimelineInstant, CommitMetadata> commits = table.activeCommits();
        return table.timeline().instants().stream()
                .map(instant -> InstantSummary.of(instant, Optional.ofNullable(commits.get(instant))))
                .collect(toImmutableList());
    }

    /**
     * Lists the latest slices as the stream is consumed. Each list has all the slices of some partitions.
     */
    public Stream<List<SliceSummary>> slices()
    {
        return ParallelReads.readLazily(services.executor(), new SlicePlanner(table, table.latest(), TupleDomain.all(), true).batches(), PlanningBatch::plan)
                .map(slices -> slices.stream().map(slice -> SliceSummary.of(table.location(), slice)).collect(toImmutableList()));
    }

    HudiTable loaded()
    {
        return table;
    }

    private WriteRange writes(InstantRange range)
    {
        // The timeline is checked first, as a restore can leave the latest commit before a consumer's checkpoint.
        WriteRange writes = table.writes(range);
        if (range.endsBefore(range.start())) {
            throw new TrinoException(INVALID_FUNCTION_ARGUMENT, "end_instant %s is before start_instant %s".formatted(range.end().orElseThrow(), range.start()));
        }
        return writes;
    }
}
