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
package io.hudimor.reader.storage;

import io.airlift.slice.SliceOutput;

import java.util.function.Supplier;

/**
 * The variable-length numbers of Avro, protobuf, Parquet and Kryo: seven bits a byte, lowest first, with the top bit set on all bytes but the last.
 */
public final class Varints
{
    private static final int NINTH_BYTE_SHIFT = 56;

    private Varints() {}

    @FunctionalInterface
    public interface Input
    {
        /**
         * Returns the next byte, or throws if there is none.
         */
        byte readByte();
    }

    /**
     * Reads an unsigned number of up to ten bytes.
     */
    public static long read(Input input, Supplier<? extends RuntimeException> tooLong)
    {
        long value = readAtMostNineBytes(input);
        // The sign is the top bit of the ninth byte, which here announces a tenth.
        if (value >= 0) {
            return value;
        }
        byte tenth = input.readByte();
        if (tenth < 0) {
            throw tooLong.get();
        }
        return (value & Long.MAX_VALUE) | ((long) tenth << (Long.SIZE - 1));
    }

    /**
     * Reads Kryo's form, in which all eight bits of a ninth byte belong to the number.
     */
    public static long readAtMostNineBytes(Input input)
    {
        long value = 0;
        for (int shift = 0; shift < NINTH_BYTE_SHIFT; shift += 7) {
            byte next = input.readByte();
            value |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return value;
            }
        }
        return value | ((long) input.readByte() << NINTH_BYTE_SHIFT);
    }

    public static void write(SliceOutput output, long unsigned)
    {
        long rest = unsigned;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            output.writeByte((int) (rest & 0x7F) | 0x80);
        }
        output.writeByte((int) rest);
    }

    /**
     * Returns the signed number whose sign was stored in the lowest bit.
     */
    public static long decodeZigZag(long unsigned)
    {
        return (unsigned >>> 1) ^ -(unsigned & 1);
    }
}
