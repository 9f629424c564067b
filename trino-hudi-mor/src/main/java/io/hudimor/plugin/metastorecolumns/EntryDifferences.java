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

import com.google.common.collect.ImmutableList;
import io.hudimor.plugin.catalog.RegisteredColumn;
import io.hudimor.plugin.catalog.RegisteredPartition;
import io.hudimor.plugin.catalog.TableCatalog;
import io.hudimor.plugin.catalog.TableEntry;
import io.hudimor.reader.scan.TableColumn;
import io.hudimor.reader.scan.TableSchema;
import io.trino.spi.connector.ConnectorSession;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

import static io.trino.metastore.Partitions.unescapePathName;

/**
 * Finds where a query that was written for a metastore's entry could give another answer on the table's own columns.
 */
public final class EntryDifferences
{
    private static final int SAMPLED_PARTITIONS = 20;

    private EntryDifferences() {}

    public static List<String> of(ConnectorSession session, TableCatalog catalog, TableEntry entry, TableSchema schema)
    {
        List<RegisteredColumn> registered = catalog.registeredColumns(entry);
        if (registered.isEmpty()) {
            return ImmutableList.of();
        }
        Map<String, TableColumn> stored = new LinkedHashMap<>(MetastoreColumns.storedByName(schema));
        List<String> differences = new ArrayList<>();
        for (RegisteredColumn column : registered) {
            TableColumn own = stored.remove(column.name());
            if (own == null) {
                differences.add("only the metastore has column " + column.name());
            }
            else if (!own.type().getDisplayName().equalsIgnoreCase(column.type().getDisplayName())) {
                differences.add("column %s is %s in the metastore and %s in the table".formatted(column.name(), column.type().getDisplayName(), own.type().getDisplayName()));
            }
            else if (column.isPartitionColumn() && !schema.followsFolders(own)) {
                differences.add("column %s has its folder's value in the metastore, and can have another in the table".formatted(column.name()));
            }
        }
        stored.keySet().forEach(name -> differences.add("only the table has column " + name));
        if (registered.stream().anyMatch(RegisteredColumn::isPartitionColumn)) {
            catalog.registeredPartitions(session, entry, _ -> true, SAMPLED_PARTITIONS).stream()
                    .filter(partition -> !spelledBy(partition).equals(String.join("/", partition.values())))
                    .findFirst()
                    .ifPresent(partition -> differences.add("the metastore gives folder '%s' the partition values %s".formatted(partition.folder(), partition.values())));
        }
        return differences;
    }

    private static String spelledBy(RegisteredPartition partition)
    {
        return unescapePathName(partition.folder().replaceAll("(^|/)[^/=]+=", "$1"));
    }
}
