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

import io.airlift.slice.Slice;
import io.trino.spi.block.Bitmap;
import io.trino.spi.block.Block;
import io.trino.spi.type.DateType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Type;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Optional;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

/**
 * Builds the blocks of one column chunk from plain values and dictionary ids. It sees only the values that are present, and makes room for the nulls at the end.
 */
abstract sealed class ValueSink
        permits IntSink,
                LongSink,
                TextSink
{
    static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
    static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

    // These are the plain values that are left in the page.
    byte[] data = {};
    int position;
    int limit;

    /**
     * Returns empty for a type that only Trino's reader decodes.
     */
    static Optional<ValueSink> of(PrimitiveType stored, Type type, boolean hasOnlyDictionaryPages)
    {
        boolean isDecimal = stored.getLogicalTypeAnnotation() instanceof DecimalLogicalTypeAnnotation;
        boolean isShortDecimal = type instanceof DecimalType decimal && decimal.isShort();
        return Optional.ofNullable(switch (stored.getPrimitiveTypeName()) {
            case INT32 -> {
                if (isShortDecimal) {
                    yield new LongSink(LongSink.Layout.INT, Integer.BYTES);
                }
                yield type.equals(INTEGER) || type.equals(DateType.DATE) ? new IntSink() : null;
            }
            case INT64 -> type.equals(BIGINT) || isShortDecimal ? new LongSink(LongSink.Layout.LONG, Long.BYTES) : null;
            case FLOAT -> new IntSink();
            case DOUBLE -> new LongSink(LongSink.Layout.LONG, Long.BYTES);
            case FIXED_LEN_BYTE_ARRAY -> isShortDecimal && stored.getTypeLength() <= Long.BYTES ? new LongSink(LongSink.Layout.BIG_ENDIAN, stored.getTypeLength()) : null;
            case BINARY -> isDecimal ? null : new TextSink(hasOnlyDictionaryPages);
            case BOOLEAN, INT96 -> null;
        });
    }

    final void openPlain(Slice values)
    {
        data = values.byteArray();
        position = values.byteArrayOffset();
        limit = position + values.length();
    }

    /**
     * Reads the open plain values as the chunk's dictionary.
     */
    abstract void readDictionary(int size);

    /**
     * Starts a block of so many positions, nulls included.
     */
    abstract void start(int positions);

    abstract void skipPlain(int count);

    /**
     * Moves past some plain values, and adds those that are picked.
     *
     * @param picks ascending indexes among the values, or null for all of them
     */
    abstract void addPlain(int count, int @Nullable [] picks, int pickCount);

    abstract void addIds(int[] ids, int count);

    /**
     * @param valid has a bit for each position that got a value, or is null if all did
     */
    abstract Block finish(int positions, long @Nullable [] valid);

    abstract long retainedBytes();

    /**
     * Moves past some values of a fixed width, and returns where they start.
     */
    final int take(int count, int width)
    {
        checkArgument(count >= 0 && (long) count * width <= limit - position, "a value runs past the end of its page");
        position += count * width;
        return position - count * width;
    }

    /**
     * Moves the values at the start of an array to the valid positions, and gives the others a filler.
     */
    static void spread(int[] values, int size, int positions, long[] valid, int filler)
    {
        for (int target = positions - 1; target >= size; target--) {
            boolean isValid = Bitmap.isSet(valid, 0, target);
            size -= isValid ? 1 : 0;
            values[target] = isValid ? values[size] : filler;
        }
    }
}
