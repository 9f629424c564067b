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

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.hudimor.reader.schema.AvroSchemas;
import org.apache.avro.Schema;
import org.apache.avro.io.Decoder;
import org.apache.avro.io.DecoderFactory;

import java.io.IOException;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

import static com.google.common.base.Verify.verify;
import static io.hudimor.reader.error.FileErrors.corrupt;
import static io.hudimor.reader.error.FileErrors.overLimit;
import static io.hudimor.reader.error.FileErrors.undecodable;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * The value at which a reader of Avro's binary encoding stands. Every length and count is checked against the bytes that are left.
 */
final class AvroValueStream
        implements StreamedValue
{
    // This is the limit that Jackson has for JSON.
    private static final int MAX_TEXT_BYTES = 20_000_000;
    private static final Schema NOTHING = Schema.create(Schema.Type.NULL);
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private final ForwardInput input;
    private final Decoder decoder;
    // Items of no bytes, such as nulls, would otherwise let a short record count ever more of them.
    private long itemsLeft;
    private Schema unread = NOTHING;
    private int depth;

    AvroValueStream(ForwardInput input)
    {
        this.input = input;
        this.decoder = DecoderFactory.get().directBinaryDecoder(input, null);
        this.itemsLeft = input.remaining();
    }

    /**
     * Gives the next value to a parser, and passes over what that leaves unread.
     */
    <T> T next(Schema schema, Function<StreamedValue, T> parser)
    {
        enter(schema);
        T result = parser.apply(this);
        leave();
        return result;
    }

    long readLong()
    {
        try {
            return decoder.readLong();
        }
        catch (IOException e) {
            throw undecodable(file(), e);
        }
    }

    long readLength()
    {
        long length = readLong();
        checkRemaining(length);
        return length;
    }

    void skip(long length)
    {
        checkRemaining(length);
        verify(input.skip(length) == length);
    }

    @Override
    public String file()
    {
        return input.name();
    }

    @Override
    public Shape shape()
    {
        return switch (unread.getType()) {
            case RECORD, MAP -> Shape.OBJECT;
            case ARRAY -> Shape.ARRAY;
            default -> Shape.SCALAR;
        };
    }

    @Override
    public void forEachField(BiConsumer<String, StreamedValue> action)
    {
        Schema schema = unread;
        if (schema.getType() == Schema.Type.RECORD) {
            for (Schema.Field field : schema.getFields()) {
                enter(field.schema());
                action.accept(field.name(), this);
                leave();
            }
            unread = NOTHING;
        }
        else if (schema.getType() == Schema.Type.MAP) {
            forEachInBlocks(() -> {
                String key = readText();
                enter(schema.getValueType());
                action.accept(key, this);
                leave();
            });
        }
    }

    @Override
    public void forEachItem(Consumer<StreamedValue> action)
    {
        Schema schema = unread;
        if (schema.getType() == Schema.Type.ARRAY) {
            forEachInBlocks(() -> {
                enter(schema.getElementType());
                action.accept(this);
                leave();
            });
        }
    }

    @Override
    public JsonNode scalar()
    {
        JsonNode value = switch (unread.getType()) {
            case BOOLEAN -> NODES.booleanNode(readBytes(1)[0] != 0);
            case INT, LONG -> NODES.numberNode(readLong());
            case STRING -> NODES.textNode(readText());
            case ENUM -> NODES.textNode(readOneOf(unread.getEnumSymbols()));
            // No field that the reader needs has one of the other types.
            default -> {
                skipUnread();
                yield NODES.nullNode();
            }
        };
        unread = NOTHING;
        return value;
    }

    private void enter(Schema schema)
    {
        depth++;
        check(depth <= AvroSchemas.MAX_DEPTH, "a record is nested too deeply");
        unread = schema.isUnion() ? readOneOf(schema.getTypes()) : schema;
    }

    private void leave()
    {
        skipUnread();
        depth--;
    }

    private void skipUnread()
    {
        switch (unread.getType()) {
            case NULL, UNION -> {}
            case BOOLEAN -> skip(1);
            case INT, LONG, ENUM -> readLong();
            case FLOAT -> skip(Float.BYTES);
            case DOUBLE -> skip(Double.BYTES);
            case STRING, BYTES -> skip(readLong());
            case FIXED -> skip(unread.getFixedSize());
            case RECORD, MAP -> forEachField((_, _) -> {});
            case ARRAY -> forEachItem(_ -> {});
        }
        unread = NOTHING;
    }

    private void forEachInBlocks(Runnable readItem)
    {
        for (long stated = readLong(); stated != 0; stated = readLong()) {
            if (stated < 0) {
                readLong();
            }
            long count = stated < 0 ? -stated : stated;
            checkRemaining(count);
            check(count <= itemsLeft, "a record counts more items than it has bytes");
            itemsLeft -= count;
            for (long item = 0; item < count; item++) {
                readItem.run();
            }
        }
        unread = NOTHING;
    }

    private <T> T readOneOf(List<T> choices)
    {
        long index = readLong();
        check(index >= 0 && index < choices.size(), "a record has a union branch or symbol that its schema lacks");
        return choices.get((int) index);
    }

    private String readText()
    {
        long length = readLength();
        if (length > MAX_TEXT_BYTES) {
            throw overLimit(file(), "the size of a text in bytes", length, MAX_TEXT_BYTES);
        }
        return new String(readBytes((int) length), UTF_8);
    }

    private byte[] readBytes(int length)
    {
        checkRemaining(length);
        byte[] bytes = new byte[length];
        try {
            decoder.readFixed(bytes);
        }
        catch (IOException e) {
            throw undecodable(file(), e);
        }
        return bytes;
    }

    private void checkRemaining(long length)
    {
        check(length >= 0 && length <= input.remaining(), "a value runs past the end of its record");
    }

    private void check(boolean holds, String fault)
    {
        if (!holds) {
            throw corrupt(file(), fault);
        }
    }
}
