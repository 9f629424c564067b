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
package io.hudimor.plugin.flink;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.Resources;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.fasterxml.jackson.core.json.JsonReadFeature.ALLOW_SINGLE_QUOTES;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * A valid contract from the test resources, and copies of it with one field changed. Fields are named by JSON pointers.
 */
record TestingContract(JsonNode root)
{
    private static final JsonMapper MAPPER = JsonMapper.builder().enable(ALLOW_SINGLE_QUOTES).build();

    static final TestingContract APPEND_ONLY = load("append-only");
    static final TestingContract COPY_ON_WRITE = load("copy-on-write");
    static final TestingContract MERGE_ON_READ = load("merge-on-read");

    static String resource(String name)
    {
        try {
            return Resources.toString(Resources.getResource("flink/" + name), UTF_8);
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    TestingContract with(String pointer, String json)
    {
        return with(pointer, parse(json));
    }

    TestingContract withText(String pointer, String text)
    {
        return with(pointer, MAPPER.getNodeFactory().textNode(text));
    }

    /**
     * Changes a field of the column at this index in both the table and the source.
     */
    TestingContract withColumn(int index, String field, String json)
    {
        return with("/table/columns/%s/%s".formatted(index, field), json).with("/source/columns/%s/%s".formatted(index, field), json);
    }

    TestingContract withOption(String name, String value)
    {
        return withText("/write/connector_options/" + name, value);
    }

    TestingContract without(String pointer)
    {
        JsonNode copy = root.deepCopy();
        JsonPointer field = JsonPointer.compile(pointer);
        ((ObjectNode) copy.at(field.head())).remove(field.last().getMatchingProperty());
        return new TestingContract(copy);
    }

    /**
     * Every field and array element, at any depth.
     */
    List<String> pointers()
    {
        return pointersBelow("", root).toList();
    }

    SinkVerdict validate()
    {
        return SinkDesignValidator.validate(root.toString());
    }

    private TestingContract with(String pointer, JsonNode value)
    {
        JsonNode copy = root.deepCopy();
        JsonPointer field = JsonPointer.compile(pointer);
        if (copy.at(field.head()) instanceof ArrayNode array) {
            array.set(field.last().getMatchingIndex(), value);
        }
        else {
            ((ObjectNode) copy.at(field.head())).set(field.last().getMatchingProperty(), value);
        }
        return new TestingContract(copy);
    }

    private static Stream<String> pointersBelow(String pointer, JsonNode node)
    {
        Stream<String> names = node.isArray() ? IntStream.range(0, node.size()).mapToObj(String::valueOf) : node.propertyStream().map(Map.Entry::getKey);
        return names.flatMap(name -> Stream.concat(Stream.of(pointer + "/" + name), pointersBelow(pointer + "/" + name, node.at("/" + name))));
    }

    private static TestingContract load(String name)
    {
        return new TestingContract(parse(resource(name + ".json")));
    }

    private static JsonNode parse(String json)
    {
        try {
            return MAPPER.readTree(json);
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
