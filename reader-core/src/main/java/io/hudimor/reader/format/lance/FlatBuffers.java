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
package io.hudimor.reader.format.lance;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.hudimor.reader.format.lance.Encoding.Ends;
import io.hudimor.reader.format.lance.Encoding.Flat;
import io.hudimor.reader.storage.FileBytes;
import io.trino.spi.block.Bitmap;
import io.trino.spi.block.Block;
import io.trino.spi.block.ByteArrayBlock;
import io.trino.spi.block.Int128ArrayBlock;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.type.BooleanType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Type;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;

import static com.google.common.base.Preconditions.checkArgument;
import static io.hudimor.reader.error.FileErrors.overLimit;
import static io.hudimor.reader.error.FileErrors.unsupported;
import static java.lang.Math.ceilDiv;
import static java.lang.Math.multiplyExact;

/**
 * Reads ranges of flat buffers, each in one request. A range is checked against its buffer before anything is allocated.
 */
record FlatBuffers(FileBytes file)
{
    private static final int MAX_BYTES = 1 << 30;

    /**
     * Some values of varying length.
     *
     * @param start is where the first one starts in its page
     * @param offsets count from there
     */
    record Spans(long start, int[] offsets, Optional<long[]> validity)
    {
        int length()
        {
            return offsets[offsets.length - 1];
        }
    }

    Block block(Type type, Flat flat, long from, int count, Optional<long[]> validity)
    {
        if (type.equals(BooleanType.BOOLEAN)) {
            long[] bits = bits(flat, from, count);
            byte[] flags = new byte[count];
            for (int position = 0; position < count; position++) {
                flags[position] = (byte) ((bits[position >>> 6] >>> position) & 1);
            }
            return new ByteArrayBlock(count, validity, flags);
        }
        if (type instanceof DecimalType decimal) {
            return decimals(decimal, values(flat, 2 * Long.BYTES, from, count).getLongs(0, 2 * count), validity);
        }
        checkArgument(!type.isFlatVariableWidth(), "a page does not have the type of its column");
        Slice values = values(flat, type.getFlatFixedSize(), from, count);
        return switch (type.getFlatFixedSize()) {
            case Byte.BYTES -> new ByteArrayBlock(count, validity, values.getBytes());
            case Integer.BYTES -> new IntArrayBlock(count, validity, values.getInts(0, count));
            default -> new LongArrayBlock(count, validity, values.getLongs(0, count));
        };
    }

    long[] bits(Flat flat, long from, int count)
    {
        checkArgument(flat.bits() == 1, "a page does not have the type of its column");
        int skipped = (int) (from % Byte.SIZE);
        Slice bytes = bytes(flat, from / Byte.SIZE, ceilDiv((long) skipped + count, Byte.SIZE));
        return Arrays.copyOf(BitSet.valueOf(bytes.toByteBuffer()).get(skipped, skipped + count).toLongArray(), Bitmap.wordsForBits(count));
    }

    int[] indices(Flat flat, long from, int count)
    {
        if (flat.bits() != Byte.SIZE) {
            throw unsupported(file.name(), "Lance dictionary indices of %s bits".formatted(flat.bits()));
        }
        Slice bytes = bytes(flat, from, count);
        int[] indices = new int[count];
        for (int position = 0; position < count; position++) {
            indices[position] = bytes.getUnsignedByte(position);
        }
        return indices;
    }

    Spans spans(Ends ends, long from, int count)
    {
        // A value starts where the one before it ends.
        int before = from == 0 ? 0 : 1;
        Slice stored = values(ends.offsets(), Long.BYTES, from - before, count + before);
        long adjustment = ends.nullAdjustment();
        checkArgument(adjustment > 0, "a page cannot tell its nulls from its values");
        long start = before == 0 ? 0 : stored.getLong(0) % adjustment;
        int[] offsets = new int[count + 1];
        long[] validity = Bitmap.allocateWords(count, true);
        for (int position = 0; position < count; position++) {
            long end = stored.getLong((before + position) * Long.BYTES);
            if (end >= adjustment) {
                Bitmap.clear(validity, 0, position);
                end -= adjustment;
            }
            checkArgument(end < adjustment && end - start >= offsets[position], "the offsets of a page do not ascend");
            checkSize(end - start);
            offsets[position + 1] = (int) (end - start);
        }
        return new Spans(start, offsets, Optional.of(validity).filter(_ -> Bitmap.hasUnsetBit(validity, 0, count)));
    }

    Slice values(Flat flat, int width, long from, int count)
    {
        checkArgument(flat.bits() == (long) width * Byte.SIZE, "a page does not have the type of its column");
        return bytes(flat, multiplyExact(from, width), (long) count * width);
    }

    void checkSize(long bytes)
    {
        if (bytes > MAX_BYTES) {
            throw overLimit(file.name(), "the size of a column in rows that are read together", bytes, MAX_BYTES);
        }
    }

    private Slice bytes(Flat flat, long offset, long length)
    {
        checkArgument(offset >= 0 && length <= flat.size() - offset, "a page has fewer bytes than its values need");
        checkSize(length);
        return length == 0 ? Slices.EMPTY_SLICE : file.read(flat.position() + offset, (int) length);
    }

    /**
     * Lance stores the low half of a decimal first, and Trino the high half.
     */
    private static Block decimals(DecimalType type, long[] halves, Optional<long[]> validity)
    {
        int count = halves.length / 2;
        if (type.isShort()) {
            long[] values = new long[count];
            Arrays.setAll(values, position -> halves[2 * position]);
            return new LongArrayBlock(count, validity, values);
        }
        long[] swapped = new long[halves.length];
        Arrays.setAll(swapped, index -> halves[index ^ 1]);
        return new Int128ArrayBlock(count, validity, swapped);
    }
}
