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
 * What an index of statistics has on some columns in the files of some slices.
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
        this.stats = index.lookUp(ColumnStats.PAYLOAD, keys);
    }

    /**
     * United over all files, as a merged row can take each column from another.
     */
    Domain possibleValues(FileSlice slice, ScanColumn column)
    {
        Type type = trinoType(column.type());
        return slice.files()
                .map(file -> find(slice, file, column).map(found -> found.possibleValues(column.type())).orElseGet(() -> Domain.all(type)))
                .reduce(Domain.none(type), Domain::union);
    }

    /**
     * Empty unless the statistics cover all rows of the file.
     */
    Optional<ColumnStats> find(FileSlice slice, ListedFile file, ScanColumn column)
    {
        Optional<Long> rows = stored(RECORD_KEY_COLUMN, slice, file).map(ColumnStats::valueCount);
        return stored(column, slice, file)
                // No values may also mean a type that Hudi keeps no statistics of
                .filter(found -> rows.map(count -> count == found.valueCount()).orElse(found.valueCount() > 0))
                .filter(found -> writes.isWholeFile(slice, file, found.valueCount()));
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
