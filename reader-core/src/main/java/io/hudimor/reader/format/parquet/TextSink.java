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
import io.airlift.slice.Slices;
import io.hudimor.reader.format.TextCopier;
import io.trino.spi.block.Bitmap;
import io.trino.spi.block.Block;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.DictionaryId;
import io.trino.spi.block.VariableWidthBlock;
import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.Optional;

import static com.google.common.base.Preconditions.checkArgument;
import static io.airlift.slice.SizeOf.sizeOf;
import static io.airlift.slice.Slices.wrappedBuffer;
import static java.lang.Math.max;
import static java.lang.Math.min;
import static java.lang.Math.toIntExact;

/**
 * Builds blocks of texts and bytes. Either all pages of a chunk are plain, or all use its dictionary. The blocks then share that dictionary, so the engine can work on it alone.
 */
final class TextSink
        extends ValueSink
{
    private static final byte[] NO_BYTES = {};

    private final boolean keepsIds;
    private final DictionaryId dictionaryId = DictionaryId.randomDictionaryId();
    private VariableWidthBlock dictionary = new VariableWidthBlock(0, Slices.EMPTY_SLICE, new int[1], Optional.empty());
    private @Nullable Block dictionaryWithNull;
    // This holds the ids of a block that keeps them, and otherwise the offsets of its texts.
    private int[] numbers = {};
    private int[] starts = {};
    private byte[] bytes = NO_BYTES;
    private int size;

    TextSink(boolean keepsIds)
    {
        this.keepsIds = keepsIds;
    }

    @Override
    void readDictionary(int count)
    {
        checkArgument(count <= (limit - position) / Integer.BYTES, "a dictionary counts more values than it has bytes");
        start(count);
        copyPlain(count, null, count);
        dictionary = texts(count, null);
        starts = new int[0];
    }

    @Override
    void start(int positions)
    {
        numbers = new int[positions + 1];
        bytes = NO_BYTES;
        size = 0;
    }

    @Override
    void skipPlain(int count)
    {
        findStarts(count);
    }

    @Override
    void addPlain(int count, int @Nullable [] picks, int pickCount)
    {
        checkArgument(!keepsIds, "it has a kind of page that its footer does not list");
        copyPlain(count, picks, pickCount);
    }

    private void copyPlain(int count, int @Nullable [] picks, int pickCount)
    {
        findStarts(count);
        int end = numbers[size];
        for (int index = 0; index < pickCount; index++) {
            int pick = picks == null ? index : picks[index];
            end += starts[pick + 1] - starts[pick] - Integer.BYTES;
            numbers[size + index + 1] = end;
        }
        reserve(pickCount);
        for (int index = 0; index < pickCount; index++) {
            int offset = numbers[size + index];
            TextCopier.append(data, starts[picks == null ? index : picks[index]] + Integer.BYTES, bytes, offset, numbers[size + index + 1] - offset);
        }
        size += pickCount;
    }

    /**
     * Moves past some texts, and notes where the length of each starts.
     */
    private void findStarts(int count)
    {
        if (starts.length <= count) {
            starts = new int[count + 1];
        }
        int next = position;
        for (int index = 0; index < count; index++) {
            starts[index] = next;
            int length = next <= limit - Integer.BYTES ? (int) INTS.get(data, next) : -1;
            checkArgument(length >= 0 && length <= limit - next - Integer.BYTES, "a value runs past the end of its page");
            next += Integer.BYTES + length;
        }
        starts[count] = next;
        position = next;
    }

    @Override
    void addIds(int[] ids, int count)
    {
        int dictionarySize = dictionary.getPositionCount();
        int outside = 0;
        for (int index = 0; index < count; index++) {
            outside |= ids[index] | (dictionarySize - 1 - ids[index]);
        }
        checkArgument(outside >= 0, "a value is not in its dictionary");
        checkArgument(keepsIds, "it has a kind of page that its footer does not list");
        System.arraycopy(ids, 0, numbers, size, count);
        size += count;
    }

    /**
     * Makes room for texts whose offsets have been set. A block can span pages, and a guess at the rest of it saves a copy.
     */
    private void reserve(int count)
    {
        int end = size + count;
        if (numbers[end] > bytes.length - TextCopier.SLACK) {
            long rest = min((long) numbers[end] * (numbers.length - 1 - end) / max(1, end) * 17 / 16, limit);
            bytes = Arrays.copyOf(bytes, toIntExact(numbers[end] + rest + TextCopier.SLACK));
        }
    }

    @Override
    Block finish(int positions, long @Nullable [] valid)
    {
        if (!keepsIds) {
            return texts(positions, valid);
        }
        if (valid != null) {
            spread(numbers, size, positions, valid, dictionary.getPositionCount());
            if (dictionaryWithNull == null) {
                dictionaryWithNull = dictionary.copyWithAppendedNull();
            }
        }
        // The engine reuses its work on a dictionary for as long as the blocks have the same one.
        Block shared = dictionaryWithNull == null ? dictionary : dictionaryWithNull;
        return DictionaryBlock.createProjectedDictionaryBlock(positions, shared, numbers, dictionaryId);
    }

    private VariableWidthBlock texts(int positions, long @Nullable [] valid)
    {
        Slice content = wrappedBuffer(bytes, 0, numbers[size]);
        for (int target = positions; valid != null && target > size; target--) {
            numbers[target] = numbers[size];
            size -= Bitmap.isSet(valid, 0, target - 1) ? 1 : 0;
        }
        return new VariableWidthBlock(positions, content, numbers, Optional.ofNullable(valid));
    }

    @Override
    long retainedBytes()
    {
        return dictionary.getRetainedSizeInBytes() + sizeOf(starts);
    }
}
