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

import java.nio.file.Path;
import java.util.List;

import static io.hudimor.benchmark.scan.Updates.USUAL;
import static java.util.Locale.ENGLISH;

/**
 * A kind of table, or of storage. Unless its name says otherwise, it is like {@link #KEYS}: table version 9, event time ordering,
 * 8 file groups and Avro logs without record positions.
 */
enum Shape
{
    POSITIONS(1, USUAL),
    KEYS(1, USUAL),
    V6_UUID(1, USUAL),
    TENTH_OF_KEYS(10, USUAL),
    SLOW_STORAGE(1, USUAL),
    UPDATED_THOUSANDTH(4, new Updates(3, 3000, false)),
    UPDATED_TENTH(4, new Updates(3, 30, false)),
    UPDATED_ALL(4, new Updates(1, 1, false)),
    MANY_LOGS(8, new Updates(199, 2000, true)),
    LOG_ONLY(4, USUAL),
    PARTIAL_UPDATES(4, USUAL),
    PARQUET_LOGS(4, USUAL),
    MANY_COLUMNS(20, USUAL),
    LARGE_SLICE(1, USUAL),
    COMPACTED(4, USUAL),
    SMALL_NESTED(25.0 / 12, USUAL),
    FLINK(8, USUAL),
    LANCE(4, USUAL),
    USER_PAYLOAD(4, USUAL),
    STREAMING(1, USUAL),
    SMALL_COMMITS(4, new Updates(100, 1000, false)),
    EIGHT_AT_ONCE(4, new Updates(3, 30, false));

    static final List<Shape> HEADLINE = ImmutableList.of(POSITIONS, KEYS, V6_UUID);

    private final double rowDivisor;
    private final Updates updates;

    Shape(double rowDivisor, Updates updates)
    {
        this.rowDivisor = rowDivisor;
        this.updates = updates;
    }

    BenchTable table(Path warehouse, int fullRows)
    {
        Shape written = switch (this) {
            case TENTH_OF_KEYS, SLOW_STORAGE -> KEYS;
            case EIGHT_AT_ONCE -> UPDATED_TENTH;
            default -> this;
        };
        return new BenchTable(warehouse, written, rows(fullRows));
    }

    int rows(int fullRows)
    {
        return (int) Math.round(fullRows / rowDivisor);
    }

    Updates updates()
    {
        return updates;
    }

    List<Query> queries()
    {
        if (this == MANY_COLUMNS) {
            return ImmutableList.of(Query.NARROW);
        }
        if (this == SMALL_COMMITS) {
            return ImmutableList.of(Query.TEN_COMMITS, Query.HUNDRED_COMMITS);
        }
        if (HEADLINE.contains(this)) {
            return ImmutableList.of(Query.WIDE, Query.AGGREGATE, Query.FILTER, Query.COUNT, Query.LOOKUP, Query.SLICE);
        }
        return ImmutableList.of(Query.WIDE, Query.AGGREGATE, Query.FILTER);
    }

    @Override
    public String toString()
    {
        return name().toLowerCase(ENGLISH);
    }
}
