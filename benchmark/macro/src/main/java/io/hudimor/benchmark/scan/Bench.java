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

import com.google.common.collect.ImmutableList;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;

import static com.google.common.base.Preconditions.checkArgument;

@Command(name = "bin/bench", description = "Measures what a snapshot read costs, beside base files alone and beside other readers. Run it on a quiet machine.", sortOptions = false)
public final class Bench
        implements Callable<Integer>
{
    private static final int MIN_ROWS = 10_000;
    // One process runs at a time, for the ways that share it
    private static final List<Set<Way>> PROCESSES = ImmutableList.of(EnumSet.range(Way.BASE, Way.STOCK), EnumSet.of(Way.FILE_GROUP_READER), EnumSet.of(Way.SPARK));

    @Parameters(paramLabel = "SHAPE", description = "Any of ${COMPLETION-CANDIDATES} (default: all)")
    List<Shape> shapes = ImmutableList.copyOf(Shape.values());

    @Option(names = "--ways", split = ",", paramLabel = "WAY", description = "Any of ${COMPLETION-CANDIDATES} (default: all)")
    Set<Way> ways = EnumSet.allOf(Way.class);

    @Option(names = "--queries", split = ",", paramLabel = "QUERY", description = "Any of ${COMPLETION-CANDIDATES} (default: all that a shape has)")
    List<Query> queries = ImmutableList.copyOf(Query.values());

    @Option(names = "--rows", description = "Rows in the largest tables (default: ${DEFAULT-VALUE})")
    int rows = 4_000_000;

    @Option(names = "--warmups", description = "Untimed runs of each query in Trino (default: ${DEFAULT-VALUE})")
    int warmups = 3;

    @Option(names = "--runs", description = "Timed runs of each query in Trino, of which the median counts (default: ${DEFAULT-VALUE})")
    int runs = 9;

    @Option(names = "--peer-warmups", description = "The same for Spark and the file group reader (default: ${DEFAULT-VALUE})")
    int peerWarmups = 1;

    @Option(names = "--peer-runs", description = "The same for Spark and the file group reader (default: ${DEFAULT-VALUE})")
    int peerRuns = 3;

    @Option(names = "--heap", description = "Trino's heap (default: ${DEFAULT-VALUE})")
    String heap = "8G";

    @Option(names = "--warehouse", description = "Where the tables are written, or found from an earlier run (default: ${DEFAULT-VALUE})")
    Path warehouse = Path.of("target", "warehouse");

    @Option(names = "--output", description = "The folder for report.json, tables.md and chart.svg (default: ${DEFAULT-VALUE})")
    Path output = Path.of("target", "bench");

    @Option(names = "--write-only", description = "Write the tables and stop")
    boolean writeOnly;

    @Option(names = "--merge", arity = "1..*", paramLabel = "REPORT", description = "Measure nothing: merge these JSON reports, later figures replacing earlier ones")
    List<Path> reports = ImmutableList.of();

    @Option(names = "--help", usageHelp = true, description = "Show this help")
    boolean help;

    public static void main(String[] arguments)
    {
        System.exit(new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((failure, command, _) -> {
                    if (!(failure instanceof IllegalArgumentException || failure instanceof IOException)) {
                        throw failure;
                    }
                    command.getErr().println("bench: " + failure);
                    return 1;
                })
                .execute(arguments));
    }

    @Override
    public Integer call()
            throws Exception
    {
        if (!reports.isEmpty()) {
            return conclude(merge());
        }
        checkArgument(rows >= MIN_ROWS, "--rows must be at least %s", MIN_ROWS);
        checkArgument(runs > 0 && peerRuns > 0, "--runs and --peer-runs must be positive");
        // The first run also fills the merge cache and creates catalogs
        checkArgument(warmups > 0 && peerWarmups > 0, "--warmups and --peer-warmups must be positive");
        warehouse = Files.createDirectories(warehouse).toRealPath();
        for (Shape shape : shapes) {
            shape.table(warehouse, rows).writeIfAbsent();
        }
        return writeOnly ? 0 : conclude(measure());
    }

    private Report merge()
            throws IOException
    {
        Report merged = Report.read(reports.getFirst());
        for (Path file : reports.subList(1, reports.size())) {
            merged = merged.merge(Report.read(file));
        }
        return merged;
    }

    private Report measure()
            throws IOException, InterruptedException, SQLException
    {
        List<ShapeRun> shapeRuns = shapes.stream().distinct().map(shape -> new ShapeRun(shape, shape.table(warehouse, rows), queries, ways)).toList();
        Report report = Report.empty(rows);
        for (Set<Way> sharing : PROCESSES) {
            List<Way> group = sharing.stream().filter(ways::contains).toList();
            List<ShapeRun> needed = shapeRuns.stream().filter(run -> group.stream().anyMatch(run::needs)).toList();
            if (needed.isEmpty()) {
                continue;
            }
            boolean inTrino = group.getFirst().isInTrino();
            try (Engine engine = inTrino ? new TrinoEngine(warehouse, heap) : new HudiEngine(group.getFirst())) {
                for (ShapeRun run : needed) {
                    report = report.with(run.measure(engine, group, inTrino ? warmups : peerWarmups, inTrino ? runs : peerRuns), run.failures());
                    // An interrupted run keeps what it has measured
                    report.write(output);
                }
            }
        }
        return report;
    }

    private int conclude(Report report)
            throws IOException
    {
        report.write(output);
        System.out.printf("%n%s%n%s%n", MarkdownTables.scans(report), MarkdownTables.targets(report));
        report.failures().forEach(failure -> System.out.println("FAILED " + failure));
        System.out.println("The report, its tables and its chart are in " + output);
        return report.failures().isEmpty() ? 0 : 1;
    }
}
