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
        addHeadline(report, targets, Shape.POSITIONS, 1.35, 6);
        addHeadline(report, targets, Shape.KEYS, 1.7, 8);
        addHeadline(report, targets, Shape.V6_UUID, 2.2, 5);
        targets.add(new Target("scans, first/stock", Shape.COMPACTED, report.scanRatio(Shape.COMPACTED, FIRST, STOCK), true, 1.05));
        Optional<Double> growth = Report.divide(report.scanSeconds(Shape.KEYS, FIRST), report.scanSeconds(Shape.TENTH_OF_KEYS, FIRST));
        targets.add(new Target("scans, first, ten times the rows", Shape.KEYS, growth, true, 11));
        return targets.build();
    }

    private static void addHeadline(Report report, ImmutableList.Builder<Target> targets, Shape shape, double firstToBase, double sparkToFirst)
    {
        targets.add(new Target("scans, first/base", shape, report.scanRatio(shape, FIRST, BASE), true, firstToBase));
        targets.add(new Target("scans, repeat/base", shape, report.scanRatio(shape, REPEAT, BASE), true, 1.15));
        targets.add(new Target("scans, spark/first", shape, report.scanRatio(shape, SPARK, FIRST), false, sparkToFirst));
        targets.add(new Target("scans, base/stock", shape, report.scanRatio(shape, BASE, STOCK), true, 1.05));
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
