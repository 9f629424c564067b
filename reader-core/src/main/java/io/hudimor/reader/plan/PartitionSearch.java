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
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import io.hudimor.reader.index.SnapshotCache;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.table.PartitionFilter;
import io.hudimor.reader.table.PartitionScheme;
import io.trino.spi.predicate.TupleDomain;

import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.slice.SizeOf.estimatedSizeOf;

/**
 * Finds matching partitions without testing each one. The partitions are grouped into runs, and each run stores the union of its folders' values,
 * so a filter tests only the partitions of the runs that can match. Immutable.
 */
final class PartitionSearch
{
    private static final int RUN_LENGTH = 128;

    private final List<Run> runs;

    private record Run(List<String> partitions, TupleDomain<ScanColumn> values) {}

    record Matches(List<String> partitions, int searched) {}

    private record Key(Set<ScanColumn> columns) {}

    private PartitionSearch(PartitionScheme scheme, Set<ScanColumn> columns, Set<String> partitions)
    {
        this.runs = Lists.partition(ImmutableList.copyOf(partitions), RUN_LENGTH).stream()
                .map(run -> new Run(run, TupleDomain.columnWiseUnion(run.stream()
                        .map(partition -> scheme.possibleValues(partition, columns::contains))
                        .collect(toImmutableList()))))
                .collect(toImmutableList());
    }

    /**
     * @param filter must imply the predicate
     * @param all supplies every partition of the snapshot, and is called only if the runs are not cached
     */
    static Matches matching(SnapshotCache.Scope cache, PartitionScheme scheme, TupleDomain<ScanColumn> predicate, PartitionFilter filter, Supplier<Set<String>> all)
    {
        TupleDomain<ScanColumn> spelled = predicate.filter((column, _) -> scheme.isSpelledByFolders(column));
        if (spelled.isAll() || spelled.isNone() || !cache.isEnabled()) {
            Set<String> partitions = all.get();
            return new Matches(partitions.stream().filter(filter).collect(toImmutableList()), partitions.size());
        }
        Set<ScanColumn> columns = ImmutableSet.copyOf(spelled.getDomains().orElseThrow().keySet());
        List<Run> runs = cache.get(new Key(columns), () -> new PartitionSearch(scheme, columns, all.get()), PartitionSearch::retainedBytes).runs;
        List<String> matching = runs.stream()
                .filter(run -> spelled.overlaps(run.values()))
                .flatMap(run -> run.partitions().stream())
                .filter(filter)
                .collect(toImmutableList());
        return new Matches(matching, runs.stream().mapToInt(run -> run.partitions().size()).sum());
    }

    private long retainedBytes()
    {
        return runs.stream().mapToLong(run -> run.values().getRetainedSizeInBytes(_ -> 0) + estimatedSizeOf(run.partitions(), name -> estimatedSizeOf(name))).sum();
    }
}
