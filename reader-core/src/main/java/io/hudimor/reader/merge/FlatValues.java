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

import io.trino.spi.block.Block;
import io.trino.spi.block.VariableWidthBlock;
import it.unimi.dsi.fastutil.bytes.ByteArrays;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;

import static io.airlift.slice.SizeOf.sizeOf;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

/**
 * A growing column of keys or ordering values: numbers, or texts that compare as unsigned bytes.
 * A key's number is its hash where it is a text.
 */
final class FlatValues
{
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
    private static final int[] NO_OFFSETS = {};
    private static final byte[] NO_BYTES = {};

    private final boolean text;
    private long[] numbers;
    private byte[] bytes;
    private int[] starts;
    private int[] ends;
    private int usedBytes;

    private FlatValues(boolean text, long[] numbers, byte[] bytes, int[] starts, int[] ends)
    {
        this.text = text;
        this.numbers = numbers;
        this.bytes = bytes;
        this.starts = starts;
        this.ends = ends;
    }

    static FlatValues ofNumbers(long[] numbers)
    {
        return new FlatValues(false, numbers, NO_BYTES, NO_OFFSETS, NO_OFFSETS);
    }

    /**
     * Takes the values of a block of texts. A null reads as an empty text.
     */
    static FlatValues ofTexts(Block block)
    {
        int count = block.getPositionCount();
        VariableWidthBlock texts = (VariableWidthBlock) block.getUnderlyingValueBlock();
        int[] offsets = texts.getRawOffsets();
        int base = texts.getRawArrayBase();
        int shift = texts.getRawSlice().byteArrayOffset();
        if (block == texts && shift == 0) {
            return new FlatValues(true, new long[count], texts.getRawSlice().byteArray(), Arrays.copyOfRange(offsets, base, base + count), Arrays.copyOfRange(offsets, base + 1, base + count + 1));
        }
        int[] starts = new int[count];
        int[] ends = new int[count];
        for (int index = 0; index < count; index++) {
            int position = base + block.getUnderlyingValuePosition(index);
            starts[index] = shift + offsets[position];
            ends[index] = shift + offsets[position + 1];
        }
        return new FlatValues(true, new long[count], texts.getRawSlice().byteArray(), starts, ends);
    }

    static FlatValues ofKeyTexts(Block block)
    {
        FlatValues keys = ofTexts(block);
        for (int index = 0; index < keys.numbers.length; index++) {
            keys.numbers[index] = KeyBytes.hash(keys.bytes, keys.starts[index], keys.ends[index]);
        }
        return keys;
    }

    /**
     * Returns an empty column with room for the values that {@link #read} finds in a chunk.
     */
    static FlatValues over(byte[] chunk, boolean text, int capacity)
    {
        return new FlatValues(text, new long[capacity], chunk, text ? new int[capacity] : NO_OFFSETS, text ? new int[capacity] : NO_OFFSETS);
    }

    static FlatValues empty(boolean text)
    {
        return over(NO_BYTES, text, 0);
    }

    static int[] select(int[] values, int[] positions)
    {
        int[] selected = new int[positions.length];
        Arrays.setAll(selected, index -> values[positions[index]]);
        return selected;
    }

    FlatValues select(int[] positions)
    {
        long[] selected = new long[positions.length];
        Arrays.setAll(selected, index -> numbers[positions[index]]);
        return text ? new FlatValues(true, selected, bytes, select(starts, positions), select(ends, positions)) : ofNumbers(selected);
    }

    boolean isText()
    {
        return text;
    }

    long number(int index)
    {
        return numbers[index];
    }

    boolean isEmptyText(int index)
    {
        return starts[index] == ends[index];
    }

    long hash(int index)
    {
        return text ? numbers[index] : KeyBytes.hash(numbers[index]);
    }

    int compare(int index, FlatValues other, int otherIndex)
    {
        if (text) {
            return Arrays.compareUnsigned(bytes, starts[index], ends[index], other.bytes, other.starts[otherIndex], other.ends[otherIndex]);
        }
        return Long.compare(numbers[index], other.numbers[otherIndex]);
    }

    void set(int index, FlatValues from, int fromIndex)
    {
        numbers[index] = from.numbers[fromIndex];
        if (text) {
            int length = from.ends[fromIndex] - from.starts[fromIndex];
            if (length > ends[index] - starts[index]) {
                bytes = ByteArrays.grow(bytes, Math.addExact(usedBytes, length));
                starts[index] = usedBytes;
                usedBytes += length;
            }
            System.arraycopy(from.bytes, from.starts[fromIndex], bytes, starts[index], length);
            ends[index] = starts[index] + length;
        }
    }

    void resize(int capacity)
    {
        numbers = Arrays.copyOf(numbers, capacity);
        if (text) {
            starts = Arrays.copyOf(starts, capacity);
            ends = Arrays.copyOf(ends, capacity);
        }
    }

    int writtenSize(int index)
    {
        return Long.BYTES + (text ? Integer.BYTES + ends[index] - starts[index] : 0);
    }

    /**
     * Returns the offset after the value.
     */
    int write(int index, byte[] chunk, int offset)
    {
        LONGS.set(chunk, offset, numbers[index]);
        if (text) {
            int length = ends[index] - starts[index];
            INTS.set(chunk, offset + Long.BYTES, length);
            System.arraycopy(bytes, starts[index], chunk, offset + Long.BYTES + Integer.BYTES, length);
        }
        return offset + writtenSize(index);
    }

    /**
     * Returns the offset after the value.
     */
    int read(int index, int offset)
    {
        numbers[index] = (long) LONGS.get(bytes, offset);
        if (!text) {
            return offset + Long.BYTES;
        }
        starts[index] = offset + Long.BYTES + Integer.BYTES;
        ends[index] = starts[index] + (int) INTS.get(bytes, offset + Long.BYTES);
        return ends[index];
    }

    /**
     * Returns whether {@link #write} put the same key at this offset.
     */
    boolean isWrittenAt(int index, byte[] chunk, int offset)
    {
        if (numbers[index] != (long) LONGS.get(chunk, offset)) {
            return false;
        }
        int length = text ? ends[index] - starts[index] : 0;
        return !text || (length == (int) INTS.get(chunk, offset + Long.BYTES) && KeyBytes.equal(bytes, starts[index], chunk, offset + Long.BYTES + Integer.BYTES, length));
    }

    long retainedBytes()
    {
        return sizeOf(numbers) + sizeOf(bytes) + sizeOf(starts) + sizeOf(ends);
    }
}
