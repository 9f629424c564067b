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

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.hudimor.peer.history.Dice;
import io.hudimor.peer.row.Row;
import org.jspecify.annotations.Nullable;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.stream.Collectors.joining;

/**
 * A filter only removes the rows that fail it, also when no merge is cached. The filters of a table go in one query, as they are cheaper so.
 */
final class ColdFilters
{
    private static final Map<String, IntPredicate> COMPARISONS = ImmutableMap.of(
            "<", order -> order < 0,
            "<=", order -> order <= 0,
            ">", order -> order > 0,
            ">=", order -> order >= 0,
            "<>", order -> order != 0);

    private final List<Row> snapshot;
    private final List<Row> everSeen;
    private final List<String> columns;
    private final Dice dice;

    /**
     * @param snapshot the table's rows, of which there must be one at least
     * @param changes more rows to take constants from, as a wrong pushdown tends to bring back an old version
     */
    ColdFilters(List<Row> snapshot, List<Row> changes, Dice dice)
    {
        this.snapshot = ImmutableList.copyOf(snapshot);
        this.everSeen = ImmutableList.<Row>builder().addAll(snapshot).addAll(changes).build();
        this.columns = ImmutableList.copyOf(snapshot.getFirst().values().keySet());
        this.dice = dice;
    }

    /**
     * Filters on the key, on each partition column, and on other columns.
     */
    List<Filter> draw()
    {
        ImmutableList.Builder<Filter> filters = ImmutableList.builder();
        Row sought = dice.pick(everSeen);
        filters.add(named("id|line").stream().map(column -> equalTo(column, sought.get(column))).reduce(Filter::and).orElseThrow());
        filters.add(any(dice.pick(named("id|line|_hoodie_record_key|_hoodie_partition_path|_hoodie_commit_time"))));
        for (String column : named("part\\d")) {
            filters.add(equalTo(column, constant(column)));
            filters.add(any(column));
        }
        List<String> others = named("note|ts|amount.*|extra.*|added.*");
        String other = dice.pick(others);
        filters.add(equalTo(other, constant(other)));
        filters.add(dice.oneIn(2) ? any(dice.pick(others)) : any(dice.pick(others)).and(any(dice.pick(columns))));
        return filters.build();
    }

    Expectation expectation(String table, List<Filter> filters, boolean metadataTable)
    {
        List<String> shown = dice.oneIn(2) ? named("[^_].*") : ImmutableList.of("note");
        List<String> queries = new ArrayList<>();
        List<Row> rows = new ArrayList<>();
        for (Filter filter : filters) {
            queries.add("SELECT '%s' AS passes, %s FROM %s WHERE %s".formatted(filter.sql().replace("'", ""), String.join(", ", shown), table, filter.sql()));
            snapshot.stream().filter(filter.predicate()).forEach(row -> {
                Map<String, @Nullable Object> values = new LinkedHashMap<>(ImmutableMap.of("passes", filter.sql().replace("'", "")));
                values.putAll(row.project(shown).values());
                rows.add(new Row(values));
            });
        }
        return new Expectation(String.join(" UNION ALL ", queries), ImmutableMap.of("merge_cache_enabled", "false", "metadata_table_enabled", String.valueOf(metadataTable)), rows);
    }

    private Filter any(String column)
    {
        Object constant = constant(column);
        if (constant == null || dice.oneIn(8)) {
            return dice.oneIn(2) ? equalTo(column, null) : new Filter(column + " IS NOT NULL", row -> row.get(column) != null);
        }
        if (dice.oneIn(4)) {
            List<Object> constants = ImmutableList.of(constant, Objects.requireNonNullElse(constant(column), constant));
            return new Filter(constants.stream().map(ColdFilters::literal).collect(joining(", ", column + " IN (", ")")), row -> constants.contains(row.get(column)));
        }
        Map.Entry<String, IntPredicate> comparison = dice.pick(ImmutableList.copyOf(COMPARISONS.entrySet()));
        return new Filter("%s %s %s".formatted(column, comparison.getKey(), literal(constant)), row -> {
            Object value = row.get(column);
            return value != null && comparison.getValue().test(compare(value, constant));
        });
    }

    private static Filter equalTo(String column, @Nullable Object constant)
    {
        return new Filter(column + (constant == null ? " IS NULL" : " = " + literal(constant)), row -> Objects.equals(row.get(column), constant));
    }

    private @Nullable Object constant(String column)
    {
        return dice.pick(everSeen.stream().filter(row -> row.values().containsKey(column)).collect(toImmutableList())).get(column);
    }

    private List<String> named(String pattern)
    {
        return columns.stream().filter(column -> column.matches(pattern)).collect(toImmutableList());
    }

    @SuppressWarnings("unchecked")
    private static int compare(Object left, Object right)
    {
        return ((Comparable<Object>) left).compareTo(right);
    }

    private static String literal(Object value)
    {
        String text = RecordedRead.asText(value);
        return switch (value) {
            case String _ -> "'%s'".formatted(text);
            case Float _ -> "REAL '%s'".formatted(text);
            case Double _ -> "DOUBLE '%s'".formatted(text);
            case BigDecimal _ -> "DECIMAL '%s'".formatted(text);
            case LocalDate _ -> "DATE '%s'".formatted(text);
            case Instant _ -> "TIMESTAMP '%s'".formatted(text.replaceFirst("000$", ""));
            default -> text;
        };
    }

    record Filter(String sql, Predicate<Row> predicate)
    {
        Filter and(Filter other)
        {
            return new Filter(sql + " AND " + other.sql, predicate.and(other.predicate));
        }
    }
}
