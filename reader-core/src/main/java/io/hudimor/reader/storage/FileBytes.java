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

import io.airlift.slice.Slice;

import static io.airlift.slice.Slices.wrappedBuffer;
import static io.hudimor.reader.error.FileErrors.corrupt;

/**
 * Random access to a file, or to a part of one, whether it is in memory or in storage.
 * Failures are {@code TrinoException}s that name the file.
 */
public interface FileBytes
{
    static FileBytes inMemory(String name, Slice bytes)
    {
        return new MemoryBytes(name, name + ":" + bytes.length(), bytes);
    }

    /**
     * Returns the name of these bytes for messages.
     */
    String name();

    long length();

    /**
     * Returns a text that differs for other content, so that it can be a cache key.
     */
    default String identity()
    {
        return name() + ":" + length();
    }

    void read(long position, byte[] buffer, int offset, int length);

    /**
     * The range is checked before anything is allocated. The result may share memory with this source, so it must not be changed.
     */
    default Slice read(long position, int length)
    {
        checkRange(position, length);
        byte[] buffer = new byte[length];
        read(position, buffer, 0, length);
        return wrappedBuffer(buffer);
    }

    /**
     * Returns whether reads are free of storage calls and copies.
     */
    boolean isInMemory();

    /**
     * Returns the same bytes in memory, fetched in one request.
     */
    default FileBytes fetched()
    {
        return isInMemory() ? this : new MemoryBytes(name(), identity(), Storage.readWhole(this));
    }

    /**
     * Returns the same bytes, of which the regions inside one range are in memory, fetched in one request.
     */
    default FileBytes fetched(long position, int length)
    {
        return isInMemory() || length == length() ? fetched() : new FetchedRange(this, position, read(position, length));
    }

    default FileBytes region(String name, long position, long length)
    {
        checkRange(position, length);
        return new RegionBytes(name, this, position, length);
    }

    default void checkRange(long position, long length)
    {
        if (position < 0 || length < 0 || length > length() - position) {
            throw corrupt(name(), "%s bytes at offset %s lie outside its %s bytes".formatted(length, position, length()));
        }
    }
}
