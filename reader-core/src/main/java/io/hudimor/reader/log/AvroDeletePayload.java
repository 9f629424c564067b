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

import com.google.common.collect.ImmutableList;
import io.hudimor.reader.storage.Varints;
import org.jspecify.annotations.Nullable;

import java.math.BigDecimal;
import java.util.List;

import static io.hudimor.reader.error.FileErrors.overLimit;
import static io.trino.spi.type.DateType.DATE;
import static io.trino.spi.type.TimestampType.TIMESTAMP_MICROS;
import static java.util.Objects.requireNonNull;

/**
 * Version 3: an Avro array of record key, partition path and ordering value. The schema is not stored.
 */
final class AvroDeletePayload
        implements DeletePayload
{
    // The kinds are indexed by union branch. Inside a tuple the last branch is a date instead.
    private static final DeleteValueKind[] KINDS = {
            DeleteValueKind.NULL,
            DeleteValueKind.BOOLEAN,
            DeleteValueKind.INT,
            DeleteValueKind.LONG,
            DeleteValueKind.FLOAT,
            DeleteValueKind.DOUBLE,
            DeleteValueKind.BYTES,
            DeleteValueKind.STRING,
            DeleteValueKind.DATE,
            DeleteValueKind.DECIMAL,
            DeleteValueKind.TIME_MICROS,
            DeleteValueKind.TIMESTAMP_MICROS,
            DeleteValueKind.TUPLE,
    };
    private static final int DECIMAL_SCALE = 15;
    private static final int MAX_TUPLE_SIZE = 1024;

    private final DeleteInput input;
    private long remainingInGroup;

    AvroDeletePayload(DeleteInput input)
    {
        this.input = requireNonNull(input, "input is null");
    }

    @Override
    public boolean readEntry(DeleteEntriesBuilder entries)
    {
        if (remainingInGroup == 0) {
            remainingInGroup = readGroupSize();
            if (remainingInGroup == 0) {
                return false;
            }
        }
        remainingInGroup--;

        input.check(readIsPresent(), "a null record key");
        input.copyTo(entries.keyOutput(), readLong());
        if (readIsPresent()) {
            input.skip(readLong());
        }
        DeleteValueKind kind = readKind();
        Object value = readValue(kind);
        if (value == null) {
            entries.addNumber(kind, readNumber(kind));
        }
        else {
            entries.addValue(kind, value);
        }
        return true;
    }

    private DeleteValueKind readKind()
    {
        long branch = readLong();
        input.check(branch >= 0 && branch < KINDS.length, "an ordering value of unknown type");
        return KINDS[(int) branch];
    }

    /**
     * Reads nothing for the kinds that have a number.
     */
    @Nullable
    private Object readValue(DeleteValueKind kind)
    {
        return switch (kind) {
            case NULL, INT, LONG, DATE, TIME_MICROS, TIMESTAMP_MICROS -> null;
            case BOOLEAN -> Boolean.valueOf(input.readByte() != 0);
            case FLOAT -> Float.valueOf(Float.intBitsToFloat(Integer.reverseBytes((int) input.readBigEndian(Float.BYTES))));
            case DOUBLE -> Double.valueOf(Double.longBitsToDouble(Long.reverseBytes(input.readBigEndian(Double.BYTES))));
            case STRING, BYTES -> input.readSlice(readLong());
            case DECIMAL -> new BigDecimal(input.readUnscaled(readLong()), DECIMAL_SCALE);
            case TUPLE -> readTuple();
        };
    }

    private long readNumber(DeleteValueKind kind)
    {
        if (kind == DeleteValueKind.NULL) {
            return 0;
        }
        long number = readLong();
        input.check(number == (int) number || (kind != DeleteValueKind.INT && kind != DeleteValueKind.DATE), "an int that is out of range");
        return number;
    }

    private List<DeleteValue> readTuple()
    {
        input.check(readIsPresent(), "a null list of ordering values");
        ImmutableList.Builder<DeleteValue> tuple = ImmutableList.builder();
        long size = 0;
        for (long group = readGroupSize(); group > 0; group = readGroupSize()) {
            size += group;
            if (size > MAX_TUPLE_SIZE) {
                throw overLimit(input.name(), "the number of ordering values of one delete", size, MAX_TUPLE_SIZE);
            }
            for (long index = 0; index < group; index++) {
                DeleteValueKind branch = readKind();
                DeleteValueKind kind = branch == DeleteValueKind.TUPLE ? DeleteValueKind.DATE : branch;
                Object value = readValue(kind);
                tuple.add(new DeleteValue(kind, value == null ? readNumber(kind) : 0, value));
            }
        }
        return tuple.build();
    }

    private long readGroupSize()
    {
        long count = readLong();
        if (count < 0) {
            // A negative count is followed by the size of the group in bytes.
            readLong();
            count = -count;
        }
        input.check(count >= 0 && count <= input.remaining(), "more entries than bytes");
        return count;
    }

    private boolean readIsPresent()
    {
        long branch = readLong();
        input.check(branch == 0 || branch == 1, "an unknown union branch");
        return branch == 1;
    }

    private long readLong()
    {
        return Varints.decodeZigZag(Varints.read(input, () -> input.malformed("a number that is too long")));
    }
}
