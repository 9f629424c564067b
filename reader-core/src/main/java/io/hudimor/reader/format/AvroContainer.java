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
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.airlift.slice.Slice;
import io.hudimor.reader.schema.AvroSchemas;
import org.apache.avro.Schema;

import static com.google.common.base.Preconditions.checkArgument;
import static io.airlift.slice.Slices.wrappedBuffer;
import static io.hudimor.reader.error.FileErrors.undecodable;
import static io.hudimor.reader.error.FileErrors.unsupported;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Reads the one record of an Avro container as a JSON tree, so that it is handled like the JSON that older tables have
 * in its place. Avro's own reader allocates whatever a damaged length asks for.
 */
public final class AvroContainer
{
    private static final Slice MAGIC = wrappedBuffer(new byte[] {'O', 'b', 'j', 1});
    private static final int SYNC_MARKER_BYTES = 16;
    private static final Schema HEADER = Schema.createMap(Schema.create(Schema.Type.STRING));
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private AvroContainer() {}

    public static boolean isContainer(Slice content)
    {
        return content.length() >= MAGIC.length() && content.slice(0, MAGIC.length()).equals(MAGIC);
    }

    public static JsonNode firstRecord(String file, Slice content)
    {
        try {
            checkArgument(isContainer(content), "it is not an Avro container");
            AvroInput input = new AvroInput(content.byteArray(), content.byteArrayOffset() + MAGIC.length(), content.byteArrayOffset() + content.length());
            JsonNode header = read(input, HEADER, 0);
            String codec = header.path("avro.codec").asText("null");
            if (!codec.equals("null")) {
                throw unsupported(file, "the Avro codec " + codec);
            }
            input.take(SYNC_MARKER_BYTES);
            checkArgument(input.readLong() > 0, "it holds no record");
            int length = input.readLength();
            int start = input.take(length);
            input.reset(start, start + length);
            return read(input, AvroSchemas.parse(file, header.required("avro.schema").asText()).schema(), 0);
        }
        catch (RuntimeException e) {
            throw undecodable(file, e);
        }
    }

    /**
     * One record that is in no container.
     */
    public static JsonNode record(String file, AvroSchemas.Parsed schema, Slice content)
    {
        try {
            return read(new AvroInput(content.byteArray(), content.byteArrayOffset(), content.byteArrayOffset() + content.length()), schema.schema(), 0);
        }
        catch (RuntimeException e) {
            throw undecodable(file, e);
        }
    }

    private static JsonNode read(AvroInput input, Schema schema, int depth)
    {
        checkArgument(depth <= AvroSchemas.MAX_DEPTH, "a record is nested too deeply");
        return switch (schema.getType()) {
            case BOOLEAN -> NODES.booleanNode(input.readBoolean());
            case INT, LONG -> NODES.numberNode(input.readLong());
            case STRING -> NODES.textNode(readString(input));
            case ENUM -> NODES.textNode(schema.getEnumSymbols().get(input.readIndex(schema.getEnumSymbols().size())));
            case UNION -> read(input, schema.getTypes().get(input.readIndex(schema.getTypes().size())), depth + 1);
            case RECORD -> {
                ObjectNode record = NODES.objectNode();
                schema.getFields().forEach(field -> record.set(field.name(), read(input, field.schema(), depth + 1)));
                yield record;
            }
            case ARRAY -> {
                ArrayNode array = NODES.arrayNode();
                forEachItem(input, () -> array.add(read(input, schema.getElementType(), depth + 1)));
                yield array;
            }
            case MAP -> {
                ObjectNode map = NODES.objectNode();
                forEachItem(input, () -> map.set(readString(input), read(input, schema.getValueType(), depth + 1)));
                yield map;
            }
            // Nothing that a reader needs has these types
            case NULL, FLOAT, DOUBLE, BYTES, FIXED -> {
                input.skip(schema, depth);
                yield NODES.nullNode();
            }
        };
    }

    private static void forEachItem(AvroInput input, Runnable readItem)
    {
        for (int count = input.readBlockCount(); count > 0; count = input.readBlockCount()) {
            for (int item = 0; item < count; item++) {
                readItem.run();
            }
        }
    }

    private static String readString(AvroInput input)
    {
        int length = input.readLength();
        return new String(input.data(), input.take(length), length, UTF_8);
    }
}
