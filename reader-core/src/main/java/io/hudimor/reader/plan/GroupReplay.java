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
import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import io.hudimor.reader.plan.WriteRange.Write;
import io.hudimor.reader.slice.DataFile;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.slice.LogFile;
import io.hudimor.reader.slice.ShadowLogs;
import io.hudimor.reader.slice.SliceChange.Version;
import io.hudimor.reader.timeline.VisibleInstants;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.hudimor.reader.timeline.InstantTimes.isAtOrAfter;
import static io.hudimor.reader.timeline.InstantTimes.isBefore;

/**
 * One file group, as a range's writes take effect one by one. What a base file has superseded is dropped, so a version costs as much as its own slice.
 */
final class GroupReplay
{
    private final WriteRange range;
    private final BootstrapIndex bootstrapIndex;
    private final ShadowLogs shadowLogs;
    private final String partition;
    private final NavigableMap<String, Collection<DataFile>> filesByInstant;
    private final List<Write> writes = new ArrayList<>();
    // Versions mostly have the same logs, and are all in memory at once.
    private final Interner<LogFile> logs = Interners.newBuilder().concurrencyLevel(1).build();
    // These two bound the instants in the names of the files that can still be in a slice.
    private String oldest = "";
    private String newest;
    private Supplier<Optional<Version>> version = Suppliers.memoize(this::build);

    GroupReplay(WriteRange range, BootstrapIndex bootstrapIndex, ShadowLogs shadowLogs, String partition, List<DataFile> files)
    {
        this.range = range;
        this.bootstrapIndex = bootstrapIndex;
        this.shadowLogs = shadowLogs;
        this.partition = partition;
        this.filesByInstant = new TreeMap<>(Multimaps.index(files, file -> file.name().instant()).asMap());
        this.newest = range.horizon();
    }

    void apply(Write write)
    {
        writes.add(write);
        // A write that began before a compaction can complete after it.
        oldest = Comparators.min(oldest, write.time());
        newest = Comparators.max(newest, write.time());
        version = Suppliers.memoize(this::build);
    }

    /**
     * Returns the group as the applied writes, and those before the horizon, left it.
     */
    Optional<Version> version()
    {
        return version.get();
    }

    private Optional<Version> build()
    {
        List<DataFile> files = ImmutableList.copyOf(Iterables.concat(filesByInstant.subMap(oldest, true, newest, true).values()));
        // Without a bound, the logs of all later slices would be opened where their names do not say who wrote them.
        Optional<FileSlice> slice = range.table().sliceBuilder(visible().upTo(newest), Lists.transform(writes, Write::commit), shadowLogs)
                .build(partition, files, true).stream()
                .findFirst();
        slice.ifPresent(found -> found.base().ifPresent(base -> dropSuperseded(base.parsedName().instant(), found)));
        return slice.map(bootstrapIndex::withSource)
                .map(found -> new Version(new FileSlice(partition, found.fileId(), found.base(), Lists.transform(found.logs(), logs::intern)), visible()));
    }

    private void dropSuperseded(String baseInstant, FileSlice slice)
    {
        // A write that began just before a resize can have logged to the slice that the resize opens.
        writes.removeIf(write -> isBefore(write.rangeTime(), baseInstant)
                && write.fileNames(partition).noneMatch(name -> isAtOrAfter(name.instant(), baseInstant)));
        // Logs are in order of their instants.
        oldest = Stream.concat(slice.logs().stream().limit(1).map(log -> log.parsedName().instant()), writes.stream().map(Write::time)).reduce(baseInstant, Comparators::min);
    }

    private VisibleInstants visible()
    {
        return new VisibleInstants(writes.stream().map(Write::time).collect(toImmutableSet()), range.horizon(), Optional.empty(), range.table().timeline().committed().pendingAmongArchived());
    }
}
