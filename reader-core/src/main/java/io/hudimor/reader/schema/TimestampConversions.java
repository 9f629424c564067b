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

import com.google.common.math.LongMath;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.HudiType.Timestamp;
import io.hudimor.reader.schema.HudiType.Timestamp.Zone;
import io.hudimor.reader.schema.ScalarConversions.ValueConversion;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.Fixed12BlockBuilder;

import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

import static io.hudimor.reader.schema.TrinoTypes.trinoType;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DateTimeEncoding.packDateTimeWithZone;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static java.lang.Math.floorDiv;
import static java.lang.Math.floorMod;
import static java.lang.Math.max;
import static java.lang.Math.min;
import static java.lang.Math.multiplyExact;
import static java.lang.Math.toIntExact;

/**
 * Turns the numbers that files hold into timestamps.
 */
final class TimestampConversions
{
    private static final int MILLIS = 3;
    private static final int MICROS = 6;
    private static final int PICOS = 12;

    private TimestampConversions() {}

    /**
     * Returns the digits after the second that a stored number really has. The result is empty if it is no timestamp of this column, or its unit is disputed.
     */
    static OptionalInt storedPrecision(HudiType from, Timestamp to)
    {
        return switch (from) {
            case Scalar.CALENDAR_TIMESTAMP -> OptionalInt.of(MICROS);
            // Writers that did not know local timestamps left out the label.
            case Scalar stored when stored == Scalar.LONG && to.zone() == Zone.LOCAL -> OptionalInt.of(to.precision());
            case Timestamp stored when stored.precision() <= to.precision() -> OptionalInt.of(stored.precision());
            default -> OptionalInt.empty();
        };
    }

    static Optional<UnaryOperator<Block>> find(HudiType from, Timestamp to)
    {
        OptionalInt stored = storedPrecision(from, to);
        if (stored.isEmpty()) {
            return Optional.empty();
        }
        if (stored.getAsInt() == MICROS && to.precision() == MICROS && to.zone() != Zone.SHOWN_UTC) {
            return Optional.of(UnaryOperator.identity());
        }
        return Optional.of(ScalarConversions.eachValue(trinoType(to), conversion(stored.getAsInt(), to)));
    }

    static boolean isUnitDisputed(HudiType from, Timestamp to)
    {
        return from instanceof Timestamp stored && stored.precision() == MICROS && to.precision() == MILLIS;
    }

    /**
     * @param allMicros whether the file proves the unit. Otherwise each value's size gives it
     * @param refusal for a value whose size does not
     */
    static UnaryOperator<Block> fromDisputedUnit(Timestamp to, boolean allMicros, Supplier<TrinoException> refusal)
    {
        ValueConversion fromMicros = conversion(MICROS, to);
        ValueConversion fromMillis = conversion(MILLIS, to);
        return ScalarConversions.eachValue(trinoType(to), (block, position, builder) -> {
            long value = BIGINT.getLong(block, position);
            if (!allMicros && DisputedUnit.isAmbiguous(value)) {
                throw refusal.get();
            }
            boolean isMillis = !allMicros && DisputedUnit.canBeMillis(value);
            (isMillis ? fromMillis : fromMicros).convert(block, position, builder);
        });
    }

    private static ValueConversion conversion(int storedPrecision, Timestamp to)
    {
        int precision = min(storedPrecision, to.precision());
        long dropped = LongMath.pow(10, storedPrecision - precision);
        // Trino keeps a long of milliseconds with a zone and of microseconds without, and picoseconds beside it.
        int wholePrecision = to.zone() == Zone.SHOWN_UTC ? MILLIS : MICROS;
        long multiplier = LongMath.pow(10, max(0, wholePrecision - precision));
        long divisor = LongMath.pow(10, max(0, precision - wholePrecision));
        long picosPerUnit = LongMath.pow(10, PICOS - precision);
        return (block, position, builder) -> {
            long value = floorDiv(BIGINT.getLong(block, position), dropped);
            long whole = multiplyExact(floorDiv(value, divisor), multiplier);
            long packed = to.zone() == Zone.SHOWN_UTC ? packDateTimeWithZone(whole, UTC_KEY) : whole;
            if (builder instanceof Fixed12BlockBuilder withFraction) {
                withFraction.writeFixed12(packed, toIntExact(floorMod(value, divisor) * picosPerUnit));
            }
            else {
                BIGINT.writeLong(builder, packed);
            }
        };
    }
}
