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
package io.hudimor.benchmark.scan;

import com.google.common.collect.ImmutableMap;
import com.google.common.io.Closer;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.util.concurrent.Futures;
import io.hudimor.peer.trino.LocalServer;
import io.trino.jdbc.QueryStats;
import io.trino.jdbc.TrinoConnection;
import io.trino.jdbc.TrinoResultSet;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;

import static java.util.stream.Collectors.joining;

/**
 * One Trino server with both connectors, each on the local disk and on slow storage.
 * Memory and bytes read are what Trino reports for the query.
 */
final class TrinoEngine
        implements Engine
{
    private static final Duration STORAGE_DELAY = Duration.ofMillis(20);
    private static final int CLIENTS = 8;

    private final Closer closer = Closer.create();
    private final Map<String, Connection> connections = new HashMap<>();
    private final Path warehouse;
    private final LocalServer server;
    private final SlowObjectStore slowStore;
    private final Path metastores;
    private final Set<String> catalogs = new HashSet<>();
    private @Nullable HeldCommits heldCommits;

    TrinoEngine(Path warehouse, String heap)
            throws IOException, InterruptedException
    {
        this.warehouse = warehouse;
        server = LocalServer.start(warehouse, heap);
        closer.register(server::close);
        slowStore = closer.register(new SlowObjectStore(warehouse, STORAGE_DELAY));
        metastores = Files.createTempDirectory("bench-metastores");
        closer.register(() -> MoreFiles.deleteRecursively(metastores, RecursiveDeleteOption.ALLOW_INSECURE));
    }

    @Override
    public ProcessHandle process()
    {
        return server.process();
    }

    @Override
    public void prepare(BenchTable table, Way way)
            throws IOException
    {
        if (table.shape() == Shape.STREAMING) {
            if (heldCommits == null) {
                heldCommits = closer.register(new HeldCommits(table));
            }
            if (way == Way.AFTER_COMMIT) {
                heldCommits.completeNext();
            }
        }
    }

    @Override
    public Outcome run(Shape shape, BenchTable table, Query query, Way way)
            throws IOException, SQLException
    {
        Connection connection = connection(shape, table, way);
        String sql = query.sql(table, table.name());
        if (shape != Shape.EIGHT_AT_ONCE) {
            return run(connection, sql);
        }
        try (ExecutorService clients = Executors.newVirtualThreadPerTaskExecutor()) {
            List<Future<Outcome>> running = Stream.generate(() -> clients.submit(() -> run(connection, sql))).limit(CLIENTS).toList();
            List<Outcome> outcomes = new ArrayList<>();
            for (Future<Outcome> outcome : running) {
                outcomes.add(Futures.getChecked(outcome, SQLException.class));
            }
            // Answers that differ make one that is wrong.
            return new Outcome(outcomes.stream().map(Outcome::answer).distinct().collect(joining(" or ")), outcomes.getFirst().peakBytes(), outcomes.getFirst().bytesRead());
        }
    }

    private static Outcome run(Connection connection, String sql)
            throws SQLException
    {
        try (Statement statement = connection.createStatement(); ResultSet results = statement.executeQuery(sql)) {
            StringJoiner rows = new StringJoiner(";");
            while (results.next()) {
                StringJoiner values = new StringJoiner(",");
                for (int column = 1; column <= results.getMetaData().getColumnCount(); column++) {
                    values.add(results.getString(column));
                }
                rows.merge(values);
            }
            QueryStats stats = results.unwrap(TrinoResultSet.class).getStats();
            return new Outcome(rows.toString(), stats.getPeakMemoryBytes(), stats.getPhysicalInputBytes());
        }
    }

    /**
     * Kept open, since the cost of connecting would pull every ratio towards 1.
     */
    private Connection connection(Shape shape, BenchTable table, Way way)
            throws IOException, SQLException
    {
        String catalog = (way == Way.STOCK ? "stock" : "hudi") + (shape == Shape.SLOW_STORAGE ? "_slow" : "");
        String key = shape + " " + way;
        Connection known = connections.get(key);
        if (known != null) {
            return known;
        }
        Connection connection = DriverManager.getConnection("jdbc:trino://127.0.0.1:" + server.client().port(), "bench", null);
        String root = shape == Shape.SLOW_STORAGE ? SlowObjectStore.ROOT : "local://" + warehouse;
        if (way == Way.STOCK) {
            new StockMetastore(metastores.resolve(catalog)).register(table, root);
        }
        if (!catalogs.contains(catalog)) {
            createCatalog(connection, catalog, way, root);
            catalogs.add(catalog);
        }
        connection.setCatalog(catalog);
        connection.setSchema(BenchTable.SCHEMA_NAME);
        if (way == Way.BASE) {
            connection.unwrap(TrinoConnection.class).setSessionProperty(catalog + ".query_type", "read_optimized");
        }
        if (way == Way.FIRST) {
            connection.unwrap(TrinoConnection.class).setSessionProperty(catalog + ".merge_cache_enabled", "false");
        }
        connections.put(key, connection);
        return connection;
    }

    private void createCatalog(Connection connection, String catalog, Way way, String root)
            throws SQLException
    {
        Map<String, String> properties = new HashMap<>(ImmutableMap.of("fs.local.enabled", "true", "local.location", "/"));
        if (root.equals(SlowObjectStore.ROOT)) {
            properties.putAll(slowStore.catalogProperties());
        }
        properties.putAll(way == Way.STOCK ? new StockMetastore(metastores.resolve(catalog)).catalogProperties() : ImmutableMap.of("hudi.warehouse", root, "hudi.merge-class-folders", "target/bench-classes"));
        String assignments = properties.entrySet().stream()
                .map(property -> "\"%s\" = '%s'".formatted(property.getKey(), property.getValue().replace("'", "''")))
                .collect(joining(", "));
        try (Statement statement = connection.createStatement()) {
            statement.execute("CREATE CATALOG %s USING %s WITH (%s)".formatted(catalog, way == Way.STOCK ? "hudi" : "hudi_mor", assignments));
        }
    }

    @Override
    public void close()
            throws IOException, SQLException
    {
        try (closer) {
            for (Connection connection : connections.values()) {
                connection.close();
            }
        }
    }
}
