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

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import io.hudimor.reader.plan.WriteRange.Write;
import io.hudimor.reader.slice.DataFile;
import io.hudimor.reader.slice.DataFileName;
import io.hudimor.reader.slice.ShadowLogs;
import io.hudimor.reader.slice.SliceChange;
import io.hudimor.reader.slice.SliceChange.Version;
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.timeline.CommitMetadata;
import io.hudimor.reader.timeline.CommitMetadata.ChangeLogs;
import io.hudimor.reader.timeline.CommitMetadata.WrittenFile;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * Finds, for each write in a range and each file group that it touched, the slices before and after it. Thread-safe.
 */
public final class ChangePlanner
{
    private final WriteRange range;
    private final List<Write> changing;
    private final Set<String> changingTimes;
    private final BootstrapIndex bootstrapIndex;
    private final ShadowLogs shadowLogs;

    public ChangePlanner(WriteRange range)
    {
        this.range = range;
        this.changing = range.selected().stream().filter(write -> !write.commit().isTableService()).collect(toImmutableList());
        this.changingTimes = changing.stream().map(Write::time).collect(toImmutableSet());
        this.bootstrapIndex = new BootstrapIndex(range.table().storage(), range.table().location());
        // A completed resize is replayed at its requested time, so the changes since then come from the new buckets.
        this.shadowLogs = range.table().shadowLogs(_ -> true);
    }

    public List<Supplier<List<SliceChange>>> tasks(Predicate<String> wantedPartitions)
    {
        return PlanningBatch.asSuppliers(batches(wantedPartitions));
    }

    /**
     * Each batch gives the changes of one partition.
     */
    public List<PlanningBatch<SliceChange>> batches(Predicate<String> wantedPartitions)
    {
        return RangeListing.batches(range, touchedPartitions(), wantedPartitions, this::changes);
    }

    /**
     * Each batch gives, for one partition, its touched file groups before the first write and after the last. All carry the times of the last write.
     */
    public List<PlanningBatch<SliceChange>> netBatches(Predicate<String> wantedPartitions)
    {
        return RangeListing.batches(range, touchedPartitions(), wantedPartitions, this::netChanges);
    }

    private Set<String> touchedPartitions()
    {
        return changing.stream().flatMap(write -> write.commit().touchedPartitions().stream()).collect(toImmutableSet());
    }

    private List<SliceChange> netChanges(RangeListing listing)
    {
        String partition = listing.partition();
        range.checkEarlierVersionsRemain(listing.dataFiles());
        List<String> order = Lists.transform(range.known(), Write::time);
        Write last = changing.getLast();
        Set<String> earlier = ImmutableSet.copyOf(order.subList(0, order.indexOf(changing.getFirst().time())));
        Set<String> inRange = ImmutableSet.copyOf(order.subList(earlier.size(), order.indexOf(last.time()) + 1));
        // Clustering moves rows between groups, so both its sides are compared. A compaction leaves its group as it was.
        Set<String> moving = range.known().stream()
                .filter(write -> inRange.contains(write.time()) && (changingTimes.contains(write.time()) || !write.commit().replacedFileIdsByPartition().isEmpty()))
                .map(Write::time)
                .collect(toImmutableSet());
        ListMultimap<String, DataFile> filesByGroup = Multimaps.index(listing.dataFiles(), file -> file.name().fileId());
        ImmutableList.Builder<SliceChange> changes = ImmutableList.builder();
        Multimaps.asMap(writesByGroup(partition)).forEach((fileId, writes) -> {
            if (writes.stream().anyMatch(write -> moving.contains(write.time()))) {
                GroupReplay group = new GroupReplay(range, bootstrapIndex, shadowLogs, partition, filesByGroup.get(fileId));
                writes.stream().filter(write -> earlier.contains(write.time())).forEach(group::apply);
                Optional<Version> before = group.version();
                writes.stream().filter(write -> inRange.contains(write.time())).forEach(group::apply);
                if (before.isPresent() || group.version().isPresent()) {
                    changes.add(new SliceChange(last.time(), last.rangeTime(), before, group.version(), Optional.empty()));
                }
            }
        });
        return changes.build();
    }

    private List<SliceChange> changes(RangeListing listing)
    {
        String partition = listing.partition();
        range.checkEarlierVersionsRemain(listing.dataFiles());
        Map<String, ListedFile> filesByName = Maps.uniqueIndex(listing.files(), ListedFile::name);
        ListMultimap<String, DataFile> filesByGroup = Multimaps.index(listing.dataFiles(), file -> file.name().fileId());
        ImmutableList.Builder<SliceChange> changes = ImmutableList.builder();
        Multimaps.asMap(writesByGroup(partition)).forEach((fileId, writes) -> {
            GroupReplay group = new GroupReplay(range, bootstrapIndex, shadowLogs, partition, filesByGroup.get(fileId));
            for (Write write : writes) {
                if (!changingTimes.contains(write.time())) {
                    group.apply(write);
                    continue;
                }
                Optional<Version> before = group.version();
                group.apply(write);
                Optional<Version> after = group.version();
                if (before.isPresent() || after.isPresent()) {
                    changes.add(new SliceChange(write.time(), write.rangeTime(), before, after, changeLogs(write.commit().filesByPartition().get(partition), filesByName)));
                }
            }
        });
        return changes.build();
    }

    /**
     * Each write is cut down to what it did to the group.
     */
    private ListMultimap<String, Write> writesByGroup(String partition)
    {
        ListMultimap<String, Write> writes = MultimapBuilder.treeKeys().arrayListValues().build();
        for (Write write : range.known()) {
            ListMultimap<String, WrittenFile> written = Multimaps.index(write.commit().filesByPartition().get(partition), file -> fileId(file.name()));
            Set<String> replaced = write.commit().replacedFileIdsByPartition().get(partition);
            for (String fileId : Sets.union(written.keySet(), replaced)) {
                writes.put(fileId, new Write(write.time(), write.rangeTime(), new CommitMetadata(
                        write.commit().operation(),
                        ImmutableListMultimap.<String, WrittenFile>builder().putAll(partition, written.get(fileId)).build(),
                        replaced.contains(fileId) ? ImmutableSetMultimap.of(partition, fileId) : ImmutableSetMultimap.of(),
                        Optional.empty(),
                        Optional.empty(),
                        Optional.empty())));
            }
        }
        return writes;
    }

    private static Optional<ChangeLogs> changeLogs(List<WrittenFile> written, Map<String, ListedFile> listed)
    {
        if (written.size() != 1) {
            return Optional.empty();
        }
        return written.getFirst().changeLogs()
                .filter(logs -> logs.files().stream().allMatch(log -> listed.containsKey(log.name())))
                .map(logs -> new ChangeLogs(logs.files().stream().map(log -> listed.get(log.name())).collect(toImmutableList()), logs.changes()));
    }

    /**
     * Files that are not base or log files make a group with no id, which is refused if a commit wrote them.
     */
    private static String fileId(String fileName)
    {
        return DataFileName.parse(fileName).map(DataFileName::fileId).orElse("");
    }
}
