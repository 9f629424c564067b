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

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;

import java.io.IOException;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

import static io.hudimor.reader.error.FileErrors.corrupt;
import static io.hudimor.reader.error.FileErrors.undecodable;

/**
 * The value at which a JSON parser stands.
 */
final class JsonValueStream
        implements StreamedValue
{
    // The names of partitions are field names, of which there can be any number.
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
            .build();
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private final String file;
    private final JsonParser parser;

    private JsonValueStream(String file, JsonParser parser)
    {
        this.file = file;
        this.parser = parser;
    }

    static <T> T parse(ForwardInput input, Function<StreamedValue, T> reader)
    {
        try (JsonParser parser = JSON.createParser(input)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                throw corrupt(input.name(), "it is neither a JSON object nor an Avro container");
            }
            T result = reader.apply(new JsonValueStream(input.name(), parser));
            parser.skipChildren();
            return result;
        }
        catch (IOException e) {
            throw undecodable(input.name(), e);
        }
    }

    static StreamedValue of(String file, JsonNode tree)
    {
        JsonValueStream value = new JsonValueStream(file, tree.traverse());
        try {
            value.parser.nextToken();
        }
        catch (IOException e) {
            throw undecodable(file, e);
        }
        return value;
    }

    @Override
    public String file()
    {
        return file;
    }

    @Override
    public Shape shape()
    {
        return switch (parser.currentToken()) {
            case START_OBJECT -> Shape.OBJECT;
            case START_ARRAY -> Shape.ARRAY;
            case null, default -> Shape.SCALAR;
        };
    }

    @Override
    public void forEachField(BiConsumer<String, StreamedValue> action)
    {
        if (shape() != Shape.OBJECT) {
            return;
        }
        try {
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                String name = parser.currentName();
                parser.nextToken();
                action.accept(name, this);
                parser.skipChildren();
            }
        }
        catch (IOException e) {
            throw undecodable(file, e);
        }
    }

    @Override
    public void forEachItem(Consumer<StreamedValue> action)
    {
        if (shape() != Shape.ARRAY) {
            return;
        }
        try {
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                action.accept(this);
                parser.skipChildren();
            }
        }
        catch (IOException e) {
            throw undecodable(file, e);
        }
    }

    @Override
    public JsonNode scalar()
    {
        try {
            return switch (parser.currentToken()) {
                case VALUE_STRING -> NODES.textNode(parser.getText());
                case VALUE_NUMBER_INT -> parser.getNumberType() == JsonParser.NumberType.BIG_INTEGER ? NODES.numberNode(parser.getBigIntegerValue()) : NODES.numberNode(parser.getLongValue());
                case VALUE_NUMBER_FLOAT -> NODES.numberNode(parser.getDoubleValue());
                case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(parser.getBooleanValue());
                case VALUE_NULL -> NODES.nullNode();
                case null, default -> NODES.missingNode();
            };
        }
        catch (IOException e) {
            throw undecodable(file, e);
        }
    }
}
