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

import io.airlift.slice.Slice;
import io.hudimor.reader.storage.FileBytes;

import static java.lang.Math.clamp;
import static java.lang.Math.min;

/**
 * A file whose last bytes have been read and are not fetched again.
 */
record BufferedTailBytes(FileBytes file, Slice tail)
        implements FileBytes
{
    static FileBytes readTail(FileBytes file, int size)
    {
        if (file.isInMemory()) {
            return file;
        }
        int length = (int) min(size, file.length());
        Slice tail = file.read(file.length() - length, length);
        return length == file.length() ? FileBytes.inMemory(file.name(), tail) : new BufferedTailBytes(file, tail);
    }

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
    public void read(long position, byte[] buffer, int offset, int length)
    {
        checkRange(position, length);
        long tailStart = length() - tail.length();
        int fetched = clamp(tailStart - position, 0, length);
        if (fetched > 0) {
            file.read(position, buffer, offset, fetched);
        }
        if (fetched < length) {
            tail.getBytes((int) (position + fetched - tailStart), buffer, offset + fetched, length - fetched);
        }
    }

    @Override
    public boolean isInMemory()
    {
        return false;
    }
}
