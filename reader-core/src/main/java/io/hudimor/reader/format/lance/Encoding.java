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

/**
 * How the values of one page are laid out. Each layout allows any range of rows to be read alone.
 */
sealed interface Encoding
{
    /**
     * Little-endian values of one width, in a range of the file.
     */
    record Flat(long bits, long position, long size)
            implements Encoding {}

    /**
     * A null takes the room of a value.
     */
    record Nullable(Flat validity, Encoding values)
            implements Encoding {}

    record AllNull()
            implements Encoding {}

    record FixedSizeList(long dimension, Encoding items)
            implements Encoding {}

    /**
     * Where each value of varying length ends. The end of a null is stored with the adjustment added.
     */
    record Ends(Flat offsets, long nullAdjustment) {}

    /**
     * The items are in the next column, after those of all earlier pages.
     */
    record Lists(Ends ends, long itemCount)
            implements Encoding {}

    record Binary(Ends ends, Flat bytes)
            implements Encoding {}

    /**
     * Indices count from 1, and 0 stands for null.
     */
    record Dictionary(Flat indices, Encoding items, long itemCount)
            implements Encoding {}

    /**
     * The position and the size of each value, whose bytes lie outside the page.
     */
    record Blobs(Flat descriptions)
            implements Encoding {}

    /**
     * A struct has no data of its own, and so cannot be null.
     */
    record Structs()
            implements Encoding {}
}
