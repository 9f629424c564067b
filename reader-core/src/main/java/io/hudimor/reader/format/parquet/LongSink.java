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

import io.trino.spi.block.Bitmap;
import io.trino.spi.block.Block;
import io.trino.spi.block.LongArrayBlock;
import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.Optional;

import static com.google.common.base.Preconditions.checkArgument;
import static io.airlift.slice.SizeOf.sizeOf;
import static io.airlift.slice.Slices.wrappedBuffer;

/**
 * Builds blocks of bigints, timestamps, doubles and short decimals.
 */
final class LongSink
        extends ValueSink
{
    private final Layout layout;
    private final int width;
    private long[] dictionary = {};
    private long[] values = {};
    private int size;

    enum Layout
    {
        LONG,
        INT,
        BIG_ENDIAN,
    }

    LongSink(Layout layout, int width)
    {
        this.layout = layout;
        this.width = width;
    }

    @Override
    void readDictionary(int count)
    {
        checkArgument(count <= limit - position, "a dictionary counts more values than it has bytes");
        start(count);
        addPlain(count, null, count);
        dictionary = values;
    }

    @Override
    void start(int positions)
    {
        values = new long[positions];
        size = 0;
    }

    @Override
    void skipPlain(int count)
    {
        take(count, width);
    }

    @Override
    void addPlain(int count, int @Nullable [] picks, int pickCount)
    {
        int start = take(count, width);
        if (layout == Layout.BIG_ENDIAN) {
            addBigEndian(start, picks, pickCount);
        }
        else if (layout == Layout.INT) {
            for (int index = 0; index < pickCount; index++) {
                values[size + index] = (int) INTS.get(data, start + (picks == null ? index : picks[index]) * Integer.BYTES);
            }
        }
        else if (picks == null) {
            wrappedBuffer(data).getLongs(start, values, size, count);
        }
        else {
            for (int index = 0; index < pickCount; index++) {
                values[size + index] = (long) LONGS.get(data, start + picks[index] * Long.BYTES);
            }
        }
        size += pickCount;
    }

    private void addBigEndian(int first, int @Nullable [] picks, int pickCount)
    {
        // Each value is read as a whole word, so the array must go on past the last one.
        boolean hasRoom = position <= data.length - Long.BYTES;
        byte[] bytes = hasRoom ? data : Arrays.copyOfRange(data, first, position + Long.BYTES);
        int start = hasRoom ? first : 0;
        int shift = Long.SIZE - Byte.SIZE * width;
        for (int index = 0; index < pickCount; index++) {
            values[size + index] = Long.reverseBytes((long) LONGS.get(bytes, start + (picks == null ? index : picks[index]) * width)) >> shift;
        }
    }

    @Override
    void addIds(int[] ids, int count)
    {
        for (int index = 0; index < count; index++) {
            values[size + index] = dictionary[ids[index]];
        }
        size += count;
    }

    @Override
    Block finish(int positions, long @Nullable [] valid)
    {
        for (int target = positions - 1; valid != null && target >= size; target--) {
            boolean isValid = Bitmap.isSet(valid, 0, target);
            size -= isValid ? 1 : 0;
            values[target] = isValid ? values[size] : 0;
        }
        return new LongArrayBlock(positions, Optional.ofNullable(valid), values);
    }

    @Override
    long retainedBytes()
    {
        return sizeOf(dictionary);
    }
}
