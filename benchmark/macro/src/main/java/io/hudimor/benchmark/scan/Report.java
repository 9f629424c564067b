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

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.math.Stats;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Comparator.comparing;

/**
 * The figures of one run, or of several that were merged.
 *
 * @param rows of the headline tables
 */
record Report(String machine, int rows, List<Figure> figures, List<String> failures)
{
    // A median varies a quarter more than a mean, whose interval is two standard errors.
    private static final double STANDARD_ERRORS = 2.5;
    private static final ObjectMapper JSON = new ObjectMapper()
            .enable(SerializationFeature.INDENT_OUTPUT)
            .enable(SerializationFeature.WRITE_ENUMS_USING_TO_STRING)
            .enable(DeserializationFeature.READ_ENUMS_USING_TO_STRING)
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES);

    Report
    {
        figures = ImmutableList.sortedCopyOf(comparing(Figure::shape).thenComparing(Figure::query).thenComparing(Figure::way), figures);
        failures = ImmutableSet.copyOf(failures).asList();
    }

    static Report empty(int rows)
    {
        String machine = "%s cores, %s %s, Java %s".formatted(
                Runtime.getRuntime().availableProcessors(), System.getProperty("os.name"), System.getProperty("os.arch"), Runtime.version().feature());
        return new Report(machine, rows, ImmutableList.of(), ImmutableList.of());
    }

    static Report read(Path file)
            throws IOException
    {
        return JSON.readValue(file.toFile(), Report.class);
    }

    void write(Path folder)
            throws IOException
    {
        Files.createDirectories(folder);
        JSON.writeValue(folder.resolve("report.json").toFile(), this);
        Files.writeString(folder.resolve("tables.md"), MarkdownTables.render(this));
        Files.writeString(folder.resolve("chart.svg"), Chart.render(this));
    }

    Report merge(Report later)
    {
        checkArgument(rows == later.rows, "A report on %s rows cannot be merged with one on %s", rows, later.rows);
        checkArgument(machine.equals(later.machine), "A report from %s cannot be merged with one from %s", machine, later.machine);
        return with(later.figures, later.failures);
    }

    /**
     * A new figure replaces an older one of the same shape, query and way.
     */
    Report with(List<Figure> newFigures, List<String> newFailures)
    {
        Stream<Figure> kept = figures.stream().filter(old -> newFigures.stream().noneMatch(figure -> figure.measures(old.shape(), old.query(), old.way())));
        return new Report(machine, rows, Stream.concat(kept, newFigures.stream()).toList(), Stream.concat(failures.stream(), newFailures.stream()).toList());
    }

    List<Shape> shapes()
    {
        return figures.stream().map(Figure::shape).distinct().collect(toImmutableList());
    }

    Optional<Figure> figure(Shape shape, Query query, Way way)
    {
        return figures.stream().filter(figure -> figure.measures(shape, query, way)).findFirst();
    }

    /**
     * The geometric mean of the shape's scans, if all were measured.
     */
    Optional<Double> scanSeconds(Shape shape, Way way)
    {
        List<Query> scans = shape.queries().stream().filter(Query::isScan).toList();
        double[] logarithms = scans.stream().flatMap(query -> figure(shape, query, way).stream()).mapToDouble(figure -> Math.log(figure.seconds())).toArray();
        return scans.isEmpty() || logarithms.length < scans.size() ? Optional.empty() : Optional.of(Math.exp(Arrays.stream(logarithms).sum() / logarithms.length));
    }

    Optional<Double> scanRatio(Shape shape, Way top, Way bottom)
    {
        return divide(scanSeconds(shape, top), scanSeconds(shape, bottom));
    }

    /**
     * Half the width of the 95% confidence interval of {@link #scanRatio}, from the spread of the ratios within each round. Ways that did not take turns have none.
     */
    Optional<Double> scanRatioMargin(Shape shape, Way top, Way bottom)
    {
        List<Query> scans = shape.queries().stream().filter(Query::isScan).toList();
        double variance = 0;
        for (Query query : scans) {
            List<Double> over = figure(shape, query, top).map(Figure::wallSeconds).orElse(ImmutableList.of());
            List<Double> under = figure(shape, query, bottom).map(Figure::wallSeconds).orElse(ImmutableList.of());
            if (over.size() < 2 || over.size() != under.size() || !top.isInTrino()) {
                return Optional.empty();
            }
            variance += Stats.of(IntStream.range(0, over.size()).mapToDouble(round -> Math.log(over.get(round) / under.get(round)))).sampleVariance() / over.size();
        }
        double margin = STANDARD_ERRORS * Math.sqrt(variance) / scans.size();
        return scanRatio(shape, top, bottom).map(ratio -> ratio * margin);
    }

    Optional<Double> ratio(Shape shape, Query query, Way top, Way bottom, Function<Figure, Double> measure)
    {
        return divide(figure(shape, query, top).map(measure), figure(shape, query, bottom).map(measure));
    }

    static Optional<Double> divide(Optional<Double> top, Optional<Double> bottom)
    {
        return top.flatMap(dividend -> bottom.map(divisor -> dividend / divisor));
    }
}
