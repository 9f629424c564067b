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
package io.hudimor.reader.hfile;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Shorts;
import org.jspecify.annotations.Nullable;

import java.util.Arrays;

import static io.airlift.slice.SizeOf.instanceSize;
import static io.airlift.slice.SizeOf.sizeOf;
import static io.airlift.slice.Slices.wrappedBuffer;

/**
 * A decompressed data block. Each entry is an int key length, an int value length, a short row length, the row, the rest of the key, the value and a zero byte.
 * The row is what Hudi calls the key.
 */
final class DataBlock
        extends KeyedBlock
{
    private static final int INSTANCE_SIZE = instanceSize(DataBlock.class);
    private static final int LENGTHS_SIZE = 2 * Integer.BYTES;
    private static final int INITIAL_CAPACITY = 64;

    private final byte[] data;
    // This holds the offset of each entry, and then the end of the last.
    private final int[] starts;
    private final boolean inByteOrder;

    DataBlock(String file, byte[] data, long offset)
    {
        this.data = data;
        this.starts = findEntries(new FieldInput(file, "data block at offset " + offset, wrappedBuffer(data)));
        this.inByteOrder = isInByteOrder();
    }

    private static int[] findEntries(FieldInput input)
    {
        int[] starts = new int[INITIAL_CAPACITY];
        int count = 0;
        do {
            long keyLength = input.readInt();
            int valueLength = input.readInt();
            int rowLength = input.readUnsignedShort();
            input.check(keyLength >= Short.BYTES + rowLength);
            input.skip(keyLength - Short.BYTES);
            input.skip(valueLength);
            input.check(input.readByte() == 0);
            count++;
            if (count == starts.length) {
                starts = Arrays.copyOf(starts, count * 2);
            }
            starts[count] = input.position();
        }
        while (input.remaining() > 0);
        return Arrays.copyOf(starts, count + 1);
    }

    private boolean isInByteOrder()
    {
        for (int entry = 1; entry < count(); entry++) {
            if (Arrays.compareUnsigned(data, keyStart(entry - 1), keyEnd(entry - 1), data, keyStart(entry), keyEnd(entry)) > 0) {
                return false;
            }
        }
        return true;
    }

    @Nullable
    HFileEntries select(KeyRanges ranges)
    {
        int[] selected = new int[ranges.isAll() ? count() : INITIAL_CAPACITY];
        int matches = 0;
        int entry = 0;
        while (entry < count()) {
            byte[] low = ranges.lowOfFirstEndingAfter(this, entry);
            if (low != null && compareKey(entry, low) >= 0) {
                if (matches == selected.length) {
                    selected = Arrays.copyOf(selected, matches * 2);
                }
                selected[matches] = entry;
                matches++;
                entry++;
            }
            else if (inByteOrder) {
                entry = low == null ? count() : firstAtLeast(entry + 1, low);
            }
            else {
                entry++;
            }
        }
        return matches == 0 ? null : entries(selected, matches);
    }

    private HFileEntries entries(int[] selected, int count)
    {
        int[] keyStarts = new int[count];
        int[] keyEnds = new int[count];
        int[] valueStarts = new int[count];
        int[] valueEnds = new int[count];
        for (int index = 0; index < count; index++) {
            int entry = selected[index];
            int start = starts[entry];
            keyStarts[index] = keyStart(entry);
            keyEnds[index] = keyEnd(entry);
            valueStarts[index] = start + LENGTHS_SIZE + Ints.fromBytes(data[start], data[start + 1], data[start + 2], data[start + 3]);
            valueEnds[index] = starts[entry + 1] - 1;
        }
        return new HFileEntries(data, keyStarts, keyEnds, valueStarts, valueEnds);
    }

    private int keyStart(int entry)
    {
        return starts[entry] + LENGTHS_SIZE + Short.BYTES;
    }

    private int keyEnd(int entry)
    {
        int start = keyStart(entry);
        return start + Short.toUnsignedInt(Shorts.fromBytes(data[start - 2], data[start - 1]));
    }

    @Override
    int count()
    {
        return starts.length - 1;
    }

    @Override
    int compareKey(int entry, byte[] other)
    {
        return Arrays.compareUnsigned(data, keyStart(entry), keyEnd(entry), other, 0, other.length);
    }

    @Override
    public long retainedBytes()
    {
        return INSTANCE_SIZE + sizeOf(data) + sizeOf(starts);
    }
}
