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

import io.trino.spi.block.Block;
import io.trino.spi.block.IntArrayBlock;
import org.jspecify.annotations.Nullable;

import java.util.Optional;

import static com.google.common.base.Preconditions.checkArgument;
import static io.airlift.slice.SizeOf.sizeOf;
import static io.airlift.slice.Slices.wrappedBuffer;

/**
 * Builds blocks of integers, dates and reals.
 */
final class IntSink
        extends ValueSink
{
    private int[] dictionary = {};
    private int[] values = {};
    private int size;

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
        values = new int[positions];
        size = 0;
    }

    @Override
    void skipPlain(int count)
    {
        take(count, Integer.BYTES);
    }

    @Override
    void addPlain(int count, int @Nullable [] picks, int pickCount)
    {
        int start = take(count, Integer.BYTES);
        if (picks == null) {
            wrappedBuffer(data).getInts(start, values, size, count);
        }
        else {
            for (int index = 0; index < pickCount; index++) {
                values[size + index] = (int) INTS.get(data, start + picks[index] * Integer.BYTES);
            }
        }
        size += pickCount;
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
        if (valid != null) {
            spread(values, size, positions, valid, 0);
        }
        return new IntArrayBlock(positions, Optional.ofNullable(valid), values);
    }

    @Override
    long retainedBytes()
    {
        return sizeOf(dictionary);
    }
}
