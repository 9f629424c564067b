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
package io.hudimor.plugin;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Sets;
import io.hudimor.plugin.CorpusTable.Read;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.hudimor.plugin.CorpusTable.quote;
import static io.hudimor.plugin.SharedTrino.SQL;
import static java.lang.Math.min;
import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Every table of the corpus gives Hudi's own answers through SQL, however it is read.
 */
final class TestCorpus
{
    private static final SqlClient UNCACHED = SQL.with("merge_cache_enabled=false");
    private static final Pattern FILTERABLE = Pattern.compile("integer|bigint|varchar|date|timestamp|boolean|decimal.*");

    static Stream<CorpusTable> withSnapshots()
    {
        return CorpusTable.all().filter(table -> !table.reads("snapshot").isEmpty());
    }

    static Stream<CorpusTable> withLogs()
    {
        return withSnapshots().filter(table -> table.spec().path("table_type").asText().equals("MERGE_ON_READ"));
    }

    static Stream<CorpusTable> withPositions()
    {
        return withLogs().filter(table -> table.spec().path("table_version").asInt() >= 8 && !table.hasTag("duplicates"));
    }

    @ParameterizedTest
    @MethodSource("withSnapshots")
    void testSnapshot(CorpusTable table)
    {
        Read snapshot = table.snapshot();
        SqlClient.Result result = snapshot.assertReturnedBy(SQL, table.name());
        assertThat(result.columns().stream().map(column -> plainType(column.path("type").asText())))
                .containsExactlyElementsOf(snapshot.columns().stream().map(column -> plainType(table.types().get(column))).toList());
        // From the merge cache
        snapshot.assertReturnedBy(SQL, table.name());
        assertThat(UNCACHED.query("SELECT count(*) FROM " + table.name()).onlyValue()).isEqualTo(Integer.toString(snapshot.rows().size()));
        table.reads("read_optimized").forEach(read -> read.assertReturnedBy(SQL.with("query_type=read_optimized"), table.name()));
    }

    @ParameterizedTest
    @MethodSource("withLogs")
    void testSpillingInSeveralSplits(CorpusTable table)
    {
        table.snapshot().assertReturnedBy(UNCACHED.with("merge_memory_budget=1B", "max_split_size=64kB"), table.name());
    }

    @ParameterizedTest
    @MethodSource("withPositions")
    void testWithoutPositions(CorpusTable table)
    {
        table.snapshot().assertReturnedBy(UNCACHED.with("record_positions_enabled=false", "max_split_size=4kB"), table.name());
    }

    /**
     * Pruning goes wrong on values that only base files hold, or only logs.
     */
    @ParameterizedTest
    @MethodSource("withSnapshots")
    void testPredicates(CorpusTable table)
    {
        Random random = new Random(table.name().hashCode());
        Read snapshot = table.snapshot();
        List<String> columns = new ArrayList<>(snapshot.columns().stream()
                .filter(column -> FILTERABLE.matcher(table.types().get(column)).matches() && !column.startsWith("_hoodie"))
                .toList());
        Collections.shuffle(columns.subList(min(1, columns.size()), columns.size()), random);
        List<String> filtered = Stream.concat(columns.stream().limit(2), snapshot.columns().stream().filter("_hoodie_record_key"::equals)).toList();
        for (String column : filtered) {
            Set<JsonNode> now = new LinkedHashSet<>(snapshot.values(column));
            Set<JsonNode> base = table.reads("read_optimized").stream()
                    .filter(read -> read.columns().contains(column))
                    .flatMap(read -> read.values(column).stream())
                    .collect(toCollection(LinkedHashSet::new));
            Set<JsonNode> wanted = Stream.of(Sets.difference(base, now), Sets.difference(now, base), now)
                    .map(pool -> pool.stream().filter(value -> !value.isNull()).toList())
                    .filter(pool -> !pool.isEmpty())
                    .map(pool -> pool.get(random.nextInt(pool.size())))
                    .collect(toImmutableSet());
            if (!wanted.isEmpty()) {
                String type = table.types().get(column).replace("timestamp", "timestamp(9)");
                String literals = wanted.stream().map(value -> "CAST('%s' AS %s)".formatted(value.asText().replace("'", "''"), type)).collect(joining(", "));
                snapshot.where(column, wanted::contains)
                        .select(ImmutableList.of(snapshot.columns().get(random.nextInt(snapshot.columns().size()))))
                        .assertReturnedBy(UNCACHED, "%s WHERE %s IN (%s)".formatted(table.name(), quote(column), literals));
            }
        }
    }

    private static String plainType(String type)
    {
        return type.toLowerCase(ENGLISH).replaceAll("[\" ]", "").replaceAll("timestamp\\(\\d\\)", "timestamp");
    }
}
