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
import com.google.inject.Inject;
import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.schema.TrinoTypes;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.VarbinaryType;

import java.util.List;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_INCOMPATIBLE_SCHEMA;
import static io.hudimor.reader.schema.TrinoTypes.opaquePart;
import static io.hudimor.reader.schema.TrinoTypes.trinoType;

/**
 * Translates between a table's fields and Trino's columns.
 */
final class TableColumns
{
    private final boolean showsTimeZones;

    @Inject
    TableColumns(HudiConfig config)
    {
        showsTimeZones = config.isTimestampsWithTimeZone();
    }

    List<ColumnMetadata> metadata(TableLayout table)
    {
        return handles(table).stream().map(column -> metadata(table, column)).collect(toImmutableList());
    }

    List<HudiColumnHandle> handles(TableLayout table)
    {
        return table.schema().fields().stream()
                .map(field -> new HudiColumnHandle(ImmutableList.of(field.name()), opaquePart(field.type()).isPresent() ? VarbinaryType.VARBINARY : trinoType(shown(field.type()))))
                .collect(toImmutableList());
    }

    /**
     * A column that has no Trino type is hidden, so that it does not block {@code SELECT *}.
     */
    ColumnMetadata metadata(TableLayout table, HudiColumnHandle column)
    {
        return ColumnMetadata.builder()
                .setName(String.join(".", column.path()))
                .setType(column.type())
                .setHidden(opaquePart(find(table, column).type()).isPresent())
                .build();
    }

    ScanColumn toScanColumn(TableLayout table, HudiColumnHandle column)
    {
        ScanColumn found = find(table, column);
        opaquePart(found.type()).ifPresent(part -> {
            throw new TrinoException(HUDI_INCOMPATIBLE_SCHEMA, "Column %s of table %s holds a %s, for which Trino has no type. Leave the column out"
                    .formatted(found.dottedPath(), table.location(), part));
        });
        return new ScanColumn(found.path(), shown(found.type()));
    }

    TupleDomain<ScanColumn> toScanColumns(TableLayout table, TupleDomain<? extends ColumnHandle> predicate)
    {
        return predicate.transformKeys(column -> toScanColumn(table, (HudiColumnHandle) column));
    }

    private static ScanColumn find(TableLayout table, HudiColumnHandle column)
    {
        return table.schema().column(column.path()).orElseThrow();
    }

    private HudiType shown(HudiType type)
    {
        return showsTimeZones ? TrinoTypes.showingTimeZones(type) : type;
    }
}
