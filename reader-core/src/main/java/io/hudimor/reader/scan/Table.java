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

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import io.hudimor.reader.format.FormatOptions;
import io.hudimor.reader.index.IndexServices;
import io.hudimor.reader.plan.CompletedVersions;
import io.hudimor.reader.plan.HudiTable;
import io.hudimor.reader.plan.PlanningBatch;
import io.hudimor.reader.plan.SlicePlanner;
import io.hudimor.reader.plan.WriteCounts;
import io.hudimor.reader.plan.WriteRange;
import io.hudimor.reader.read.SliceFiles;
import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.storage.ParallelReads;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.timeline.CommitMetadata;
import io.hudimor.reader.timeline.CommitMetadata.WrittenFile;
import io.hudimor.reader.timeline.InstantRange;
import io.hudimor.reader.timeline.InstantTimes;
import io.hudimor.reader.timeline.TimelineInstant;
import io.trino.spi.TrinoException;
import io.trino.spi.predicate.TupleDomain;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Iterator;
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
    private final Storage storage;
    private final FormatOptions formats;

    Table(HudiTable table, IndexServices services, Storage storage, FormatOptions formats)
    {
        this.storage = storage;
        this.formats = formats;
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
     * Returns a scan of what the commits that had completed by an instant left, where {@link #asOf} takes all that had begun.
     */
    public Scan asOfCompletion(String instant)
    {
        return Scan.of(new CompletedVersions(table).at(instant));
    }

    /**
     * @param writerZone the zone of the table's writers, which counts unless the timeline is in UTC
     */
    public String instantAt(Instant time, ZoneId writerZone)
    {
        return InstantTimes.at(time, timelineZone(writerZone));
    }

    /**
     * Returns empty for an instant that is no date.
     */
    public Optional<Instant> timeOf(String instant, ZoneId writerZone)
    {
        return InstantTimes.moment(instant, timelineZone(writerZone));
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
     *
     * @param isNet asks for one row for each key, in place of those of each commit
     */
    public Scan changes(String start, Optional<String> end, boolean isNet)
    {
        RangeRead read = new RangeRead(isNet ? RangeRead.Kind.NET_CHANGES : RangeRead.Kind.TABLE_CHANGES, new InstantRange(start, end));
        WriteRange writes = writes(read.instants());
        writes.checkEarlierVersionsRemain();
        return Scan.of(table.latest().table(), writes.instants(), read);
    }

    /**
     * Returns a scan of the table's rows as inserts. Both their instants are the one from which {@link #changes} goes on.
     */
    public Scan snapshotAsChanges(Optional<String> end)
    {
        CompletedVersions versions = new CompletedVersions(table);
        Optional<String> time = versions.checkpoint(end);
        if (time.isEmpty()) {
            return changes(InstantText.BEGINNING, end, false);
        }
        return Scan.of(table.latest().table(), versions.at(time.get()).visible(), new RangeRead(RangeRead.Kind.SNAPSHOT, new InstantRange(InstantText.BEGINNING, time)));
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
     * Reads what each completed write of the active timeline says it changed, by its requested time.
     */
    public Map<String, InstantSummary.Changes> changeCounts()
    {
        List<TimelineInstant> writes = table.timeline().completedWrites();
        Iterator<WriteCounts> counts = services.inParallel(writes, write -> WriteCounts.of(table, write)).iterator();
        return Maps.toMap(Lists.transform(writes, TimelineInstant::time), _ -> {
            WriteCounts write = counts.next();
            return new InstantSummary.Changes(write.inserts(), write.updates(), write.deletes());
        });
    }

    /**
     * Lists the latest slices as the stream is consumed. Each list has the slices of one partition.
     *
     * @param countsBaseRows reads the footer of each base file
     */
    public Stream<List<SliceSummary>> slices(boolean countsBaseRows)
    {
        Map<TimelineInstant, CommitMetadata> commits = table.activeCommits();
        return ParallelReads.readLazily(services.executor(), new SlicePlanner(table, table.latest(), TupleDomain.all(), true).batches(), PlanningBatch::plan)
                .flatMap(slices -> Multimaps.asMap(Multimaps.index(slices, FileSlice::partition)).values().stream())
                .map(slices -> summarize(slices, commits, countsBaseRows));
    }

    private List<SliceSummary> summarize(List<FileSlice> partition, Map<TimelineInstant, CommitMetadata> commits, boolean countsBaseRows)
    {
        ListMultimap<String, Map.Entry<String, WrittenFile>> writes = ArrayListMultimap.create();
        commits.forEach((write, commit) -> commit.filesByPartition().get(partition.getFirst().partition()).forEach(file -> writes.put(file.name(), Map.entry(write.time(), file))));
        if (!countsBaseRows) {
            return partition.stream().map(slice -> SliceSummary.of(table.location(), slice, Optional.empty(), writes)).collect(toImmutableList());
        }
        TableLayout layout = TableLayout.of(table.latest().table());
        return services.inParallel(partition, slice -> SliceSummary.of(table.location(), slice, Optional.of((long) new SliceFiles(storage, layout, slice, formats).baseRows()), writes));
    }

    private ZoneId timelineZone(ZoneId writerZone)
    {
        return table.properties().isTimelineInUtc() ? ZoneOffset.UTC : writerZone;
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
