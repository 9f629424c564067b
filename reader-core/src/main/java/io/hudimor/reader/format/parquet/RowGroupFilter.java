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

import io.trino.parquet.ParquetCorruptionException;
import io.trino.parquet.ParquetDataSourceId;
import io.trino.parquet.predicate.TupleDomainParquetPredicate;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.statistics.Statistics;
import org.joda.time.DateTimeZone;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Trino's test of a row group, which here reads a dictionary only to look for listed values.
 * A range that a group's bounds do not rule out almost always holds some value of its dictionary, and finding that out takes a request and a sort.
 */
final class RowGroupFilter
        extends TupleDomainParquetPredicate
{
    private final TupleDomain<ColumnDescriptor> domains;

    RowGroupFilter(TupleDomain<ColumnDescriptor> domains, List<ColumnDescriptor> columns)
    {
        super(domains, columns, DateTimeZone.UTC);
        this.domains = domains;
    }

    @Override
    public Optional<List<ColumnDescriptor>> getIndexLookupCandidates(Map<ColumnDescriptor, Long> valueCounts, Map<ColumnDescriptor, Statistics<?>> statistics, ParquetDataSourceId id)
            throws ParquetCorruptionException
    {
        return super.getIndexLookupCandidates(valueCounts, statistics, id).map(columns -> columns.stream().filter(this::listsValues).toList());
    }

    private boolean listsValues(ColumnDescriptor column)
    {
        Domain domain = domains.getDomains().orElseThrow().get(column);
        return domain != null && domain.isNullableDiscreteSet();
    }
}
