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

import io.airlift.slice.Slice;
import io.hudimor.reader.schema.HudiType.Decimal;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.HudiType.Timestamp;
import io.hudimor.reader.schema.HudiType.Vector;
import io.trino.spi.block.ArrayBlockBuilder;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.Int128ArrayBlockBuilder;
import io.trino.spi.type.BooleanType;
import io.trino.spi.type.DateType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.Int128;
import io.trino.spi.type.Type;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.Optional;
import java.util.function.UnaryOperator;

import static com.google.common.base.Preconditions.checkArgument;
import static io.hudimor.reader.schema.TrinoTypes.storedType;
import static io.hudimor.reader.schema.TrinoTypes.trinoType;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MICROSECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MILLISECOND;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.lang.Float.floatToRawIntBits;
import static java.lang.Math.multiplyExact;
import static java.lang.Math.toIntExact;

/**
 * The promotions that Hudi allows, with the values that Hudi gives. A value that does not convert
 * throws {@link IllegalArgumentException}, {@link ArithmeticException} or {@link DateTimeException}.
 */
public final class ScalarConversions
{
    // Rescaling a text such as 1E999999999 would take for ever.
    private static final int MAX_DECIMAL_EXPONENT = 1_000;

    private ScalarConversions() {}

    @FunctionalInterface
    interface ValueConversion
    {
        void convert(Block from, int position, BlockBuilder to);
    }

    @FunctionalInterface
    public interface ValueText
    {
        String of(Block block, int position);
    }

    static Optional<UnaryOperator<Block>> find(HudiType from, HudiType to)
    {
        if (to instanceof Timestamp timestamp) {
            return TimestampConversions.find(from, timestamp);
        }
        if (from.equals(to) || (isText(from) && isText(to)) || (from == Scalar.TIME_MILLIS && to == Scalar.TIME_MICROS)) {
            return Optional.of(UnaryOperator.identity());
        }
        return valueConversion(from, to).map(conversion -> eachValue(trinoType(to), conversion));
    }

    static UnaryOperator<Block> eachValue(Type type, ValueConversion conversion)
    {
        return block -> {
            BlockBuilder converted = type.createBlockBuilder(null, block.getPositionCount());
            for (int position = 0; position < block.getPositionCount(); position++) {
                if (block.isNull(position)) {
                    converted.appendNull();
                }
                else {
                    conversion.convert(block, position, converted);
                }
            }
            return converted.build();
        };
    }

    /**
     * Returns a value as Java prints it, which is how Hudi spells it in strings, keys and paths.
     */
    public static Optional<ValueText> text(HudiType type)
    {
        return Optional.ofNullable(switch (type) {
            case Scalar.BOOLEAN -> (block, position) -> Boolean.toString(BooleanType.BOOLEAN.getBoolean(block, position));
            case Scalar.INT -> (block, position) -> Integer.toString(INTEGER.getInt(block, position));
            case Scalar.LONG -> (block, position) -> Long.toString(BIGINT.getLong(block, position));
            case Scalar.FLOAT -> (block, position) -> Float.toString(REAL.getFloat(block, position));
            case Scalar.DOUBLE -> (block, position) -> Double.toString(DoubleType.DOUBLE.getDouble(block, position));
            case Scalar.STRING -> (block, position) -> VARCHAR.getSlice(block, position).toStringUtf8();
            case Scalar.DATE -> (block, position) -> LocalDate.ofEpochDay(DateType.DATE.getInt(block, position)).toString();
            case Decimal decimal -> {
                DecimalType decimalType = (DecimalType) trinoType(decimal);
                yield (block, position) -> Decimals.readBigDecimal(decimalType, block, position).toString();
            }
            default -> (ValueText) null;
        });
    }

    /**
     * Appends the value that a text spells.
     */
    public static void parse(HudiType type, String text, BlockBuilder to)
    {
        switch (type) {
            case Scalar.BOOLEAN -> {
                checkArgument(text.equals("true") || text.equals("false"), "not a boolean");
                BooleanType.BOOLEAN.writeBoolean(to, text.equals("true"));
            }
            case Scalar.INT -> INTEGER.writeInt(to, Integer.parseInt(text));
            case Scalar.LONG -> BIGINT.writeLong(to, Long.parseLong(text));
            case Scalar.FLOAT -> REAL.writeFloat(to, Float.parseFloat(text));
            case Scalar.DOUBLE -> DoubleType.DOUBLE.writeDouble(to, Double.parseDouble(text));
            case Scalar.STRING, Scalar.BYTES -> VARCHAR.writeString(to, text);
            case Scalar.DATE -> DateType.DATE.writeInt(to, toIntExact(LocalDate.parse(text).toEpochDay()));
            case Decimal decimal -> {
                checkArgument(text.length() <= MAX_DECIMAL_EXPONENT, "too long for a decimal");
                writeDecimal(decimal, new BigDecimal(text), to);
            }
            default -> throw new IllegalArgumentException("no text form for " + type);
        }
    }

    public static void writeDecimal(Decimal type, BigDecimal value, BlockBuilder to)
    {
        checkArgument(Math.abs((long) value.scale()) <= MAX_DECIMAL_EXPONENT, "exponent out of range");
        BigDecimal rounded = value.setScale(type.scale(), RoundingMode.HALF_UP);
        checkArgument(rounded.precision() <= type.precision(), "too many digits");
        if (to instanceof Int128ArrayBlockBuilder longDecimals) {
            Int128 unscaled = Int128.valueOf(rounded.unscaledValue());
            longDecimals.writeInt128(unscaled.getHigh(), unscaled.getLow());
        }
        else {
            BIGINT.writeLong(to, rounded.unscaledValue().longValueExact());
        }
    }

    private static Optional<ValueConversion> valueConversion(HudiType from, HudiType to)
    {
        if (from == Scalar.INT || from == Scalar.LONG) {
            Type source = storedType(from);
            if (to == Scalar.LONG) {
                return Optional.of((block, position, builder) -> BIGINT.writeLong(builder, source.getLong(block, position)));
            }
            if (to == Scalar.FLOAT) {
                return Optional.of((block, position, builder) -> REAL.writeLong(builder, floatToRawIntBits((float) source.getLong(block, position))));
            }
            if (to == Scalar.DOUBLE) {
                return Optional.of((block, position, builder) -> DoubleType.DOUBLE.writeDouble(builder, (double) source.getLong(block, position)));
            }
            // ORC has no time type.
            if (to == (from == Scalar.INT ? Scalar.TIME_MILLIS : Scalar.TIME_MICROS)) {
                long picoseconds = from == Scalar.INT ? PICOSECONDS_PER_MILLISECOND : PICOSECONDS_PER_MICROSECOND;
                return Optional.of((block, position, builder) -> BIGINT.writeLong(builder, multiplyExact(source.getLong(block, position), picoseconds)));
            }
        }
        if (from == Scalar.BYTES && to instanceof Vector vector) {
            return Optional.of((block, position, builder) -> writeVector(vector, VARBINARY.getSlice(block, position), builder));
        }
        if (convertsThroughText(from, to)) {
            return text(from).map(text -> (block, position, builder) -> parse(to, text.of(block, position), builder));
        }
        return Optional.empty();
    }

    public static boolean convertsThroughText(HudiType from, HudiType to)
    {
        boolean number = from == Scalar.INT || from == Scalar.LONG || from == Scalar.FLOAT || from == Scalar.DOUBLE;
        return switch (to) {
            case Scalar.STRING -> number || from == Scalar.DATE || from instanceof Decimal;
            case Scalar.DOUBLE -> from == Scalar.FLOAT;
            case Scalar.DATE -> from == Scalar.STRING;
            case Decimal wider when from instanceof Decimal narrower -> wider.scale() >= narrower.scale() && wider.precision() - wider.scale() >= narrower.precision() - narrower.scale();
            case Decimal _ -> number || from == Scalar.STRING;
            default -> false;
        };
    }

    private static boolean isText(HudiType type)
    {
        return type == Scalar.STRING || type == Scalar.BYTES;
    }

    private static void writeVector(Vector vector, Slice bytes, BlockBuilder to)
    {
        int width = vector.element().getFlatFixedSize();
        checkArgument(bytes.length() == (long) width * vector.dimension(), "wrong length for its dimension");
        ((ArrayBlockBuilder) to).buildEntry(elements -> {
            for (int offset = 0; offset < bytes.length(); offset += width) {
                switch (width) {
                    case Byte.BYTES -> vector.element().writeLong(elements, bytes.getByte(offset));
                    case Float.BYTES -> vector.element().writeLong(elements, bytes.getInt(offset));
                    default -> vector.element().writeDouble(elements, bytes.getDouble(offset));
                }
            }
        });
    }
}
