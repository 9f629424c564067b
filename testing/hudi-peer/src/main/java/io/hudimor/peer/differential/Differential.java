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
package io.hudimor.peer.differential;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import io.hudimor.peer.differential.HistoryRun.Outcome;
import io.hudimor.peer.drawn.DrawnTables;
import io.hudimor.peer.drawn.Scenario;
import io.hudimor.peer.drawn.Writer;
import io.hudimor.peer.trino.LocalServer;
import io.hudimor.peer.trino.TrinoClient;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.LongStream;

@Command(name = "bin/differential", description = "Compares the connector with Hudi's reader on random histories from Hudi's writer.")
public final class Differential
        implements Callable<Integer>
{
    @Option(names = "--help", usageHelp = true, description = "Show this help")
    boolean help;

    @Option(names = "--histories", description = "Histories to run (default: ${DEFAULT-VALUE})")
    int histories = 50;

    @Option(names = "--steps", description = "Steps in each history (default: ${DEFAULT-VALUE})")
    int steps = 14;

    @Option(names = "--seed", description = "Seed of the first history; the others count up from it (default: random)")
    long seed = ThreadLocalRandom.current().nextInt(1_000_000_000);

    @Option(names = "--warehouse", description = "Where the tables are written (default: a temporary folder)")
    Optional<Path> warehouse = Optional.empty();

    @Option(names = "--port", description = "Use the server on this port, which must serve --warehouse (default: start one)")
    Optional<Integer> port = Optional.empty();

    @Option(names = "--keep", description = "Keep the tables that agree too")
    boolean keep;

    @Option(names = "--engines", description = "Write with Spark and Flink, on several releases of Hudi, in place of the Java client. Tables already in --warehouse are checked again")
    boolean engines;

    @Option(names = "--writers", split = ",", description = "With --engines, skip the seeds that start with another writer than these: ${COMPLETION-CANDIDATES}")
    List<Writer> writers = ImmutableList.copyOf(Writer.values());

    @Option(names = "--write-only", description = "With --engines, write the tables and check nothing")
    boolean writeOnly;

    @Option(names = "--check-only", description = "With --engines, check those of the tables that have been written, and write none")
    boolean checkOnly;

    public static void main(String[] arguments)
    {
        System.exit(new CommandLine(new Differential()).execute(arguments));
    }

    @Override
    public Integer call()
            throws IOException, InterruptedException
    {
        if (histories < 1 || steps < 1 || seed < 0) {
            throw new CommandLine.ParameterException(new CommandLine(this), "--histories and --steps must be positive, and --seed not negative");
        }
        if (port.isPresent() && warehouse.isEmpty()) {
            throw new CommandLine.ParameterException(new CommandLine(this), "--port needs the server's --warehouse");
        }
        if ((writeOnly || checkOnly) && (!engines || warehouse.isEmpty())) {
            throw new CommandLine.ParameterException(new CommandLine(this), "--write-only and --check-only need --engines and --warehouse");
        }
        Path directory = warehouse.isPresent() ? warehouse.orElseThrow() : Files.createTempDirectory("differential");
        Files.createDirectories(directory);
        if (engines && !checkOnly) {
            new DrawnTables(directory).write(seeds());
        }
        if (writeOnly) {
            return 0;
        }
        if (port.isPresent()) {
            return run(new TrinoClient(port.orElseThrow()), directory);
        }
        try (LocalServer server = LocalServer.start(directory, "1G")) {
            return run(server.client(), directory);
        }
    }

    private List<Long> seeds()
    {
        return LongStream.range(seed, seed + histories).filter(each -> !engines || writers.contains(Scenario.firstWriter(each))).boxed().toList();
    }

    private int run(TrinoClient trino, Path directory)
            throws IOException
    {
        Instant start = Instant.now();
        Multiset<Outcome> outcomes = HashMultiset.create();
        Multiset<String> tally = TreeMultiset.create();
        DrawnTables drawn = new DrawnTables(directory);
        for (long each : seeds()) {
            if (!engines) {
                outcomes.add(new HistoryRun(each, directory, tally).run(trino, steps, keep));
            }
            else if (drawn.isFinished(each)) {
                outcomes.add(new DrawnTableRun(each, drawn, trino, tally).run());
            }
        }
        tally.forEachEntry((what, count) -> System.out.printf("%7d %s%n", count, what));
        System.out.printf(
                "%s agreed, %s differed, %s cut short by a failure in Hudi, in %s s. To repeat one: bin/differential --histories 1 %s --seed N%n",
                outcomes.count(Outcome.AGREED),
                outcomes.count(Outcome.DIFFERED),
                outcomes.count(Outcome.CUT_SHORT),
                Duration.between(start, Instant.now()).toSeconds(),
                engines ? "--engines" : "--steps " + steps);
        // A run in which Hudi finished no history has shown nothing
        return outcomes.contains(Outcome.DIFFERED) || !outcomes.contains(Outcome.AGREED) ? 1 : 0;
    }
}
