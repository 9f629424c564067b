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
package io.hudimor.peer.trino;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.hudimor.peer.row.JdbcRows;
import io.hudimor.peer.row.Row;
import io.trino.jdbc.TrinoConnection;
import io.trino.jdbc.TrinoResultSet;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLConnection;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;

/**
 * Queries the catalog {@code hudi} of a server on this machine. Thread safe.
 */
public record TrinoClient(int port)
{
    private static final String CATALOG = "hudi";
    private static final int TIMEOUT_SECONDS = 1800;

    /**
     * @param session session properties of the connector, without the catalog's name
     */
    public QueryResult query(String sql, Map<String, String> session)
            throws SQLException
    {
        try (Connection connection = DriverManager.getConnection("jdbc:trino://127.0.0.1:%s/%s".formatted(port, CATALOG), "peer", null)) {
            TrinoConnection trino = connection.unwrap(TrinoConnection.class);
            session.forEach((name, value) -> trino.setSessionProperty(CATALOG + "." + name, value));
            try (Statement statement = connection.createStatement()) {
                statement.setQueryTimeout(TIMEOUT_SECONDS);
                try (ResultSet results = statement.executeQuery(sql)) {
                    List<Row> rows = JdbcRows.toRows(results);
                    return new QueryResult(rows, results.unwrap(TrinoResultSet.class).getQueryId());
                }
            }
        }
    }

    /**
     * The most memory that each merge of a finished query held, summed. The query's own peak is sampled, and can miss a short query altogether.
     */
    public long peakMergeBytes(String queryId)
    {
        try {
            JsonNode info;
            do {
                URLConnection connection = URI.create("http://127.0.0.1:%s/v1/query/%s".formatted(port, queryId)).toURL().openConnection();
                connection.setRequestProperty("X-Trino-User", "peer");
                try (InputStream body = connection.getInputStream()) {
                    info = new ObjectMapper().readTree(body);
                }
            }
            while (!info.required("finalQueryInfo").asBoolean());
            return info.required("queryStats").required("operatorSummaries").findValues("peakMergeBytes").stream()
                    .mapToLong(metric -> metric.required("total").asLong())
                    .sum();
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
