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

/**
 * The ordering values of some versions. Under Hudi 0.x a log record can have two: one that orders it among log records, and
 * another that is compared with the base row's. Everywhere else they are one column of values, held once.
 */
final class Orderings
{
    final FlatValues amongRecords;
    final FlatValues againstBase;

    Orderings(FlatValues amongRecords, FlatValues againstBase)
    {
        this.amongRecords = amongRecords;
        this.againstBase = againstBase;
    }

    static Orderings of(FlatValues values)
    {
        return new Orderings(values, values);
    }

    boolean areTwo()
    {
        return amongRecords != againstBase;
    }

    /**
     * Returns an empty column of the same kinds as this one, with room for the values that {@link #read} finds in a chunk.
     */
    Orderings over(byte[] chunk, int capacity)
    {
        FlatValues first = FlatValues.over(chunk, amongRecords.isText(), capacity);
        return new Orderings(first, areTwo() ? FlatValues.over(chunk, againstBase.isText(), capacity) : first);
    }

    Orderings select(int[] positions)
    {
        FlatValues first = amongRecords.select(positions);
        return new Orderings(first, areTwo() ? againstBase.select(positions) : first);
    }

    void set(int index, Orderings from, int fromIndex)
    {
        amongRecords.set(index, from.amongRecords, fromIndex);
        if (areTwo()) {
            againstBase.set(index, from.againstBase, fromIndex);
        }
    }

    void resize(int capacity)
    {
        amongRecords.resize(capacity);
        if (areTwo()) {
            againstBase.resize(capacity);
        }
    }

    int writtenSize(int index)
    {
        return amongRecords.writtenSize(index) + (areTwo() ? againstBase.writtenSize(index) : 0);
    }

    void write(int index, byte[] chunk, int offset)
    {
        int end = amongRecords.write(index, chunk, offset);
        if (areTwo()) {
            againstBase.write(index, chunk, end);
        }
    }

    /**
     * Returns the offset after the values.
     */
    int read(int index, int offset)
    {
        int end = amongRecords.read(index, offset);
        return areTwo() ? againstBase.read(index, end) : end;
    }

    long retainedBytes()
    {
        return amongRecords.retainedBytes() + (areTwo() ? againstBase.retainedBytes() : 0);
    }
}
