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
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.hudimor.reader.storage.FileBytes;

import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * One value of a JSON or Avro file that is decoded as it is read, so that what the caller passes over takes no memory.
 * A value can be read once, and only during the call that it was passed to. A value of another shape than is asked for counts as absent.
 */
public interface StreamedValue
{
    enum Shape
    {
        OBJECT,
        ARRAY,
        SCALAR,
    }

    /**
     * Parses a JSON object or the first record of an Avro container. An empty file has an absent value.
     */
    static <T> T parse(FileBytes file, Function<StreamedValue, T> parser)
    {
        if (file.length() == 0) {
            return parser.apply(of(file.name(), MissingNode.getInstance()));
        }
        ForwardInput input = new ForwardInput(file);
        return AvroContainer.isContainer(input.peek(Integer.BYTES)) ? AvroContainer.parse(input, parser) : JsonValueStream.parse(input, parser);
    }

    static StreamedValue of(String file, JsonNode tree)
    {
        return JsonValueStream.of(file, tree);
    }

    /**
     * Returns the file's name for messages.
     */
    String file();

    Shape shape();

    void forEachField(BiConsumer<String, StreamedValue> action);

    void forEachItem(Consumer<StreamedValue> action);

    JsonNode scalar();

    /**
     * Holds the whole value in memory, so it is for values that do not grow with the table.
     */
    default JsonNode tree()
    {
        return switch (shape()) {
            case OBJECT -> fields(_ -> true);
            case ARRAY -> {
                ArrayNode array = JsonNodeFactory.instance.arrayNode();
                forEachItem(item -> array.add(item.tree()));
                yield array;
            }
            case SCALAR -> scalar();
        };
    }

    /**
     * Returns an object with the trees of the wanted fields alone.
     */
    default JsonNode fields(Predicate<String> wanted)
    {
        ObjectNode object = JsonNodeFactory.instance.objectNode();
        forEachField((name, value) -> {
            if (wanted.test(name)) {
                object.set(name, value.tree());
            }
        });
        return object;
    }

    default JsonNode field(String name)
    {
        return fields(name::equals).path(name);
    }
}
