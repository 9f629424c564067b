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
package io.hudimor.reader.log;

import io.airlift.slice.Slice;
import io.airlift.slice.SliceOutput;
import io.airlift.slice.Slices;
import io.hudimor.reader.storage.ByteWindow;
import io.hudimor.reader.storage.FileBytes;
import io.hudimor.reader.storage.Varints;
import io.trino.spi.TrinoException;

import java.math.BigInteger;

import static io.hudimor.reader.error.FileErrors.corrupt;
import static io.hudimor.reader.error.FileErrors.overLimit;
import static java.lang.Math.toIntExact;
import static java.util.Objects.requireNonNull;

/**
 * Reads the content of a delete block through a window of bounded size.
 */
final class DeleteInput
        implements Varints.Input
{
    private static final int WINDOW_SIZE = 4 << 20;
    private static final int MAX_VALUE_SIZE = 16 << 20;
    private static final int MAX_DECIMAL_SIZE = 256;

    private final FileBytes content;
    private final ByteWindow window;
    private long position;

    DeleteInput(FileBytes content)
    {
        this.content = requireNonNull(content, "content is null");
        this.window = new ByteWindow(content, WINDOW_SIZE);
    }

    String name()
    {
        return content.name();
    }

    long position()
    {
        return position;
    }

    long remaining()
    {
        return content.length() - position();
    }

    void seek(long position)
    {
        this.position = position;
    }

    void skip(long length)
    {
        checkAvailable(length);
        seek(position() + length);
    }

    @Override
    public byte readByte()
    {
        checkAvailable(1);
        return window.byteAt(position++);
    }

    long readBigEndian(int size)
    {
        long value = readByte();
        for (int index = 1; index < size; index++) {
            value = (value << Byte.SIZE) | Byte.toUnsignedLong(readByte());
        }
        return value;
    }

    void copyTo(SliceOutput output, long length)
    {
        int offset = window.require(position, checkValueSize(length));
        output.writeBytes(window.data(), offset, (int) length);
        position += length;
    }

    Slice readSlice(long length)
    {
        Slice value = Slices.allocate(checkValueSize(length));
        copyTo(value.getOutput(), length);
        return value;
    }

    Slice readRest()
    {
        return window.slice(position, toIntExact(remaining()));
    }

    BigInteger readUnscaled(long length)
    {
        check(length > 0 && length <= MAX_DECIMAL_SIZE, "a decimal of impossible size");
        return new BigInteger(readSlice(length).getBytes());
    }

    int checkValueSize(long length)
    {
        checkAvailable(length);
        if (length > MAX_VALUE_SIZE) {
            throw overLimit(name(), "the size of a key or ordering value in a delete block", length, MAX_VALUE_SIZE);
        }
        return (int) length;
    }

    void check(boolean condition, String problem)
    {
        if (!condition) {
            throw malformed(problem);
        }
    }

    TrinoException malformed(String problem)
    {
        return corrupt(name(), "a delete block has %s, near byte %s of its content".formatted(problem, position()));
    }

    private void checkAvailable(long length)
    {
        check(length >= 0 && length <= remaining(), "a value that runs past its end");
    }
}
