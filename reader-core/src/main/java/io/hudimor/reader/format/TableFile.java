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
package io.hudimor.reader.format;

import com.google.common.collect.ImmutableList;
import com.google.common.math.LongMath;
import io.hudimor.reader.format.ColumnarFile.Bounds;
import io.hudimor.reader.format.ColumnarFile.RowGroup;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.FieldNaming;
import io.hudimor.reader.schema.FileProjection;
import io.hudimor.reader.schema.ScanColumn;
import io.trino.spi.block.Block;
import io.trino.spi.predicate.TupleDomain;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

import static java.util.Objects.requireNonNull;

/**
 * A file, read as some fields of the table under today's names and types.
 */
public final class TableFile
{
    private final ColumnarFile file;
    private final FileProjection projection;

    public TableFile(ColumnarFile file, FieldNaming naming, List<Field> fields, Map<String, Block> fixedValues)
    {
        this.file = requireNonNull(file, "file is null");
        this.projection = new FileProjection(file.name(), file.type(), file.appliesDefaults(), file::provesMicroseconds, naming, fields, fixedValues);
    }

    public BitSet presentFields()
    {
        return projection.presentFields();
    }

    public BatchReader readAll()
    {
        return read(file.rowGroups(), TupleDomain.all());
    }

    /**
     * Reads some row groups. Rows that cannot match the predicate may be left out.
     */
    public BatchReader read(List<RowGroup> rowGroups, TupleDomain<ScanColumn> predicate)
    {
        TupleDomain<ScanColumn> stored = projection.storedPredicate(predicate);
        BatchReader reader = stored.isNone()
                ? file.read(projection.storedFields(), ImmutableList.of(), TupleDomain.all())
                : file.read(projection.storedFields(), rowGroups, stored);
        return reader.mapping(projection::toTable);
    }

    public Optional<ColumnarFile.ValueCounts> counts(RowGroup rowGroup, ScanColumn column)
    {
        return projection.storedColumn(column).flatMap(stored -> file.counts(rowGroup, stored));
    }

    /**
     * Returns a row group's bounds in the table's values, for a column of whole numbers, dates or timestamps.
     */
    public Optional<Bounds> bounds(RowGroup rowGroup, ScanColumn column)
    {
        return projection.storedColumn(column).flatMap(stored -> {
            OptionalLong scale = FileProjection.scale(stored.type(), column.type());
            if (scale.isEmpty()) {
                return Optional.empty();
            }
            return file.bounds(rowGroup, stored).map(bounds -> new Bounds(
                    LongMath.saturatedMultiply(bounds.minimum(), scale.getAsLong()),
                    LongMath.saturatedMultiply(bounds.maximum(), scale.getAsLong())));
        });
    }
}
