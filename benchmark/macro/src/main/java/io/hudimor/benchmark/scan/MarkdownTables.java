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

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableList;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

final class MarkdownTables
{
    private static final String ABSENT = "-";

    private MarkdownTables() {}

    static String render(Report report)
    {
        return String.join(
                "\n",
                "Measured on %s.\n".formatted(report.machine()),
                report.failures().stream().map(failure -> "- FAILED: " + failure + "\n").collect(joining()),
                "## Targets\n",
                targets(report),
                "## Scans, as geometric means\n",
                scans(report),
                "## Wall time in seconds\n",
                byQuery(report, figure -> number(figure.seconds(), 3)),
                "## CPU time in seconds\n",
                byQuery(report, figure -> number(figure.cpuSeconds(), 2)),
                "## Peak memory in MB\n",
                "In Trino, what the query reserved; Trino samples this, and can miss the peak of a short query. For `spark` and `file_group_reader`, the most that the whole process has held.\n",
                byQuery(report, figure -> number(figure.peakBytes() / 1e6, 1)),
                "## MB read\n",
                byQuery(report, figure -> number(figure.bytesRead() / 1e6, 2)));
    }

    static String targets(Report report)
    {
        return table(ImmutableList.of("Shape", "Ratio", "Measured", "Target", "Verdict"), Target.of(report).stream()
                .map(target -> ImmutableList.of(
                        target.shape().toString(),
                        target.subject(),
                        ratio(target.measured()),
                        (target.atMost() ? "at most " : "at least ") + number(target.limit(), 2),
                        target.verdict())));
    }

    static String scans(Report report)
    {
        return table(ImmutableList.of("Shape", "Rows", "first (s)", "base/stock", "repeat/stock", "first/stock", "spark/first"), report.shapes().stream()
                .map(shape -> ImmutableList.of(
                        shape.toString(),
                        String.format(ENGLISH, "%,d", shape.rows(report.rows())),
                        report.scanSeconds(shape, Way.FIRST).map(seconds -> number(seconds, 3)).orElse(ABSENT),
                        overStock(report, shape, Way.BASE),
                        overStock(report, shape, Way.REPEAT),
                        overStock(report, shape, Way.FIRST),
                        ratio(report.scanRatio(shape, Way.SPARK, Way.FIRST)))));
    }

    private static String overStock(Report report, Shape shape, Way way)
    {
        return ratio(report.scanRatio(shape, way, Way.STOCK)) + report.scanRatioMargin(shape, way, Way.STOCK).map(margin -> " ±" + number(margin, 2)).orElse("");
    }

    private static String byQuery(Report report, Function<Figure, String> cell)
    {
        List<Way> ways = report.figures().stream().map(Figure::way).distinct().sorted().toList();
        return table(Stream.concat(Stream.of("Shape", "Query"), ways.stream().map(Way::toString)).toList(), report.figures().stream()
                .map(figure -> Stream.concat(
                                Stream.of(figure.shape().toString(), figure.query().toString()),
                                ways.stream().map(way -> report.figure(figure.shape(), figure.query(), way).map(cell).orElse(ABSENT)))
                        .toList())
                .distinct());
    }

    /**
     * Padded, so that it also reads well in a terminal.
     */
    private static String table(List<String> header, Stream<? extends List<String>> body)
    {
        List<List<String>> rows = Stream.<List<String>>concat(Stream.of(header), body).toList();
        int[] widths = new int[header.size()];
        Arrays.setAll(widths, column -> rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow());
        List<String> lines = rows.stream()
                .map(row -> IntStream.range(0, widths.length).mapToObj(column -> Strings.padEnd(row.get(column), widths[column], ' ')).collect(joining(" | ", "| ", " |\n")))
                .collect(toCollection(ArrayList::new));
        lines.add(1, Arrays.stream(widths).mapToObj(width -> "-".repeat(width + 2)).collect(joining("|", "|", "|\n")));
        return String.join("", lines);
    }

    private static String ratio(Optional<Double> ratio)
    {
        return ratio.map(value -> number(value, 2)).orElse(ABSENT);
    }

    static String number(double value, int decimals)
    {
        return String.format(ENGLISH, "%." + decimals + "f", value);
    }
}
