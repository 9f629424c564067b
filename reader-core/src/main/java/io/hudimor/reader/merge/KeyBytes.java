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

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.ThreadLocalRandom;

import static java.lang.Math.min;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

/**
 * Hashes and compares keys a word at a time. Keys are short, and on those XXH64 and {@code Arrays.equals} spend most of their time on the tail.
 * Each length has its own method, as the JIT inlines nothing into a branch that earlier tables rarely took.
 */
final class KeyBytes
{
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);
    // The seed is random, so that no table can be written to collide.
    private static final long SEED = ThreadLocalRandom.current().nextLong();
    private static final long LENGTH_SEED = ThreadLocalRandom.current().nextLong();
    private static final long MULTIPLIER = 0x9E37_79B9_7F4A_7C15L;

    private KeyBytes() {}

    static long hash(long number)
    {
        return mix(number ^ SEED, MULTIPLIER);
    }

    static long hash(byte[] data, int start, int end)
    {
        return mix(end - start < Long.BYTES ? hashShort(data, start, end) : hashLong(data, start, end), MULTIPLIER);
    }

    static boolean equal(byte[] left, int leftStart, byte[] right, int rightStart, int length)
    {
        if (length < Long.BYTES) {
            return partOfWord(left, leftStart, length) == partOfWord(right, rightStart, length);
        }
        return equalLong(left, leftStart, right, rightStart, length);
    }

    private static long hashShort(byte[] data, int start, int end)
    {
        return mix(partOfWord(data, start, end - start) ^ SEED, LENGTH_SEED + (end - start));
    }

    private static long hashLong(byte[] data, int start, int end)
    {
        long hash = LENGTH_SEED + (end - start);
        for (int position = start; position < end; position += 2 * Long.BYTES) {
            // The last words overlap those before them.
            hash = mix(word(data, min(position, end - Long.BYTES)) ^ SEED, word(data, min(position + Long.BYTES, end - Long.BYTES)) ^ hash);
        }
        return hash;
    }

    private static boolean equalLong(byte[] left, int leftStart, byte[] right, int rightStart, int length)
    {
        long differences = 0;
        for (int position = 0; position < length; position += Long.BYTES) {
            int offset = min(position, length - Long.BYTES);
            differences |= word(left, leftStart + offset) ^ word(right, rightStart + offset);
        }
        return differences == 0;
    }

    private static long partOfWord(byte[] data, int start, int length)
    {
        if (start <= data.length - Long.BYTES) {
            return word(data, start) & ((1L << (Byte.SIZE * length)) - 1);
        }
        long part = 0;
        for (int index = start + length - 1; index >= start; index--) {
            part = (part << Byte.SIZE) | (data[index] & 0xFF);
        }
        return part;
    }

    private static long word(byte[] data, int position)
    {
        return (long) LONGS.get(data, position);
    }

    private static long mix(long left, long right)
    {
        return (left * right) ^ Math.unsignedMultiplyHigh(left, right);
    }
}
