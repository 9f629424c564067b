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

import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.MetaColumns;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.slice.DataFileName;
import io.hudimor.reader.slice.FileSlice;
import io.trino.spi.predicate.Domain;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.hudimor.reader.schema.MetaColumns.RECORD_KEY_COLUMN;
import static java.util.Comparator.comparing;

/**
 * The index of each partition's bounds. Hudi leaves wrong records in it without a mark, so a record drops its partition only if it is proven current and whole.
 *
 * @param slicesOf gives all the latest slices of some partitions
 */
record PartitionStats(MetadataTable metadata, ActiveWrites writes, Function<Set<String>, List<FileSlice>> slicesOf)
{
    static final String NAME = "partition_stats";

    /**
     * Returns the partitions in which, for some column, no row has a wanted value.
     */
    Set<String> excluded(Map<ScanColumn, Domain> wanted, List<String> partitions)
    {
        // The definition of column_stats lists the columns of both indexes. Hudi leaves stale records behind for a column that is taken off the list.
        List<String> indexed = metadata.definitions(SliceStats.COLUMN_STATS).stream().flatMap(definition -> definition.sourceFields().stream()).collect(toImmutableList());
        Map<ScanColumn, Domain> domains = ImmutableMap.copyOf(Maps.filterKeys(wanted, column -> indexed.contains(column.dottedPath())));
        if (domains.isEmpty()) {
            return ImmutableSet.of();
        }
        SetMultimap<String, ScanColumn> excluding = metadata.read(NAME, index -> excludingColumns(index, domains, partitions)).orElse(ImmutableSetMultimap.of());
        if (excluding.isEmpty()) {
            return ImmutableSet.of();
        }
        return metadata.read(SliceStats.COLUMN_STATS, index -> confirmed(index, excluding)).orElse(ImmutableSet.of());
    }

    /**
     * Returns, for each partition, the columns whose bounds rule it out.
     */
    private static SetMultimap<String, ScanColumn> excludingColumns(Index index, Map<ScanColumn, Domain> domains, List<String> partitions)
    {
        Map<ScanColumn, String> columnKeys = Maps.toMap(Sets.union(domains.keySet(), ImmutableSet.of(RECORD_KEY_COLUMN)), HashedKeys::ofColumn);
        Map<String, String> partitionKeys = Maps.toMap(partitions, HashedKeys::ofPartition);
        Map<String, ColumnStats> stats = index.lookUp(ColumnStats.DECODER, columnKeys.values().stream()
                .flatMap(column -> partitionKeys.values().stream().map(column::concat))
                .collect(toImmutableList()));
        SetMultimap<String, ScanColumn> excluding = HashMultimap.create();
        partitionKeys.forEach((partition, partitionKey) -> domains.forEach((column, domain) -> {
            ColumnStats rows = stats.get(columnKeys.get(RECORD_KEY_COLUMN) + partitionKey);
            ColumnStats values = stats.get(columnKeys.get(column) + partitionKey);
            // Hudi leaves a file without statistics for the column out of the partition's record, which then counts fewer values than keys.
            if (rows != null && values != null && rows.valueCount() == values.valueCount() && !values.possibleValues(column.type()).overlaps(domain)) {
                excluding.put(partition, column);
            }
        }));
        return excluding;
    }

    /**
     * Returns the partitions whose excluding record is current. A column that was taken off the list and put back can have a stale one.
     * One write makes the statistics of a file and of its partition, so the record is current if the partition's newest file has statistics for the column.
     */
    private Set<String> confirmed(Index columnStats, SetMultimap<String, ScanColumn> excluding)
    {
        ListMultimap<String, FileSlice> slices = Multimaps.index(slicesOf.apply(excluding.keySet()), FileSlice::partition);
        Map<String, FileSlice> newest = Maps.toMap(slices.keySet(), partition -> newestFile(slices.get(partition)));
        Set<ScanColumn> columns = ImmutableSet.copyOf(excluding.values());
        SliceStats stats = new SliceStats(columnStats, writes, columns, ImmutableList.copyOf(newest.values()));
        Set<ScanColumn> retyped = columns.stream().filter(column -> !writes.agreeOnType(column)).collect(toImmutableSet());
        return newest.values().stream()
                .filter(file -> excluding.get(file.partition()).stream().anyMatch(column ->
                        stats.find(file, file.firstFile(), column).isPresent() && hasOneOrder(column, retyped, slices.get(file.partition()))))
                .map(FileSlice::partition)
                .collect(toImmutableSet());
    }

    /**
     * Says whether all files of a partition order the column's values alike. After a column becomes text, Hudi unites bounds of two orders.
     * The schemas of archived writes are not read, so a file that they wrote leaves the order in doubt.
     */
    private boolean hasOneOrder(ScanColumn column, Set<ScanColumn> retyped, List<FileSlice> slices)
    {
        return column.type() != Scalar.STRING
                || MetaColumns.LEADING.contains(column.dottedPath())
                || (!retyped.contains(column) && slices.stream().allMatch(slice -> slice.files().noneMatch(file -> writes.of(slice, file).isEmpty())));
    }

    /**
     * Returns the newest file of the slices, as a slice of its own.
     */
    private static FileSlice newestFile(List<FileSlice> slices)
    {
        return slices.stream()
                .flatMap(slice -> Stream.concat(
                        slice.base().stream().map(base -> new FileSlice(slice.partition(), slice.fileId(), Optional.of(base), ImmutableList.of())),
                        slice.logs().stream().map(log -> new FileSlice(slice.partition(), slice.fileId(), Optional.empty(), ImmutableList.of(log)))))
                .max(comparing(file -> DataFileName.parse(file.firstFile().name()).orElseThrow().instant()))
                .orElseThrow();
    }
}
