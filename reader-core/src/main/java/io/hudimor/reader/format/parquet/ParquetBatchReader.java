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
package io.hudimor.reader.format.parquet;

import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import io.hudimor.reader.format.BatchReader;
import io.hudimor.reader.format.LibraryPage;
import io.hudimor.reader.format.RowBatch;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.parquet.Column;
import io.trino.parquet.DiskRange;
import io.trino.parquet.ParquetDataSource;
import io.trino.parquet.ParquetReaderOptions;
import io.trino.parquet.PrimitiveField;
import io.trino.parquet.crypto.FileDecryptionContext;
import io.trino.parquet.metadata.ColumnChunkMetadata;
import io.trino.parquet.predicate.TupleDomainParquetPredicate;
import io.trino.parquet.reader.ChunkedInputStream;
import io.trino.parquet.reader.ParquetReader;
import io.trino.parquet.reader.RowGroupInfo;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.TupleDomain;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.internal.filter2.columnindex.ColumnIndexFilter;
import org.apache.parquet.internal.filter2.columnindex.RowRanges;
import org.joda.time.DateTimeZone;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.hudimor.reader.error.FileErrors.undecodable;
import static io.trino.memory.context.AggregatedMemoryContext.newSimpleAggregatedMemoryContext;
import static java.lang.Math.clamp;
import static java.lang.Math.min;
import static java.lang.Math.toIntExact;
import static java.util.Objects.requireNonNull;

/**
 * Reads some row groups of a Parquet file. Flat columns are decoded here, and the others by Trino's reader.
 * Row numbers stay right when a column index skips pages, which those of Trino's reader do not.
 */
final class ParquetBatchReader
        implements BatchReader
{
    // Trino's reader fetches only the pages that a column index leaves. That pays more than faster decoding where it leaves few.
    private static final int MAX_ROWS_PER_KEPT_ROW = 4;

    private final String file;
    private final ParquetDataSource source;
    private final AggregatedMemoryContext memory = newSimpleAggregatedMemoryContext();
    private final List<Optional<FlatColumn>> columns = new ArrayList<>();
    private final List<FlatColumn> flatColumns;
    private final List<EarlyFilter> filters = new ArrayList<>();
    private final @Nullable ParquetReader others;
    private final int batchRows;
    // These are the rows that the reader has yet to return, in order.
    private final Deque<Rows> remaining = new ArrayDeque<>();

    private final Map<String, Long> counts = new HashMap<>();

    private record Rows(int start, int end) {}

    /**
     * @param domains the conditions from which {@code predicate} was made
     */
    ParquetBatchReader(
            Optional<String> createdBy,
            List<Column> wanted,
            List<RowGroupInfo> rowGroups,
            ParquetDataSource source,
            ParquetReaderOptions options,
            TupleDomain<ColumnDescriptor> domains,
            TupleDomainParquetPredicate predicate,
            Optional<FileDecryptionContext> decryption)
            throws IOException
    {
        this.file = source.getId().toString();
        this.source = source;
        findRows(wanted, rowGroups, options.isUseColumnIndex() ? predicate.toParquetFilter(DateTimeZone.UTC) : Optional.empty());
        long keptRows = remaining.stream().mapToLong(rows -> rows.end() - rows.start()).sum();
        boolean keepsFewRows = keptRows * MAX_ROWS_PER_KEPT_ROW < rowGroups.stream().mapToLong(group -> group.prunedBlockMetadata().getRowCount()).sum();

        count(wanted, rowGroups, keptRows);
        List<Column> notFlat = new ArrayList<>();
        for (Column column : wanted) {
            Optional<FlatColumn> flat = keepsFewRows || decryption.isPresent() ? Optional.empty() : FlatColumn.of(column, rowGroups, createdBy, source.getId(), options);
            if (flat.isEmpty()) {
                notFlat.add(column);
            }
            else {
                ColumnDescriptor descriptor = ((PrimitiveField) column.field()).getDescriptor();
                EarlyFilter.of(columns.size(), domains.getDomain(descriptor, column.field().getType())).ifPresent(filters::add);
            }
            columns.add(flat);
        }
        this.flatColumns = columns.stream().flatMap(Optional::stream).collect(toImmutableList());
        Map<DiskRange, ChunkedInputStream> inputs = source.planRead(Multimaps.index(flatColumns.stream().flatMap(FlatColumn::ranges).iterator(), range -> range), memory);
        flatColumns.forEach(column -> column.readFrom(inputs));
        double bytesPerRow = 1 + flatColumns.stream().mapToDouble(FlatColumn::bytesPerRow).sum();
        this.batchRows = clamp((long) (options.getMaxReadBlockSize().toBytes() / bytesPerRow), 1, options.getMaxReadBlockRowCount());

        if (notFlat.isEmpty()) {
            this.others = null;
            return;
        }
        // Trino's reader skips pages only by conditions on its own columns, and its rows must be the ones that are numbered here.
        remaining.clear();
        findRows(notFlat, rowGroups, flatColumns.isEmpty() && options.isUseColumnIndex() ? predicate.toParquetFilter(DateTimeZone.UTC) : Optional.empty());
        this.others = new ParquetReader(
                createdBy,
                notFlat,
                false,
                rowGroups,
                source,
                DateTimeZone.UTC,
                memory,
                ParquetReaderOptions.builder(options).withMaxReadBlockRowCount(batchRows).build(),
                failure -> undecodable(source.getId().toString(), failure),
                Optional.of(predicate).filter(_ -> flatColumns.isEmpty()),
                Optional.empty(),
                decryption);
    }

    private void count(List<Column> read, List<RowGroupInfo> rowGroups, long keptRows)
            throws IOException
    {
        counts.put(ParquetReader.COLUMN_INDEX_ROWS_FILTERED, rowGroups.stream().mapToLong(group -> group.prunedBlockMetadata().getRowCount()).sum() - keptRows);
        for (PrimitiveField field : ParquetReader.getPrimitiveFields(Lists.transform(read, Column::field))) {
            for (RowGroupInfo group : rowGroups) {
                ColumnChunkMetadata chunk = group.prunedBlockMetadata().getColumnChunkMetaData(field.getDescriptor());
                counts.merge(ParquetReader.PARQUET_CODEC_METRIC_PREFIX + chunk.getCodec().name(), chunk.getTotalSize(), Long::sum);
            }
        }
    }

    @Override
    public Map<String, Long> formatCounts()
    {
        return counts;
    }

    private void findRows(List<Column> read, List<RowGroupInfo> rowGroups, Optional<FilterPredicate> filter)
    {
        Set<ColumnPath> paths = ParquetReader.getPrimitiveFields(Lists.transform(read, Column::field)).stream()
                .map(field -> ColumnPath.get(field.getDescriptor().getPath()))
                .collect(toImmutableSet());
        for (RowGroupInfo group : rowGroups) {
            int first = toIntExact(group.fileRowOffset());
            long count = group.prunedBlockMetadata().getRowCount();
            RowRanges kept = filter.isPresent() && group.columnIndexStore().isPresent()
                    ? ColumnIndexFilter.calculateRowRanges(FilterCompat.get(filter.get()), group.columnIndexStore().get(), paths, count)
                    : RowRanges.createSingle(count);
            kept.getRanges().forEach(range -> remaining.add(new Rows(first + toIntExact(range.from), first + toIntExact(range.to) + 1)));
        }
    }

    @Override
    public @Nullable RowBatch next()
    {
        try {
            while (!remaining.isEmpty()) {
                RowBatch batch = nextRows();
                filters.forEach(filter -> filter.apply(batch));
                if (batch.size() > 0) {
                    return batch;
                }
            }
            return null;
        }
        catch (IOException | RuntimeException e) {
            throw undecodable(file, e);
        }
    }

    private RowBatch nextRows()
            throws IOException
    {
        Rows next = remaining.getFirst();
        flatColumns.forEach(column -> column.advanceTo(next.start()));
        SourcePage page = others == null
                ? SourcePage.create(min(batchRows, next.end() - next.start()))
                : new LibraryPage(file, requireNonNull(others.nextPage(), "it has fewer rows than its footer says"));
        int[] offsets = takeOffsets(page.getPositionCount());
        return new RowBatch(flatColumns.isEmpty() ? page : new ParquetPage(file, columns, page, next.start(), offsets), next.start(), offsets);
    }

    /**
     * Takes the next rows, and returns their offsets from the first, or null if they follow one another.
     */
    private int @Nullable [] takeOffsets(int size)
    {
        int first = remaining.getFirst().start();
        if (size <= remaining.getFirst().end() - first) {
            take(size);
            return null;
        }
        int[] offsets = new int[size];
        for (int position = 0; position < size; ) {
            Rows taken = take(size - position);
            for (int row = taken.start(); row < taken.end(); row++, position++) {
                offsets[position] = row - first;
            }
        }
        return offsets;
    }

    private Rows take(int most)
    {
        Rows rows = remaining.removeFirst();
        if (rows.end() - rows.start() <= most) {
            return rows;
        }
        remaining.addFirst(new Rows(rows.start() + most, rows.end()));
        return new Rows(rows.start(), rows.start() + most);
    }

    @Override
    public long retainedBytes()
    {
        long bytes = memory.getBytes();
        for (FlatColumn column : flatColumns) {
            bytes += column.retainedBytes();
        }
        return bytes;
    }

    @Override
    public void close()
    {
        try (source; ParquetReader _ = others) {
            flatColumns.forEach(column -> column.advanceTo(Integer.MAX_VALUE));
        }
        catch (IOException e) {
            throw undecodable(file, e);
        }
    }
}
