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

import it.unimi.dsi.fastutil.bytes.ByteArrays;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

import static com.google.common.base.Preconditions.checkState;
import static io.airlift.slice.SizeOf.sizeOf;
import static java.lang.Math.addExact;
import static java.lang.Math.min;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

/**
 * An open-addressing hash table. Its time goes into cache misses, so a key lies in one piece with its number.
 */
final class HashKeyIndex
        implements KeyIndex
{
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
    private static final int MIN_CAPACITY = 16;
    private static final int SLOTS_PER_KEY = 2;
    private static final int KEYS_PER_FILTER_WORD = 4;

    private final boolean text;
    // Each entry is a key's number, and then the key.
    private byte[] entries = new byte[MIN_CAPACITY];
    private int usedBytes;
    // A slot holds the low half of the key's hash above the key's offset. An offset is never 0, so a slot of 0 is free.
    private long[] slots = new long[MIN_CAPACITY * SLOTS_PER_KEY];
    // The filter has two bits for each key. Most base rows have no log record, and the filter stays in the processor's cache where the slots do not.
    private long[] filter = {};
    private int size;

    HashKeyIndex(boolean text)
    {
        this.text = text;
    }

    @Override
    public int size()
    {
        return size;
    }

    @Override
    public FlatValues keys()
    {
        FlatValues keys = FlatValues.over(entries, text, size);
        int offset = 0;
        for (int number = 0; number < size; number++) {
            offset = keys.read(number, offset + Integer.BYTES);
        }
        return keys;
    }

    @Override
    public int reserve(int additional)
    {
        int capacity = slots.length / SLOTS_PER_KEY;
        if (size + additional <= capacity) {
            return capacity;
        }
        capacity = Integer.highestOneBit(size + additional - 1) << 1;
        long[] old = slots;
        slots = new long[capacity * SLOTS_PER_KEY];
        int mask = slots.length - 1;
        for (long entry : old) {
            if (entry != 0) {
                int slot = hashOf(entry) & mask;
                while (slots[slot] != 0) {
                    slot = (slot + 1) & mask;
                }
                slots[slot] = entry;
            }
        }
        return capacity;
    }

    @Override
    public int[] findOrAdd(FlatValues from, int count)
    {
        checkState(filter.length == 0, "keys were already looked up");
        int[] numbers = new int[count];
        // These loads do not wait for one another, so their cache misses overlap.
        for (int index = 0; index < count; index++) {
            numbers[index] = (int) slots[(int) from.hash(index) & (slots.length - 1)];
        }
        for (int index = 0; index < count; index++) {
            int slot = probe(from, index);
            if (slots[slot] == 0) {
                int offset = usedBytes + Integer.BYTES;
                entries = ByteArrays.grow(entries, addExact(offset, from.writtenSize(index)));
                INTS.set(entries, usedBytes, size);
                usedBytes = from.write(index, entries, offset);
                size++;
                slots[slot] = (from.hash(index) << Integer.SIZE) | offset;
            }
            numbers[index] = numberOf(slots[slot]);
        }
        return numbers;
    }

    @Override
    public Matches find(FlatValues from, int count)
    {
        int[] indexes = new int[count];
        int candidates = filter(from, count, indexes);
        int[] numbers = new int[candidates];
        prefetch(from, indexes, numbers);
        int found = 0;
        for (int candidate = 0; candidate < candidates; candidate++) {
            long entry = slots[probe(from, indexes[candidate])];
            if (entry != 0) {
                indexes[found] = indexes[candidate];
                numbers[found] = numberOf(entry);
                found++;
            }
        }
        return new Matches(found, indexes, numbers);
    }

    /**
     * Lets the cache misses of the slots overlap, and then those of both ends of the keys. The loaded values are stored, or the JIT would remove the loads.
     */
    private void prefetch(FlatValues from, int[] indexes, int[] scratch)
    {
        for (int candidate = 0; candidate < scratch.length; candidate++) {
            scratch[candidate] = (int) slots[(int) from.hash(indexes[candidate]) & (slots.length - 1)];
        }
        for (int candidate = 0; candidate < scratch.length; candidate++) {
            int offset = scratch[candidate];
            scratch[candidate] = entries[offset] + entries[min(offset + from.writtenSize(indexes[candidate]), entries.length) - 1];
        }
    }

    /**
     * Gives the indexes of the keys that may be known, and returns their count.
     */
    private int filter(FlatValues from, int count, int[] candidates)
    {
        if (filter.length == 0) {
            filter = new long[slots.length / SLOTS_PER_KEY / KEYS_PER_FILTER_WORD];
            for (long entry : slots) {
                filter[filterWord(hashOf(entry))] |= filterBits(hashOf(entry));
            }
        }
        int found = 0;
        for (int index = 0; index < count; index++) {
            int hash = (int) from.hash(index);
            candidates[found] = index;
            // This adds 1 if no bit is missing, without a branch to mispredict.
            found += Long.numberOfTrailingZeros(filterBits(hash) & ~filter[filterWord(hash)]) >>> 6;
        }
        return found;
    }

    @Override
    public long retainedBytes()
    {
        return sizeOf(slots) + sizeOf(filter) + sizeOf(entries);
    }

    private int probe(FlatValues from, int index)
    {
        int hash = (int) from.hash(index);
        int mask = slots.length - 1;
        int slot = hash & mask;
        for (long entry = slots[slot]; entry != 0; entry = slots[slot]) {
            if (hashOf(entry) == hash && from.isWrittenAt(index, entries, (int) entry)) {
                break;
            }
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private int numberOf(long entry)
    {
        return (int) INTS.get(entries, (int) entry - Integer.BYTES);
    }

    private static int hashOf(long entry)
    {
        return (int) (entry >>> Integer.SIZE);
    }

    private int filterWord(int hash)
    {
        return hash & (filter.length - 1);
    }

    private static long filterBits(int hash)
    {
        return (1L << (hash >>> 20)) | (1L << (hash >>> 26));
    }
}
