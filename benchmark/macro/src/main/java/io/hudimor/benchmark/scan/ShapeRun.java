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

import com.google.common.base.CharMatcher;
import com.google.common.base.Throwables;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

/**
 * Times the queries of one shape, and checks the answer of every run.
 */
final class ShapeRun
{
    private final Shape shape;
    private final BenchTable table;
    private final List<Query> queries;
    private final Map<Query, String> baseAnswers = new EnumMap<>(Query.class);
    private final Map<Query, String> snapshotAnswers = new EnumMap<>(Query.class);
    private final List<String> failures = new ArrayList<>();

    /**
     * Works out the answers, so that this does not compete with a timed run.
     */
    ShapeRun(Shape shape, BenchTable table, List<Query> chosenQueries, Set<Way> ways)
    {
        this.shape = shape;
        this.table = table;
        this.queries = shape.queries().stream().filter(chosenQueries::contains).collect(toImmutableList());
        System.out.println("Working out the answers for " + shape);
        for (Query query : queries) {
            for (Way way : ways) {
                if (way.supports(shape, query)) {
                    answers(way).computeIfAbsent(query, _ -> query.answer(table, way.readsLogs() ? table.snapshotRows() : table.baseRows()));
                }
            }
        }
    }

    boolean needs(Way way)
    {
        return queries.stream().anyMatch(query -> way.supports(shape, query));
    }

    List<String> failures()
    {
        return ImmutableList.copyOf(failures);
    }

    /**
     * A way that fails or answers wrongly gets no figure, and the others go on.
     */
    List<Figure> measure(Engine engine, List<Way> ways, int warmups, int runs)
    {
        Map<Query, List<Way>> working = new EnumMap<>(Query.class);
        queries.forEach(query -> working.put(query, ways.stream().filter(way -> way.supports(shape, query)).collect(toCollection(ArrayList::new))));
        System.out.printf("Warming up on %s%n", table.name());
        for (int round = 0; round < warmups; round++) {
            working.forEach((query, remaining) -> takeTurns(engine, query, remaining));
        }
        ImmutableList.Builder<Figure> figures = ImmutableList.builder();
        working.forEach((query, remaining) -> {
            ListMultimap<Way, Sample> samples = ArrayListMultimap.create();
            for (int round = 0; round < runs; round++) {
                takeTurns(engine, query, remaining).forEach(samples::put);
            }
            List<Figure> measured = remaining.stream().sorted().map(way -> figure(query, way, samples.get(way))).collect(toImmutableList());
            if (!measured.isEmpty()) {
                String times = measured.stream().map(figure -> String.format(ENGLISH, "%s %7.3f s", figure.way(), figure.seconds())).collect(joining("   "));
                System.out.printf("%-20s%-11s%s%n", shape, query, times);
            }
            figures.addAll(measured);
        });
        return figures.build();
    }

    /**
     * Runs each way once, so that a drift in the machine's speed touches all alike. Another way starts the next round.
     */
    private Map<Way, Sample> takeTurns(Engine engine, Query query, List<Way> ways)
    {
        Map<Way, Sample> samples = new EnumMap<>(Way.class);
        for (Way way : ways) {
            sample(engine, query, way).ifPresent(sample -> samples.put(way, sample));
        }
        ways.retainAll(samples.keySet());
        Collections.rotate(ways, 1);
        return samples;
    }

    private Optional<Sample> sample(Engine engine, Query query, Way way)
    {
        try {
            engine.prepare(table, way);
            Duration cpuBefore = cpuTime(engine);
            long start = System.nanoTime();
            Engine.Outcome outcome = engine.run(shape, table, query, way);
            long nanos = System.nanoTime() - start;
            if (outcome.answer().equals(answers(way).get(query))) {
                return Optional.of(new Sample(nanos / 1e9, cpuTime(engine).minus(cpuBefore).toNanos() / 1e9, outcome));
            }
            fail(query, way, "expected %s but got %s".formatted(answers(way).get(query), outcome.answer()));
        }
        catch (IOException | SQLException e) {
            fail(query, way, CharMatcher.whitespace().collapseFrom(e.getMessage() + " (" + Throwables.getRootCause(e) + ")", ' '));
        }
        return Optional.empty();
    }

    private void fail(Query query, Way way, String cause)
    {
        failures.add("%s %s %s: %s".formatted(shape, query, way, cause));
        System.out.println("FAILED " + failures.getLast());
    }

    private Map<Query, String> answers(Way way)
    {
        return way.readsLogs() ? snapshotAnswers : baseAnswers;
    }

    private Figure figure(Query query, Way way, List<Sample> samples)
    {
        return new Figure(
                shape,
                query,
                way,
                Lists.transform(samples, Sample::wallSeconds),
                samples.stream().mapToDouble(Sample::cpuSeconds).average().orElseThrow(),
                samples.stream().mapToLong(sample -> sample.outcome().peakBytes()).max().orElseThrow(),
                samples.getLast().outcome().bytesRead());
    }

    private static Duration cpuTime(Engine engine)
            throws IOException
    {
        return engine.process().info().totalCpuDuration().orElseThrow(() -> new IOException("The process has ended"));
    }

    private record Sample(double wallSeconds, double cpuSeconds, Engine.Outcome outcome) {}
}
