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
package io.hudimor.reader.format;

import io.airlift.slice.Slice;
import io.hudimor.reader.storage.ByteWindow;
import io.hudimor.reader.storage.FileBytes;

import java.io.InputStream;

import static java.lang.Math.clamp;
import static java.lang.Math.min;

/**
 * Presents a {@link ByteWindow} as the stream that Jackson's and Avro's parsers take. A file that fits the window costs one request.
 */
final class ForwardInput
        extends InputStream
{
    private static final int FETCH_BYTES = 8 << 20;

    private final FileBytes file;
    private final ByteWindow window;
    private long position;

    ForwardInput(FileBytes file)
    {
        this.file = file;
        this.window = new ByteWindow(file, FETCH_BYTES);
    }

    String name()
    {
        return file.name();
    }

    long remaining()
    {
        return file.length() - position;
    }

    /**
     * Returns the next bytes without moving past them. There are fewer only at the end of the file.
     */
    Slice peek(int length)
    {
        return window.slice(position, (int) min(length, remaining()));
    }

    @Override
    public int read()
    {
        return remaining() == 0 ? -1 : Byte.toUnsignedInt(window.byteAt(position++));
    }

    @Override
    public int read(byte[] target, int offset, int length)
    {
        if (length == 0) {
            return 0;
        }
        if (remaining() == 0) {
            return -1;
        }
        int start = window.require(position, 1);
        int count = (int) min(length, window.heldFrom(position));
        System.arraycopy(window.data(), start, target, offset, count);
        position += count;
        return count;
    }

    @Override
    public long skip(long count)
    {
        long skipped = clamp(count, 0, remaining());
        position += skipped;
        return skipped;
    }
}
