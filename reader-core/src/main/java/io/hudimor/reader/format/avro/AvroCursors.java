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
package io.hudimor.reader.format.avro;

import io.hudimor.reader.format.TextCopier;
import io.hudimor.reader.storage.Varints;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.type.Type;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.Optional;

import static com.google.common.base.Preconditions.checkArgument;
import static io.airlift.slice.Slices.wrappedBuffer;
import static java.lang.Math.toIntExact;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

/**
 * One cursor in each record of a batch. Every method moves all of them over one field, in a loop whose turns do not
 * depend on one another, so the processor overlaps them where decoding record by record would wait on each byte.
 * A cursor can stray past its record until {@link #checkInBounds} is called, but no length is trusted.
 */
final class AvroCursors
{
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
    private static final long CONTINUATION_BITS = 0x8080_8080_8080_8080L;

    private final byte[] data;
    private final int[] positions;
    private final int[] ends;
    private final int count;
    private final AvroInput input;

    AvroCursors(byte[] data, int[] positions, int[] ends, int count)
    {
        this.data = data;
        this.positions = positions;
        this.ends = ends;
        this.count = count;
        this.input = new AvroInput(data, 0, 0);
    }

    int count()
    {
        return count;
    }

    AvroCursors select(int[] records)
    {
        int[] newPositions = new int[records.length];
        int[] newEnds = new int[records.length];
        for (int index = 0; index < records.length; index++) {
            newPositions[index] = positions[records[index]];
            newEnds[index] = ends[records[index]];
        }
        return new AvroCursors(data, newPositions, newEnds, records.length);
    }

    void catchUpWith(AvroCursors selection, int[] records)
    {
        for (int index = 0; index < records.length; index++) {
            positions[records[index]] = selection.positions[index];
        }
    }

    void checkInBounds()
    {
        int slack = 0;
        for (int index = 0; index < count; index++) {
            slack |= ends[index] - positions[index];
        }
        checkArgument(slack >= 0, "a value runs past the end of its record");
    }

    /**
     * Reads the branch of a union of null and one type. Returns the records that have a value, or null if all do.
     */
    int @Nullable [] readPresence(int valueBranch)
    {
        int valueTag = valueBranch << 1;
        int differences = 0;
        for (int index = 0; index < count; index++) {
            differences |= data[positions[index]++] ^ valueTag;
        }
        if (differences == 0) {
            return null;
        }
        checkArgument(differences == 2, "a record has a union branch that its schema lacks");
        int[] present = new int[count];
        int size = 0;
        for (int index = 0; index < count; index++) {
            present[size] = index;
            size += data[positions[index] - 1] == valueTag ? 1 : 0;
        }
        return Arrays.copyOf(present, size);
    }

    void skipFixed(int width)
    {
        checkArgument(width <= data.length || count == 0, "a value runs past the end of its record");
        for (int index = 0; index < count; index++) {
            positions[index] += width;
        }
    }

    void skipNumbers()
    {
        for (int index = 0; index < count; index++) {
            long stops = ~word(positions[index]) & CONTINUATION_BITS;
            if (stops == 0) {
                readLongSlowly(index);
            }
            else {
                positions[index] += (Long.numberOfTrailingZeros(stops) >>> 3) + 1;
            }
        }
    }

    void skipBytes()
    {
        for (int index = 0; index < count; index++) {
            int length = readLength(index);
            positions[index] += length;
        }
    }

    void skipValues(Schema schema)
    {
        for (int index = 0; index < count; index++) {
            input.reset(positions[index], ends[index]);
            input.skip(schema, 0);
            positions[index] = input.position();
        }
    }

    Block readLongs()
    {
        long[] values = new long[count];
        for (int index = 0; index < count; index++) {
            values[index] = readLong(index);
        }
        return new LongArrayBlock(count, Optional.empty(), values);
    }

    Block readInts()
    {
        int[] values = new int[count];
        for (int index = 0; index < count; index++) {
            values[index] = toIntExact(readLong(index));
        }
        return new IntArrayBlock(count, Optional.empty(), values);
    }

    Block readFloats()
    {
        int[] values = new int[count];
        for (int index = 0; index < count; index++) {
            values[index] = (int) INTS.get(data, positions[index]);
            positions[index] += Float.BYTES;
        }
        return new IntArrayBlock(count, Optional.empty(), values);
    }

    Block readDoubles()
    {
        long[] values = new long[count];
        for (int index = 0; index < count; index++) {
            values[index] = (long) LONGS.get(data, positions[index]);
            positions[index] += Double.BYTES;
        }
        return new LongArrayBlock(count, Optional.empty(), values);
    }

    /**
     * @param width from 1 to 8 bytes
     */
    Block readShortDecimals(int width)
    {
        long[] values = new long[count];
        for (int index = 0; index < count; index++) {
            values[index] = Long.reverseBytes(word(positions[index])) >> (Long.SIZE - Byte.SIZE * width);
            positions[index] += width;
        }
        return new LongArrayBlock(count, Optional.empty(), values);
    }

    Block readBytes()
    {
        int[] offsets = new int[count + 1];
        for (int index = 0; index < count; index++) {
            offsets[index + 1] = offsets[index] + readLength(index);
        }
        byte[] bytes = new byte[offsets[count] + TextCopier.SLACK];
        for (int index = 0; index < count; index++) {
            int length = offsets[index + 1] - offsets[index];
            TextCopier.append(data, positions[index], bytes, offsets[index], length);
            positions[index] += length;
        }
        return new VariableWidthBlock(count, wrappedBuffer(bytes, 0, offsets[count]), offsets, Optional.empty());
    }

    Block readValues(AvroValueReader reader, Type type)
    {
        BlockBuilder values = type.createBlockBuilder(null, count);
        for (int index = 0; index < count; index++) {
            input.reset(positions[index], ends[index]);
            reader.read(input, values);
            positions[index] = input.position();
        }
        return values.build();
    }

    private int readLength(int index)
    {
        int position = positions[index];
        byte first = data[position];
        long length;
        if ((first & 0x81) == 0) {
            length = first >> 1;
            positions[index] = position + 1;
        }
        else {
            length = readLong(index);
        }
        checkArgument(length >= 0 && length <= ends[index] - positions[index], "a value runs past the end of its record");
        return (int) length;
    }

    private long readLong(int index)
    {
        long word = word(positions[index]);
        long stops = ~word & CONTINUATION_BITS;
        if (stops == 0) {
            return readLongSlowly(index);
        }
        positions[index] += (Long.numberOfTrailingZeros(stops) >>> 3) + 1;
        // These steps close the gaps between the groups of seven bits.
        long bits = word & (stops ^ (stops - 1));
        bits = (bits & 0x007F_007F_007F_007FL) | ((bits & 0x7F00_7F00_7F00_7F00L) >>> 1);
        bits = (bits & 0x0000_3FFF_0000_3FFFL) | ((bits & 0x3FFF_0000_3FFF_0000L) >>> 2);
        bits = (bits & 0x0000_0000_0FFF_FFFFL) | ((bits & 0x0FFF_FFFF_0000_0000L) >>> 4);
        return Varints.decodeZigZag(bits);
    }

    private long readLongSlowly(int index)
    {
        input.reset(positions[index], ends[index]);
        long value = input.readLong();
        positions[index] = input.position();
        return value;
    }

    /**
     * Returns the eight bytes at a position, padded with zeros at the end of the array.
     */
    private long word(int position)
    {
        if (position <= data.length - Long.BYTES) {
            return (long) LONGS.get(data, position);
        }
        return (long) LONGS.get(Arrays.copyOfRange(data, position, position + Long.BYTES), 0);
    }
}
