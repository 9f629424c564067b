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

import com.google.common.primitives.Ints;
import io.airlift.slice.Slice;

import static io.airlift.slice.Slices.wrappedBuffer;
import static java.lang.Math.max;
import static java.lang.Math.min;
import static java.lang.Math.toIntExact;
import static java.util.Objects.requireNonNull;

/**
 * Reads forward through a file with one reusable buffer. Bytes already in the buffer are not fetched again.
 */
public final class ByteWindow
{
    private static final int GROWTH = 4;

    private final FileBytes file;
    private final int maxFetchSize;
    private int fetchSize;

    private byte[] data = new byte[0];
    // This is the file offset of data[0]. It is negative where the file is a part of a larger array.
    private long origin;
    private long start;
    private long end;

    public ByteWindow(FileBytes file, int fetchSize)
    {
        this(file, fetchSize, fetchSize);
    }

    /**
     * Each fetch is larger than the one before, so a short walk reads few bytes and a long one makes few requests.
     */
    public ByteWindow(FileBytes file, int fetchSize, int maxFetchSize)
    {
        this.file = requireNonNull(file, "file is null");
        this.fetchSize = fetchSize;
        this.maxFetchSize = maxFetchSize;
        if (file.isInMemory() && file.length() > 0) {
            Slice whole = file.read(0, toIntExact(file.length()));
            data = whole.byteArray();
            origin = -whole.byteArrayOffset();
            end = whole.length();
        }
    }

    /**
     * Returns how many bytes, from a position that was just required, are there without a fetch.
     */
    public long heldFrom(long position)
    {
        return end - position;
    }

    private boolean holds(long position, int length)
    {
        return position >= start && length >= 0 && length <= end - position;
    }

    /**
     * Makes a range available, and returns where it starts in {@link #data}. If that needs a fetch, earlier offsets become invalid.
     */
    public int require(long position, int length)
    {
        if (!holds(position, length)) {
            file.checkRange(position, length);
            int wanted = (int) min(max(length, fetchSize), file.length() - position);
            byte[] buffer = wanted > data.length ? new byte[wanted] : data;
            int kept = position >= start && position < end ? (int) (end - position) : 0;
            if (kept > 0) {
                System.arraycopy(data, (int) (position - origin), buffer, 0, kept);
            }
            data = buffer;
            origin = position;
            start = position;
            end = position + kept;
            if (wanted > kept) {
                file.read(end, data, kept, wanted - kept);
            }
            end = position + wanted;
            fetchSize = (int) min((long) GROWTH * fetchSize, maxFetchSize);
        }
        return (int) (position - origin);
    }

    public byte[] data()
    {
        return data;
    }

    /**
     * Returns a view that is valid until the next fetch.
     */
    public Slice slice(long position, int length)
    {
        int offset = require(position, length);
        return wrappedBuffer(data, offset, length);
    }

    public byte byteAt(long position)
    {
        int offset = require(position, 1);
        return data[offset];
    }

    public int bigEndianInt(long position)
    {
        int offset = require(position, Integer.BYTES);
        return Ints.fromBytes(data[offset], data[offset + 1], data[offset + 2], data[offset + 3]);
    }

    public long bigEndianLong(long position)
    {
        return Long.reverseBytes(slice(position, Long.BYTES).getLong(0));
    }

    public long retainedBytes()
    {
        return file.isInMemory() ? 0 : data.length;
    }
}
