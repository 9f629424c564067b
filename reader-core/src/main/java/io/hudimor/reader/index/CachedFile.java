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
package io.hudimor.reader.index;

import io.airlift.slice.Slice;
import io.hudimor.reader.storage.FileBytes;

/**
 * A file of a metadata table that is read whole, and only if the cache lacks it.
 */
record CachedFile(FileBytes file, SnapshotCache cache)
        implements FileBytes
{
    @Override
    public String name()
    {
        return file.name();
    }

    @Override
    public long length()
    {
        return file.length();
    }

    @Override
    public String identity()
    {
        return file.identity();
    }

    @Override
    public void read(long position, byte[] buffer, int offset, int length)
    {
        read(position, length).getBytes(0, buffer, offset, length);
    }

    @Override
    public Slice read(long position, int length)
    {
        checkRange(position, length);
        return cache.content(file).slice((int) position, length);
    }

    @Override
    public boolean isInMemory()
    {
        return false;
    }
}
