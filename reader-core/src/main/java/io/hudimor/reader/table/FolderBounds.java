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
package io.hudimor.reader.table;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.hudimor.reader.schema.ScanColumn;
import io.trino.spi.predicate.TupleDomain;

import java.util.List;
import java.util.Map;
import java.util.Set;

import static java.util.Objects.requireNonNull;

/**
 * The values that a folder's name allows its rows: those that it spells, and the times that it stands for. Thread-safe.
 */
public final class FolderBounds
{
    private final PartitionScheme scheme;
    private final Map<ScanColumn, TimeFolders> timeFolders;

    public FolderBounds(PartitionScheme scheme, List<TimeFolders> timeFolders)
    {
        this.scheme = requireNonNull(scheme, "scheme is null");
        this.timeFolders = Maps.uniqueIndex(timeFolders, TimeFolders::column);
    }

    public boolean bounds(ScanColumn column)
    {
        return scheme.isSpelledByFolders(column) || timeFolders.containsKey(column);
    }

    /**
     * Returns a filter that keeps the partitions which can show a row that matches the predicate.
     */
    public PartitionFilter filter(TupleDomain<ScanColumn> predicate)
    {
        TupleDomain<ScanColumn> bounded = predicate.filter((column, _) -> bounds(column));
        if (bounded.isAll() || bounded.isNone()) {
            return PartitionFilter.of(_ -> bounded.isAll(), _ -> bounded.isAll(), 0);
        }
        Set<ScanColumn> columns = bounded.getDomains().orElseThrow().keySet();
        return PartitionFilter.of(partition -> bounded.overlaps(valuesIn(partition, columns)), folder -> bounded.overlaps(valuesBelow(folder)), levels(columns));
    }

    /**
     * Returns the values that some columns can show in a partition. It may allow more than they do show, and never fewer.
     */
    public TupleDomain<ScanColumn> valuesIn(String partition, Set<ScanColumn> columns)
    {
        Map<ScanColumn, TimeFolders> wanted = Maps.filterKeys(timeFolders, columns::contains);
        return scheme.possibleValues(partition, columns::contains)
                .intersect(TupleDomain.withColumnDomains(ImmutableMap.copyOf(Maps.transformValues(wanted, times -> times.valuesIn(partition)))));
    }

    /**
     * Returns values that cover {@link #valuesIn} of the folder and of every partition below it.
     */
    public TupleDomain<ScanColumn> valuesBelow(String folder)
    {
        return scheme.possibleValuesBelow(folder)
                .intersect(TupleDomain.withColumnDomains(ImmutableMap.copyOf(Maps.transformValues(timeFolders, times -> times.valuesBelow(folder)))));
    }

    /**
     * Returns how many levels of a path say something about these columns.
     */
    public int levels(Set<ScanColumn> columns)
    {
        return columns.stream()
                .mapToInt(column -> scheme.levelsUpTo(column) + (timeFolders.containsKey(column) ? timeFolders.get(column).levels() - 1 : 0))
                .max()
                .orElse(0);
    }
}
