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
import com.google.common.collect.Maps;
import io.hudimor.reader.format.ColumnarFile.Bounds;
import io.hudimor.reader.format.ColumnarFile.ValueCounts;
import io.hudimor.reader.format.FormatOptions;
import io.hudimor.reader.index.TableEstimate.ColumnEstimate;
import io.hudimor.reader.read.SliceFiles;
import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.MetaColumns;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.storage.Storage;
import io.trino.spi.TrinoException;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;

import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.slice.SizeOf.instanceSize;
import static io.hudimor.reader.schema.TrinoTypes.trinoType;
import static java.lang.Math.clamp;
import static java.lang.Math.floor;
import static java.lang.Math.max;
import static java.lang.Math.min;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;

/**
 * Estimates the distinct values, nulls and ranges of columns from the footers and dictionaries of a few base files.
 */
public final class FooterSample
{
    private static final int FILES = 3;
    private static final int MAX_COLUMNS = 32;
    private static final int ENTRY_SIZE = instanceSize(ColumnFacts.class) + instanceSize(ValueCounts.class) + instanceSize(Bounds.class);

    private record ColumnFacts(Optional<ValueCounts> counts, Optional<Bounds> bounds) {}

    private record FileFacts(Map<ScanColumn, ColumnFacts> columns) {}

    private FooterSample() {}

    /**
     * Fills in what an estimate lacks. A file that cannot be read adds nothing.
     *
     * @param scale says how many times larger the table is than the sample
     */
    public static TableEstimate complete(TableEstimate estimate, IndexServices services, Storage storage, TableLayout table, List<FileSlice> sample, double scale)
    {
        List<FileSlice> withBase = sample.stream()
                .filter(slice -> slice.base().isPresent())
                .sorted(comparing(FileSlice::partition).thenComparing(slice -> slice.base().orElseThrow().parsedName().instant()))
                .collect(toImmutableList());
        // The first and the last file are taken, as they have the extremes of a column that follows time.
        int size = min(FILES, withBase.size());
        List<FileSlice> chosen = IntStream.range(0, size).mapToObj(index -> withBase.get(index * (withBase.size() - 1) / max(1, size - 1))).collect(toImmutableList());
        List<ScanColumn> columns = estimate.columns().keySet().stream()
                .filter(column -> !MetaColumns.LEADING.contains(column.dottedPath()) && trinoType(column.type()).getTypeParameters().isEmpty())
                .limit(MAX_COLUMNS)
                .collect(toImmutableList());
        List<FileFacts> files = services.inParallel(chosen, slice -> facts(services, new SliceFiles(storage, table, slice, FormatOptions.DEFAULT), columns));

        Map<ScanColumn, ColumnEstimate> completed = new LinkedHashMap<>(estimate.columns());
        for (ScanColumn column : columns) {
            List<ColumnFacts> facts = files.stream().flatMap(file -> Stream.ofNullable(file.columns().get(column))).collect(toImmutableList());
            completed.computeIfPresent(column, (_, known) -> complete(known, column, facts, estimate.rows(), scale == 1 && size == sample.size()));
        }
        return new TableEstimate(estimate.rows(), completed);
    }

    private static FileFacts facts(IndexServices services, SliceFiles files, List<ScanColumn> columns)
    {
        FileSlice slice = files.slice();
        try {
            return services.files().get(
                    FileFacts.class,
                    Storage.resolve(files.table().location(), slice.partition()),
                    slice.firstFile(),
                    () -> {
                        Iterator<ColumnFacts> facts = services.inParallel(columns, column -> new ColumnFacts(files.baseCounts(column), files.baseBounds(column))).iterator();
                        return new FileFacts(Maps.toMap(columns, _ -> facts.next()));
                    },
                    file -> (long) ENTRY_SIZE * file.columns().size());
        }
        catch (TrinoException _) {
            // A scan that needs the file reports it.
            return new FileFacts(ImmutableMap.of());
        }
    }

    private static ColumnEstimate complete(ColumnEstimate known, ScanColumn column, List<ColumnFacts> files, double rows, boolean hasAllFiles)
    {
        List<ValueCounts> counts = files.stream().flatMap(file -> file.counts().stream()).collect(toImmutableList());
        List<Bounds> bounds = files.stream().flatMap(file -> file.bounds().stream()).collect(toImmutableList());
        double values = counts.stream().mapToLong(ValueCounts::values).sum();
        if (values == 0) {
            return known;
        }
        double nulls = known.nullsFraction().orElse(clamp(counts.stream().mapToLong(ValueCounts::nulls).sum() / values, 0, 1));
        boolean isClustered = bounds.size() > 1 && (bounds.getFirst().maximum() < bounds.getLast().minimum() || bounds.getLast().maximum() < bounds.getFirst().minimum());
        double present = rows * (1 - nulls);
        double distinct = min(present, column.type() == HudiType.Scalar.BOOLEAN ? 2 : distinctValues(counts, rows, isClustered));

        ValueSet range = known.values();
        if (bounds.size() == files.size()) {
            long lowest = bounds.stream().mapToLong(Bounds::minimum).min().orElseThrow();
            long highest = bounds.stream().mapToLong(Bounds::maximum).max().orElseThrow();
            distinct = min(distinct, (double) highest - lowest + 1);
            // Where files hold different ranges, those that were not sampled can lie outside, and a range that is too narrow misleads more than none.
            if (range.isAll() && lowest <= highest && (hasAllFiles || !isClustered || column.type() == HudiType.Scalar.DATE)) {
                range = ValueSet.ofRanges(Range.range(range.getType(), lowest, true, highest, true));
            }
        }
        return new ColumnEstimate(OptionalDouble.of(nulls), OptionalDouble.of(known.distinctValues().orElse(floor(distinct))), range);
    }

    private static double distinctValues(List<ValueCounts> counts, double rows, boolean isClustered)
    {
        ValueCounts largest = Collections.max(counts, comparingLong(ValueCounts::values));
        // A writer gives up a dictionary when most values are distinct.
        if (largest.distinct().isEmpty()) {
            return rows;
        }
        double distinct = largest.distinct().orElseThrow();
        boolean growsWithRows = isClustered || distinct > (largest.values() - largest.nulls()) / 2.0;
        return growsWithRows ? max(distinct, distinct * rows / largest.values()) : distinct;
    }
}
