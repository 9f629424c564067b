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
package io.hudimor.reader.slice;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.Sets;
import com.google.common.collect.TreeRangeSet;
import io.hudimor.reader.slice.LogFile.ByteRange;
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.timeline.CommitMetadata;
import io.hudimor.reader.timeline.CommitMetadata.WrittenFile;
import io.hudimor.reader.timeline.VisibleInstants;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.hudimor.reader.error.FileErrors.corrupt;
import static io.hudimor.reader.error.FileErrors.unsupported;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_MISSING_FILE;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_UNSUPPORTED_TABLE;
import static io.hudimor.reader.timeline.InstantTimes.BEFORE_ALL;
import static io.hudimor.reader.timeline.InstantTimes.isAtOrAfter;
import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Objects.requireNonNull;

/**
 * Picks each file group's slice from the files of a partition, and checks it against what the commits say they wrote. Thread-safe.
 */
public final class SliceBuilder
{
    private final Location table;
    private final boolean namesLogsByCommit;
    private final VisibleInstants visible;
    private final Collection<CommitMetadata> commits;
    private final UnaryOperator<String> completionTime;
    private final ShadowLogs shadowLogs;

    /**
     * A file that is listed, or that a commit wrote, or both.
     */
    private record Candidate(String fileName, DataFileName name, Optional<ListedFile> listed, List<WrittenFile> writes) {}

    /**
     * Creates a builder for a table whose buckets are never resized.
     */
    public SliceBuilder(Location table, boolean namesLogsByCommit, VisibleInstants visible, Collection<CommitMetadata> commits, UnaryOperator<String> completionTime)
    {
        this(table, namesLogsByCommit, visible, commits, completionTime, ShadowLogs.NONE);
    }

    /**
     * @param commits the visible writes of the active timeline
     * @param completionTime maps the requested time of a visible write to its completion time
     */
    public SliceBuilder(Location table, boolean namesLogsByCommit, VisibleInstants visible, Collection<CommitMetadata> commits, UnaryOperator<String> completionTime, ShadowLogs shadowLogs)
    {
        this.shadowLogs = requireNonNull(shadowLogs, "shadowLogs is null");
        this.table = requireNonNull(table, "table is null");
        this.namesLogsByCommit = namesLogsByCommit;
        this.visible = requireNonNull(visible, "visible is null");
        this.commits = ImmutableList.copyOf(commits);
        this.completionTime = requireNonNull(completionTime, "completionTime is null");
        commits.forEach(this::checkPartitionsAreFolders);
    }

    /**
     * Returns the partitions that the commits wrote to. They must be planned even if a listing does not show them, so that lost files are noticed.
     */
    public Set<String> writtenPartitions()
    {
        return commits.stream().flatMap(commit -> commit.filesByPartition().keySet().stream()).collect(toImmutableSet());
    }

    /**
     * @param withLogs false for base files alone
     */
    public List<FileSlice> build(String partition, List<DataFile> files, boolean withLogs)
    {
        return build(partition, files, _ -> true, withLogs);
    }

    /**
     * @param files every file of the partition
     * @param wanted selects the files that may become part of a slice
     */
    public List<FileSlice> build(String partition, List<DataFile> files, Predicate<DataFileName> wanted, boolean withLogs)
    {
        Set<String> replaced = new HashSet<>();
        ListMultimap<String, WrittenFile> writes = ArrayListMultimap.create();
        for (CommitMetadata commit : commits) {
            replaced.addAll(commit.replacedFileIdsByPartition().get(partition));
            commit.filesByPartition().get(partition).forEach(file -> writes.put(file.name(), file));
        }
        Map<String, DataFile> listed = Maps.uniqueIndex(files, file -> file.file().path());
        Map<String, List<Candidate>> groups = new TreeMap<>();
        for (String fileName : Sets.union(listed.keySet(), writes.keySet())) {
            Optional<DataFile> file = Optional.ofNullable(listed.get(fileName));
            Optional<DataFileName> name = file.isPresent() ? Optional.of(file.get().name()) : DataFileName.parse(fileName);
            if (name.isEmpty() && writes.containsKey(fileName) && !fileName.contains(".cdc")) {
                throw unsupported(path(partition, fileName), "a name or format that is not Hudi's own");
            }
            if (name.isPresent() && !replaced.contains(name.get().fileId())) {
                Candidate candidate = new Candidate(fileName, name.get(), file.map(DataFile::file), writes.get(fileName));
                groups.computeIfAbsent(name.get().fileId(), _ -> new ArrayList<>()).add(candidate);
            }
        }
        return groups.entrySet().stream()
                .flatMap(group -> slice(partition, group.getKey(), ownFiles(group.getValue(), wanted), withLogs).stream())
                .collect(toImmutableList());
    }

    private List<Candidate> ownFiles(List<Candidate> group, Predicate<DataFileName> wanted)
    {
        String start = group.stream().map(file -> file.name().instant()).min(naturalOrder()).orElseThrow();
        return group.stream()
                .filter(file -> wanted.test(file.name()) && (file.name().kind() == DataFileName.Kind.BASE || !shadowLogs.contains(file.name(), start)))
                .collect(toImmutableList());
    }

    private Optional<FileSlice> slice(String partition, String fileId, List<Candidate> files, boolean withLogs)
    {
        // A retried task can leave a second base file of the same instant. The commit names the one that counts.
        Optional<Candidate> base = files.stream()
                .filter(file -> file.name().kind() == DataFileName.Kind.BASE && visible.contains(file.name().instant()))
                .max(comparing((Candidate file) -> file.name().instant())
                        .thenComparing(file -> !file.writes().isEmpty())
                        .thenComparing(Candidate::fileName));
        String baseInstant = base.map(file -> file.name().instant()).orElse(BEFORE_ALL);
        List<LogFile> logs = files.stream()
                .filter(file -> withLogs && file.name().kind() != DataFileName.Kind.BASE && belongsToSlice(file, baseInstant))
                .sorted(comparing(Candidate::name, DataFileName.LOG_ORDER))
                .flatMap(file -> log(partition, file).stream())
                .collect(toImmutableList());
        if (base.isEmpty() && logs.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new FileSlice(partition, fileId, base.map(file -> new BaseFile(require(partition, file), Optional.empty())), logs));
    }

    private boolean belongsToSlice(Candidate file, String baseInstant)
    {
        DataFileName log = file.name();
        boolean namedAfterBase = isAtOrAfter(log.instant(), baseInstant);
        if (!namesLogsByCommit) {
            // A log can be named after a pending compaction, so its name need not be committed. Each block names the commit that wrote it.
            return namedAfterBase && visible.isWithinBound(log.instant());
        }
        // A log from before an upgrade is named after its slice, and not after the commit that wrote it.
        boolean committed = visible.contains(log.instant()) || !file.writes().isEmpty();
        // A write that began before a compaction and completed after it applies to the new base file.
        return committed && (namedAfterBase || isAtOrAfter(completionTime.apply(log.instant()), baseInstant));
    }

    private Optional<LogFile> log(String partition, Candidate log)
    {
        // A commit also lists the logs that its failed attempts left behind, with a count of zero records.
        RangeSet<Long> ranges = TreeRangeSet.create();
        log.writes().stream()
                .filter(write -> write.records() > 0 && write.offset() < write.length())
                .forEach(write -> ranges.add(Range.closedOpen(write.offset(), write.length())));
        if (ranges.isEmpty()) {
            return log.listed().filter(file -> file.length() > 0).map(file -> new LogFile(file, ImmutableList.of()));
        }
        ListedFile file = require(partition, log);
        long committedLength = ranges.span().upperEndpoint();
        if (file.length() < committedLength) {
            throw corrupt(path(partition, log.fileName()), "it has %s bytes, but %s were committed".formatted(file.length(), committedLength));
        }
        return Optional.of(new LogFile(file, ranges.asRanges().stream()
                .map(range -> new ByteRange(range.lowerEndpoint(), range.upperEndpoint()))
                .collect(toImmutableList())));
    }

    private ListedFile require(String partition, Candidate file)
    {
        return file.listed().orElseThrow(() -> new TrinoException(
                HUDI_MISSING_FILE,
                "File %s was committed, but is gone. If Hudi's cleaner removed it, query a later version. Otherwise put back a copy, or restore the table to a savepoint"
                        .formatted(path(partition, file.fileName()))));
    }

    private void checkPartitionsAreFolders(CommitMetadata commit)
    {
        commit.partitionOutsideTable().ifPresent(partition -> {
            throw new TrinoException(HUDI_UNSUPPORTED_TABLE, "Table %s has a partition '%s', which is not the path of a folder in it. Rewrite the table with URL-encoded partition paths"
                    .formatted(table, partition));
        });
    }

    private String path(String partition, String fileName)
    {
        return Storage.resolve(Storage.resolve(table, partition), fileName).toString();
    }
}
