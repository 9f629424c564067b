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

import io.airlift.slice.Slice;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Optional;

import static com.google.common.base.Preconditions.checkArgument;
import static io.airlift.slice.SizeOf.instanceSize;
import static io.airlift.slice.SizeOf.sizeOf;
import static java.lang.Math.ceilDiv;

/**
 * Hudi's bloom filter over record keys, as kept in HFiles, Parquet footers and the metadata table.
 */
public final class KeyBloomFilter
{
    private static final int INSTANCE_SIZE = instanceSize(KeyBloomFilter.class);
    private static final int FORMAT_VERSION = -1;
    private static final int MURMUR_HASH = 1;
    private static final int HEADER_SIZE = 13;
    private static final int MAX_HASH_COUNT = 256;
    private static final int MAX_ROWS = 65_536;
    private static final int MAX_TEXT_SIZE = 128 << 20;
    private static final int MULTIPLIER = 0x5BD1_E995;

    private final byte[] data;
    private final Shape shape;
    // A dynamic filter adds a row of the same shape whenever the last row is full.
    private final int[] rowStarts;

    private KeyBloomFilter(byte[] data, Shape shape, int[] rowStarts)
    {
        this.data = data;
        this.shape = shape;
        this.rowStarts = rowStarts;
    }

    /**
     * Returns empty if the filter is malformed or of an unknown type. A filter without a type code is {@code SIMPLE}.
     */
    public static Optional<KeyBloomFilter> parse(Slice base64Text, Optional<String> typeCode)
    {
        String type = typeCode.orElse("SIMPLE");
        boolean dynamic = type.equals("DYNAMIC_V0");
        if ((!dynamic && !type.equals("SIMPLE")) || base64Text.length() > MAX_TEXT_SIZE) {
            return Optional.empty();
        }
        try {
            return Optional.of(decode(Base64.getDecoder().decode(base64Text.getBytes()), dynamic));
        }
        catch (IllegalArgumentException | BufferUnderflowException _) {
            return Optional.empty();
        }
    }

    private static KeyBloomFilter decode(byte[] data, boolean dynamic)
    {
        ByteBuffer input = ByteBuffer.wrap(data);
        Shape shape = Shape.read(input);
        int rows = 1;
        if (dynamic) {
            // The next two numbers, a row's capacity and the last row's fill, matter only to writers.
            input.position(input.position() + 2 * Integer.BYTES);
            rows = input.getInt();
        }
        else {
            input.rewind();
        }
        int rowBytes = ceilDiv(shape.bitCount(), Byte.SIZE);
        checkArgument(rows > 0 && rows <= MAX_ROWS && (long) rows * (HEADER_SIZE + rowBytes) == input.remaining(), "Wrong size");
        int[] rowStarts = new int[rows];
        for (int row = 0; row < rows; row++) {
            checkArgument(Shape.read(input).equals(shape), "Rows differ in shape");
            rowStarts[row] = input.position();
            input.position(input.position() + rowBytes);
        }
        return new KeyBloomFilter(data, shape, rowStarts);
    }

    public boolean mightContain(Slice key)
    {
        for (int rowStart : rowStarts) {
            if (rowAccepts(rowStart, key)) {
                return true;
            }
        }
        return false;
    }

    public long retainedBytes()
    {
        return INSTANCE_SIZE + sizeOf(data) + sizeOf(rowStarts);
    }

    private boolean rowAccepts(int rowStart, Slice key)
    {
        int hash = 0;
        for (int round = 0; round < shape.hashCount(); round++) {
            hash = murmur(key, hash);
            int bit = Math.abs(hash % shape.bitCount());
            if ((data[rowStart + (bit >>> 3)] & (1 << (bit & 7))) == 0) {
                return false;
            }
        }
        return true;
    }

    /**
     * Computes MurmurHash2, except that Hudi takes the leftover bytes signed and in reverse order.
     */
    static int murmur(Slice key, int seed)
    {
        int length = key.length();
        int hash = seed ^ length;
        int position = 0;
        for (; position + Integer.BYTES <= length; position += Integer.BYTES) {
            int word = key.getInt(position) * MULTIPLIER;
            hash = (hash * MULTIPLIER) ^ ((word ^ (word >>> 24)) * MULTIPLIER);
        }
        if (position < length) {
            for (; position < length; position++) {
                hash ^= key.getByte(position) << (Byte.SIZE * (length - 1 - position));
            }
            hash *= MULTIPLIER;
        }
        hash = (hash ^ (hash >>> 13)) * MULTIPLIER;
        return hash ^ (hash >>> 15);
    }

    private record Shape(int hashCount, int bitCount)
    {
        static Shape read(ByteBuffer input)
        {
            checkArgument(input.getInt() == FORMAT_VERSION, "Unknown version");
            int hashCount = input.getInt();
            checkArgument(input.get() == MURMUR_HASH, "Unknown hash");
            int bitCount = input.getInt();
            checkArgument(hashCount > 0 && hashCount <= MAX_HASH_COUNT && bitCount > 0, "Impossible shape");
            return new Shape(hashCount, bitCount);
        }
    }
}
