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

import static io.airlift.slice.SizeOf.sizeOf;
import static java.lang.Math.max;

/**
 * An open-addressing hash table.
 */
final class HashKeyIndex
        implements KeyIndex
{
    private static final int MIN_CAPACITY = 16;
    private static final int SLOTS_PER_KEY = 2;
    private static final int KEYS_PER_FILTER_WORD = 4;

    private final Values keys;
    // The low half of the key's hash above its number plus one, so that a slot of 0 is free
    private long[] slots = new long[MIN_CAPACITY * SLOTS_PER_KEY];
    // Two bits for each key. Most base rows have no log record, and this stays in the processor's cache where the slots do not
    private long[] filter = {};
    private int size;

    HashKeyIndex(boolean text)
    {
        keys = Values.empty(text);
        keys.resize(MIN_CAPACITY);
    }

    @Override
    public int size()
    {
        return size;
    }

    @Override
    public Values keys()
    {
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
        keys.resize(capacity);
        int mask = slots.length - 1;
        for (long entry : old) {
            if (entry != 0) {
                int slot = (int) (entry >>> Integer.SIZE) & mask;
                while (slots[slot] != 0) {
                    slot = (slot + 1) & mask;
                }
                slots[slot] = entry;
            }
        }
        return capacity;
    }

    @Override
    public int[] findOrAdd(Values from, int count)
    {
        int[] numbers = new int[count];
        // These loads do not wait for one another, so their cache misses overlap
        for (int index = 0; index < count; index++) {
            numbers[index] = (int) slots[(int) from.hash(index) & (slots.length - 1)];
        }
        for (int index = 0; index < count; index++) {
            int hash = (int) from.hash(index);
            int slot = probe(hash, from, index);
            if (slots[slot] == 0) {
                keys.set(size, from, index);
                size++;
                slots[slot] = ((long) hash << Integer.SIZE) | size;
            }
            numbers[index] = (int) slots[slot] - 1;
        }
        return numbers;
    }

    @Override
    public Matches find(Values from, int count)
    {
        int[] indexes = new int[count];
        int candidates = filter(from, count, indexes);
        int[] numbers = new int[candidates];
        // As above, in passes that let the misses of the slots, and then of the keys, overlap
        for (int candidate = 0; candidate < candidates; candidate++) {
            numbers[candidate] = (int) slots[(int) from.hash(indexes[candidate]) & (slots.length - 1)];
        }
        for (int candidate = 0; candidate < candidates; candidate++) {
            numbers[candidate] = keys.touch(max(0, numbers[candidate] - 1));
        }
        int found = 0;
        for (int candidate = 0; candidate < candidates; candidate++) {
            int index = indexes[candidate];
            int number = (int) slots[probe((int) from.hash(index), from, index)] - 1;
            indexes[found] = index;
            numbers[found] = number;
            found += number >= 0 ? 1 : 0;
        }
        return new Matches(found, indexes, numbers);
    }

    /**
     * Gives the indexes of the keys that may be known, and returns their count.
     */
    private int filter(Values from, int count, int[] candidates)
    {
        if (filter.length == 0) {
            filter = new long[slots.length / SLOTS_PER_KEY / KEYS_PER_FILTER_WORD];
            for (int key = 0; key < size; key++) {
                long hash = keys.hash(key);
                filter[filterWord(hash)] |= filterBits(hash);
            }
        }
        int found = 0;
        for (int index = 0; index < count; index++) {
            long hash = from.hash(index);
            candidates[found] = index;
            // Adds 1 if no bit is missing, without a branch to mispredict
            found += Long.numberOfTrailingZeros(filterBits(hash) & ~filter[filterWord(hash)]) >>> 6;
        }
        return found;
    }

    @Override
    public long retainedBytes()
    {
        return sizeOf(slots) + sizeOf(filter) + keys.retainedBytes();
    }

    private int probe(int hash, Values from, int index)
    {
        int mask = slots.length - 1;
        int slot = hash & mask;
        for (long entry = slots[slot]; entry != 0; entry = slots[slot]) {
            if ((int) (entry >>> Integer.SIZE) == hash && keys.isSameKey((int) entry - 1, from, index)) {
                break;
            }
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private int filterWord(long hash)
    {
        return (int) hash & (filter.length - 1);
    }

    private static long filterBits(long hash)
    {
        return (1L << (hash >>> 32)) | (1L << (hash >>> 38));
    }
}
