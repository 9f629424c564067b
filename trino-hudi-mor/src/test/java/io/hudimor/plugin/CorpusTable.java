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
package io.hudimor.plugin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableList;
import io.hudimor.reader.testing.CorpusFiles;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static com.google.common.collect.Iterables.getOnlyElement;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * What Hudi's own reader returned for a table of the corpus.
 */
public record CorpusTable(String name, JsonNode spec)
{
    private static final ObjectMapper JSON = new ObjectMapper();

    /**
     * @param spec has what is particular to the kind of read, such as its instant
     */
    public record Read(JsonNode spec, List<String> columns, List<JsonNode> rows)
    {
        List<JsonNode> values(String column)
        {
            return rows.stream().map(row -> row.get(columns.indexOf(column))).toList();
        }

        Read where(String column, Predicate<JsonNode> test)
        {
            return new Read(spec, columns, rows.stream().filter(row -> test.test(row.get(columns.indexOf(column)))).toList());
        }

        Read select(List<String> chosen)
        {
            return new Read(spec, chosen, rows.stream()
                    .<JsonNode>map(row -> JSON.createArrayNode().addAll(chosen.stream().map(column -> row.get(columns.indexOf(column))).toList()))
                    .toList());
        }

        /**
         * @param source what follows FROM
         */
        public SqlClient.Result assertReturnedBy(SqlClient client, String source)
        {
            String sql = "SELECT %s FROM %s".formatted(columns.stream().map(CorpusTable::quote).collect(joining(", ")), source);
            SqlClient.Result result = client.query(sql);
            assertThat(spellings(result.rows(), result.columns()))
                    .as("%s %s", sql, client.session())
                    .isEqualTo(spellings(rows, result.columns()));
            return result;
        }
    }

    public static Stream<CorpusTable> all()
    {
        return CorpusFiles.tableNames().stream().map(CorpusTable::named);
    }

    public static CorpusTable named(String name)
    {
        try {
            return new CorpusTable(name, JSON.readTree(CorpusFiles.expectedRows(name).toFile()));
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String quote(String name)
    {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    public boolean hasTag(String tag)
    {
        return spec.path("tags").valueStream().anyMatch(value -> value.asText().equals(tag));
    }

    Map<String, String> types()
    {
        return spec.path("columns").valueStream().collect(toImmutableMap(column -> column.get(0).asText(), column -> column.get(1).asText()));
    }

    public Read snapshot()
    {
        return getOnlyElement(reads("snapshot"));
    }

    public List<Read> reads(String kind)
    {
        return spec.path("reads").valueStream()
                .filter(read -> read.path("read").asText().equals(kind))
                .map(read -> new Read(
                        read,
                        read.has("columns") ? read.get("columns").valueStream().map(JsonNode::asText).toList() : ImmutableList.copyOf(types().keySet()),
                        ImmutableList.copyOf(read.path("rows"))))
                .toList();
    }

    @Override
    public String toString()
    {
        return name;
    }

    static List<String> spellings(List<JsonNode> rows, List<JsonNode> columns)
    {
        return rows.stream()
                .map(row -> IntStream.range(0, columns.size()).mapToObj(index -> spelling(row.get(index), columns.get(index).get("typeSignature"))).toList().toString())
                .sorted()
                .toList();
    }

    /**
     * One text for each value of a type.
     */
    private static String spelling(JsonNode value, JsonNode type)
    {
        if (value.isNull()) {
            return "null";
        }
        List<JsonNode> parts = type.path("arguments").valueStream()
                .map(argument -> argument.get("value"))
                .map(part -> part.has("typeSignature") ? part.get("typeSignature") : part)
                .toList();
        return switch (type.path("rawType").asText()) {
            case "array" -> value.valueStream().map(element -> spelling(element, parts.getFirst())).toList().toString();
            case "map" -> value.propertyStream().map(entry -> entry.getKey() + "=" + spelling(entry.getValue(), parts.getLast())).sorted().toList().toString();
            case "row" -> IntStream.range(0, value.size()).mapToObj(index -> spelling(value.get(index), parts.get(index))).toList().toString();
            case "real" -> Float.toString(Float.parseFloat(value.asText()));
            case "double" -> Double.toString(Double.parseDouble(value.asText()));
            case "timestamp", "time" -> value.asText().replaceFirst("(\\.\\d*?)0*$", "$1").replaceFirst("\\.$", "");
            default -> value.toString();
        };
    }
}
