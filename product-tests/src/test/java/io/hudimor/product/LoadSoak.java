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
package io.hudimor.product;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.airlift.concurrent.MoreFutures;
import io.hudimor.process.ChildProcess;
import io.hudimor.product.JdbcClient.QueryFailure;
import io.hudimor.product.LiveQuery.Kind;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.s3.S3Client;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;

import static java.util.concurrent.Executors.newFixedThreadPool;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Many queries at once over slow S3, on tables that Hudi is writing. Its name keeps it out of the tests: bin/soak --load runs it.
 */
final class LoadSoak
{
    private static final int CLIENTS = 64;
    private static final int QUERIES_PER_CANCELLATION = 8;
    private static final int MAX_FIRST_WRITES = 40;
    private static final Duration LATENCY = Duration.ofMillis(30);
    private static final Duration WRITER_PAUSE = Duration.ofSeconds(2);
    private static final Duration REPORT_INTERVAL = Duration.ofMinutes(1);
    private static final List<String> CATALOGS = ImmutableList.of("hudi", "hudi", "cached");
    private static final List<List<String>> SETTINGS = ImmutableList.of(
            ImmutableList.of(),
            ImmutableList.of(),
            ImmutableList.of(),
            ImmutableList.of("merge_cache_enabled=false"),
            ImmutableList.of("merge_cache_enabled=false", "merge_memory_budget=64kB"),
            ImmutableList.of("metadata_table_enabled=false"),
            ImmutableList.of("max_split_size=256kB"));
    // On a small machine, a busy node can be silent for longer than the other tests allow
    private static final Map<String, String> PATIENT_NODES = ImmutableMap.of(
            "query.remote-task.max-error-duration", "2m",
            "query.min-expire-age", "1m",
            "task.info.max-age", "1m");

    private final LoadTally tally = new LoadTally();
    private volatile boolean stopping;

    @Test
    void testServersLiveAndAnswersAreRight()
            throws Exception
    {
        Stopwatch setUp = Stopwatch.createStarted();
        URI s3 = Bucket.startServer();
        try (WriterProcess writer = new WriterProcess(); S3Client client = Bucket.client(s3); S3Proxy proxy = new S3Proxy(s3, LATENCY)) {
            Bucket.createIfAbsent(client);
            List<LiveTable> tables = ImmutableList.of(new LiveTable("indexed", 9, true, writer, client), new LiveTable("listed", 6, false, writer, client));
            for (LiveTable table : tables) {
                // Even a short run then meets every table service
                while (!table.wasCleanedAndArchived()) {
                    assertThat(table.begun()).as(table.summary()).isLessThan(MAX_FIRST_WRITES);
                    table.advance();
                }
                System.out.println(table.summary());
            }
            for (String node : TrinoCluster.NODES) {
                Checkout.runFolder(node + "/file-cache");
            }
            TrinoCluster cluster = new TrinoCluster(PATIENT_NODES);
            JdbcClient jdbc = new JdbcClient(cluster.address(), ImmutableList.of());
            jdbc.awaitWorkers();
            createCatalogs(jdbc, proxy.address());
            warmUp(jdbc, tables);
            System.out.println("set up in " + setUp);

            run(jdbc, tables, cluster.nodes().values());
        }
        tally.assertSound();
    }

    private static void createCatalogs(JdbcClient jdbc, URI s3)
    {
        Map<String, String> warehouse = ImmutableMap.of("hudi.warehouse", Bucket.WAREHOUSE);
        jdbc.replaceCatalog("hudi", "hudi_mor", ImmutableList.of(Bucket.catalogProperties(s3), warehouse));
        jdbc.replaceCatalog("cached", "hudi_mor", ImmutableList.of(Bucket.catalogProperties(s3), warehouse, ImmutableMap.of(
                "fs.cache.enabled", "true",
                // The path is relative to each node's own folder
                "fs.cache.directories", "file-cache",
                "fs.cache.max-sizes", "1GB")));
    }

    /**
     * On two cores, nodes that meet every client while they still load classes miss Trino's own timeouts.
     */
    private static void warmUp(JdbcClient jdbc, List<LiveTable> tables)
    {
        Random random = new Random(0);
        for (LiveTable table : tables) {
            for (Kind kind : Kind.values()) {
                LiveQuery query = LiveQuery.draw(kind, pick(CATALOGS, random), table, 1, random);
                List<List<Object>> answer = jdbc.query(query.sql());
                assertThat(query.isRight(answer)).as("%s gave %s, and not one of %s", query.sql(), answer, query.rightAnswers().get()).isTrue();
            }
        }
    }

    private void run(JdbcClient jdbc, List<LiveTable> tables, Collection<ChildProcess> nodes)
            throws IOException, InterruptedException
    {
        List<Future<?>> tasks = new ArrayList<>();
        try (ExecutorService executor = newFixedThreadPool(CLIENTS + 1)) {
            try {
                tasks.add(executor.submit(() -> {
                    runWriter(tables);
                    return null;
                }));
                for (int seed = 0; seed < CLIENTS; seed++) {
                    Random random = new Random(seed);
                    tasks.add(executor.submit(() -> runClient(jdbc, tables, random)));
                }
                watch(nodes, tasks);
            }
            finally {
                stopping = true;
            }
        }
        tables.forEach(table -> System.out.println(table.summary()));
        System.out.println("in all: " + tally.summary());
        for (ChildProcess node : nodes) {
            node.checkAlive();
        }
        tasks.forEach(MoreFutures::getFutureValue);
    }

    /**
     * Returns when the time is up, a node has died, or the writer or a client has failed.
     */
    private void watch(Collection<ChildProcess> nodes, List<Future<?>> tasks)
            throws InterruptedException
    {
        Duration duration = Duration.ofSeconds(Long.getLong("hudimor.soak-seconds", 900));
        Stopwatch running = Stopwatch.createStarted();
        Duration nextReport = REPORT_INTERVAL;
        while (running.elapsed().compareTo(duration) < 0 && nodes.stream().allMatch(ChildProcess::isAlive) && tasks.stream().noneMatch(Future::isDone)) {
            Thread.sleep(Duration.ofSeconds(1));
            if (running.elapsed().compareTo(nextReport) >= 0) {
                System.out.printf("minute %s: %s%n", nextReport.toMinutes(), tally.summary());
                nextReport = nextReport.plus(REPORT_INTERVAL);
            }
        }
    }

    private void runWriter(List<LiveTable> tables)
            throws IOException, InterruptedException
    {
        while (!stopping) {
            for (LiveTable table : tables) {
                table.advance();
            }
            Thread.sleep(WRITER_PAUSE);
        }
    }

    private void runClient(JdbcClient jdbc, List<LiveTable> tables, Random random)
    {
        Duration lastQuery = Duration.ofSeconds(5);
        while (!stopping) {
            Kind kind = pick(ImmutableList.copyOf(Kind.values()), random);
            String catalog = pick(CATALOGS, random);
            JdbcClient client = jdbc.with(pick(SETTINGS, random).stream().map(setting -> catalog + "." + setting).toArray(String[]::new));
            LiveQuery query = LiveQuery.draw(kind, catalog, pick(tables, random), LiveTable.RETAINED_COMMITS, random);
            String description = query.sql() + " with " + client.session();
            Stopwatch running = Stopwatch.createStarted();
            try {
                // A share of the last query's time reaches every phase, however fast the machine is
                Optional<List<List<Object>>> answer = random.nextInt(QUERIES_PER_CANCELLATION) == 0
                        ? client.queryOrCancel(query.sql(), lastQuery.multipliedBy(random.nextInt(1, 100)).dividedBy(100))
                        : Optional.of(client.query(query.sql()));
                if (answer.isEmpty()) {
                    tally.cancelled();
                    continue;
                }
                lastQuery = running.elapsed();
                if (query.isRight(answer.orElseThrow())) {
                    tally.right(kind);
                }
                else {
                    tally.wrong("%s gave %s, and not one of %s".formatted(description, answer.orElseThrow(), query.rightAnswers().get()));
                }
            }
            catch (QueryFailure e) {
                tally.failed(kind, description, e);
            }
        }
    }

    private static <T> T pick(List<T> choices, Random random)
    {
        return choices.get(random.nextInt(choices.size()));
    }
}
