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
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.table.PropertiesFile;
import io.hudimor.reader.table.TableProperties;
import io.trino.filesystem.Location;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static io.hudimor.plugin.SharedTrino.SQL;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * {@code SELECT * WHERE p} equals {@code p} applied to {@code SELECT *}, for random predicates, with caches cold or warm and each index on or off.
 * The system property {@code hudimor.predicates} asks for more of them.
 */
final class TestFiltersRemoveOnlyFailingRows
{
    private static final int PREDICATES = Integer.getInteger("hudimor.predicates", 4);
    private static final Pattern COMPARABLE = Pattern.compile("integer|bigint|varchar|date|boolean|(timestamp|decimal)\\([\\d, ]+\\)");
    private static final List<String> SWITCHES = ImmutableList.of("merge_cache_enabled", "metadata_table_enabled", "partition_pruning_enabled", "rows_follow_time_folders", "key_pruning_enabled");
    private static final String INDEXES = "hoodie.table.metadata.partitions";

    /**
     * @param literals the values that the snapshot or the base files hold
     */
    private record Column(String name, String type, List<String> literals, boolean isKeyOrPartition) {}

    static Stream<CorpusTable> withIndexes()
    {
        return TestCorpus.withSnapshots().filter(table -> properties(table).list(INDEXES).size() > 1 && table.name().matches(".*(mdt|stats|key|folder).*"));
    }

    @ParameterizedTest
    @MethodSource("io.hudimor.plugin.TestCorpus#withSnapshots")
    void testSwitches(CorpusTable table)
    {
        Random random = new Random(table.name().hashCode());
        List<Column> columns = columns(table);
        if (columns.isEmpty()) {
            assertThat(table.snapshot().rows()).isEmpty();
            return;
        }
        assertLaw(columns, table.name(), random, () -> SQL.with(SWITCHES.stream().map(name -> name + "=" + (random.nextInt(3) > 0)).toArray(String[]::new)));
    }

    @ParameterizedTest
    @MethodSource("withIndexes")
    void testEachIndex(CorpusTable table)
            throws IOException
    {
        List<String> indexes = properties(table).list(INDEXES);
        Random random = new Random(table.name().hashCode());
        SqlClient cold = SQL.with("merge_cache_enabled=false");
        // The keys of these tables follow from their fields, which lets the indexes of keys take part
        SqlClient client = cold.with("keys_follow_fields=" + table.name().contains("mdt"));
        List<Column> columns = columns(table);
        assertLaw(columns, table.name(), random, () -> client);
        for (String off : indexes) {
            ScratchTable copy = ScratchTable.of(table.name());
            copy.setProperties(INDEXES + "=" + indexes.stream().filter(index -> !index.equals(off)).collect(joining(",")));
            assertLaw(columns, copy.name(), random, () -> client);
        }
    }

    private static void assertLaw(List<Column> columns, String source, Random random, Supplier<SqlClient> clients)
    {
        assertExtremes(columns, source, random, clients.get());
        List<String> predicates = Stream.generate(() -> predicate(random, columns, 2)).limit(PREDICATES).toList();
        String names = columns.stream().map(Column::name).collect(joining(", "));
        // A predicate in the select list reaches no connector
        List<JsonNode> all = SQL.query("SELECT %s, %s FROM %s".formatted(names, String.join(", ", predicates), source)).rows();
        for (int index = 0; index < predicates.size(); index++) {
            int channel = columns.size() + index;
            SqlClient client = clients.get();
            String sql = "SELECT %s FROM %s WHERE %s".formatted(names, source, predicates.get(index));
            assertThat(texts(client.query(sql).rows().stream(), columns.size()))
                    .as("%s %s", sql, client.session())
                    .isEqualTo(texts(all.stream().filter(row -> row.get(channel).asBoolean()), columns.size()));
        }
    }

    private static void assertExtremes(List<Column> columns, String source, Random random, SqlClient client)
    {
        List<Column> special = columns.stream().filter(Column::isKeyOrPartition).toList();
        Column filtered = pick(random, special.isEmpty() ? columns : special);
        String condition = random.nextBoolean() ? "true" : filtered.name() + " >= " + pick(random, filtered.literals());
        List<Column> numbers = columns.stream().filter(column -> column.isKeyOrPartition() || !column.type().equals("varchar")).toList();
        String sql = "SELECT min(%1$s), max(%1$s) FROM %2$s WHERE %3$s".formatted(pick(random, numbers.isEmpty() ? columns : numbers).name(), source, condition);
        assertThat(client.query(sql).lines()).as("%s %s", sql, client.session()).isEqualTo(client.with("aggregation_pushdown_enabled=false").query(sql).lines());
    }

    private static List<String> texts(Stream<JsonNode> rows, int columns)
    {
        return rows.map(row -> row.valueStream().limit(columns).toList().toString()).sorted().toList();
    }

    private static String predicate(Random random, List<Column> columns, int depth)
    {
        if (depth > 0 && random.nextInt(3) == 0) {
            return "(%s %s %s)".formatted(predicate(random, columns, depth - 1), pick(random, ImmutableList.of("AND", "AND", "OR")), predicate(random, columns, depth - 1));
        }
        List<Column> special = columns.stream().filter(Column::isKeyOrPartition).toList();
        Column column = pick(random, special.isEmpty() || random.nextBoolean() ? columns : special);
        String test = pick(random, ImmutableList.of("= %s", "= %s", "= %s", "IN (%s, %s)", "< %s", ">= %s", "BETWEEN %s AND %s", "<> %s", "NOT IN (%s, %s)", "IS NULL", "IS NOT NULL"));
        String function = column.isKeyOrPartition() && random.nextBoolean() ? function(random, column.type()) : "%s";
        return function.formatted(column.name()) + " " + test.formatted(function.formatted(pick(random, column.literals())), function.formatted(pick(random, column.literals())));
    }

    /**
     * Returns an expression that the engine cannot turn into ranges of the column's values.
     */
    private static String function(Random random, String type)
    {
        return pick(random, switch (type.replaceFirst("\\(.*", "")) {
            case "varchar" -> ImmutableList.of("reverse(%s)", "length(%s)", "upper(%s)", "(%s LIKE '%%/%%')", "try_cast(%s AS date)", "coalesce(%s, '')", "CASE WHEN %s < 'b' THEN 1 END");
            case "date", "timestamp" -> ImmutableList.of("day(%s)", "month(%s)", "date(%s)", "date_format(%s, '%%Y%%m%%d')", "coalesce(day_of_week(%s), 0)");
            case "integer", "bigint" -> ImmutableList.of("(%s %% 2)", "CAST(%s AS varchar)", "coalesce(%s, 2)");
            default -> ImmutableList.of("CAST(%s AS varchar)");
        });
    }

    private static List<Column> columns(CorpusTable table)
    {
        TableProperties properties = properties(table);
        List<String> special = ImmutableList.<String>builder().addAll(properties.recordKeyFields()).addAll(properties.partitionFields()).add("_hoodie_record_key", "_hoodie_partition_path").build();
        SqlClient.Result snapshot = SQL.query("SELECT * FROM " + table.name());
        List<JsonNode> rows = ImmutableList.<JsonNode>builder().addAll(snapshot.rows()).addAll(SQL.with("query_type=read_optimized").query("SELECT * FROM " + table.name()).rows()).build();
        List<Column> columns = new ArrayList<>();
        for (int index = 0; index < snapshot.columns().size() && columns.size() < 20; index++) {
            int channel = index;
            String name = snapshot.columnNames().get(index);
            String type = snapshot.columns().get(index).path("type").asText();
            List<String> literals = rows.stream()
                    .map(found -> found.get(channel))
                    .filter(value -> !value.isNull() && value.asText().length() < 200)
                    .map(value -> "CAST('%s' AS %s)".formatted(value.asText().replace("'", "''"), type))
                    .distinct()
                    .sorted()
                    .toList();
            if (COMPARABLE.matcher(type).matches() && !literals.isEmpty() && !name.matches("_hoodie_(commit_seqno|file_name)")) {
                columns.add(new Column(CorpusTable.quote(name), type, literals, special.stream().anyMatch(name::equalsIgnoreCase)));
            }
        }
        return columns;
    }

    private static TableProperties properties(CorpusTable table)
    {
        return PropertiesFile.read(new Storage(SharedTrino.STORAGE.fileSystem()), Location.of("local://" + SharedTrino.WAREHOUSE.resolve("corpus/" + table.name()))).orElseThrow();
    }

    private static <T> T pick(Random random, List<T> choices)
    {
        return choices.get(random.nextInt(choices.size()));
    }
}
