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
package io.hudimor.reader.format.avro;

import io.hudimor.reader.schema.AvroSchemas;
import io.hudimor.reader.storage.Varints;
import org.apache.avro.Schema;

import java.util.List;

import static com.google.common.base.Preconditions.checkArgument;
import static java.lang.Math.toIntExact;

/**
 * Reads Avro's binary encoding from a range of an array. Damage throws {@link IllegalArgumentException}.
 */
final class AvroInput
        implements Varints.Input
{
    private final byte[] data;
    private int position;
    private int end;
    // Items of no bytes, such as nulls, would otherwise let a short record count ever more of them.
    private int itemsLeft;

    AvroInput(byte[] data, int position, int end)
    {
        this.data = data;
        reset(position, end);
    }

    void reset(int newPosition, int newEnd)
    {
        position = newPosition;
        end = newEnd;
        itemsLeft = newEnd - newPosition;
    }

    byte[] data()
    {
        return data;
    }

    int position()
    {
        return position;
    }

    @Override
    public byte readByte()
    {
        return data[take(1)];
    }

    long readLong()
    {
        return Varints.decodeZigZag(Varints.read(this, () -> new IllegalArgumentException("a number in a record is too long")));
    }

    int readInt()
    {
        return toIntExact(readLong());
    }

    boolean readBoolean()
    {
        return readByte() != 0;
    }

    long readLittleEndian(int width)
    {
        int start = take(width);
        long value = 0;
        for (int index = width - 1; index >= 0; index--) {
            value = (value << Byte.SIZE) | (data[start + index] & 0xFF);
        }
        return value;
    }

    /**
     * Reads a length or a count, which the bytes that are left must be able to hold.
     */
    int readLength()
    {
        return checkRemaining(readLong());
    }

    int readIndex(int count)
    {
        long index = readLong();
        checkArgument(index >= 0 && index < count, "a record has a union branch or symbol that its schema lacks");
        return (int) index;
    }

    /**
     * Reads the number of items in the next block of an array or map, which is 0 at its end.
     */
    int readBlockCount()
    {
        long count = readLong();
        if (count < 0) {
            readLong();
        }
        int items = checkRemaining(Math.abs(count));
        checkArgument(items <= itemsLeft, "a record counts more items than it has bytes");
        itemsLeft -= items;
        return items;
    }

    /**
     * Moves past some bytes, and returns where they start.
     */
    int take(int length)
    {
        int start = position;
        position += checkRemaining(length);
        return start;
    }

    void skip(Schema schema, int depth)
    {
        checkArgument(depth <= 4 * AvroSchemas.MAX_DEPTH, "a record is nested too deeply");
        switch (schema.getType()) {
            case NULL -> {}
            case BOOLEAN -> take(1);
            case INT, LONG, ENUM -> readLong();
            case FLOAT -> take(Float.BYTES);
            case DOUBLE -> take(Double.BYTES);
            case STRING, BYTES -> take(readLength());
            case FIXED -> take(schema.getFixedSize());
            case UNION -> skip(schema.getTypes().get(readIndex(schema.getTypes().size())), depth + 1);
            case RECORD -> {
                List<Schema.Field> fields = schema.getFields();
                for (int index = 0; index < fields.size(); index++) {
                    skip(fields.get(index).schema(), depth + 1);
                }
            }
            case ARRAY, MAP -> skipItems(schema, depth);
        }
    }

    private void skipItems(Schema schema, int depth)
    {
        boolean map = schema.getType() == Schema.Type.MAP;
        for (int count = readBlockCount(); count > 0; count = readBlockCount()) {
            for (int item = 0; item < count; item++) {
                if (map) {
                    take(readLength());
                }
                skip(map ? schema.getValueType() : schema.getElementType(), depth + 1);
            }
        }
    }

    private int checkRemaining(long length)
    {
        checkArgument(length >= 0 && length <= end - position, "a value runs past the end of its record");
        return (int) length;
    }
}
