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

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.math.LongMath;
import io.hudimor.reader.scan.TableColumn;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;
import io.trino.spi.block.ArrayBlockBuilder;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.MapBlockBuilder;
import io.trino.spi.block.RowBlockBuilder;
import io.trino.spi.block.SqlMap;
import io.trino.spi.block.SqlRow;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.CharType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.LongTimestamp;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.TimeType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarbinaryType;
import io.trino.spi.type.VarcharType;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;

import static io.hudimor.reader.error.HudiErrorCode.HUDI_INCOMPATIBLE_SCHEMA;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.Chars.truncateToLengthAndTrimSpaces;
import static io.trino.spi.type.DateTimeEncoding.unpackMillisUtc;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.SmallintType.SMALLINT;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_MILLISECOND;
import static io.trino.spi.type.Timestamps.NANOSECONDS_PER_MICROSECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MICROSECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_NANOSECOND;
import static io.trino.spi.type.TinyintType.TINYINT;
import static io.trino.spi.type.Varchars.truncateToLength;
import static java.lang.Math.floorDiv;

/**
 * Converts a stored column to the type that a metastore gives it, with the values that Trino's stock connector reads from Parquet for that type on a server in UTC.
 */
final class TypeConversion
        implements UnaryOperator<Block>
{
    private static final Set<Type> WHOLE_NUMBERS = ImmutableSet.of(TINYINT, SMALLINT, INTEGER, BIGINT);

    private final Location table;
    private final TableColumn stored;
    private final Type target;
    private final ValueConversion conversion;

    private interface ValueConversion
    {
        void append(Block block, int position, BlockBuilder to);
    }

    TypeConversion(Location table, TableColumn stored, Type target)
    {
        this.table = table;
        this.stored = stored;
        this.target = target;
        this.conversion = of(stored.type(), target);
    }

    @Override
    public Block apply(Block block)
    {
        BlockBuilder converted = target.createBlockBuilder(null, block.getPositionCount());
        try {
            for (int position = 0; position < block.getPositionCount(); position++) {
                conversion.append(block, position, converted);
            }
        }
        catch (TrinoException | ArithmeticException _) {
            // The cause would put the value itself into the message.
            throw refusal("has a value that does not fit");
        }
        return converted.build();
    }

    private ValueConversion of(Type from, Type to)
    {
        ValueConversion values = ofPresentValues(from, to);
        return (block, position, builder) -> {
            if (block.isNull(position)) {
                builder.appendNull();
            }
            else {
                values.append(block, position, builder);
            }
        };
    }

    private ValueConversion ofPresentValues(Type from, Type to)
    {
        boolean isBytes = from instanceof VarcharType || from instanceof VarbinaryType;
        boolean isTime = from instanceof TimestampType || from instanceof TimestampWithTimeZoneType;
        return switch (to) {
            case Type same when same.equals(from) -> (block, position, builder) -> builder.append(block.getUnderlyingValueBlock(), block.getUnderlyingValuePosition(position));
            case Type whole when WHOLE_NUMBERS.contains(whole) && WHOLE_NUMBERS.contains(from) -> (block, position, builder) -> whole.writeLong(builder, from.getLong(block, position));
            case DoubleType number when from.equals(REAL) -> (block, position, builder) -> number.writeDouble(builder, REAL.getFloat(block, position));
            case DecimalType decimal when from instanceof DecimalType source -> (block, position, builder) -> writeDecimal(decimal, Decimals.readBigDecimal(source, block, position), builder);
            case VarcharType text when isBytes -> (block, position, builder) -> text.writeSlice(builder, truncateToLength(from.getSlice(block, position), text));
            case CharType text when isBytes -> (block, position, builder) -> text.writeSlice(builder, truncateToLengthAndTrimSpaces(from.getSlice(block, position), text));
            case VarbinaryType bytes when isBytes -> (block, position, builder) -> bytes.writeSlice(builder, from.getSlice(block, position));
            case TimestampType time when isTime && !time.isShort() -> (block, position, builder) -> time.writeObject(builder, timestamp(from, block, position));
            case BigintType number when isTime -> (block, position, builder) -> number.writeLong(builder, storedUnits(from, timestamp(from, block, position)));
            case Type whole when WHOLE_NUMBERS.contains(whole) && from instanceof TimeType time -> (block, position, builder) -> whole.writeLong(builder, time.getLong(block, position) / LongMath.pow(10, TimeType.MAX_PRECISION - time.getPrecision()));
            case ArrayType array when from instanceof ArrayType source -> arrays(source, of(source.getElementType(), array.getElementType()));
            case MapType map when from instanceof MapType source -> maps(source, of(source.getKeyType(), map.getKeyType()), of(source.getValueType(), map.getValueType()));
            case RowType row when from instanceof RowType source -> rows(source, row);
            default -> throw refusal("does not convert");
        };
    }

    private static ValueConversion arrays(ArrayType from, ValueConversion element)
    {
        return (block, position, builder) -> ((ArrayBlockBuilder) builder).buildEntry(to -> {
            Block elements = from.getObject(block, position);
            for (int index = 0; index < elements.getPositionCount(); index++) {
                element.append(elements, index, to);
            }
        });
    }

    private static ValueConversion maps(MapType from, ValueConversion key, ValueConversion value)
    {
        return (block, position, builder) -> ((MapBlockBuilder) builder).buildEntry((keys, values) -> {
            SqlMap map = from.getObject(block, position);
            for (int index = map.getRawOffset(); index < map.getRawOffset() + map.getSize(); index++) {
                key.append(map.getRawKeyBlock(), index, keys);
                value.append(map.getRawValueBlock(), index, values);
            }
        });
    }

    private ValueConversion rows(RowType from, RowType to)
    {
        List<BiConsumer<SqlRow, BlockBuilder>> fields = new ArrayList<>();
        for (RowType.Field field : to.getFields()) {
            int source = Iterables.indexOf(from.getFields(), candidate -> candidate.getName().orElseThrow().equalsIgnoreCase(field.getName().orElseThrow()));
            if (source < 0) {
                fields.add((_, builder) -> builder.appendNull());
            }
            else {
                ValueConversion values = of(from.getFields().get(source).getType(), field.getType());
                fields.add((row, builder) -> values.append(row.getRawFieldBlock(source), row.getRawIndex(), builder));
            }
        }
        return (block, position, builder) -> ((RowBlockBuilder) builder).buildEntry(builders -> {
            SqlRow row = from.getObject(block, position);
            for (int index = 0; index < fields.size(); index++) {
                fields.get(index).accept(row, builders.get(index));
            }
        });
    }

    private static void writeDecimal(DecimalType type, BigDecimal value, BlockBuilder to)
    {
        BigDecimal scaled = value.setScale(type.getScale(), RoundingMode.HALF_UP);
        if (Decimals.overflows(scaled, type.getPrecision())) {
            throw new ArithmeticException();
        }
        if (type.isShort()) {
            Decimals.writeShortDecimal(to, scaled.unscaledValue().longValueExact());
        }
        else {
            Decimals.writeBigDecimal(type, to, scaled);
        }
    }

    private static LongTimestamp timestamp(Type type, Block block, int position)
    {
        if (type instanceof TimestampType local) {
            return local.isShort() ? new LongTimestamp(local.getLong(block, position), 0) : (LongTimestamp) local.getObject(block, position);
        }
        if (((TimestampWithTimeZoneType) type).isShort()) {
            return new LongTimestamp(unpackMillisUtc(type.getLong(block, position)) * MICROSECONDS_PER_MILLISECOND, 0);
        }
        LongTimestampWithTimeZone zoned = (LongTimestampWithTimeZone) type.getObject(block, position);
        return new LongTimestamp(zoned.getEpochMillis() * MICROSECONDS_PER_MILLISECOND + zoned.getPicosOfMilli() / PICOSECONDS_PER_MICROSECOND, zoned.getPicosOfMilli() % PICOSECONDS_PER_MICROSECOND);
    }

    /**
     * Hive sync registers a timestamp as the number that files hold, unless it is told to support timestamps.
     */
    private static long storedUnits(Type type, LongTimestamp time)
    {
        int precision = type instanceof TimestampType local ? local.getPrecision() : ((TimestampWithTimeZoneType) type).getPrecision();
        return switch (precision) {
            case 3 -> floorDiv(time.getEpochMicros(), MICROSECONDS_PER_MILLISECOND);
            case 6 -> time.getEpochMicros();
            default -> time.getEpochMicros() * NANOSECONDS_PER_MICROSECOND + time.getPicosOfMicro() / PICOSECONDS_PER_NANOSECOND;
        };
    }

    private TrinoException refusal(String cause)
    {
        return new TrinoException(HUDI_INCOMPATIBLE_SCHEMA, "Column %s of table %s is %s, and %s to the metastore's %s. Run Hive sync again, or turn hudi.use-metastore-columns off"
                .formatted(stored.name(), table, stored.type().getDisplayName(), cause, target.getDisplayName()));
    }
}
