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

import com.google.common.collect.ImmutableMap;
import com.google.common.math.Quantiles;
import io.hudimor.plugin.WatchedFileSystem.Call;
import io.hudimor.reader.index.BenchmarkLookUps;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.base.Preconditions.checkState;
import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;
import static io.hudimor.plugin.SharedTrino.STORAGE;

/**
 * The second half of {@code bin/bench-indexes}, which prints its figures.
 */
public final class BenchmarkIndexes
{
    // Trino sends the standard output to its log once it has started
    private static final PrintStream OUT = System.out;
    private static final Duration LATENCY = Duration.ofMillis(20);
    private static final int WARM_UP_RUNS = 30;
    private static final int TIMED_RUNS = 9;
    private static final String FIVE_PARTITIONS = "SELECT id FROM indexes.partitions_%s WHERE part IN ('p0003', 'p0050', 'p0100', 'p0150', 'p0199')";

    private BenchmarkIndexes() {}

    public static void main(String[] arguments)
            throws IOException
    {
        Path warehouse = Path.of(arguments[0]).toAbsolutePath();
        BenchmarkLookUps.run(warehouse);
        // A cached footer answers for a file of one row, and then no read would mark the end of planning.
        Map<String, String> catalog = ImmutableMap.of("hudi.warehouse", "local://" + warehouse, "hudi.footer-cache-size", "0B");
        SqlClient cached = SharedTrino.newCatalog(catalog);
        SqlClient uncached = SharedTrino.newCatalog(ImmutableMap.<String, String>builder()
                .putAll(catalog)
                .put("hudi.index-cache-size", "0B")
                .put("hudi.hfile-block-cache-size", "0B")
                .buildOrThrow());

        OUT.println("\n| Table | Base files opened | Logs opened | Log records left out by key | Bytes read | Of a scan |\n|---|---|---|---|---|---|");
        String key = Files.readAllLines(warehouse.resolve("keys.txt")).getFirst();
        Stream.of("keys_compacted", "keys_with_logs").forEach(table -> printLookUp(cached.with("merge_cache_enabled=false", "keys_follow_fields=true"), "indexes." + table, key));

        OUT.println("\n| Planning | 200 partitions, ms | 2,000 partitions, ms | Ratio |\n|---|---|---|---|");
        printPlanning("metadata table, cached", cached);
        printPlanning("metadata table, not cached", uncached);
        printPlanning("listing", cached.with("metadata_table_enabled=false"));
        System.exit(0);
    }

    private static void printLookUp(SqlClient client, String table, String key)
    {
        long scanBytes = bytesRead(client.query("SELECT max(id), max(ts), max(text), max(part) FROM " + table));
        List<SqlClient.Result> results = new ArrayList<>();
        List<Call> calls = STORAGE.callsOf(() -> results.add(client.query("SELECT id, ts, text, part FROM %s WHERE id = '%s'".formatted(table, key))));
        SqlClient.Result result = getOnlyElement(results);
        checkState(result.onlyValue().startsWith(key), "Wrong row");
        List<String> files = calls.stream().map(Call::path).filter(path -> !path.contains("/.hoodie/")).distinct().toList();
        OUT.printf(
                "| %s | %s | %s | %,d | %,d | %.2f%% of %,d |%n",
                table,
                files.stream().filter(path -> path.endsWith(".parquet")).count(),
                files.stream().filter(path -> path.contains(".log.")).count(),
                SharedTrino.counters(result).get("logRecordsOfOtherKeys"),
                bytesRead(result),
                100.0 * bytesRead(result) / scanBytes,
                scanBytes);
    }

    private static long bytesRead(SqlClient.Result result)
    {
        return SharedTrino.finalInfo(result).getQueryStats().getPhysicalInputDataSize().toBytes();
    }

    private static void printPlanning(String name, SqlClient client)
    {
        IntStream.range(0, WARM_UP_RUNS).forEach(_ -> Stream.of(200, 2_000).forEach(partitions -> client.query(FIVE_PARTITIONS.formatted(partitions))));
        double[] few = new double[TIMED_RUNS];
        double[] many = new double[TIMED_RUNS];
        for (int run = 0; run < TIMED_RUNS; run++) {
            few[run] = planningMillis(client, 200);
            many[run] = planningMillis(client, 2_000);
        }
        OUT.printf("| %s | %.0f | %.0f | %.2f |%n", name, median(few), median(many), median(many) / median(few));
    }

    /**
     * From the query's first call to storage to its first read of a data file. All five splits come in one batch.
     */
    private static double planningMillis(SqlClient client, int partitions)
    {
        AtomicLong first = new AtomicLong(Long.MAX_VALUE);
        AtomicLong firstOfData = new AtomicLong(Long.MAX_VALUE);
        STORAGE.during(
                call -> {
                    first.accumulateAndGet(System.nanoTime(), Math::min);
                    if (call.method().startsWith("read") && call.path().endsWith(".parquet")) {
                        firstOfData.accumulateAndGet(System.nanoTime(), Math::min);
                    }
                    sleepUninterruptibly(LATENCY);
                },
                () -> checkState(client.query(FIVE_PARTITIONS.formatted(partitions)).rows().size() == 5, "Wrong rows"));
        checkState(firstOfData.get() != Long.MAX_VALUE, "The query read no data file");
        return (firstOfData.get() - first.get()) / 1e6;
    }

    private static double median(double[] values)
    {
        return Quantiles.median().compute(values);
    }
}
