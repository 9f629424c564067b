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
 * Numbers distinct keys from 0, in the order in which they first come.
 */
sealed interface KeyIndex
        permits HashKeyIndex, PositionIndex
{
    /**
     * The keys of a batch that are known, in the order of the batch.
     */
    record Matches(int count, int[] indexes, int[] numbers) {}

    int size();

    /**
     * Returns the keys in the order of their numbers.
     */
    FlatValues keys();

    /**
     * Makes room for more keys, and returns how many fit now. It must be called before they are added.
     */
    int reserve(int additional);

    int[] findOrAdd(FlatValues from, int count);

    /**
     * Finds the numbers of some keys. No key may be added afterwards.
     */
    Matches find(FlatValues from, int count);

    long retainedBytes();
}
