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
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import io.hudimor.peer.differential.HistoryRun.Outcome;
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
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ThreadLocalRandom;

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
        Path directory = warehouse.isPresent() ? warehouse.orElseThrow() : Files.createTempDirectory("differential");
        Files.createDirectories(directory);
        if (port.isPresent()) {
            return run(new TrinoClient(port.orElseThrow()), directory);
        }
        try (LocalServer server = LocalServer.start(directory, "1G")) {
            return run(server.client(), directory);
        }
    }

    private int run(TrinoClient trino, Path directory)
            throws IOException
    {
        Instant start = Instant.now();
        Multiset<Outcome> outcomes = HashMultiset.create();
        Multiset<String> tally = TreeMultiset.create();
        for (int index = 0; index < histories; index++) {
            outcomes.add(new HistoryRun(seed + index, directory, tally).run(trino, steps, keep));
        }
        tally.forEachEntry((what, count) -> System.out.printf("%7d %s%n", count, what));
        System.out.printf(
                "%s agreed, %s differed, %s cut short by a failure in Hudi, in %s s. To repeat one: bin/differential --histories 1 --steps %s --seed N%n",
                outcomes.count(Outcome.AGREED),
                outcomes.count(Outcome.DIFFERED),
                outcomes.count(Outcome.CUT_SHORT),
                Duration.between(start, Instant.now()).toSeconds(),
                steps);
        // A run in which Hudi finished no history has shown nothing
        return outcomes.contains(Outcome.DIFFERED) || !outcomes.contains(Outcome.AGREED) ? 1 : 0;
    }
}
