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
 * One entry for each base row. Positions come in ascending runs, so it is walked in sequence where a hash table would be walked at random.
 */
final class PositionIndex
        implements KeyIndex
{
    // An entry is a row's number plus one, or 0 if no record addresses the row.
    private final int[] entries;
    private final FlatValues keys = FlatValues.empty(false);
    private int capacity;
    private int size;

    PositionIndex(int baseRows)
    {
        entries = new int[baseRows];
    }

    @Override
    public int size()
    {
        return size;
    }

    @Override
    public FlatValues keys()
    {
        return keys;
    }

    @Override
    public int reserve(int additional)
    {
        if (size + additional > capacity) {
            capacity = max(size + additional, 2 * capacity);
            keys.resize(capacity);
        }
        return capacity;
    }

    @Override
    public int[] findOrAdd(FlatValues from, int count)
    {
        int[] numbers = new int[count];
        for (int index = 0; index < count; index++) {
            int row = (int) from.number(index);
            if (entries[row] == 0) {
                keys.set(size, from, index);
                size++;
                entries[row] = size;
            }
            numbers[index] = entries[row] - 1;
        }
        return numbers;
    }

    @Override
    public Matches find(FlatValues from, int count)
    {
        int[] indexes = new int[count];
        int[] numbers = new int[count];
        int found = 0;
        for (int index = 0; index < count; index++) {
            indexes[found] = index;
            numbers[found] = entries[(int) from.number(index)] - 1;
            found += numbers[found] >= 0 ? 1 : 0;
        }
        return new Matches(found, indexes, numbers);
    }

    @Override
    public long retainedBytes()
    {
        return sizeOf(entries) + keys.retainedBytes();
    }
}
