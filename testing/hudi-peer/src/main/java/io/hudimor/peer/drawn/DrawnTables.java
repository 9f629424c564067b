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
package io.hudimor.peer.drawn;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import io.hudimor.process.ChildProcess;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.util.Objects.requireNonNull;

/**
 * The drawn tables of a warehouse, with the scenarios that wrote them and Hudi's own reads.
 * The system property {@code writer.command} gives the path of {@code testing/corpus/writer/run}.
 */
public final class DrawnTables
{
    static final String SCHEMA = "drawn";

    private static final Pattern RETRACTION = Pattern.compile("^-U .*\"(key \\d+ write \\d+)\"", Pattern.MULTILINE);

    private final Path warehouse;

    public DrawnTables(Path warehouse)
    {
        this.warehouse = warehouse.toAbsolutePath();
    }

    /**
     * Writes the tables that have not been tried yet. The writers run one after another, each once for all its tables, as they are slow to start.
     */
    public void write(List<Long> seeds)
            throws IOException
    {
        ListMultimap<Writer, Path> files = MultimapBuilder.enumKeys(Writer.class).arrayListValues().build();
        for (long seed : seeds) {
            if (isFinished(seed)) {
                continue;
            }
            Files.deleteIfExists(logFile(Scenario.tableName(seed)));
            for (Scenario scenario : Scenario.draw(seed)) {
                Path file = scenarioFile(seed, scenario.writer());
                Files.createDirectories(file.getParent());
                files.put(scenario.writer(), Files.writeString(file, scenario.text()));
            }
        }
        for (Writer writer : files.keySet()) {
            run(writer, files.get(writer));
        }
    }

    /**
     * Whether each of the seed's writers has had its turn, with or without success.
     */
    public boolean isFinished(long seed)
            throws IOException
    {
        long scenarios = Stream.of(Writer.values()).filter(writer -> Files.exists(scenarioFile(seed, writer))).count();
        return Files.exists(logFile(Scenario.tableName(seed))) && log(seed).lines().count() >= scenarios;
    }

    public KeptCopy copy(long seed, String name)
    {
        return new KeptCopy(warehouse.resolve(SCHEMA).resolve(Scenario.tableName(seed) + "_" + name));
    }

    /**
     * What the table's writers reported, one a line.
     */
    public String log(long seed)
            throws IOException
    {
        return Files.readString(logFile(Scenario.tableName(seed)));
    }

    /**
     * The notes of the rows that the seed's scenario takes back with a {@code -U}.
     */
    public Set<String> retractedNotes(long seed)
            throws IOException
    {
        ImmutableSet.Builder<String> notes = ImmutableSet.builder();
        for (Writer writer : Writer.values()) {
            if (Files.exists(scenarioFile(seed, writer))) {
                RETRACTION.matcher(Files.readString(scenarioFile(seed, writer))).results().forEach(match -> notes.add(match.group(1)));
            }
        }
        return notes.build();
    }

    private Path logFile(String table)
    {
        return warehouse.resolve(".scenarios").resolve(table + ".log");
    }

    private Path scenarioFile(long seed, Writer writer)
    {
        return warehouse.resolve(".scenarios").resolve(writer.toString()).resolve(Scenario.tableName(seed) + ".sql");
    }

    private void run(Writer writer, List<Path> scenarios)
            throws IOException
    {
        List<String> command = ImmutableList.<String>builder()
                .add(requireNonNull(System.getProperty("writer.command"), "writer.command is not set"))
                .add(writer == Writer.SPARK_1_2 ? "spark,lance" : writer.engine(), writer.release())
                .add(writer.isFlink() ? "flink.FlinkCorpus" : "spark.SparkCorpus", "write", warehouse.resolve(SCHEMA).toString())
                .addAll(scenarios.stream().map(Path::toString).iterator())
                .build();
        Path errors = warehouse.resolve(".scenarios").resolve(writer + ".stderr");
        ChildProcess process = ChildProcess.startPiped(writer.toString(), new ProcessBuilder(command), errors);
        int finished = 0;
        try (process; BufferedReader output = process.lines()) {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                if (line.startsWith("ok ") || line.startsWith("FAILED ")) {
                    report(writer, scenarios.get(finished++), line);
                }
            }
        }
        if (finished == scenarios.size()) {
            return;
        }
        if (finished == 0 && process.awaitExit() == 1) {
            throw new IOException("The writer %s did not start: see %s".formatted(writer, errors));
        }
        // Hudi can take its process down with it
        report(writer, scenarios.get(finished), "FAILED the writer's process ended");
        if (finished + 1 < scenarios.size()) {
            run(writer, scenarios.subList(finished + 1, scenarios.size()));
        }
    }

    private void report(Writer writer, Path scenario, String line)
            throws IOException
    {
        String report = "%s: %s%n".formatted(writer, line);
        System.out.print(report);
        Files.writeString(logFile(scenario.getFileName().toString().replace(".sql", "")), report, CREATE, APPEND);
    }
}
