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
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import io.hudimor.plugin.catalog.RegisteredColumn;
import io.hudimor.reader.scan.TableColumn;
import io.hudimor.reader.scan.TableSchema;
import io.trino.spi.predicate.NullableValue;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

import static io.trino.plugin.hive.util.HiveUtil.parsePartitionValue;
import static java.util.Locale.ENGLISH;

/**
 * Turns the columns of a metastore's entry into columns of a scan. One that the table has in the same type is the table's own, and prunes as that does.
 * Any other has a path of its kind and one more part, and is unknown to the reader.
 */
public final class MetastoreColumns
{
    /**
     * The second part is the name of the stored column.
     */
    static final String CONVERTED = "$converted";
    /**
     * The column is null in every row.
     */
    static final String ABSENT = "$absent";
    /**
     * The second part is the column's place among the entry's partition columns.
     */
    static final String PARTITION_VALUE = "$partition_value";

    private static final Set<String> KINDS = ImmutableSet.of(CONVERTED, ABSENT, PARTITION_VALUE);

    private MetastoreColumns() {}

    /**
     * Returns the columns by name, in the entry's order.
     */
    public static Map<String, TableColumn> of(List<RegisteredColumn> registered, TableSchema schema)
    {
        Map<String, TableColumn> stored = storedByName(schema);
        Map<String, TableColumn> columns = new LinkedHashMap<>();
        int partitionColumns = 0;
        for (RegisteredColumn column : registered) {
            TableColumn own = stored.get(column.name());
            if (column.isPartitionColumn()) {
                columns.put(column.name(), new TableColumn(ImmutableList.of(PARTITION_VALUE, String.valueOf(partitionColumns)), column.type()));
                partitionColumns++;
            }
            else if (own == null) {
                columns.put(column.name(), new TableColumn(ImmutableList.of(ABSENT, column.name()), column.type()));
            }
            else {
                columns.put(column.name(), own.type().equals(column.type()) ? own : new TableColumn(ImmutableList.of(CONVERTED, own.name()), column.type()));
            }
        }
        return columns;
    }

    public static boolean isOne(TableColumn column)
    {
        return KINDS.contains(column.path().getFirst());
    }

    public static boolean isPartitionValue(TableColumn column)
    {
        return column.path().getFirst().equals(PARTITION_VALUE);
    }

    /**
     * @param values those of one partition
     */
    static NullableValue partitionValue(TableColumn column, List<String> values)
    {
        String text = values.get(Integer.parseInt(column.path().getLast()));
        return parsePartitionValue(String.join("/", values), text, column.type());
    }

    static Map<String, TableColumn> storedByName(TableSchema schema)
    {
        return Maps.uniqueIndex(schema.columns(), column -> column.name().toLowerCase(ENGLISH));
    }
}
