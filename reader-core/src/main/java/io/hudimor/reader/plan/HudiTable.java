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
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Streams;
import io.hudimor.reader.format.StreamedValue;
import io.hudimor.reader.merge.MergeRules;
import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.slice.DataFile;
import io.hudimor.reader.slice.DataFileName;
import io.hudimor.reader.slice.ShadowLogs;
import io.hudimor.reader.slice.SliceBuilder;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.table.FolderBounds;
import io.hudimor.reader.table.TableDescriptor;
import io.hudimor.reader.table.TableProperties;
import io.hudimor.reader.table.TimeFolders;
import io.hudimor.reader.timeline.Archive;
import io.hudimor.reader.timeline.ArchivedInstants;
import io.hudimor.reader.timeline.CommitMetadata;
import io.hudimor.reader.timeline.Commits;
import io.hudimor.reader.timeline.HeldFiles;
import io.hudimor.reader.timeline.ImmutableFileCache;
import io.hudimor.reader.timeline.InstantRange;
import io.hudimor.reader.timeline.Timeline;
import io.hudimor.reader.timeline.TimelineInstant;
import io.hudimor.reader.timeline.VisibleInstants;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_RESTORE_IN_PROGRESS;

/**
 * A table as of one listing of its timeline. Everything that is planned from one instance sees the same commits. Thread-safe.
 */
public final class HudiTable
{
    private final Storage storage;
    private final Location location;
    private final TableProperties properties;
    private final Map<String, String> payloadAliases;
    private final HeldFiles held;
    private final Executor executor;
    private final Timeline timeline;
    private final Commits commits;
    private final Archive archive;
    private final ArchivedInstants archived;
    private final Listings listings;
    private final LateArchival lateArchival = new LateArchival(this::listAgain);
    private final Map<InstantRange, Supplier<WriteRange>> ranges = new ConcurrentHashMap<>();
    private final Supplier<Snapshot> latest = Suppliers.memoize(() -> snapshot(timeline().committed()));

    HudiTable(Storage storage, Location location, TableProperties properties, Map<String, String> payloadAliases, HeldFiles held, Executor executor)
    {
        this.payloadAliases = payloadAliases;
        this.storage = storage;
        this.location = location;
        this.properties = properties;
        this.held = held;
        this.executor = executor;
        Timeline listed = Timeline.list(storage, location, properties);
        this.archive = new Archive(storage, listed, properties, held);
        this.archived = properties.hasTimelineFolder() ? archive : new LogArchive(storage, listed, properties, held.cache());
        this.timeline = listed.reconciledWith(archived);
        this.commits = new Commits(storage, timeline, held, executor);
        this.listings = new Listings(storage, location, executor);
    }

    /**
     * The instants that a read takes, and the table as they left it.
     */
    public record Snapshot(TableDescriptor table, VisibleInstants visible) {}

    private record WrittenPartitions(NavigableSet<String> names, long retainedBytes) {}

    public Location location()
    {
        return location;
    }

    public TableProperties properties()
    {
        return properties;
    }

    public Timeline timeline()
    {
        return timeline;
    }

    public Snapshot latest()
    {
        return latest.get();
    }

    /**
     * Returns the snapshot at a time, or fails if the table can no longer be read at that time.
     *
     * @param time a requested time, which need not be that of an instant
     */
    public Snapshot asOf(String time)
    {
        new Retention(this).checkVersion(time);
        return snapshot(timeline.committed().upTo(time));
    }

    /**
     * Returns the writes in a range, or fails if a restore or a pending commit makes the range unsafe to read.
     */
    public WriteRange writes(InstantRange range)
    {
        return ranges.computeIfAbsent(range, _ -> Suppliers.memoize(() -> new WriteRange(this, range))).get();
    }

    /**
     * Returns what folders say about the values of some columns. For a time that folders are derived from, that takes a sample of stored values.
     */
    public FolderBounds folderBounds(TableLayout layout, Set<ScanColumn> columns)
    {
        // A user's class can give the column any value.
        boolean keepsTimes = !properties.isMergeOnRead() || !MergeRules.hasUserClass(layout.descriptor());
        return new FolderBounds(layout.partitions(), columns.stream()
                .filter(_ -> keepsTimes)
                .filter(column -> TimeFolders.mayBound(layout.partitions(), column))
                .flatMap(column -> TimeFolderSample.fit(this, layout, column).stream())
                .collect(toImmutableList()));
    }

    /**
     * Returns the completed writes of the active timeline.
     */
    public Map<TimelineInstant, CommitMetadata> activeCommits()
    {
        return commits.findAll(timeline.committed()).entrySet().stream()
                .collect(toImmutableMap(Map.Entry::getKey, write -> write.getValue().orElseGet(() -> fromArchive(write.getKey()))));
    }

    /**
     * Returns the visible writes that a snapshot's files are checked against. A write that was archived after the timeline was listed
     * is left out, like any other archived write.
     */
    Map<TimelineInstant, CommitMetadata> commitsToCheck(VisibleInstants visible)
    {
        ImmutableMap.Builder<TimelineInstant, CommitMetadata> found = ImmutableMap.builder();
        commits.findAll(visible).forEach((write, commit) -> {
            // A replacecommit is always kept, because the metadata table as of this timeline can still name the file groups that it replaced.
            if (commit.isPresent() || write.isReplace() || !lateArchival.hasPassed(write)) {
                found.put(write, commit.orElseGet(() -> fromArchive(write)));
            }
        });
        return found.buildOrThrow();
    }

    /**
     * Returns the metadata of a completed write of this timeline, even if it has been archived since the listing.
     */
    CommitMetadata commit(TimelineInstant write)
    {
        return commits.find(write).orElseGet(() -> fromArchive(write));
    }

    /**
     * Parses a completed instant of this timeline, even if it has been archived since the listing.
     */
    <T> T parse(TimelineInstant instant, Function<StreamedValue, T> parser)
    {
        return commits.parseIfPresent(instant, parser).orElseGet(() -> lateArchival.parse(instant, parser));
    }

    /**
     * Returns the partitions that the writes wrote to. The result is cached, so that a query does not visit every partition of every commit.
     */
    NavigableSet<String> writtenPartitions(Map<TimelineInstant, CommitMetadata> writes)
    {
        WrittenPartitions written = held.get(
                WrittenPartitions.class,
                timeline.folder(),
                writes.keySet().stream().map(TimelineInstant::file).collect(toImmutableList()),
                () -> uniteWrittenPartitions(writes.values()),
                WrittenPartitions::retainedBytes);
        hold(written, written.retainedBytes());
        return written.names();
    }

    /**
     * Counts a value against the memory of the coordinator until the transaction ends.
     */
    void hold(Object value, long bytes)
    {
        held.hold(timeline.folder(), value, bytes);
    }

    private static WrittenPartitions uniteWrittenPartitions(Collection<CommitMetadata> writes)
    {
        Set<String> names = new HashSet<>();
        writes.forEach(write -> names.addAll(write.filesByPartition().keySet()));
        return new WrittenPartitions(ImmutableSortedSet.copyOf(names), names.stream().mapToLong(name -> Long.BYTES + estimatedSizeOf(name)).sum());
    }

    private CommitMetadata fromArchive(TimelineInstant write)
    {
        CommitMetadata commit = lateArchival.commit(write);
        hold(commit, commit.retainedBytes());
        return commit;
    }

    private HudiTable listAgain()
    {
        return new HudiTable(storage, location, properties, payloadAliases, held, executor);
    }

    /**
     * Says whether a pending instant is a write other than a table service.
     */
    boolean changesRows(TimelineInstant pending)
    {
        return switch (pending.action()) {
            case "commit", "deltacommit" -> true;
            case "replacecommit" -> !commits.isClustering(pending);
            default -> false;
        };
    }

    Snapshot snapshot(VisibleInstants visible)
    {
        for (TimelineInstant instant : timeline.instants()) {
            if (instant.action().equals("restore") && !instant.isCompleted()) {
                throw new TrinoException(HUDI_RESTORE_IN_PROGRESS, "Table %s is being restored by instant %s. Wait for the restore, or run it again if it failed"
                        .formatted(location, instant.time()));
            }
        }
        TableDescriptor stored = MergeRules.withAliases(new SchemaResolver(this, visible).describe(), payloadAliases);
        return new Snapshot(HiveStyleSample.correct(this, PartitionSample.correct(this, stored)), visible);
    }

    /**
     * Returns the table as it is now if a clean that is newer than this timeline may have removed files before they were listed.
     * Without this check, a removed slice that only archived commits wrote would go unnoticed.
     */
    Optional<HudiTable> cleanedBeforeListing(Iterable<DataFile> files)
    {
        // The cleaner removes a slice only after a later base file has taken its place.
        if (Streams.stream(files).map(DataFile::name).noneMatch(name -> name.kind() == DataFileName.Kind.BASE && !timeline.committed().contains(name.instant()))) {
            return Optional.empty();
        }
        Set<String> known = timeline.instants().stream().map(TimelineInstant::time).collect(toImmutableSet());
        HudiTable now = listAgain();
        boolean hasNewClean = now.timeline.instants().stream().anyMatch(instant -> instant.action().equals("clean") && !known.contains(instant.time()));
        return hasNewClean ? Optional.of(now) : Optional.empty();
    }

    Storage storage()
    {
        return storage;
    }

    ImmutableFileCache cache()
    {
        return held.cache();
    }

    Listings listings()
    {
        return listings;
    }

    ArchivedInstants archived()
    {
        return archived;
    }

    Commits commits()
    {
        return commits;
    }

    SliceBuilder sliceBuilder(VisibleInstants visible, Collection<CommitMetadata> writes)
    {
        return sliceBuilder(visible, writes, shadowLogs(replace -> visible.contains(replace.time())));
    }

    SliceBuilder sliceBuilder(VisibleInstants visible, Collection<CommitMetadata> writes, ShadowLogs shadowLogs)
    {
        return new SliceBuilder(location, properties.namesLogsByCommit(), visible, writes, time -> timeline.completionTime(time, archive), shadowLogs);
    }

    /**
     * @param hasTakenEffect whether a read comes after a completed replacecommit
     */
    ShadowLogs shadowLogs(Predicate<TimelineInstant> hasTakenEffect)
    {
        VisibleInstants committed = timeline.committed();
        Set<String> writes = timeline.instants().stream().filter(TimelineInstant::isWrite).map(TimelineInstant::time).collect(toImmutableSet());
        Set<String> unfinished = timeline.instants().stream()
                .filter(instant -> instant.isReplace() && !(instant.isCompleted() && hasTakenEffect.test(instant)))
                // Writers treat a pending overwrite that is older than every completed write as archived, and can append real records to its logs.
                .filter(instant -> !committed.pendingAmongArchived().contains(instant.time()) || commits.isClustering(instant))
                .map(TimelineInstant::time)
                .collect(toImmutableSet());
        return new ShadowLogs(unfinished, time -> !writes.contains(time) && !committed.contains(time));
    }
}
