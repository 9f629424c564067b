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
package io.hudimor.reader.log;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;

import static io.hudimor.reader.error.FileErrors.unsupported;
import static java.lang.Math.floorDiv;
import static java.lang.Math.toIntExact;
import static java.util.Objects.requireNonNull;

/**
 * Versions 1 and 2: a Kryo array of {@code HoodieKey} or of {@code DeleteRecord}.
 */
final class KryoDeletePayload
        implements DeletePayload
{
    private static final int MAX_DECIMAL_SCALE = 1000;
    private static final long MILLIS_PER_DAY = Duration.ofDays(1).toMillis();
    // Time zones run from -12 to +14 hours, so from here on two of them have the same midnight.
    private static final long AMBIGUOUS_ZONE_OFFSET = Duration.ofHours(10).toMillis();

    private final DeleteInput input;
    private final KryoInput kryo;
    private final boolean hasOrderingValues;
    private int remaining;

    KryoDeletePayload(DeleteInput input, boolean hasOrderingValues)
    {
        this.input = requireNonNull(input, "input is null");
        this.kryo = new KryoInput(input);
        this.hasOrderingValues = hasOrderingValues;
        begin(hasOrderingValues ? KryoClass.RECORD_ARRAY : KryoClass.KEY_ARRAY);
        this.remaining = kryo.readVarint() - 1;
        input.check(remaining >= 0 && remaining <= input.remaining(), "more entries than bytes");
    }

    @Override
    public boolean readEntry(DeleteEntriesBuilder entries)
    {
        if (remaining == 0) {
            return false;
        }
        remaining--;
        if (hasOrderingValues) {
            long deleteRecord = begin(KryoClass.RECORD);
            readKey(entries);
            readOrderingValue(entries);
            kryo.endObject(deleteRecord);
        }
        else {
            readKey(entries);
            // Later versions of Hudi store a delete without an ordering value as the int 0.
            entries.addNumber(DeleteValueKind.INT, 0);
        }
        return true;
    }

    private long begin(KryoClass expected)
    {
        input.check(kryo.readClass() == expected, "a null or an object of the wrong class");
        return kryo.beginObject(expected);
    }

    private void readKey(DeleteEntriesBuilder entries)
    {
        long key = begin(KryoClass.KEY);
        // Fields are in alphabetical order, so the partition path comes first.
        kryo.skipStringObject();
        long recordKey = kryo.beginObject(KryoClass.STRING);
        kryo.copyString(entries.keyOutput());
        kryo.endObject(recordKey);
        kryo.endObject(key);
    }

    private void readOrderingValue(DeleteEntriesBuilder entries)
    {
        KryoClass type = kryo.readClass();
        // Boxed primitives have no reference marker.
        switch (type) {
            case NULL -> entries.addNumber(DeleteValueKind.NULL, 0);
            case INT -> entries.addNumber(DeleteValueKind.INT, kryo.readSignedVarint());
            case LONG -> entries.addNumber(DeleteValueKind.LONG, kryo.readSignedVarlong());
            case SHORT -> entries.addNumber(DeleteValueKind.INT, input.readBigEndian(Short.BYTES));
            case BYTE -> entries.addNumber(DeleteValueKind.INT, input.readByte());
            case FLOAT -> entries.addValue(DeleteValueKind.FLOAT, Float.intBitsToFloat((int) input.readBigEndian(Float.BYTES)));
            case DOUBLE -> entries.addValue(DeleteValueKind.DOUBLE, Double.longBitsToDouble(input.readBigEndian(Double.BYTES)));
            case BOOLEAN -> entries.addValue(DeleteValueKind.BOOLEAN, input.readByte() != 0);
            default -> {
                long object = kryo.beginObject(type);
                readOrderingObject(type, entries);
                kryo.endObject(object);
            }
        }
    }

    private void readOrderingObject(KryoClass type, DeleteEntriesBuilder entries)
    {
        switch (type) {
            case STRING -> entries.addValue(DeleteValueKind.STRING, kryo.readString());
            case AVRO_STRING -> entries.addUtf8String(input.readSlice(kryo.readVarint() - 1L));
            case SPARK_STRING -> entries.addUtf8String(input.readSlice(input.readBigEndian(Integer.BYTES)));
            case DECIMAL -> entries.addValue(DeleteValueKind.DECIMAL, readDecimal());
            case LOCAL_DATE -> entries.addNumber(DeleteValueKind.DATE, readLocalDate());
            case SQL_DATE -> entries.addNumber(DeleteValueKind.DATE, readSqlDate());
            case SQL_TIMESTAMP -> entries.addNumber(DeleteValueKind.TIMESTAMP_MICROS, readEpochMillis() * 1000);
            default -> throw input.malformed("an ordering value of the wrong class");
        }
    }

    private BigDecimal readDecimal()
    {
        BigInteger unscaled = input.readUnscaled(kryo.readVarint() - 1L);
        int scale = kryo.readSignedVarint();
        input.check(scale >= -MAX_DECIMAL_SCALE && scale <= MAX_DECIMAL_SCALE, "a decimal of impossible scale");
        return new BigDecimal(unscaled, scale);
    }

    private long readLocalDate()
    {
        try {
            return toIntExact(LocalDate.of(kryo.readVarint(), input.readByte(), input.readByte()).toEpochDay());
        }
        catch (DateTimeException | ArithmeticException _) {
            throw input.malformed("an impossible date");
        }
    }

    // Kryo stores a date as midnight in the writer's time zone, which is not recorded.
    private long readSqlDate()
    {
        long millis = readEpochMillis();
        long days = floorDiv(millis + MILLIS_PER_DAY / 2, MILLIS_PER_DAY);
        if (Math.abs(millis - days * MILLIS_PER_DAY) >= AMBIGUOUS_ZONE_OFFSET) {
            throw unsupported(input.name(), "a delete ordered by a java.sql.Date whose day depends on the writer's time zone");
        }
        return days;
    }

    private long readEpochMillis()
    {
        long millis = kryo.readVarlong();
        input.check(millis >= Long.MIN_VALUE / 1000 && millis <= Long.MAX_VALUE / 1000, "an impossible time");
        return millis;
    }
}
