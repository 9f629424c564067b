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

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import io.airlift.concurrent.MoreFutures;
import io.hudimor.plugin.CorpusTable;
import io.hudimor.process.ChildProcess;
import io.hudimor.reader.testing.CorpusFiles;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static io.hudimor.product.Tpch.CUSTOMER;
import static io.hudimor.product.Tpch.ORDERS;
import static java.util.concurrent.Executors.newFixedThreadPool;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Many clients at once, for long enough to show a leak. Its name keeps it out of the tests: bin/soak runs it.
 */
final class Soak
{
    private static final int CLIENTS = 8;
    private static final int ROUNDS = 6;
    // Past the ages at which the cluster forgets queries and tasks
    private static final Duration SETTLING = Duration.ofSeconds(12);
    private static final long HEAP_SLACK_MEGABYTES = 32;
    private static final long HANDLE_SLACK = 64;
    private static final Pattern HISTOGRAM_TOTAL = Pattern.compile("Total\\s+\\d+\\s+(\\d+)");
    private static final List<List<String>> SETTINGS = ImmutableList.of(
            ImmutableList.of(),
            ImmutableList.of("merge_cache_enabled=false"),
            ImmutableList.of("merge_cache_enabled=false", "merge_memory_budget=1B"),
            ImmutableList.of("max_split_size=64kB"));

    private final List<CorpusTable> corpus = TestCorpusOnCluster.withSnapshots().toList();
    private final AtomicLong queries = new AtomicLong();

    private record Usage(long heapMegabytes, long handles) {}

    @Test
    void testAnswersAreRightAndUsageIsFlat()
            throws Exception
    {
        Duration round = Duration.ofSeconds(Long.getLong("hudimor.soak-seconds", 600)).dividedBy(ROUNDS);
        Deployment deployment = Deployment.get();
        Collection<ChildProcess> nodes = deployment.ownCluster().nodes().values();
        deployment.registerCorpus();
        deployment.syncTpch();
        ListMultimap<String, Usage> usage = ArrayListMultimap.create();
        try (ExecutorService executor = newFixedThreadPool(CLIENTS)) {
            for (int index = 0; index < ROUNDS; index++) {
                Instant end = Instant.now().plus(round);
                executor.invokeAll(IntStream.range(index * CLIENTS, (index + 1) * CLIENTS)
                                .mapToObj(seed -> Executors.callable(() -> runClient(deployment, new Random(seed), end)))
                                .toList())
                        .forEach(MoreFutures::getFutureValue);
                Thread.sleep(SETTLING);
                for (ChildProcess node : nodes) {
                    Usage now = measure(node);
                    usage.put(node.name(), now);
                    System.out.printf("round %d, %d right answers, %s: %d MB of live heap, %d file handles%n", index + 1, queries.get(), node.name(), now.heapMegabytes(), now.handles());
                }
            }
        }

        for (ChildProcess node : nodes) {
            // The first half fills caches and connection pools
            Usage warm = usage.get(node.name()).get(ROUNDS / 2 - 1);
            Usage last = usage.get(node.name()).getLast();
            assertThat(last.heapMegabytes()).as("heap of %s", node.name()).isLessThanOrEqualTo(warm.heapMegabytes() + HEAP_SLACK_MEGABYTES);
            assertThat(last.handles()).as("file handles of %s", node.name()).isLessThanOrEqualTo(warm.handles() + HANDLE_SLACK);
            assertThat(CorpusFiles.filesUnder(Checkout.runFolder(node.name() + "/trino-hudi-mor"))).as("spill files of %s", node.name()).isEmpty();
        }
    }

    private void runClient(Deployment deployment, Random random, Instant end)
    {
        while (Instant.now().isBefore(end)) {
            List<String> settings = SETTINGS.get(random.nextInt(SETTINGS.size()));
            JdbcClient jdbc = deployment.jdbc().with(settings.stream().map(setting -> "hudi." + setting).toArray(String[]::new));
            switch (random.nextInt(8)) {
                case 0 -> ORDERS.assertReturnedBy(jdbc, "hudi");
                case 1 -> CUSTOMER.assertReturnedBy(jdbc, "hudi");
                // Trino abandons the splits that are still running
                case 2 -> assertThat(jdbc.query("SELECT %s FROM hudi.tpch.orders WHERE custkey > 0 LIMIT 3".formatted(ORDERS.columns()))).hasSize(3).allMatch(ORDERS.rows()::contains);
                default -> {
                    CorpusTable table = corpus.get(random.nextInt(corpus.size()));
                    table.snapshot().assertReturnedBy(deployment.protocolClient("hudi").with(settings.toArray(String[]::new)), table.name());
                }
            }
            queries.incrementAndGet();
        }
    }

    private static Usage measure(ChildProcess node)
            throws IOException, InterruptedException
    {
        // Counted first, since a collection would close leaked files
        long handles;
        try (Stream<Path> open = Files.list(Path.of("/proc/%s/fd".formatted(node.handle().pid())))) {
            handles = open.count();
        }
        // The histogram counts what a full collection leaves
        ChildProcess histogram = Programs.start("histogram-" + node.name(), ImmutableList.of(ChildProcess.jdkTool("jcmd"), String.valueOf(node.handle().pid()), "GC.class_histogram"));
        histogram.awaitSuccess();
        long heapBytes = Long.parseLong(HISTOGRAM_TOTAL.matcher(histogram.log()).results().findFirst().orElseThrow().group(1));
        return new Usage(heapBytes >> 20, handles);
    }
}
