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
package io.hudimor.reader.timeline;

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceInput;
import io.airlift.slice.SliceOutput;
import io.hudimor.reader.storage.Varints;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;

import java.util.stream.IntStream;

import static io.airlift.slice.SizeOf.instanceSize;
import static io.airlift.slice.SizeOf.sizeOf;
import static io.airlift.slice.Slices.utf8Slice;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Records packed into one array and sorted by a key that may repeat. Each record takes its own bytes plus eight. Immutable.
 */
final class PackedRecords
{
    private static final int INSTANCE_SIZE = instanceSize(PackedRecords.class);

    private final Slice data;
    // A record consists of the length of its key, the key, and a self-delimiting value.
    private final int[] starts;
    private final int keyCount;

    private PackedRecords(Slice data, int[] starts)
    {
        this.data = data;
        this.starts = starts;
        IntArrays.mergeSort(starts, (left, right) -> keyAt(left).compareTo(keyAt(right)));
        this.keyCount = (int) lastOfEachKey().count();
    }

    int size()
    {
        return starts.length;
    }

    int keyCount()
    {
        return keyCount;
    }

    String key(int record)
    {
        return keyAt(starts[record]).toStringUtf8();
    }

    SliceInput value(int record)
    {
        SliceInput input = data.getInput();
        input.setPosition((long) starts[record] + Integer.BYTES + data.getInt(starts[record]));
        return input;
    }

    /**
     * Returns the records that have the key, in the order in which they were added.
     */
    IntStream find(String key)
    {
        Slice wanted = utf8Slice(key);
        int low = 0;
        for (int high = starts.length; low < high; ) {
            int middle = (low + high) >>> 1;
            if (keyAt(starts[middle]).compareTo(wanted) < 0) {
                low = middle + 1;
            }
            else {
                high = middle;
            }
        }
        return IntStream.range(low, starts.length).takeWhile(record -> keyAt(starts[record]).equals(wanted));
    }

    IntStream lastOfEachKey()
    {
        return IntStream.range(0, starts.length).filter(this::isLastOfKey);
    }

    boolean isLastOfKey(int record)
    {
        return record + 1 == starts.length || !keyAt(starts[record]).equals(keyAt(starts[record + 1]));
    }

    long retainedBytes()
    {
        return INSTANCE_SIZE + data.getRetainedSize() + sizeOf(starts);
    }

    private Slice keyAt(int start)
    {
        return data.slice(start + Integer.BYTES, data.getInt(start));
    }

    static void writeNumber(SliceOutput output, long number)
    {
        Varints.write(output, number);
    }

    static long readNumber(SliceInput input)
    {
        return Varints.read(input::readByte, IllegalStateException::new);
    }

    static void writeText(SliceOutput output, String text)
    {
        byte[] bytes = text.getBytes(UTF_8);
        writeNumber(output, bytes.length);
        output.writeBytes(bytes);
    }

    static String readText(SliceInput input)
    {
        return input.readSlice((int) readNumber(input)).toStringUtf8();
    }

    static final class Builder
    {
        private final String file;
        private final SliceOutput output = new DynamicSliceOutput(256);
        private final IntArrayList starts = new IntArrayList();

        /**
         * @param file the file that the records are parsed from, for error messages
         */
        Builder(String file)
        {
            this.file = file;
        }

        /**
         * Starts a record. The caller then writes its value to {@link #output}.
         */
        void start(String key)
        {
            starts.add(output.size());
            Slice bytes = utf8Slice(key);
            output.writeInt(bytes.length());
            output.writeBytes(bytes);
        }

        SliceOutput output()
        {
            PlanningMemory.checkParsed(file, output.size() + (long) Integer.BYTES * starts.size());
            return output;
        }

        PackedRecords build()
        {
            return new PackedRecords(output.slice().copy(), starts.toIntArray());
        }
    }
}
