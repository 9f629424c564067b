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

import com.google.common.base.Joiner;
import com.google.common.collect.Range;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static io.hudimor.benchmark.scan.Column.DISCOUNT;
import static io.hudimor.benchmark.scan.Column.FLAG;
import static io.hudimor.benchmark.scan.Column.ID;
import static io.hudimor.benchmark.scan.Column.MODE;
import static io.hudimor.benchmark.scan.Column.NOTE;
import static io.hudimor.benchmark.scan.Column.PART;
import static io.hudimor.benchmark.scan.Column.PRICE;
import static io.hudimor.benchmark.scan.Column.QUANTITY;
import static io.hudimor.benchmark.scan.Column.RECEIVED;
import static io.hudimor.benchmark.scan.Column.REGION;
import static io.hudimor.benchmark.scan.Column.SHIPPED;
import static io.hudimor.benchmark.scan.Column.STATUS;
import static io.hudimor.benchmark.scan.Column.SUPPLIER;
import static io.hudimor.benchmark.scan.Column.TAX;
import static io.hudimor.benchmark.scan.Column.TS;
import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.joining;

/**
 * Each query as SQL that Trino and Spark both take, and again in Java. An answer is text: commas part values, and semicolons rows.
 */
enum Query
{
    WIDE,
    AGGREGATE,
    FILTER,
    NARROW,
    COUNT,
    LOOKUP,
    /**
     * The wide query on one file slice.
     */
    SLICE,
    /**
     * The updates of the first commits after the load, from {@code table_changes}.
     */
    TEN_COMMITS,
    HUNDRED_COMMITS;

    private static final long WANTED_ID = 1_234_567;
    private static final LocalDate AGGREGATE_END = LocalDate.of(1998, 9, 2);
    private static final Range<BigDecimal> FILTER_DISCOUNTS = Range.closed(new BigDecimal("0.05"), new BigDecimal("0.07"));

    boolean isScan()
    {
        return this == WIDE || this == AGGREGATE || this == FILTER || this == NARROW;
    }

    String sql(BenchTable table, String name)
    {
        String flat = flatSql(table, name);
        return table.isNested() ? flat.replace("quantity", "parcel.quantity").replace("(mode)", "(parcel.mode)").replace("(flag)", "(element_at(tags, 1))") : flat;
    }

    private String flatSql(BenchTable table, String name)
    {
        return switch (this) {
            case WIDE -> "SELECT count(uuid), sum(id), sum(part), sum(supplier), sum(quantity), sum(price), sum(discount), sum(tax), max(flag), " +
                    "max(status), max(shipped), max(received), max(mode), sum(length(note)), max(ts) FROM " + name;
            case AGGREGATE -> "SELECT flag, status, sum(quantity), sum(price), sum(price * (1 - discount)), count(*) FROM " + name +
                    " WHERE shipped <= DATE '1998-09-02' GROUP BY flag, status ORDER BY flag, status";
            case FILTER -> "SELECT sum(price * discount) FROM " + name +
                    " WHERE shipped >= DATE '1994-01-01' AND shipped < DATE '1995-01-01' AND discount BETWEEN 0.05 AND 0.07 AND quantity < 24";
            case NARROW -> "SELECT sum(quantity), sum(price), max(shipped) FROM " + name;
            case COUNT -> "SELECT count(*) FROM " + name;
            case LOOKUP -> "SELECT id, price, ts FROM %s WHERE %s = %s".formatted(name, table.key().fieldName(), wantedKey(table));
            case SLICE -> WIDE.flatSql(table, name) + " WHERE region = 'r0'";
            case TEN_COMMITS, HUNDRED_COMMITS -> "SELECT count(*), sum(quantity) FROM TABLE(system.table_changes('%s', '%s', '%s', '%s')) WHERE _change_type = 'update_postimage'"
                    .formatted(BenchTable.SCHEMA_NAME, name, completionTime(table, 0), completionTime(table, commits()));
        };
    }

    String answer(BenchTable table, Stream<Item> items)
    {
        return switch (this) {
            case WIDE -> wideTotals().addAll(items).toString();
            case AGGREGATE -> aggregate(items.filter(item -> !item.date(SHIPPED).isAfter(AGGREGATE_END)));
            case FILTER -> new Totals().sum(item -> item.number(PRICE).multiply(item.number(DISCOUNT))).addAll(items.filter(Query::passesFilter)).toString();
            case NARROW -> new Totals().sum(QUANTITY, PRICE).max(item -> item.date(SHIPPED)).addAll(items).toString();
            case COUNT -> new Totals().count().addAll(items).toString();
            case LOOKUP -> items.filter(item -> item.number(ID).longValue() == wantedId(table))
                    .map(item -> "%s,%s,%s".formatted(item.get(ID), item.get(PRICE), item.get(TS)))
                    .collect(joining(";"));
            case SLICE -> WIDE.answer(table, items.filter(item -> item.text(REGION).equals("r0")));
            case TEN_COMMITS, HUNDRED_COMMITS -> new Totals().count().sum(QUANTITY).addAll(IntStream.rangeClosed(1, commits()).boxed().flatMap(version -> IntStream.range(0, table.rows())
                    .filter(id -> table.shape().updates().touches(id, version) && !GeneratedItem.isLate(id))
                    .mapToObj(id -> table.item(id, version)))).toString();
        };
    }

    private int commits()
    {
        return this == TEN_COMMITS ? 10 : 100;
    }

    private static String completionTime(BenchTable table, int commit)
    {
        return table.completedCommits().get(commit).getFileName().toString().replaceAll(".*_|\\..*", "");
    }

    static Totals wideTotals()
    {
        return new Totals()
                .count()
                .sum(ID, PART, SUPPLIER, QUANTITY, PRICE, DISCOUNT, TAX)
                .max(item -> item.text(FLAG))
                .max(item -> item.text(STATUS))
                .max(item -> item.date(SHIPPED))
                .max(item -> item.date(RECEIVED))
                .max(item -> item.text(MODE))
                .sum(item -> BigDecimal.valueOf(item.text(NOTE).length()))
                .max(item -> item.number(TS));
    }

    private static String aggregate(Stream<Item> items)
    {
        Map<String, Totals> groups = new TreeMap<>();
        items.forEach(item -> groups.computeIfAbsent(item.text(FLAG) + "," + item.text(STATUS), _ -> groupTotals()).add(item));
        return Joiner.on(';').withKeyValueSeparator(',').join(groups);
    }

    private static Totals groupTotals()
    {
        return new Totals()
                .sum(QUANTITY, PRICE)
                .sum(item -> item.number(PRICE).multiply(BigDecimal.ONE.subtract(item.number(DISCOUNT))))
                .count();
    }

    private static boolean passesFilter(Item item)
    {
        return item.date(SHIPPED).getYear() == 1994 && FILTER_DISCOUNTS.contains(item.number(DISCOUNT)) && item.number(QUANTITY).intValue() < 24;
    }

    private static long wantedId(BenchTable table)
    {
        return WANTED_ID % table.rows();
    }

    private static String wantedKey(BenchTable table)
    {
        Object key = table.item(wantedId(table), 0).get(table.key());
        return key instanceof String ? "'" + key + "'" : key.toString();
    }

    @Override
    public String toString()
    {
        return name().toLowerCase(ENGLISH);
    }
}
