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
package io.hudimor.reader.index;

import com.google.common.collect.ImmutableMap;
import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.schema.ScanColumn;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Opens the indexes that planning is about to use, in parallel with each other and with the reading of the commits, so that their requests overlap.
 * It only fills caches. Planning learns what an index says, and whether it can be read, when it uses the index.
 */
public final class IndexOpener
{
    private final IndexServices services;
    private final MetadataTable metadata;
    private final TableLayout table;
    private final Supplier<ActiveWrites> writes;

    public IndexOpener(IndexServices services, MetadataTable metadata, TableLayout table, Supplier<ActiveWrites> writes)
    {
        this.services = services;
        this.metadata = metadata;
        this.table = table;
        this.writes = writes;
    }

    public void openForEstimate()
    {
        open(ImmutableMap.of(FilesIndex.NAME, Index::prefetchIfSmall, SliceStats.COLUMN_STATS, Index::prefetchIfSmall));
    }

    public void openForScan(ScanFilter filter)
    {
        Map<String, Consumer<Index>> firstReads = new LinkedHashMap<>();
        firstReads.put(FilesIndex.NAME, Index::prefetchIfSmall);
        if (!SlicePruner.domainsWithStats(table, filter).isEmpty()) {
            firstReads.put(SliceStats.COLUMN_STATS, Index::prefetchIfSmall);
            firstReads.put(PartitionStats.NAME, ifTrusted(PartitionStats.NAME, filter, Index::prefetchIfSmall));
        }
        List<ScanColumn> listed = filter.predicate().getDomains().orElseThrow().keySet().stream()
                .filter(column -> !table.partitions().isSpelledByFolders(column) && RecordKeys.valueTexts(column, filter.predicate()).isPresent())
                .collect(toImmutableList());
        if (!listed.isEmpty()) {
            metadata.definitions(SecondaryIndex.PREFIX).stream().filter(definition -> listed.stream().anyMatch(definition::isOn)).forEach(definition -> {
                firstReads.put(definition.name(), ifTrusted(definition.name(), filter, Index::prefetchIfSmall));
                firstReads.put(RecordIndex.NAME, Index::groups);
            });
        }
        RecordKeys.of(table, filter).ifPresent(keys -> {
            firstReads.put(RecordIndex.NAME, ifTrusted(RecordIndex.NAME, filter, index -> {
                if (metadata.cache().isEnabled() && !RecordIndex.isPartitioned(index)) {
                    RecordIndex.locate(index, keys);
                }
            }));
            if (!metadata.has(RecordIndex.NAME)) {
                firstReads.put(BloomIndex.NAME, Index::groups);
            }
        });
        open(firstReads);
    }

    private Consumer<Index> ifTrusted(String name, ScanFilter filter, Consumer<Index> read)
    {
        return index -> {
            if (new IndexTrust(metadata, table, writes.get(), filter.withLogs()).trusts(name)) {
                read.accept(index);
            }
        };
    }

    private void open(Map<String, Consumer<Index>> firstReads)
    {
        List<Supplier<?>> steps = new ArrayList<>(metadata.stepsToOpen(firstReads));
        if (!steps.isEmpty()) {
            steps.addFirst(writes);
            services.inParallel(steps, IndexOpener::tryStep);
        }
    }

    private static boolean tryStep(Supplier<?> step)
    {
        try {
            Object _ = step.get();
            return true;
        }
        catch (RuntimeException _) {
            // The step fails again where its result is needed, and is reported there.
            return false;
        }
    }
}
