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
import com.google.common.collect.Maps;
import io.hudimor.plugin.catalog.TableEntry;
import io.hudimor.plugin.metastorecolumns.MetastoreColumns;
import io.hudimor.reader.scan.TableColumn;
import io.hudimor.reader.scan.TableSchema;
import io.hudimor.reader.scan.VirtualColumn;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.session.PropertyMetadata;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.plugin.catalog.TableEntry.LOCATION_PROPERTY;
import static io.trino.plugin.hive.util.HiveUtil.columnExtraInfo;
import static io.trino.spi.session.PropertyMetadata.stringProperty;
import static java.util.Comparator.comparingInt;
import static java.util.Locale.ENGLISH;

/**
 * A table as {@code SELECT *} and {@code SHOW CREATE TABLE} present it.
 */
final class TableDefinition
{
    private static final String PARTITIONED_BY = "partitioned_by";

    private static final String TYPE = "type";
    private static final String RECORD_KEY = "record_key";
    private static final String ORDERING_FIELDS = "ordering_fields";
    private static final String MERGE_MODE = "merge_mode";

    static final List<PropertyMetadata<?>> PROPERTIES = ImmutableList.of(
            stringProperty(TYPE, "MERGE_ON_READ or COPY_ON_WRITE", null, false),
            NameListProperty.of(RECORD_KEY, "Fields of the record key", ImmutableList.of()),
            NameListProperty.of(ORDERING_FIELDS, "Fields that order the versions of a row", ImmutableList.of()),
            stringProperty(MERGE_MODE, "The merge mode, or the payload class of a table that has none", null, false),
            stringProperty(LOCATION_PROPERTY, "Location of the table's folder", null, false),
            NameListProperty.of(PARTITIONED_BY, "Partition columns", ImmutableList.of()));

    private TableDefinition() {}

    static ConnectorTableMetadata describe(ConnectorSession session, TableEntry entry, TableSchema schema)
    {
        return describe(session, entry, schema, ImmutableMap.of());
    }

    /**
     * @param registered the columns of the metastore, if they are shown in place of the table's
     */
    static ConnectorTableMetadata describe(ConnectorSession session, TableEntry entry, TableSchema schema, Map<String, TableColumn> registered)
    {
        List<String> partitionColumns = registered.isEmpty() ? schema.partitionColumns() : ImmutableList.copyOf(Maps.filterValues(registered, MetastoreColumns::isPartitionValue).keySet());
        List<String> hidden = StockSessionProperties.columnsToHide(session);
        List<ColumnMetadata> shown = columnsByName(schema, registered).entrySet().stream()
                .map(column -> ColumnMetadata.builderFrom(describe(schema, column.getValue())).setName(column.getKey()).build())
                .filter(column -> !hidden.contains(column.getName()))
                .map(column -> ColumnMetadata.builderFrom(column)
                        .setComment(Optional.ofNullable(entry.columnComments().get(column.getName())).or(column::getComment))
                        .setExtraInfo(columnExtraInfo(partitionColumns.contains(column.getName())))
                        .build())
                .sorted(comparingInt(column -> entry.partitionsLast() ? partitionColumns.indexOf(column.getName()) : 0))
                .collect(toImmutableList());

        ImmutableMap.Builder<String, Object> properties = ImmutableMap.<String, Object>builder().put(LOCATION_PROPERTY, entry.location().toString());
        properties.put(TYPE, schema.isMergeOnRead() ? "MERGE_ON_READ" : "COPY_ON_WRITE");
        properties.putAll(Maps.filterValues(
                ImmutableMap.of(PARTITIONED_BY, partitionColumns, RECORD_KEY, schema.recordKeyFields(), ORDERING_FIELDS, schema.orderingFields()),
                names -> !names.isEmpty()));
        schema.mergeMode().ifPresent(mode -> properties.put(MERGE_MODE, mode));
        return new ConnectorTableMetadata(entry.name(), shown, properties.buildOrThrow(), entry.comment());
    }

    static ColumnMetadata describe(TableSchema schema, TableColumn column)
    {
        ColumnMetadata.Builder metadata = ColumnMetadata.builder().setName(column.name()).setType(column.type());
        VirtualColumn virtual = VirtualColumn.of(column).orElse(null);
        if (MetastoreColumns.isOne(column)) {
            return metadata.build();
        }
        if (virtual == null) {
            // A column that has no Trino type is hidden, so that it does not block SELECT *.
            return metadata.setHidden(!schema.isReadable(column)).setComment(schema.comment(column)).build();
        }
        if (VirtualColumn.OF_CHANGES.contains(virtual)) {
            return metadata.setName("_" + virtual.name().toLowerCase(ENGLISH)).build();
        }
        return metadata.setHidden(true).build();
    }

    static Map<String, ColumnHandle> handlesByName(TableSchema schema)
    {
        return handlesByName(schema, ImmutableMap.of());
    }

    static Map<String, ColumnHandle> handlesByName(TableSchema schema, Map<String, TableColumn> registered)
    {
        return ImmutableMap.copyOf(Maps.transformValues(columnsByName(schema, registered), HudiColumnHandle::new));
    }

    private static Map<String, TableColumn> columnsByName(TableSchema schema, Map<String, TableColumn> registered)
    {
        Map<String, TableColumn> columns = new LinkedHashMap<>(registered);
        Stream.concat(registered.isEmpty() ? schema.columns().stream() : Stream.empty(), VirtualColumn.OF_FILES.stream().map(VirtualColumn::column))
                .forEach(column -> columns.put(column.name().toLowerCase(ENGLISH), column));
        return columns;
    }
}
