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
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.timeline.CommitMetadata.WrittenFile;
import io.trino.spi.predicate.ValueSet;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.SizeOf.instanceSize;
import static io.hudimor.reader.schema.MetaColumns.RECORD_KEY_COLUMN;
import static io.hudimor.reader.schema.TrinoTypes.opaquePart;
import static io.hudimor.reader.schema.TrinoTypes.trinoType;
import static java.lang.Math.clamp;
import static java.lang.Math.max;

/**
 * Estimates for the optimizer. They count overwritten and deleted values too, so they must never answer a query.
 */
public record TableEstimate(double rows, Map<ScanColumn, ColumnEstimate> columns)
{
    private static final int INSTANCE_SIZE = instanceSize(TableEstimate.class);
    private static final int COLUMN_SIZE = instanceSize(ColumnEstimate.class) + 2 * instanceSize(OptionalDouble.class);
    private static final int MAX_FILES_WITH_STATS = 200;
    private static final int MAX_COLUMNS_WITH_STATS = 40;

    /**
     * @param values is the set of all values if the column's range is unknown
     */
    public record ColumnEstimate(OptionalDouble nullsFraction, OptionalDouble distinctValues, ValueSet values) {}

    public TableEstimate
    {
        columns = ImmutableMap.copyOf(columns);
    }

    /**
     * Estimates a table from a sample, or returns empty if neither commits nor statistics count the rows of any file.
     *
     * @param sample must have every slice of each of its partitions
     * @param scale says how many times larger the table is than the sample
     */
    public static Optional<TableEstimate> of(Optional<MetadataTable> metadata, TableLayout table, ActiveWrites writes, List<FileSlice> sample, double scale)
    {
        List<ScanColumn> columns = table.schema().fields().stream()
                .filter(field -> opaquePart(field.type()).isEmpty())
                .map(field -> new ScanColumn(field.name(), field.type()))
                .collect(toImmutableList());
        Set<ScanColumn> withStats = columns.stream().filter(column -> IndexTrust.hasTrustedStats(table, column)).limit(MAX_COLUMNS_WITH_STATS).collect(toImmutableSet());
        List<FileSlice> described = firstFiles(sample);
        Optional<SliceStats> stats = metadata.flatMap(indexes -> indexes.read(SliceStats.COLUMN_STATS, index -> new SliceStats(index, writes, withStats, described)));

        Optional<Double> sampledRows = rows(writes, stats, described, sample);
        if (sampledRows.isEmpty()) {
            return Optional.empty();
        }
        double rows = sampledRows.get() * scale;
        boolean describesAllFiles = scale == 1 && described.size() == sample.size();

        Map<ScanColumn, ColumnEstimate> estimates = new LinkedHashMap<>();
        for (ScanColumn column : columns) {
            OptionalDouble nulls = OptionalDouble.empty();
            ValueSet values = ValueSet.all(trinoType(column.type()));
            if (stats.isPresent() && withStats.contains(column)) {
                nulls = nullsFraction(stats.get(), described, column);
                if (describesAllFiles) {
                    values = described.stream().map(slice -> stats.get().possibleValues(slice, column).getValues()).reduce(ValueSet::union).orElse(values);
                }
            }
            if (isKey(table, column)) {
                estimates.put(column, new ColumnEstimate(OptionalDouble.of(0), OptionalDouble.of(rows), values));
            }
            else {
                estimates.put(column, new ColumnEstimate(nulls, distinctPartitionValues(table, column, sample, scale), values));
            }
        }
        return Optional.of(new TableEstimate(rows, estimates));
    }

    public long retainedBytes()
    {
        return INSTANCE_SIZE + estimatedSizeOf(columns, column -> estimatedSizeOf(column.dottedPath()), estimate -> COLUMN_SIZE + estimate.values().getRetainedSizeInBytes());
    }

    private static List<FileSlice> firstFiles(List<FileSlice> slices)
    {
        List<FileSlice> first = new ArrayList<>();
        int files = 0;
        for (FileSlice slice : slices) {
            files += 1 + slice.logs().size();
            if (files > MAX_FILES_WITH_STATS) {
                break;
            }
            first.add(slice);
        }
        return first;
    }

    /**
     * Files that neither a commit nor the index describes are taken to have rows of the same size as the others.
     */
    private static Optional<Double> rows(ActiveWrites writes, Optional<SliceStats> stats, List<FileSlice> described, List<FileSlice> sample)
    {
        double rows = 0;
        double knownRows = 0;
        double knownBytes = 0;
        double unknownBytes = 0;
        for (int index = 0; index < sample.size(); index++) {
            FileSlice slice = sample.get(index);
            ListedFile first = slice.firstFile();
            Optional<SliceStats> ownStats = index < described.size() ? stats : Optional.empty();
            Optional<Long> counted = writes.of(slice, first).stream().map(WrittenFile::rows).reduce(Long::sum)
                    .or(() -> ownStats.flatMap(found -> found.find(slice, first, RECORD_KEY_COLUMN)).map(ColumnStats::valueCount));
            if (counted.isPresent()) {
                knownRows += counted.get();
                knownBytes += first.length();
            }
            else {
                unknownBytes += first.length();
            }
            rows += slice.files().skip(1).flatMap(log -> writes.of(slice, log).stream()).mapToLong(write -> write.inserts() - (write.records() - write.rows())).sum();
        }
        if (knownBytes == 0 && unknownBytes > 0) {
            return Optional.empty();
        }
        return Optional.of(max(0, rows + knownRows + unknownBytes * knownRows / max(1, knownBytes)));
    }

    private static boolean isKey(TableLayout table, ScanColumn column)
    {
        List<String> fields = table.properties().recordKeyFields();
        return (column.equals(RECORD_KEY_COLUMN) && table.properties().storesRecordKeys()) || (fields.size() == 1 && fields.getFirst().equalsIgnoreCase(column.dottedPath()));
    }

    private static OptionalDouble nullsFraction(SliceStats stats, List<FileSlice> slices, ScanColumn column)
    {
        List<ColumnStats> files = slices.stream().flatMap(slice -> stats.find(slice, slice.firstFile(), column).stream()).collect(toImmutableList());
        long values = files.stream().mapToLong(ColumnStats::valueCount).sum();
        if (values <= 0) {
            return OptionalDouble.empty();
        }
        return OptionalDouble.of(clamp((double) files.stream().mapToLong(ColumnStats::nullCount).sum() / values, 0, 1));
    }

    private static OptionalDouble distinctPartitionValues(TableLayout table, ScanColumn column, List<FileSlice> sample, double scale)
    {
        // With several partition fields, a sample does not show in which field the other partitions differ.
        if (!table.partitions().isPartitionColumn(column) || (scale > 1 && table.partitions().fields().size() > 1)) {
            return OptionalDouble.empty();
        }
        long distinct = sample.stream()
                .map(FileSlice::partition)
                .distinct()
                .flatMap(partition -> table.partitions().possibleValues(partition).getDomains().map(domains -> domains.get(column)).stream())
                .distinct()
                .count();
        return distinct == 0 ? OptionalDouble.empty() : OptionalDouble.of(distinct * scale);
    }
}
