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
package io.hudimor.reader.merge;

import com.google.common.collect.ImmutableList;
import com.google.common.math.LongMath;
import io.airlift.slice.Slice;
import io.hudimor.reader.log.DeleteEntries;
import io.hudimor.reader.log.DeleteValue;
import io.hudimor.reader.log.DeleteValueKind;
import io.hudimor.reader.merge.MergeRule.PreCombine;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.HudiType.Decimal;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.HudiType.Timestamp;
import io.hudimor.reader.schema.ScalarConversions;
import io.hudimor.reader.schema.ScanColumn;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.Fixed12BlockBuilder;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.Timestamps;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.schema.TrinoTypes.trinoType;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_MILLISECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MICROSECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MILLISECOND;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static java.lang.Math.floorDiv;
import static java.lang.Math.floorMod;
import static java.lang.Math.multiplyExact;
import static java.lang.Math.toIntExact;

/**
 * Converts the ordering values of a delete block, which carry their own types, to the types of the ordering columns.
 */
final class DeleteOrderings
{
    private static final int MICROS = 6;
    private static final int NANOS_PER_MICRO = 1_000;

    private DeleteOrderings() {}

    /**
     * Converts the ordering values of deletes. A delete that has none, or one that cannot be compared, is flagged as natural.
     */
    static List<Block> convert(DeleteEntries entries, List<ScanColumn> columns, Optional<PreCombine> preCombine, int[] flags)
    {
        List<BlockBuilder> builders = columns.stream()
                .map(column -> trinoType(column.type()).createBlockBuilder(null, entries.count()))
                .collect(toImmutableList());
        HudiType firstType = columns.getFirst().type();
        boolean inMicros = columns.size() == 1 && firstType instanceof Timestamp timestamp && timestamp.precision() == MICROS;
        for (int index = 0; index < entries.count(); index++) {
            DeleteValueKind kind = entries.kind(index);
            long number = entries.number(index);
            if (kind == DeleteValueKind.NULL || (kind == DeleteValueKind.INT && number == 0)) {
                flags[index] |= VersionFlags.NATURAL;
            }
            else if (preCombine.isPresent() && !hasClassOfRows(entries, index, firstType, preCombine.get())) {
                flags[index] |= VersionFlags.NATURAL;
            }
            else if (inMicros && kind == DeleteValueKind.TIMESTAMP_MICROS && number % MICROSECONDS_PER_MILLISECOND == 0) {
                // Hudi takes such a value through java.sql.Timestamp, and drops its microseconds towards zero.
                flags[index] |= VersionFlags.CUT_TO_MILLIS;
                BIGINT.writeLong(builders.getFirst(), number < 0 ? number - (MICROSECONDS_PER_MILLISECOND - 1) : number);
            }
            else if (!append(entries, index, columns, builders)) {
                flags[index] |= VersionFlags.NATURAL;
            }
            for (int field = 0; field < builders.size(); field++) {
                if (builders.get(field).getPositionCount() == index) {
                    builders.get(field).appendNull();
                }
            }
        }
        return builders.stream().map(BlockBuilder::build).collect(toImmutableList());
    }

    /**
     * Hudi 0.x compares two values only if they have the same Java class. It takes a row's value as Avro decodes it, with no
     * logical type, so a row's is never a date, a decimal or a timestamp.
     */
    private static boolean hasClassOfRows(DeleteEntries entries, int index, HudiType type, PreCombine preCombine)
    {
        return switch (entries.kind(index)) {
            case INT -> type == Scalar.INT || type == Scalar.DATE || type == Scalar.TIME_MILLIS;
            case LONG -> type == Scalar.LONG || type == Scalar.TIME_MICROS || type instanceof Timestamp;
            case BOOLEAN -> type == Scalar.BOOLEAN;
            case FLOAT -> type == Scalar.FLOAT;
            case DOUBLE -> type == Scalar.DOUBLE;
            case BYTES -> type == Scalar.BYTES;
            case STRING -> type == Scalar.STRING && entries.isJavaString(index) == preCombine.readsJavaStrings();
            case NULL, DATE, TIME_MICROS, TIMESTAMP_MICROS, DECIMAL, TUPLE -> false;
        };
    }

    private static boolean append(DeleteEntries entries, int index, List<ScanColumn> columns, List<BlockBuilder> builders)
    {
        try {
            if (columns.size() == 1 && appendNumber(entries.kind(index), entries.number(index), columns.getFirst().type(), builders.getFirst())) {
                return true;
            }
            DeleteValue value = entries.valueAt(index);
            List<?> parts = value.value() instanceof List<?> tuple ? tuple : ImmutableList.of(value);
            boolean converted = parts.size() == columns.size();
            for (int field = 0; converted && field < parts.size(); field++) {
                converted = append((DeleteValue) parts.get(field), columns.get(field).type(), builders.get(field));
            }
            return converted;
        }
        catch (IllegalArgumentException | ArithmeticException | DateTimeException _) {
            return false;
        }
    }

    private static boolean append(DeleteValue value, HudiType type, BlockBuilder to)
    {
        if (value.kind() == DeleteValueKind.NULL || appendNumber(value.kind(), value.number(), type, to)) {
            return true;
        }
        if (value.value() instanceof Slice text && (type == Scalar.STRING || type == Scalar.BYTES)) {
            VARBINARY.writeSlice(to, text);
            return true;
        }
        if (value.value() instanceof BigDecimal decimal && type instanceof Decimal target) {
            ScalarConversions.writeDecimal(target, decimal, to);
            return true;
        }
        HudiType source = switch (value.kind()) {
            case BOOLEAN -> Scalar.BOOLEAN;
            case INT, LONG -> Scalar.LONG;
            case FLOAT -> Scalar.FLOAT;
            case DOUBLE -> Scalar.DOUBLE;
            case STRING -> Scalar.STRING;
            case DATE -> Scalar.DATE;
            case NULL, TIME_MICROS, TIMESTAMP_MICROS, BYTES, DECIMAL, TUPLE -> null;
        };
        if (source == null || !(source.equals(type) || ScalarConversions.convertsThroughText(source, type))) {
            return false;
        }
        ScalarConversions.parse(type, text(value), to);
        return true;
    }

    private static String text(DeleteValue value)
    {
        return switch (value.value()) {
            case null -> value.kind() == DeleteValueKind.DATE ? LocalDate.ofEpochDay(value.number()).toString() : Long.toString(value.number());
            case Slice text -> text.toStringUtf8();
            default -> String.valueOf(value.value());
        };
    }

    private static boolean appendNumber(DeleteValueKind kind, long number, HudiType type, BlockBuilder to)
    {
        boolean plain = kind == DeleteValueKind.INT || kind == DeleteValueKind.LONG;
        if (plain && type == Scalar.LONG) {
            BIGINT.writeLong(to, number);
        }
        else if ((plain && type == Scalar.INT) || ((plain || kind == DeleteValueKind.DATE) && type == Scalar.DATE)) {
            INTEGER.writeInt(to, toIntExact(number));
        }
        else if (plain && type == Scalar.FLOAT) {
            REAL.writeFloat(to, (float) number);
        }
        else if (plain && type == Scalar.DOUBLE) {
            DoubleType.DOUBLE.writeDouble(to, (double) number);
        }
        else if ((plain || kind == DeleteValueKind.TIME_MICROS) && (type == Scalar.TIME_MILLIS || type == Scalar.TIME_MICROS)) {
            BIGINT.writeLong(to, multiplyExact(number, (long) (plain && type == Scalar.TIME_MILLIS ? PICOSECONDS_PER_MILLISECOND : PICOSECONDS_PER_MICROSECOND)));
        }
        else if ((plain || kind == DeleteValueKind.TIMESTAMP_MICROS) && type instanceof Timestamp timestamp) {
            // A plain number is in the column's own unit.
            appendTimestamp(number, plain ? timestamp.precision() : MICROS, to);
        }
        else {
            return false;
        }
        return true;
    }

    private static void appendTimestamp(long number, int precision, BlockBuilder to)
    {
        long micros = precision > MICROS ? floorDiv(number, NANOS_PER_MICRO) : multiplyExact(number, LongMath.pow(10, MICROS - precision));
        if (to instanceof Fixed12BlockBuilder withFraction) {
            withFraction.writeFixed12(micros, precision > MICROS ? floorMod(number, NANOS_PER_MICRO) * Timestamps.PICOSECONDS_PER_NANOSECOND : 0);
        }
        else {
            BIGINT.writeLong(to, micros);
        }
    }
}
