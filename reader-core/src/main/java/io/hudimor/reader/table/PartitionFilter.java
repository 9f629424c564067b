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

import com.google.common.collect.ImmutableList;
import io.hudimor.reader.schema.ScanColumn;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;

import java.util.List;
import java.util.function.Predicate;

import static io.airlift.slice.Slices.utf8Slice;

/**
 * Tells every planner which partitions can show a row that a query wants. Thread-safe.
 */
public interface PartitionFilter
        extends Predicate<String>
{
    /**
     * Returns whether a folder, at any depth, can be or hold a matching partition.
     */
    boolean mayMatchBelow(String folder);

    /**
     * Returns how many levels of a path the filter says something about. A listing descends no further.
     */
    int levels();

    static PartitionFilter of(PartitionScheme scheme, TupleDomain<ScanColumn> predicate)
    {
        return new FolderBounds(scheme, ImmutableList.of()).filter(predicate);
    }

    /**
     * Returns a filter that keeps the partitions whose paths are among some texts.
     */
    static PartitionFilter ofPaths(PartitionScheme scheme, Domain paths)
    {
        return of(
                partition -> paths.includesNullableValue(utf8Slice(partition)),
                folder -> folder.isEmpty() || paths.includesNullableValue(utf8Slice(folder)) || paths.getValues().overlaps(ValueSet.ofRanges(FolderSpellings.startingWith(folder + '/'))),
                paths.isAll() ? 0 : scheme.fields().size());
    }

    static PartitionFilter allOf(List<PartitionFilter> filters)
    {
        return of(
                partition -> filters.stream().allMatch(filter -> filter.test(partition)),
                folder -> filters.stream().allMatch(filter -> filter.mayMatchBelow(folder)),
                filters.stream().mapToInt(PartitionFilter::levels).max().orElse(0));
    }

    static PartitionFilter of(Predicate<String> partitions, Predicate<String> folders, int levels)
    {
        return new PartitionFilter()
        {
            @Override
            public boolean test(String partition)
            {
                return partitions.test(partition);
            }

            @Override
            public boolean mayMatchBelow(String folder)
            {
                return folders.test(folder);
            }

            @Override
            public int levels()
            {
                return levels;
            }
        };
    }
}
