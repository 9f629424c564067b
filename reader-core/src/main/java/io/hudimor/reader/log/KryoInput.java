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

import com.google.common.base.Ascii;
import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceOutput;
import io.hudimor.reader.storage.Varints;
import io.trino.spi.TrinoException;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

import static io.hudimor.reader.error.FileErrors.overLimit;
import static io.hudimor.reader.error.FileErrors.unsupported;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

/**
 * The wire format of Kryo 4 with references on. No object is kept: a reference is followed by reading its bytes again.
 */
final class KryoInput
{
    static final int MAX_SIZE = 256 << 20;

    private static final int MAX_NAME_LENGTH = 200;
    private static final int MAX_NAMES = 64;
    // Kryo's references let a few bytes stand for many, so the decoded size has a limit.
    private static final int MAX_EXPANSION = 256;
    private static final int NULL_MARKER = 0;
    private static final int NEW_MARKER = 1;
    private static final long IN_PLACE = -1;

    private final DeleteInput input;
    private final long maxBytesReread;
    private final List<NamedClass> names = new ArrayList<>();
    private final SliceOutput discarded = new DynamicSliceOutput(0);

    private int[] objectStarts = new int[64];
    private KryoClass[] objectClasses = new KryoClass[64];
    private int objectCount;
    private int referenceDepth;
    private long bytesReread;

    KryoInput(DeleteInput input)
    {
        this.input = requireNonNull(input, "input is null");
        this.maxBytesReread = input.remaining() * MAX_EXPANSION;
    }

    KryoClass readClass()
    {
        int code = readVarint();
        if (code == 0) {
            return KryoClass.NULL;
        }
        if (code != 1) {
            return KryoClass.byId(code - 2).orElseThrow(() -> unknownClass("registered as number " + (code - 2)));
        }
        int id = readVarint();
        input.check(id >= 0 && id <= names.size() && id < MAX_NAMES, "an unknown class number");
        long position = input.position();
        if (id == names.size()) {
            String name = readString().toStringUtf8();
            KryoClass type = KryoClass.byName(name).orElseThrow(() -> unknownClass(Ascii.truncate(name, MAX_NAME_LENGTH, "...")));
            names.add(new NamedClass(type, position, input.position()));
        }
        NamedClass named = names.get(id);
        if (position == named.start()) {
            input.seek(named.end());
        }
        return named.type();
    }

    private TrinoException unknownClass(String name)
    {
        return unsupported(input.name(), "a delete block holding the Java class " + name);
    }

    /**
     * Reads a reference marker and moves to the body of the object. Pass the result to {@link #endObject} after reading the body.
     */
    long beginObject(KryoClass type)
    {
        int marker = readVarint();
        input.check(marker != NULL_MARKER, "a null where a key or value must be");
        if (marker == NEW_MARKER) {
            register(type);
            return IN_PLACE;
        }
        int start = objectStart(marker, type);
        long resume = input.position();
        input.seek(start);
        referenceDepth++;
        bytesReread -= start;
        return resume;
    }

    void endObject(long resume)
    {
        if (resume == IN_PLACE) {
            return;
        }
        bytesReread += input.position();
        if (bytesReread > maxBytesReread) {
            throw overLimit(input.name(), "the number of bytes that a delete block repeats by reference", bytesReread, maxBytesReread);
        }
        referenceDepth--;
        input.seek(resume);
    }

    /**
     * Skips a reference marker and the string, if any, that follows it.
     */
    void skipStringObject()
    {
        int marker = readVarint();
        if (marker == NEW_MARKER) {
            register(KryoClass.STRING);
            discarded.reset();
            copyString(discarded);
        }
        else if (marker != NULL_MARKER) {
            objectStart(marker, KryoClass.STRING);
        }
    }

    private void register(KryoClass type)
    {
        if (referenceDepth > 0) {
            return;
        }
        if (objectCount == objectStarts.length) {
            objectStarts = Arrays.copyOf(objectStarts, objectCount * 2);
            objectClasses = Arrays.copyOf(objectClasses, objectCount * 2);
        }
        objectStarts[objectCount] = (int) input.position();
        objectClasses[objectCount] = type;
        objectCount++;
    }

    private int objectStart(int marker, KryoClass type)
    {
        int object = marker - 2;
        input.check(object >= 0 && object < objectCount && objectClasses[object] == type, "a reference to no such object");
        return objectStarts[object];
    }

    Slice readString()
    {
        SliceOutput output = new DynamicSliceOutput(32);
        copyString(output);
        return output.slice();
    }

    /**
     * Writes the string as UTF-8.
     */
    void copyString(SliceOutput output)
    {
        long start = input.position();
        byte first = input.readByte();
        if (first >= 0) {
            // Kryo stores ASCII as it is, and sets the top bit of the last byte.
            byte last = first;
            while (last >= 0) {
                last = input.readByte();
            }
            long length = input.position() - start;
            input.seek(start);
            input.copyTo(output, length - 1);
            output.writeByte(input.readByte() & 0x7F);
            return;
        }
        long lengthPlusOne = first & 0x3F;
        if ((first & 0x40) != 0) {
            lengthPlusOne |= Integer.toUnsignedLong(readVarint()) << 6;
        }
        int units = input.checkValueSize(lengthPlusOne - 1);
        for (int index = 0; index < units; index++) {
            char unit = readUnit();
            if (unit >= 0x80) {
                copyNonAscii(output, unit, units - index);
                return;
            }
            output.writeByte(unit);
        }
    }

    // Kryo encodes the halves of a surrogate pair one by one, which is not UTF-8.
    private void copyNonAscii(SliceOutput output, char first, int length)
    {
        char[] units = new char[length];
        units[0] = first;
        for (int index = 1; index < length; index++) {
            units[index] = readUnit();
        }
        output.writeBytes(new String(units).getBytes(UTF_8));
    }

    private char readUnit()
    {
        byte first = input.readByte();
        if (first >= 0) {
            return (char) first;
        }
        if ((first & 0xE0) == 0xC0) {
            return (char) (((first & 0x1F) << 6) | (input.readByte() & 0x3F));
        }
        input.check((first & 0xF0) == 0xE0, "a malformed string");
        return (char) (((first & 0x0F) << 12) | ((input.readByte() & 0x3F) << 6) | (input.readByte() & 0x3F));
    }

    int readVarint()
    {
        long value = readVarlong();
        input.check(value >>> Integer.SIZE == 0, "an int that is out of range");
        return (int) value;
    }

    long readVarlong()
    {
        return Varints.readAtMostNineBytes(input);
    }

    int readSignedVarint()
    {
        return (int) Varints.decodeZigZag(Integer.toUnsignedLong(readVarint()));
    }

    long readSignedVarlong()
    {
        return Varints.decodeZigZag(readVarlong());
    }

    private record NamedClass(KryoClass type, long start, long end) {}
}
