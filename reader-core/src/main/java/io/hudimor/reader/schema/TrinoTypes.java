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
package io.hudimor.reader.schema;

import io.hudimor.reader.schema.HudiType.Decimal;
import io.hudimor.reader.schema.HudiType.ListOf;
import io.hudimor.reader.schema.HudiType.MapOf;
import io.hudimor.reader.schema.HudiType.Opaque;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.HudiType.Struct;
import io.hudimor.reader.schema.HudiType.Timestamp;
import io.hudimor.reader.schema.HudiType.Timestamp.Zone;
import io.hudimor.reader.schema.HudiType.Vector;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.BooleanType;
import io.trino.spi.type.DateType;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeOperators;
import io.trino.spi.type.VariantType;

import java.util.Optional;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DecimalType.createDecimalType;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.TimestampType.createTimestampType;
import static io.trino.spi.type.TimestampWithTimeZoneType.createTimestampWithTimeZoneType;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static io.trino.spi.type.VarcharType.VARCHAR;

public final class TrinoTypes
{
    private static final TypeOperators TYPE_OPERATORS = new TypeOperators();

    private TrinoTypes() {}

    /**
     * Returns the type that queries see.
     */
    public static Type trinoType(HudiType type)
    {
        return map(type, false);
    }

    /**
     * Returns the type that file readers deliver. Timestamps stay plain numbers, since a file can be wrong about their unit.
     */
    public static Type storedType(HudiType type)
    {
        return map(type, true);
    }

    /**
     * Returns the first part of a type that has no counterpart in Trino.
     */
    public static Optional<Opaque> opaquePart(HudiType type)
    {
        return switch (type) {
            case Opaque opaque -> Optional.of(opaque);
            case ListOf list -> opaquePart(list.element());
            case MapOf map -> opaquePart(map.key()).or(() -> opaquePart(map.value()));
            case Struct struct -> struct.fields().stream().flatMap(field -> opaquePart(field.type()).stream()).findFirst();
            case Scalar _, Decimal _, Timestamp _, Vector _ -> Optional.empty();
        };
    }

    /**
     * Returns the same type, with zone-adjusted timestamps shown as {@code timestamp with time zone}.
     */
    public static HudiType showingTimeZones(HudiType type)
    {
        return switch (type) {
            case Timestamp timestamp -> timestamp.zone() == Zone.UTC ? new Timestamp(timestamp.precision(), Zone.SHOWN_UTC) : type;
            case ListOf list -> new ListOf(showingTimeZones(list.element()));
            case MapOf map -> new MapOf(showingTimeZones(map.key()), showingTimeZones(map.value()));
            case Struct struct -> new Struct(struct.fields().stream()
                    .map(field -> field.withType(showingTimeZones(field.type())))
                    .collect(toImmutableList()));
            case Scalar _, Decimal _, Vector _, Opaque _ -> type;
        };
    }

    private static Type map(HudiType type, boolean stored)
    {
        return switch (type) {
            case Scalar scalar -> scalarType(scalar);
            case Decimal decimal -> createDecimalType(decimal.precision(), decimal.scale());
            case Timestamp _ when stored -> BIGINT;
            case Timestamp timestamp when timestamp.zone() == Zone.SHOWN_UTC -> createTimestampWithTimeZoneType(timestamp.precision());
            case Timestamp timestamp -> createTimestampType(timestamp.precision());
            case Vector vector -> new ArrayType(vector.element());
            case ListOf list -> new ArrayType(map(list.element(), stored));
            case MapOf map -> new MapType(map(map.key(), stored), map(map.value(), stored), TYPE_OPERATORS);
            case Struct struct -> RowType.from(struct.fields().stream()
                    .map(field -> RowType.field(field.name(), map(field.type(), stored)))
                    .collect(toImmutableList()));
            case Opaque opaque -> throw new IllegalArgumentException("No Trino type for " + opaque);
        };
    }

    private static Type scalarType(Scalar scalar)
    {
        return switch (scalar) {
            case BOOLEAN -> BooleanType.BOOLEAN;
            case INT -> INTEGER;
            case LONG -> BIGINT;
            case FLOAT -> REAL;
            case DOUBLE -> DoubleType.DOUBLE;
            case STRING -> VARCHAR;
            case BYTES -> VARBINARY;
            case DATE -> DateType.DATE;
            case TIME_MILLIS -> TimeType.TIME_MILLIS;
            case TIME_MICROS -> TimeType.TIME_MICROS;
            case CALENDAR_TIMESTAMP -> TimestampType.TIMESTAMP_MICROS;
            case VARIANT -> VariantType.VARIANT;
        };
    }
}
