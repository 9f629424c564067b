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

import com.google.common.collect.ImmutableList;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.HudiType.Decimal;
import io.hudimor.reader.schema.HudiType.ListOf;
import io.hudimor.reader.schema.HudiType.MapOf;
import io.hudimor.reader.schema.HudiType.Opaque;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.HudiType.Struct;
import io.hudimor.reader.schema.HudiType.Timestamp;
import io.hudimor.reader.schema.HudiType.Timestamp.Zone;
import org.apache.parquet.io.ColumnIO;
import org.apache.parquet.io.GroupColumnIO;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.EnumLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.StringLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;

import java.util.List;

import static io.trino.parquet.ParquetTypeUtils.getArrayElementColumn;
import static org.apache.parquet.schema.Type.Repetition.REPEATED;

/**
 * The types of a Parquet file's columns. Lists are told apart by the rules that Trino's reader goes by.
 */
final class ParquetTypes
{
    private ParquetTypes() {}

    static Struct struct(GroupColumnIO group)
    {
        ImmutableList.Builder<Field> fields = ImmutableList.builder();
        for (int index = 0; index < group.getChildrenCount(); index++) {
            ColumnIO child = group.getChild(index);
            boolean bareList = child.getType().isRepetition(REPEATED);
            fields.add(new Field(child.getName(), bareList ? new Opaque("a repeated field outside a list") : type(child)));
        }
        return new Struct(fields.build());
    }

    /**
     * Returns the primitive column at a path of struct fields, passing through the elements of lists and the values of maps.
     */
    static ColumnIO leaf(ColumnIO column, List<String> path)
    {
        if (!(column instanceof GroupColumnIO group)) {
            return column;
        }
        return switch (type(group)) {
            case ListOf _ -> leaf(getArrayElementColumn(group.getChild(0)), path);
            case MapOf _ -> leaf(((GroupColumnIO) group.getChild(0)).getChild(1), path);
            default -> leaf(group.getChild(path.getFirst()), path.subList(1, path.size()));
        };
    }

    private static HudiType type(ColumnIO column)
    {
        if (!(column instanceof GroupColumnIO group)) {
            return primitive(column.getType().asPrimitiveType());
        }
        LogicalTypeAnnotation annotation = group.getType().getLogicalTypeAnnotation();
        if (annotation instanceof ListLogicalTypeAnnotation && group.getChildrenCount() == 1) {
            return new ListOf(type(getArrayElementColumn(group.getChild(0))));
        }
        if ((annotation instanceof MapLogicalTypeAnnotation || annotation instanceof MapKeyValueTypeAnnotation) &&
                group.getChildrenCount() == 1 && group.getChild(0) instanceof GroupColumnIO entries && entries.getChildrenCount() == 2) {
            return new MapOf(type(entries.getChild(0)), type(entries.getChild(1)));
        }
        return struct(group);
    }

    private static HudiType primitive(PrimitiveType type)
    {
        return switch (type.getLogicalTypeAnnotation()) {
            case DecimalLogicalTypeAnnotation decimal -> Decimal.of(decimal.getPrecision(), decimal.getScale());
            case DateLogicalTypeAnnotation _ -> Scalar.DATE;
            case StringLogicalTypeAnnotation _, EnumLogicalTypeAnnotation _ -> Scalar.STRING;
            case TimeLogicalTypeAnnotation time when time.getUnit() == TimeUnit.MILLIS -> Scalar.TIME_MILLIS;
            case TimeLogicalTypeAnnotation time when time.getUnit() == TimeUnit.MICROS -> Scalar.TIME_MICROS;
            case TimestampLogicalTypeAnnotation timestamp -> new Timestamp(precision(timestamp.getUnit()), timestamp.isAdjustedToUTC() ? Zone.UTC : Zone.LOCAL);
            case IntLogicalTypeAnnotation integer when !integer.isSigned() && integer.getBitWidth() >= Integer.SIZE -> new Opaque(integer.toString());
            case UUIDLogicalTypeAnnotation _ -> new Opaque("a binary UUID");
            case null, default -> switch (type.getPrimitiveTypeName()) {
                case BOOLEAN -> Scalar.BOOLEAN;
                case INT32 -> Scalar.INT;
                case INT64 -> Scalar.LONG;
                case INT96 -> Scalar.CALENDAR_TIMESTAMP;
                case FLOAT -> Scalar.FLOAT;
                case DOUBLE -> Scalar.DOUBLE;
                case BINARY, FIXED_LEN_BYTE_ARRAY -> Scalar.BYTES;
            };
        };
    }

    private static int precision(TimeUnit unit)
    {
        return switch (unit) {
            case MILLIS -> 3;
            case MICROS -> 6;
            case NANOS -> 9;
        };
    }
}
