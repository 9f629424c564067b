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

import java.util.List;
import java.util.Optional;

import static io.hudimor.benchmark.scan.Way.BASE;
import static io.hudimor.benchmark.scan.Way.FILE_GROUP_READER;
import static io.hudimor.benchmark.scan.Way.FIRST;
import static io.hudimor.benchmark.scan.Way.REPEAT;
import static io.hudimor.benchmark.scan.Way.SPARK;
import static io.hudimor.benchmark.scan.Way.STOCK;
import static java.lang.Math.max;

/**
 * A ratio that the project aims for, and what a report has for it.
 */
record Target(String subject, Shape shape, Optional<Double> measured, boolean atMost, double limit)
{
    static List<Target> of(Report report)
    {
        ImmutableList.Builder<Target> targets = ImmutableList.builder();
        addHeadline(report, targets, Shape.POSITIONS, 0.9);
        addHeadline(report, targets, Shape.KEYS, 1.1);
        addHeadline(report, targets, Shape.V6_UUID, 1.3);
        addOverStock(report, targets, Shape.SMALL_NESTED, 1);
        targets.add(scans(report, Shape.STREAMING, Way.AFTER_COMMIT, REPEAT, 1.15));
        targets.add(scans(report, Shape.UPDATED_ALL, FIRST, STOCK, 2.5));
        targets.add(scans(report, Shape.LARGE_SLICE, FIRST, STOCK, 1.3));
        targets.add(scans(report, Shape.COMPACTED, FIRST, STOCK, 1.05));
        targets.add(scans(report, Shape.USER_PAYLOAD, FIRST, SPARK, 1.0 / 3));
        Optional<Double> lance = Report.divide(seconds(report, Shape.LANCE, Query.WIDE, BASE), seconds(report, Shape.UPDATED_TENTH, Query.WIDE, BASE));
        targets.add(new Target("wide, base, over Parquet", Shape.LANCE, lance, true, 1));
        Optional<Double> changes = Report.divide(seconds(report, Shape.SMALL_COMMITS, Query.HUNDRED_COMMITS, FIRST), seconds(report, Shape.SMALL_COMMITS, Query.TEN_COMMITS, FIRST));
        targets.add(new Target("changes, ten times the commits", Shape.SMALL_COMMITS, changes, true, 12));
        Optional<Double> growth = Report.divide(report.scanSeconds(Shape.KEYS, FIRST), report.scanSeconds(Shape.TENTH_OF_KEYS, FIRST));
        targets.add(new Target("scans, first, ten times the rows", Shape.KEYS, growth, true, 11));
        return targets.build();
    }

    private static Target scans(Report report, Shape shape, Way top, Way bottom, double limit)
    {
        return new Target("scans, %s/%s".formatted(top, bottom), shape, report.scanRatio(shape, top, bottom), true, limit);
    }

    private static Optional<Double> seconds(Report report, Shape shape, Query query, Way way)
    {
        return report.figure(shape, query, way).map(Figure::seconds);
    }

    private static void addOverStock(Report report, ImmutableList.Builder<Target> targets, Shape shape, double firstToStock)
    {
        targets.add(scans(report, shape, BASE, STOCK, 0.7), scans(report, shape, REPEAT, STOCK, 0.75), scans(report, shape, FIRST, STOCK, firstToStock));
    }

    private static void addHeadline(Report report, ImmutableList.Builder<Target> targets, Shape shape, double firstToStock)
    {
        addOverStock(report, targets, shape, firstToStock);
        targets.add(new Target("scans, spark/first", shape, report.scanRatio(shape, SPARK, FIRST), false, 12));
        // A count of base files reads their footers alone, so any data column would show here
        targets.add(new Target("count, bytes read, repeat/base", shape, report.ratio(shape, Query.COUNT, REPEAT, BASE, figure -> max(1.0, figure.bytesRead())), true, 1));
        targets.add(new Target("lookup, first/base", shape, report.ratio(shape, Query.LOOKUP, FIRST, BASE, Figure::seconds), true, 2));
        targets.add(new Target("slice, file_group_reader/first", shape, report.ratio(shape, Query.SLICE, FILE_GROUP_READER, FIRST, Figure::seconds), false, 5));
    }

    String verdict()
    {
        return measured.map(ratio -> (atMost ? ratio <= limit : ratio >= limit) ? "met" : "missed").orElse("not measured");
    }
}
