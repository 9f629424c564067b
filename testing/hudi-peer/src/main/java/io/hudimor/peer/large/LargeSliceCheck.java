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
package io.hudimor.peer.large;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.hudimor.peer.row.Row;
import io.hudimor.peer.trino.LocalServer;
import io.hudimor.peer.trino.QueryResult;
import io.hudimor.peer.trino.TrinoClient;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Comparator.comparing;

@Command(name = "bin/large-slice", description = "Checks answers, time and memory on one large file slice.", showDefaultValues = true)
public final class LargeSliceCheck
        implements Callable<Integer>
{
    private static final int CONCURRENT_QUERIES = 4;
    private static final int LOG_FACTOR = 10;
    private static final double MAX_SPILL_RATIO = 4;
    private static final double MAX_LOG_RATIO = 12;
    // A longer log has more block headers, and a few more bits
    private static final double MAX_MEMORY_RATIO = 1.1;

    @Option(names = "--help", usageHelp = true, description = "Show this help")
    boolean help;

    @Option(names = "--warehouse", description = "Where the tables are written, or found from an earlier run")
    Path warehouse = Path.of("target", "warehouse");

    @Option(names = "--rows", description = "Rows in the file group")
    int rows = 2_000_000;

    @Option(names = "--rounds", description = "Updates of each row")
    int rounds = 5;

    @Option(names = "--scaling-rows", description = "Rows in the two groups that compare a log with one ten times as long")
    int scalingRows = 200_000;

    @Option(names = "--runs", description = "Timed runs of each query, of which the fastest counts")
    int runs = 2;

    @Option(names = "--write-only", description = "Write the tables and stop")
    boolean writeOnly;

    private boolean failed;

    public static void main(String[] arguments)
    {
        System.exit(new CommandLine(new LargeSliceCheck()).execute(arguments));
    }

    @Override
    public Integer call()
            throws Exception
    {
        checkArgument(runs > 0, "--runs must be positive");
        LargeTable large = new LargeTable(rows, rounds);
        LargeTable shortLog = new LargeTable(scalingRows, rounds);
        LargeTable longLog = new LargeTable(scalingRows, rounds * LOG_FACTOR);
        for (LargeTable table : ImmutableList.of(shortLog, large, longLog)) {
            table.writeIfAbsent(warehouse);
        }
        if (writeOnly) {
            return 0;
        }

        try (LocalServer server = LocalServer.start(warehouse, "1G")) {
            checkConcurrentQueries(server.client(), large);
            checkLogScaling(server.client(), shortLog, longLog);
        }
        try (LocalServer server = LocalServer.start(warehouse, "8G")) {
            checkSpilling(server.client(), large);
        }
        return failed ? 1 : 0;
    }

    private void checkConcurrentQueries(TrinoClient trino, LargeTable table)
            throws InterruptedException, ExecutionException
    {
        Row expected = table.expectedAnswer();
        // Without the cache, each query has to do its own merge
        Callable<Measurement> query = () -> run(trino, table, expected, ImmutableMap.of());
        try (ExecutorService executor = Executors.newFixedThreadPool(CONCURRENT_QUERIES)) {
            for (Future<Measurement> result : executor.invokeAll(Collections.nCopies(CONCURRENT_QUERIES, query))) {
                System.out.printf("ok    %s, one of %s at once on a 1 GB heap: %s%n", table.name(), CONCURRENT_QUERIES, result.get());
            }
        }
    }

    private void checkLogScaling(TrinoClient trino, LargeTable shortLog, LargeTable longLog)
            throws SQLException
    {
        Measurement shorter = fastest(trino, shortLog, ImmutableMap.of());
        Measurement longer = fastest(trino, longLog, ImmutableMap.of());
        String subject = "%s (%s) against %s (%s) on a 1 GB heap".formatted(longLog.name(), longer, shortLog.name(), shorter);
        judge("time of " + subject, longer.seconds() / shorter.seconds(), MAX_LOG_RATIO);
        judge("reported memory of the same", (double) longer.peakBytes() / shorter.peakBytes(), MAX_MEMORY_RATIO);
    }

    private void checkSpilling(TrinoClient trino, LargeTable table)
            throws SQLException
    {
        Measurement inMemory = fastest(trino, table, ImmutableMap.of("merge_memory_budget", "1GB"));
        Measurement spilled = fastest(trino, table, ImmutableMap.of("merge_memory_budget", "16MB"));
        judge("time of %s with a 16MB budget (%s) against 1GB (%s)".formatted(table.name(), spilled, inMemory), spilled.seconds() / inMemory.seconds(), MAX_SPILL_RATIO);
    }

    private void judge(String subject, double ratio, double limit)
    {
        boolean passed = ratio <= limit;
        failed |= !passed;
        System.out.printf("%s  %s: %.2f times, limit %s%n", passed ? "ok  " : "FAIL", subject, ratio, limit);
    }

    private Measurement fastest(TrinoClient trino, LargeTable table, Map<String, String> session)
            throws SQLException
    {
        Row expected = table.expectedAnswer();
        List<Measurement> measurements = new ArrayList<>();
        for (int run = 0; run < runs; run++) {
            measurements.add(run(trino, table, expected, session));
        }
        return Collections.min(measurements, comparing(Measurement::seconds));
    }

    private static Measurement run(TrinoClient trino, LargeTable table, Row expected, Map<String, String> session)
            throws SQLException
    {
        long start = System.nanoTime();
        QueryResult result = trino.query(table.query(), ImmutableMap.<String, String>builder()
                .putAll(session)
                .put("merge_cache_enabled", "false")
                .buildOrThrow());
        double seconds = (System.nanoTime() - start) / 1e9;
        checkState(result.rows().equals(ImmutableList.of(expected)), "Wrong answer for %s with %s: expected %s, got %s", table.name(), session, expected, result.rows());
        return new Measurement(seconds, trino.peakMergeBytes(result.queryId()));
    }

    private record Measurement(double seconds, long peakBytes)
    {
        @Override
        public String toString()
        {
            return "%.1f s, peak %s MB".formatted(seconds, peakBytes >> 20);
        }
    }
}
