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

import com.google.common.collect.ImmutableList;
import io.airlift.slice.Slice;
import io.hudimor.reader.storage.Varints;
import io.trino.spi.TrinoException;

import java.util.List;

import static io.airlift.slice.Slices.EMPTY_SLICE;
import static io.hudimor.reader.error.FileErrors.corrupt;
import static java.util.Objects.requireNonNull;

/**
 * Reads the big-endian and protobuf fields of one HFile structure, within its bounds.
 */
final class FieldInput
{
    private static final int WIRE_VARINT = 0;
    private static final int WIRE_FIXED_64 = 1;
    private static final int WIRE_BYTES = 2;
    private static final int WIRE_FIXED_32 = 5;

    private final String file;
    private final String structure;
    private final Slice bytes;
    private int position;

    FieldInput(String file, String structure, Slice bytes)
    {
        this.file = requireNonNull(file, "file is null");
        this.structure = requireNonNull(structure, "structure is null");
        this.bytes = requireNonNull(bytes, "bytes is null");
    }

    int position()
    {
        return position;
    }

    int remaining()
    {
        return bytes.length() - position;
    }

    /**
     * Returns the position of the first byte skipped.
     */
    int skip(long length)
    {
        check(length >= 0 && length <= remaining());
        int start = position;
        position += (int) length;
        return start;
    }

    byte readByte()
    {
        return bytes.getByte(skip(Byte.BYTES));
    }

    int readUnsignedShort()
    {
        return Short.toUnsignedInt(Short.reverseBytes(bytes.getShort(skip(Short.BYTES))));
    }

    int readInt()
    {
        return Integer.reverseBytes(bytes.getInt(skip(Integer.BYTES)));
    }

    long readLong()
    {
        return Long.reverseBytes(bytes.getLong(skip(Long.BYTES)));
    }

    Slice readSlice(long length)
    {
        return bytes.slice(skip(length), (int) length);
    }

    long readVarint()
    {
        return Varints.read(this::readByte, this::malformed);
    }

    /**
     * Reads a length in Hadoop's variable-length encoding, where a negative first byte counts the bytes that follow.
     */
    long readHadoopLength()
    {
        byte first = readByte();
        if (first >= 0) {
            return first;
        }
        int size = -112 - first;
        check(size >= 1 && size <= Integer.BYTES);
        long value = 0;
        for (int index = 0; index < size; index++) {
            value = (value << Byte.SIZE) | Byte.toUnsignedLong(readByte());
        }
        return value;
    }

    /**
     * Reads a length and the protobuf message that follows it.
     */
    List<ProtobufField> readMessage()
    {
        return fieldsOf(readSlice(readVarint()));
    }

    List<ProtobufField> fieldsOf(Slice message)
    {
        FieldInput input = new FieldInput(file, structure, message);
        ImmutableList.Builder<ProtobufField> fields = ImmutableList.builder();
        while (input.remaining() > 0) {
            long tag = input.readVarint();
            long id = tag >>> 3;
            check(id > 0);
            fields.add(switch ((int) (tag & 7)) {
                case WIRE_VARINT -> new ProtobufField(id, input.readVarint(), EMPTY_SLICE);
                case WIRE_FIXED_64 -> new ProtobufField(id, 0, input.readSlice(Long.BYTES));
                case WIRE_BYTES -> new ProtobufField(id, 0, input.readSlice(input.readVarint()));
                case WIRE_FIXED_32 -> new ProtobufField(id, 0, input.readSlice(Integer.BYTES));
                default -> throw malformed();
            });
        }
        return fields.build();
    }

    void check(boolean condition)
    {
        if (!condition) {
            throw malformed();
        }
    }

    private TrinoException malformed()
    {
        return corrupt(file, "its HFile %s is malformed".formatted(structure));
    }

    record ProtobufField(long id, long number, Slice bytes) {}
}
