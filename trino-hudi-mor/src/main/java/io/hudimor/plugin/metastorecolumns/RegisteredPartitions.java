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
package io.hudimor.plugin.metastorecolumns;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.airlift.slice.Slices;
import io.hudimor.plugin.catalog.RegisteredPartition;
import io.hudimor.plugin.catalog.TableCatalog;
import io.hudimor.plugin.catalog.TableEntry;
import io.hudimor.reader.scan.RowCondition;
import io.hudimor.reader.scan.TableColumn;
import io.hudimor.reader.scan.VirtualColumn;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;

import java.util.List;
import java.util.Map;
import java.util.Optional;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_INVALID_METADATA;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * The partitions of a metastore's entry that a scan's filters allow. A folder that the metastore lacks has no values, and is not read.
 */
public final class RegisteredPartitions
{
    private final Map<String, List<String>> valuesByFolder;

    public RegisteredPartitions(ConnectorSession session, TableCatalog catalog, TableEntry entry, TupleDomain<TableColumn> filter, List<RowCondition> conditions)
    {
        List<RegisteredPartition> wanted = catalog.registeredPartitions(session, entry, values -> mayPass(filter, conditions, values), Integer.MAX_VALUE);
        this.valuesByFolder = wanted.stream().collect(toImmutableMap(RegisteredPartition::folder, RegisteredPartition::values, (first, second) -> {
            throw new TrinoException(HUDI_INVALID_METADATA, "The metastore has one folder of table %s as both partition %s and %s. Drop one of them".formatted(entry.name(), first, second));
        }));
    }

    public TupleDomain<TableColumn> asFilter()
    {
        ValueSet folders = ValueSet.copyOf(VARCHAR, valuesByFolder.keySet().stream().map(Slices::utf8Slice).collect(toImmutableList()));
        return TupleDomain.withColumnDomains(ImmutableMap.of(VirtualColumn.PARTITION.column(), Domain.create(folders, false)));
    }

    public Optional<List<String>> valuesOf(String folder)
    {
        return Optional.ofNullable(valuesByFolder.get(folder));
    }

    private static boolean mayPass(TupleDomain<TableColumn> filter, List<RowCondition> conditions, List<String> values)
    {
        boolean isInDomains = !filter.isNone() && filter.getDomains().orElseThrow().entrySet().stream()
                .filter(domain -> MetastoreColumns.isPartitionValue(domain.getKey()))
                .allMatch(domain -> domain.getValue().includesNullableValue(MetastoreColumns.partitionValue(domain.getKey(), values).getValue()));
        return isInDomains && conditions.stream()
                .filter(condition -> !condition.columns().isEmpty() && condition.columns().stream().allMatch(MetastoreColumns::isPartitionValue))
                .noneMatch(condition -> condition.test(Maps.toMap(condition.columns(), column -> MetastoreColumns.partitionValue(column, values))) == RowCondition.Outcome.FAILS);
    }
}
