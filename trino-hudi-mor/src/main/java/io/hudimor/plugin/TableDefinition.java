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
package io.hudimor.plugin;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.hudimor.plugin.catalog.TableEntry;
import io.hudimor.reader.scan.TableColumn;
import io.hudimor.reader.scan.TableSchema;
import io.hudimor.reader.scan.VirtualColumn;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.session.PropertyMetadata;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.hudimor.plugin.catalog.TableEntry.LOCATION_PROPERTY;
import static io.trino.spi.session.PropertyMetadata.stringProperty;
import static java.util.Comparator.comparingInt;
import static java.util.Locale.ENGLISH;

/**
 * A table as {@code SELECT *} and {@code SHOW CREATE TABLE} present it.
 */
final class TableDefinition
{
    private static final String PARTITIONED_BY = "partitioned_by";

    static final List<PropertyMetadata<?>> PROPERTIES = ImmutableList.of(
            stringProperty(LOCATION_PROPERTY, "Location of the table's folder", null, false),
            NameListProperty.of(PARTITIONED_BY, "Partition columns", ImmutableList.of()));

    private TableDefinition() {}

    static ConnectorTableMetadata describe(ConnectorSession session, TableEntry entry, TableSchema schema)
    {
        List<String> partitionColumns = schema.partitionColumns();
        List<String> hidden = StockSessionProperties.columnsToHide(session);
        List<ColumnMetadata> shown = columns(schema)
                .map(column -> describe(schema, column))
                .filter(column -> !hidden.contains(column.getName()))
                .map(column -> ColumnMetadata.builderFrom(column).setComment(Optional.ofNullable(entry.columnComments().get(column.getName()))).build())
                .sorted(comparingInt(column -> entry.partitionsLast() ? partitionColumns.indexOf(column.getName()) : 0))
                .collect(toImmutableList());

        ImmutableMap.Builder<String, Object> properties = ImmutableMap.<String, Object>builder().put(LOCATION_PROPERTY, entry.location().toString());
        if (!partitionColumns.isEmpty()) {
            properties.put(PARTITIONED_BY, partitionColumns);
        }
        return new ConnectorTableMetadata(entry.name(), shown, properties.buildOrThrow(), entry.comment());
    }

    static ColumnMetadata describe(TableSchema schema, TableColumn column)
    {
        ColumnMetadata.Builder metadata = ColumnMetadata.builder().setName(column.name()).setType(column.type());
        VirtualColumn virtual = VirtualColumn.of(column).orElse(null);
        if (virtual == null) {
            // A column that has no Trino type is hidden, so that it does not block SELECT *.
            return metadata.setHidden(!schema.isReadable(column)).build();
        }
        if (VirtualColumn.OF_CHANGES.contains(virtual)) {
            return metadata.setName("_" + virtual.name().toLowerCase(ENGLISH)).build();
        }
        return metadata.setHidden(true).build();
    }

    static Map<String, ColumnHandle> handlesByName(TableSchema schema)
    {
        return columns(schema).collect(toImmutableMap(column -> column.name().toLowerCase(ENGLISH), HudiColumnHandle::new));
    }

    private static Stream<TableColumn> columns(TableSchema schema)
    {
        return Stream.concat(schema.columns().stream(), VirtualColumn.OF_FILES.stream().map(VirtualColumn::column));
    }
}
