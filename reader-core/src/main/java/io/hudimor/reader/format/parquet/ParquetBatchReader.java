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
import io.hudimor.reader.format.BatchReader;
import io.hudimor.reader.format.LibraryPage;
import io.hudimor.reader.format.RowBatch;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.parquet.Column;
import io.trino.parquet.ParquetDataSource;
import io.trino.parquet.ParquetReaderOptions;
import io.trino.parquet.predicate.TupleDomainParquetPredicate;
import io.trino.parquet.reader.ParquetReader;
import io.trino.parquet.reader.RowGroupInfo;
import io.trino.spi.connector.SourcePage;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.internal.filter2.columnindex.ColumnIndexFilter;
import org.apache.parquet.internal.filter2.columnindex.RowRanges;
import org.joda.time.DateTimeZone;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.hudimor.reader.error.FileErrors.undecodable;
import static io.trino.memory.context.AggregatedMemoryContext.newSimpleAggregatedMemoryContext;
import static java.lang.Math.toIntExact;
import static java.util.Objects.requireNonNull;

/**
 * Trino's Parquet reader, with row numbers that stay right when a column index skips pages. The reader's own do not.
 */
final class ParquetBatchReader
        implements BatchReader
{
    private final String file;
    private final AggregatedMemoryContext memory = newSimpleAggregatedMemoryContext();
    private final ParquetReader reader;
    private final Optional<KeyColumn> keys;
    // These are the rows that the reader has yet to return, in order.
    private final Deque<Rows> remaining = new ArrayDeque<>();

    private record Rows(int start, int end) {}

    ParquetBatchReader(Optional<String> createdBy, List<Column> columns, List<RowGroupInfo> rowGroups, ParquetDataSource source, ParquetReaderOptions options, TupleDomainParquetPredicate predicate, Optional<KeyColumn> keys)
            throws IOException
    {
        file = source.getId().toString();
        this.keys = keys;
        Optional<FilterPredicate> filter = options.isUseColumnIndex() ? predicate.toParquetFilter(DateTimeZone.UTC) : Optional.empty();
        Set<ColumnPath> paths = ParquetReader.getPrimitiveFields(Lists.transform(columns, Column::field)).stream()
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
        reader = new ParquetReader(
                createdBy,
                columns,
                false,
                rowGroups,
                source,
                DateTimeZone.UTC,
                memory,
                options,
                failure -> undecodable(source.getId().toString(), failure),
                Optional.of(predicate),
                Optional.empty(),
                Optional.empty());
    }

    @Override
    public @Nullable RowBatch next()
    {
        if (remaining.isEmpty()) {
            return null;
        }
        try {
            SourcePage page = requireNonNull(reader.nextPage(), "it has fewer rows than its footer says");
            return number(keys.isPresent() ? keys.get().prependTo(page) : new LibraryPage(file, page));
        }
        catch (IOException | RuntimeException e) {
            throw undecodable(file, e);
        }
    }

    private RowBatch number(SourcePage page)
    {
        int first = remaining.getFirst().start();
        int size = page.getPositionCount();
        if (size <= remaining.getFirst().end() - first) {
            take(size);
            return new RowBatch(page, first);
        }
        int[] offsets = new int[size];
        for (int position = 0; position < size; ) {
            Rows taken = take(size - position);
            for (int row = taken.start(); row < taken.end(); row++, position++) {
                offsets[position] = row - first;
            }
        }
        return new RowBatch(page, first, offsets);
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
        return memory.getBytes() + keys.map(KeyColumn::retainedBytes).orElse(0L);
    }

    @Override
    public void close()
    {
        try {
            reader.close();
        }
        catch (IOException e) {
            throw undecodable(file, e);
        }
    }
}
