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

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.storage.ListedFile;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.Type;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

import static io.hudimor.reader.schema.MetaColumns.RECORD_KEY_COLUMN;
import static io.hudimor.reader.schema.TrinoTypes.trinoType;

/**
 * The statistics of some columns in the files of some slices, from {@code column_stats} or from an expression index.
 */
final class SliceStats
{
    static final String COLUMN_STATS = "column_stats";

    private final ActiveWrites writes;
    private final Map<ScanColumn, String> columnKeys;
    private final Map<String, List<String>> fileKeys = new HashMap<>();
    private final Map<String, ColumnStats> stats;

    SliceStats(Index index, ActiveWrites writes, Set<ScanColumn> columns, List<FileSlice> slices)
    {
        this.writes = writes;
        this.columnKeys = Maps.toMap(Sets.union(columns, ImmutableSet.of(RECORD_KEY_COLUMN)), HashedKeys::ofColumn);
        List<String> keys = new ArrayList<>();
        for (FileSlice slice : slices) {
            slice.files().forEach(file -> columnKeys.keySet().forEach(column -> keys(column, slice, file).forEach(keys::add)));
        }
        this.stats = index.lookUp(ColumnStats.DECODER, keys);
    }

    /**
     * Returns the values that a column can hold in any file of the slice. Files are not tested one by one, as a merged row can take each column from another file.
     */
    Domain possibleValues(FileSlice slice, ScanColumn column)
    {
        Type type = trinoType(column.type());
        return slice.files()
                .map(file -> find(slice, file, column).map(found -> found.possibleValues(column.type())).orElseGet(() -> Domain.all(type)))
                .reduce(Domain.none(type), Domain::union);
    }

    /**
     * Returns a column's statistics in one file, or empty unless they cover all its rows.
     */
    Optional<ColumnStats> find(FileSlice slice, ListedFile file, ScanColumn column)
    {
        Optional<ColumnStats> found = stored(column, slice, file);
        if (found.isEmpty()) {
            return Optional.empty();
        }
        long values = found.get().valueCount();
        Optional<ColumnStats> recordKeys = stored(RECORD_KEY_COLUMN, slice, file);
        // Hudi counts no values for a type that it keeps no statistics of, so only the keys can show that a file has no rows.
        boolean countsAllRows = recordKeys.isPresent() ? recordKeys.get().valueCount() == values : values > 0;
        return countsAllRows && writes.isWholeFile(slice, file, values) ? found : Optional.empty();
    }

    private Optional<ColumnStats> stored(ScanColumn column, FileSlice slice, ListedFile file)
    {
        return keys(column, slice, file).flatMap(key -> Stream.ofNullable(stats.get(key))).reduce(ColumnStats::plus);
    }

    private Stream<String> keys(ScanColumn column, FileSlice slice, ListedFile file)
    {
        return fileKeys.computeIfAbsent(slice.partition() + "/" + file.name(), _ -> HashedKeys.ofFile(slice.partition(), file)).stream()
                .map(key -> columnKeys.get(column) + key);
    }
}
