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

/**
 * A decompressed block whose entries each have a key.
 */
abstract sealed class KeyedBlock
        implements Cacheable
        permits DataBlock, IndexBlock
{
    abstract int count();

    /**
     * Compares the key of an entry with {@code other}, as unsigned bytes.
     */
    abstract int compareKey(int entry, byte[] other);

    /**
     * Returns the first entry at or after {@code from} whose key is not below {@code bound}, or {@link #count} if there is none.
     */
    final int firstAtLeast(int from, byte[] bound)
    {
        int low = from;
        int high = count();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (compareKey(middle, bound) < 0) {
                low = middle + 1;
            }
            else {
                high = middle;
            }
        }
        return low;
    }
}
