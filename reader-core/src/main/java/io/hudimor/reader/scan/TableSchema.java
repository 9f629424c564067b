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
package io.hudimor.reader.scan;

import com.google.common.collect.ImmutableList;
import io.hudimor.reader.merge.MergeRules;
import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.schema.AvroSchemas;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.schema.TrinoTypes;
import io.trino.spi.predicate.TupleDomain;
import org.apache.avro.Schema;

import java.util.List;
import java.util.Optional;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.schema.TrinoTypes.opaquePart;
import static io.hudimor.reader.schema.TrinoTypes.trinoType;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static java.util.Locale.ENGLISH;

/**
 * A table's columns in Trino's types, as of the time of one scan.
 */
public final class TableSchema
{
    private final TableLayout layout;
    private final boolean showsTimeZones;

    TableSchema(TableLayout layout, boolean showsTimeZones)
    {
        this.layout = layout;
        this.showsTimeZones = showsTimeZones;
    }

    /**
     * Returns the stored columns, in order. One that is not {@linkplain #isReadable readable} has the type {@code varbinary}.
     */
    public List<TableColumn> columns()
    {
        return layout.schema().fields().stream()
                .map(field -> new TableColumn(ImmutableList.of(field.name()), hasTrinoType(field.type()) ? trinoType(shown(field.type())) : VARBINARY))
                .collect(toImmutableList());
    }

    /**
     * Says whether Trino has a type for a stored column. A read of any other is refused.
     */
    public boolean isReadable(TableColumn column)
    {
        return hasTrinoType(layout.schema().column(column.path()).orElseThrow().type());
    }

    /**
     * Returns the names, in lower case, of the partition fields that are whole columns.
     */
    public List<String> partitionColumns()
    {
        return layout.partitions().fields().stream()
                .filter(field -> layout.schema().field(field).isPresent())
                .map(field -> field.toLowerCase(ENGLISH))
                .distinct()
                .collect(toImmutableList());
    }

    /**
     * Says whether a row's value in this column is always one that its folder spells.
     */
    public boolean followsFolders(TableColumn column)
    {
        if (!VirtualColumn.isStored(column)) {
            return column.equals(VirtualColumn.PARTITION.column());
        }
        return layout.schema().column(column.path()).filter(layout.partitions()::isSpelledByFolders).isPresent();
    }

    public boolean isMergeOnRead()
    {
        return layout.properties().isMergeOnRead();
    }

    /**
     * Returns the documentation of a stored column in the table's Avro schema.
     */
    public Optional<String> comment(TableColumn column)
    {
        return Optional.ofNullable(AvroSchemas.parse(layout.location().toString(), layout.descriptor().schema()).schema().getField(column.name()))
                .map(Schema.Field::doc)
                .filter(text -> !text.isEmpty());
    }

    public List<String> recordKeyFields()
    {
        return layout.properties().recordKeyFields();
    }

    public List<String> orderingFields()
    {
        return layout.properties().orderingFields();
    }

    /**
     * Returns the stored merge mode. A table from before there were modes has only a payload class, which is returned instead.
     */
    public Optional<String> mergeMode()
    {
        Optional<String> mode = layout.properties().get("hoodie.record.merge.mode");
        Optional<String> payload = MergeRules.payloadClass(layout.properties());
        return layout.properties().tableVersion().hasMergeMode() ? mode.or(() -> payload) : payload.or(() -> mode);
    }

    TableLayout layout()
    {
        return layout;
    }

    ScanColumn toScanColumn(TableColumn column)
    {
        ScanColumn found = layout.readableColumn(column.path());
        return new ScanColumn(found.path(), shown(found.type()));
    }

    /**
     * Leaves out the virtual columns.
     */
    List<ScanColumn> toScanColumns(List<TableColumn> columns)
    {
        return columns.stream().filter(VirtualColumn::isStored).map(this::toScanColumn).collect(toImmutableList());
    }

    /**
     * Leaves out the conditions on virtual columns.
     */
    TupleDomain<ScanColumn> toScanColumns(TupleDomain<TableColumn> filter)
    {
        return filter.filter((column, _) -> VirtualColumn.isStored(column)).transformKeys(this::toScanColumn);
    }

    List<ScanColumn> readableColumns()
    {
        return layout.schema().fields().stream()
                .filter(field -> hasTrinoType(field.type()))
                .map(field -> new ScanColumn(field.name(), shown(field.type())))
                .collect(toImmutableList());
    }

    private HudiType shown(HudiType type)
    {
        return showsTimeZones ? TrinoTypes.showingTimeZones(type) : type;
    }

    private static boolean hasTrinoType(HudiType type)
    {
        return opaquePart(type).isEmpty();
    }
}
