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

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import io.hudimor.reader.plan.WriteRange.Write;
import io.hudimor.reader.slice.DataFileName;
import io.hudimor.reader.slice.SliceBuilder;
import io.hudimor.reader.slice.SliceChange;
import io.hudimor.reader.slice.SliceChange.Version;
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.timeline.CommitMetadata;
import io.hudimor.reader.timeline.CommitMetadata.ChangeLogs;
import io.hudimor.reader.timeline.CommitMetadata.WrittenFile;
import io.hudimor.reader.timeline.VisibleInstants;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * Finds, for each write in a range and each file group that it touched, the slices before and after it. Thread-safe.
 */
public final class ChangePlanner
{
    private final WriteRange range;
    private final HudiTable table;
    private final List<Write> changing;
    private final Set<String> changingTimes;
    private final BootstrapIndex bootstrapIndex;

    public ChangePlanner(WriteRange range)
    {
        this.range = range;
        this.table = range.table();
        this.changing = range.selected().stream().filter(write -> !write.commit().isTableService()).collect(toImmutableList());
        this.changingTimes = changing.stream().map(Write::time).collect(toImmutableSet());
        this.bootstrapIndex = new BootstrapIndex(table.storage(), table.location());
    }

    /**
     * Pieces of work that each give the changes of one partition. They may run in any order and at once.
     */
    public List<Supplier<List<SliceChange>>> tasks(Predicate<String> wantedPartitions)
    {
        return changing.stream()
                .flatMap(write -> Sets.union(write.commit().filesByPartition().keySet(), write.commit().replacedFileIdsByPartition().keySet()).stream())
                .distinct()
                .filter(wantedPartitions)
                .<Supplier<List<SliceChange>>>map(partition -> () -> changes(partition))
                .collect(toImmutableList());
    }

    private List<SliceChange> changes(String partition)
    {
        List<ListedFile> files = range.list(partition);
        range.checkEarlierVersionsRemain(files);
        Map<String, ListedFile> filesByName = Maps.uniqueIndex(files, ListedFile::name);
        ListMultimap<String, ListedFile> filesByGroup = Multimaps.index(files, file -> fileId(file.name()));
        ImmutableList.Builder<SliceChange> changes = ImmutableList.builder();
        Multimaps.asMap(writesByGroup(partition)).forEach((fileId, writes) -> {
            Optional<Version> previous = Optional.empty();
            for (int index = 0; index < writes.size(); index++) {
                Write write = writes.get(index);
                if (!changingTimes.contains(write.time())) {
                    previous = Optional.empty();
                    continue;
                }
                Optional<Version> before = previous.isPresent() ? previous : version(partition, filesByGroup.get(fileId), writes.subList(0, index));
                Optional<Version> after = version(partition, filesByGroup.get(fileId), writes.subList(0, index + 1));
                if (before.isPresent() || after.isPresent()) {
                    changes.add(new SliceChange(write.time(), write.rangeTime(), before, after, changeLogs(write.commit().filesByPartition().get(partition), filesByName)));
                }
                previous = after;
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
                        Optional.empty())));
            }
        }
        return writes;
    }

    /**
     * The group as these writes, and those before the horizon, left it.
     */
    private Optional<Version> version(String partition, List<ListedFile> files, List<Write> writes)
    {
        VisibleInstants visible = visible(writes.stream());
        // Without a bound, the logs of all later slices would be opened where their names do not say who wrote them
        String newest = writes.stream().map(Write::time).reduce(range.horizon(), Comparators::max);
        SliceBuilder builder = new SliceBuilder(table.location(), table.properties().namesLogsByCommit(), visible.upTo(newest), Lists.transform(writes, Write::commit), table::completionTime);
        return builder.build(partition, files, true).stream().findFirst().map(bootstrapIndex::withSource).map(slice -> {
            String baseInstant = slice.base().map(base -> base.parsedName().instant()).orElse("");
            return new Version(slice, visible(writes.stream().filter(write -> write.rangeTime().compareTo(baseInstant) >= 0)));
        });
    }

    private VisibleInstants visible(Stream<Write> writes)
    {
        return new VisibleInstants(writes.map(Write::time).collect(toImmutableSet()), range.horizon(), Optional.empty());
    }

    private static Optional<ChangeLogs> changeLogs(List<WrittenFile> written, Map<String, ListedFile> listed)
    {
        return Optional.of(written)
                .filter(files -> files.size() == 1)
                .flatMap(files -> files.getFirst().changeLogs())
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
