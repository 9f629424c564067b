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

import io.hudimor.reader.schema.ScanColumn;
import io.trino.spi.predicate.TupleDomain;

import java.util.function.Predicate;

import static java.util.Objects.requireNonNull;

/**
 * Tells every planner which partitions can show a row that matches a predicate. Thread-safe.
 */
public final class PartitionFilter
        implements Predicate<String>
{
    private final PartitionScheme scheme;
    private final TupleDomain<ScanColumn> predicate;

    public PartitionFilter(PartitionScheme scheme, TupleDomain<ScanColumn> predicate)
    {
        this.scheme = requireNonNull(scheme, "scheme is null");
        this.predicate = predicate.filter((column, _) -> scheme.isSpelledByFolders(column));
    }

    @Override
    public boolean test(String partition)
    {
        return predicate.isAll() || (!predicate.isNone() && predicate.overlaps(scheme.possibleValues(partition, predicate.getDomains().orElseThrow()::containsKey)));
    }

    /**
     * Returns whether a folder, at any depth, can be or hold a matching partition.
     */
    public boolean mayMatchBelow(String folder)
    {
        return predicate.isAll() || predicate.overlaps(scheme.possibleValuesBelow(folder));
    }
}
