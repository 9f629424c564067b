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
import io.airlift.slice.Slice;
import io.hudimor.reader.schema.AvroSchemas;
import io.hudimor.reader.storage.FileBytes;
import org.apache.avro.Schema;

import java.util.function.Function;

import static io.airlift.slice.Slices.wrappedBuffer;
import static io.hudimor.reader.error.FileErrors.corrupt;
import static io.hudimor.reader.error.FileErrors.unsupported;

/**
 * Reads the one record of an Avro container, so that it is handled like the JSON that older tables have
 * in its place. Avro's own reader allocates whatever a damaged length asks for.
 */
public final class AvroContainer
{
    private static final Slice MAGIC = wrappedBuffer(new byte[] {'O', 'b', 'j', 1});
    private static final int SYNC_MARKER_BYTES = 16;
    private static final Schema HEADER = Schema.createMap(Schema.create(Schema.Type.STRING));

    private AvroContainer() {}

    public static boolean isContainer(Slice content)
    {
        return content.length() >= MAGIC.length() && content.slice(0, MAGIC.length()).equals(MAGIC);
    }

    public static JsonNode firstRecord(String file, Slice content)
    {
        return parse(new ForwardInput(FileBytes.inMemory(file, content)), StreamedValue::tree);
    }

    /**
     * One record that is in no container.
     */
    public static JsonNode record(String file, AvroSchemas.Parsed schema, Slice content)
    {
        return parseRecord(FileBytes.inMemory(file, content), schema, StreamedValue::tree);
    }

    /**
     * Parses one record that is in no container.
     */
    public static <T> T parseRecord(FileBytes content, AvroSchemas.Parsed schema, Function<StreamedValue, T> parser)
    {
        return new AvroValueStream(new ForwardInput(content)).next(schema.schema(), parser);
    }

    static <T> T parse(ForwardInput input, Function<StreamedValue, T> parser)
    {
        String file = input.name();
        if (!isContainer(input.peek(MAGIC.length()))) {
            throw corrupt(file, "it is not an Avro container");
        }
        AvroValueStream values = new AvroValueStream(input);
        values.skip(MAGIC.length());
        JsonNode header = values.next(HEADER, entries -> entries.fields(name -> name.equals("avro.codec") || name.equals("avro.schema")));
        String codec = header.path("avro.codec").asText("null");
        if (!codec.equals("null")) {
            throw unsupported(file, "the Avro codec " + codec);
        }
        values.skip(SYNC_MARKER_BYTES);
        if (!header.has("avro.schema") || values.readLong() <= 0) {
            throw corrupt(file, "it holds no record");
        }
        long length = values.readLength();
        long afterBlock = input.remaining() - length;
        T result = values.next(AvroSchemas.parse(file, header.path("avro.schema").asText()).schema(), parser);
        if (input.remaining() < afterBlock) {
            throw corrupt(file, "a value runs past the end of its record");
        }
        return result;
    }
}
