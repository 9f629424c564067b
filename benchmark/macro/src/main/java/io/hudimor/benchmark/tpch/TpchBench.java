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
package io.hudimor.benchmark.tpch;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.io.MoreFiles;
import com.google.common.io.Resources;
import com.google.common.math.Quantiles;
import io.hudimor.peer.row.Row;
import io.hudimor.peer.trino.LocalServer;
import io.hudimor.peer.trino.TrinoClient;
import io.trino.tpch.TpchTable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;

import static com.google.common.base.Preconditions.checkState;
import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;
import static io.hudimor.peer.row.JdbcRows.toRows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Locale.ENGLISH;

@Command(name = "bin/bench-tpch", description = "Times TPC-H on Hudi tables with logs, beside the same rows in Iceberg. Run it on a quiet machine.", sortOptions = false)
public final class TpchBench
        implements Callable<Integer>
{
    private static final String SCHEMA = "tpch";
    private static final int FIRST_YEAR = 1992;
    private static final int QUARTERS = 28;

    @Option(names = "--scale", description = "The scale factor (default: ${DEFAULT-VALUE})")
    double scale = 1;

    @Option(names = "--queries", split = ",", paramLabel = "N", description = "Numbers from 1 to 22 (default: all)")
    List<Integer> queries = IntStream.rangeClosed(1, 22).boxed().toList();

    @Option(names = "--runs", description = "Timed runs of each query, after an untimed one. The median counts (default: ${DEFAULT-VALUE})")
    int runs = 3;

    @Option(names = "--warehouse", description = "Where the tables are written, or found from an earlier run (default: ${DEFAULT-VALUE})")
    Path warehouse = Path.of("target", "warehouse");

    @Option(names = "--help", usageHelp = true, description = "Show this help")
    boolean help;

    private final List<HudiTpchTable<?>> tables = TpchTable.getTables().stream().<HudiTpchTable<?>>map(HudiTpchTable::new).toList();

    public static void main(String[] arguments)
    {
        System.exit(new CommandLine(new TpchBench()).execute(arguments));
    }

    @Override
    public Integer call()
            throws Exception
    {
        Path folder = Files.createDirectories(warehouse.resolve("tpch-" + scale)).toRealPath();
        Path hudi = folder.resolve("hudi");
        once(hudi, () -> {
            for (HudiTpchTable<?> table : tables) {
                System.out.println("Writing " + table.name());
                table.write(hudi.resolve(SCHEMA).resolve(table.name()), scale);
            }
            return true;
        });
        try (LocalServer server = LocalServer.start(hudi, "8G")) {
            Path iceberg = folder.resolve("iceberg");
            execute(server.client(),
                    """
                    CREATE CATALOG hudi USING hudi_mor WITH ("hudi.warehouse" = 'local://%s', "fs.local.enabled" = 'true', "local.location" = '/')
                    """.formatted(hudi.toString().replace("'", "''")));
            execute(server.client(),
                    """
                    CREATE CATALOG iceberg USING iceberg WITH ("iceberg.catalog.type" = 'TESTING_FILE_METASTORE', "hive.metastore.catalog.dir" = 'local://%s',
                    "fs.local.enabled" = 'true', "local.location" = '/')""".formatted(iceberg.toString().replace("'", "''")));
            once(iceberg, () -> copyToIceberg(server.client()));
            return measure(server.client()) ? 0 : 1;
        }
    }

    private static void once(Path folder, Callable<?> write)
            throws Exception
    {
        Path marker = folder.resolveSibling(folder.getFileName() + ".done");
        if (Files.notExists(marker)) {
            if (Files.exists(folder)) {
                MoreFiles.deleteRecursively(folder, ALLOW_INSECURE);
            }
            write.call();
            Files.createFile(marker);
        }
    }

    private boolean copyToIceberg(TrinoClient client)
            throws SQLException
    {
        execute(client, "CREATE SCHEMA iceberg." + SCHEMA);
        for (HudiTpchTable<?> table : tables) {
            System.out.println("Copying %s to Iceberg".formatted(table.name()));
            String target = "iceberg.%s.%s".formatted(SCHEMA, table.name());
            String source = "SELECT %s FROM hudi.%s.%s".formatted(table.columns(), SCHEMA, table.name());
            if (table.dateColumn().isEmpty()) {
                execute(client, "CREATE TABLE %s AS %s".formatted(target, source));
                continue;
            }
            String date = table.dateColumn().orElseThrow();
            execute(client, "CREATE TABLE %s WITH (partitioning = ARRAY['%s']) AS %s WITH NO DATA".formatted(target, date, source));
            // A writer holds at most 100 partitions open.
            for (int quarter = 0; quarter < QUARTERS; quarter++) {
                execute(client, "INSERT INTO %s %s WHERE year(%s) = %s AND quarter(%3$s) = %s".formatted(target, source, date, FIRST_YEAR + quarter / 4, 1 + quarter % 4));
            }
            String stale = "SELECT 1 FROM %s WHERE %s = '%s' LIMIT 1".formatted(target, table.commentColumn(), HudiTpchTable.STALE);
            checkState(client.query(stale, ImmutableMap.of()).rows().isEmpty(), "The copy of %s has stale rows", table.name());
        }
        return true;
    }

    private boolean measure(TrinoClient client)
            throws IOException, SQLException
    {
        boolean agree = true;
        List<Double> ratios = new ArrayList<>();
        System.out.println("| Query | Hudi, seconds | Iceberg, seconds | Ratio |\n|---|---|---|---|");
        try (Connection hudi = connect(client, "hudi"); Connection iceberg = connect(client, "iceberg")) {
            for (int query : queries) {
                List<Double> ours = new ArrayList<>();
                List<Double> theirs = new ArrayList<>();
                String sql = sql(query);
                for (int run = 0; run <= runs; run++) {
                    if (!time(hudi, sql, ours).equals(time(iceberg, sql, theirs))) {
                        System.out.printf("FAILED query %s: the answers differ%n", query);
                        agree = false;
                    }
                }
                ratios.add(median(ours) / median(theirs));
                System.out.printf(ENGLISH, "| %s | %.2f | %.2f | %.2f |%n", query, median(ours), median(theirs), ratios.getLast());
            }
        }
        System.out.printf(
                ENGLISH,
                "%nGeometric mean %.2f (target: at most 1.2), highest %.2f (target: at most 2)%n",
                Math.exp(ratios.stream().mapToDouble(Math::log).average().orElseThrow()),
                ratios.stream().mapToDouble(Double::doubleValue).max().orElseThrow());
        return agree;
    }

    /**
     * Query 15 comes as a view and a query of it.
     */
    private static String sql(int query)
            throws IOException
    {
        return Resources.toString(Resources.getResource("io/trino/tpch/queries/q%s.sql".formatted(query)), UTF_8)
                .replaceFirst("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)")
                .replace(";", "");
    }

    private static double median(List<Double> seconds)
    {
        return Quantiles.median().compute(seconds.subList(1, seconds.size()));
    }

    private static List<String> time(Connection connection, String sql, List<Double> seconds)
            throws SQLException
    {
        long start = System.nanoTime();
        try (Statement statement = connection.createStatement(); ResultSet results = statement.executeQuery(sql)) {
            List<Row> rows = toRows(results);
            seconds.add((System.nanoTime() - start) / 1e9);
            // Some queries leave the order of ties open.
            return ImmutableList.sortedCopyOf(rows.stream().map(Row::toString).toList());
        }
    }

    private static void execute(TrinoClient client, String sql)
            throws SQLException
    {
        try (Connection connection = connect(client, "hudi"); Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    private static Connection connect(TrinoClient client, String catalog)
            throws SQLException
    {
        return DriverManager.getConnection("jdbc:trino://127.0.0.1:%s/%s/%s".formatted(client.port(), catalog, SCHEMA), "bench", null);
    }
}
