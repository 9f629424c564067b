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

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

import static com.google.common.collect.Iterables.getOnlyElement;
import static java.util.stream.Collectors.joining;

/**
 * Runs statements over Trino's REST protocol, in whose spelling the corpus records its rows.
 *
 * @param session properties, each as {@code catalog.name=value}
 */
public record SqlClient(URI server, String catalog, List<String> session)
{
    private static final HttpClient HTTP = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final ObjectMapper JSON = new ObjectMapper();

    public record Result(String queryId, List<JsonNode> columns, List<JsonNode> rows)
    {
        List<String> columnNames()
        {
            return columns.stream().map(column -> column.path("name").asText()).toList();
        }

        /**
         * Each row as its values with commas between.
         */
        List<String> lines()
        {
            return rows.stream().map(row -> row.valueStream().map(value -> value.isContainerNode() ? value.toString() : value.asText()).collect(joining(","))).toList();
        }

        String onlyValue()
        {
            return getOnlyElement(lines());
        }
    }

    /**
     * The message starts with the name of the error code.
     */
    static final class QueryFailure
            extends RuntimeException
    {
        QueryFailure(JsonNode error)
        {
            super(error.path("errorName").asText() + ": " + error.path("message").asText(), error.path("errorType").asText().equals("INTERNAL_ERROR")
                    ? new RuntimeException(error.path("failureInfo").toPrettyString())
                    : null);
        }
    }

    /**
     * @param properties of this client's catalog, each as {@code name=value}
     */
    public SqlClient with(String... properties)
    {
        return new SqlClient(server, catalog, Stream.concat(session.stream(), Stream.of(properties).map(property -> catalog + "." + property)).toList());
    }

    Result query(String sql)
    {
        JsonNode response = send(HttpRequest.newBuilder(server.resolve("/v1/statement")).POST(HttpRequest.BodyPublishers.ofString(sql)));
        List<JsonNode> rows = new ArrayList<>();
        while (true) {
            if (response.has("error")) {
                throw new QueryFailure(response.get("error"));
            }
            response.path("data").forEach(rows::add);
            if (!response.has("nextUri")) {
                return new Result(response.path("id").asText(), ImmutableList.copyOf(response.path("columns")), rows);
            }
            response = send(HttpRequest.newBuilder(URI.create(response.get("nextUri").asText())));
        }
    }

    private JsonNode send(HttpRequest.Builder request)
    {
        request.header("X-Trino-User", "test")
                .header("X-Trino-Catalog", catalog)
                .header("X-Trino-Schema", "corpus")
                .header("X-Trino-Time-Zone", "UTC")
                .header("X-Trino-Client-Capabilities", "PARAMETRIC_DATETIME");
        session.forEach(property -> request.header("X-Trino-Session", property));
        try {
            return JSON.readTree(HTTP.send(request.build(), HttpResponse.BodyHandlers.ofByteArray()).body());
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RuntimeException(e);
        }
    }
}
