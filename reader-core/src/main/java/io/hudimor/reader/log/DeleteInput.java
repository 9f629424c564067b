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
import io.hudimor.reader.storage.FileBytes;
import io.trino.spi.TrinoException;

import java.math.BigInteger;

import static io.airlift.slice.Slices.wrappedBuffer;
import static io.hudimor.reader.error.FileErrors.corrupt;
import static io.hudimor.reader.error.FileErrors.overLimit;
import static java.lang.Math.min;
import static java.lang.Math.toIntExact;
import static java.util.Objects.requireNonNull;

/**
 * Reads the content of a delete block through a window of bounded size.
 */
final class DeleteInput
{
    private static final int WINDOW_SIZE = 4 << 20;
    private static final int MAX_VALUE_SIZE = 16 << 20;
    private static final int MAX_DECIMAL_SIZE = 256;

    private final FileBytes content;
    private byte[] window = new byte[0];
    private int start;
    private int next;
    private int end;
    // The position in the content of index 0 of the window array
    private long origin;

    DeleteInput(FileBytes content)
    {
        this.content = requireNonNull(content, "content is null");
    }

    String name()
    {
        return content.name();
    }

    long position()
    {
        return origin + next;
    }

    long remaining()
    {
        return content.length() - position();
    }

    void seek(long position)
    {
        if (position >= origin + start && position <= origin + end) {
            next = (int) (position - origin);
            return;
        }
        origin = position;
        start = 0;
        next = 0;
        end = 0;
    }

    void skip(long length)
    {
        checkAvailable(length);
        seek(position() + length);
    }

    byte readByte()
    {
        if (next == end) {
            fill();
        }
        return window[next++];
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
        int missing = checkValueSize(length);
        while (missing > 0) {
            if (next == end) {
                fill();
            }
            int chunk = min(missing, end - next);
            output.writeBytes(window, next, chunk);
            next += chunk;
            missing -= chunk;
        }
    }

    Slice readSlice(long length)
    {
        Slice value = Slices.allocate(checkValueSize(length));
        copyTo(value.getOutput(), length);
        return value;
    }

    Slice readRest()
    {
        if (remaining() == end - next) {
            return wrappedBuffer(window, next, end - next);
        }
        return content.read(position(), toIntExact(remaining()));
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

    private void fill()
    {
        checkAvailable(1);
        long position = position();
        // Bytes in memory are taken whole, so that seeking back in them is free
        boolean whole = content.isInMemory();
        long from = whole ? 0 : position;
        Slice bytes = content.read(from, toIntExact(whole ? content.length() : min(remaining(), WINDOW_SIZE)));
        window = bytes.byteArray();
        start = bytes.byteArrayOffset();
        end = start + bytes.length();
        origin = from - start;
        next = (int) (position - origin);
    }
}
