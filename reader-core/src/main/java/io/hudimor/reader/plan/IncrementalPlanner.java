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

import io.hudimor.reader.plan.WriteRange.Write;
import io.hudimor.reader.slice.DataFileName;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.slice.SliceBuilder;
import io.hudimor.reader.timeline.CommitMetadata;
import io.hudimor.reader.timeline.CommitMetadata.WrittenFile;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * Builds slices from only the files that the writes in a range made. Thread-safe.
 */
public final class IncrementalPlanner
{
    private final WriteRange range;
    private final List<CommitMetadata> commits;
    private final SliceBuilder builder;
    private final BootstrapIndex bootstrapIndex;

    public IncrementalPlanner(WriteRange range)
    {
        HudiTable table = range.table();
        this.range = range;
        this.commits = range.selected().stream().map(Write::commit).collect(toImmutableList());
        this.builder = table.sliceBuilder(range.instants(), commits, table.shadowLogs(replace -> !range.endsBefore(replace)));
        this.bootstrapIndex = new BootstrapIndex(table.storage(), table.location());
    }

    public List<Supplier<List<FileSlice>>> tasks(Predicate<String> wantedPartitions)
    {
        return PlanningBatch.asSuppliers(batches(wantedPartitions));
    }

    /**
     * Returns the batches of the scan, each of which plans the slices of one partition.
     */
    public List<PlanningBatch<FileSlice>> batches(Predicate<String> wantedPartitions)
    {
        return RangeListing.batches(range, builder.writtenPartitions(), wantedPartitions, this::slices);
    }

    private List<FileSlice> slices(RangeListing listing)
    {
        String partition = listing.partition();
        Set<DataFileName> written = new HashSet<>();
        Set<SliceId> unnamedLogs = new HashSet<>();
        for (CommitMetadata commit : commits) {
            for (WrittenFile file : commit.filesByPartition().get(partition)) {
                DataFileName.parse(file.name()).ifPresent(name -> {
                    written.add(name);
                    // A commit of an old release may name another log of the same slice instead of the one that it wrote.
                    if (name.kind() == DataFileName.Kind.INLINE_LOG && (file.length() == 0 || !range.table().properties().tableVersion().commitsNameEveryLog())) {
                        unnamedLogs.add(SliceId.of(name));
                    }
                });
            }
        }
        // If a resize began before the range, its old bucket holds only copies of the records in the new buckets.
        Set<String> replaced = range.earlier().stream()
                .flatMap(write -> write.commit().replacedFileIdsByPartition().get(partition).stream())
                .collect(toImmutableSet());
        Predicate<DataFileName> wanted = name -> !replaced.contains(name.fileId())
                && (written.contains(name) || (name.kind() == DataFileName.Kind.INLINE_LOG && unnamedLogs.contains(SliceId.of(name))));
        return builder.build(partition, listing.dataFiles(), wanted, true).stream().map(bootstrapIndex::withSource).collect(toImmutableList());
    }
}
