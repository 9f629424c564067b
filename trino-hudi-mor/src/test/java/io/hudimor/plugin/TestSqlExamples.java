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
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.hudimor.reader.testing.CorpusFiles;
import io.trino.plugin.iceberg.IcebergPlugin;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Runs every {@code sql} block of README.md and docs/ on the sample tables. A plain block right after one holds its rows, as the CLI prints them.
 * The parameters of a statement are the row that the last query of its page returned.
 */
final class TestSqlExamples
{
    private static final Path ROOT = Path.of("..");
    private static final Pattern EXAMPLE = Pattern.compile("^```sql\\R(.*?)^```\\R(?:```\\R(.*?)^```$)?", Pattern.DOTALL | Pattern.MULTILINE);
    private static final Pattern STATEMENT_END = Pattern.compile(";[ \\t]*(--.*)?$", Pattern.MULTILINE);
    private static final Path SAMPLES = CorpusFiles.temporaryFolder().resolve("samples");

    private static SqlClient samples;
    private static SqlClient metastore;

    private record Example(String sql, Optional<String> output) {}

    @BeforeAll
    static void createCatalogs()
            throws IOException
    {
        for (String line : Files.readAllLines(ROOT.resolve("etc/sample-tables.txt"))) {
            if (!line.startsWith("#")) {
                List<String> names = Splitter.on(' ').splitToList(line);
                Files.move(CorpusFiles.copy(names.getLast(), Files.createDirectories(SAMPLES)), SAMPLES.resolve(names.getFirst()));
            }
        }
        samples = SharedTrino.newCatalog(ImmutableMap.of("hudi.warehouse", "local://" + SAMPLES.getParent()));
        metastore = new FileMetastore().newCatalog(ImmutableMap.of("hudi.register-table-procedure.enabled", "true"));
        SharedTrino.runner().installPlugin(new IcebergPlugin());
        SharedTrino.runner().createCatalog("iceberg", "iceberg", ImmutableMap.of(
                "iceberg.catalog.type", "TESTING_FILE_METASTORE",
                "hive.metastore.catalog.dir", "local:///",
                "fs.local.enabled", "true",
                "local.location", CorpusFiles.temporaryFolder().toString()));
    }

    static List<Path> pages()
    {
        return Stream.concat(Stream.of(ROOT.resolve("README.md")), CorpusFiles.filesUnder(ROOT.resolve("docs")).stream())
                .filter(page -> page.toString().endsWith(".md") && !examples(page).isEmpty())
                .toList();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void testPage(Path page)
    {
        samples.query("DROP SCHEMA IF EXISTS iceberg.replica CASCADE");
        run(examples(page));
    }

    @Test
    void testRecipeKeepsACopyInStep()
            throws IOException
    {
        List<Example> recipe = examples(ROOT.resolve("docs/time-travel-and-changes.md")).stream().filter(example -> example.sql().contains("iceberg.")).toList();
        Deque<Closeable> pending = new ArrayDeque<>();
        for (Commit commit : Commit.of("corpus.v9_cdc_mor_before_after")) {
            pending.add(commit.makePending(SAMPLES.resolve("accounts")));
        }
        assertThat(pending).hasSize(5);
        samples.query("DROP SCHEMA IF EXISTS iceberg.replica CASCADE");
        run(recipe.subList(0, 1));

        // The last round finds nothing new
        for (int commits : ImmutableList.of(1, 1, 3, 0)) {
            for (int commit = 0; commit < commits; commit++) {
                pending.removeFirst().close();
            }
            // As after a crash between the merge and the checkpoint
            run(commits == 3 ? recipe.subList(1, recipe.size() - 1) : ImmutableList.of());
            run(recipe.subList(1, recipe.size()));
            assertThat(samples.query("SELECT * FROM iceberg.replica.accounts").lines())
                    .containsExactlyInAnyOrderElementsOf(samples.query("SELECT id, owner, balance FROM samples.accounts").lines())
                    .isNotEmpty();
        }
    }

    private static void run(List<Example> examples)
    {
        String parameters = "";
        for (Example example : examples) {
            List<JsonNode> rows = ImmutableList.of();
            for (String statement : Splitter.on(STATEMENT_END).trimResults().omitEmptyStrings().split(example.sql())) {
                rows = execute(statement.matches("(?s).*[ (]\\?.*") ? "EXECUTE IMMEDIATE '%s' USING %s".formatted(statement.replace("'", "''"), parameters) : statement);
                if (statement.startsWith("SELECT") && rows.size() == 1) {
                    parameters = quoted(rows.getFirst(), "'");
                }
            }
            if (example.output().isPresent()) {
                assertThat(rows.stream().map(row -> quoted(row, "\""))).as(example.sql()).containsExactlyElementsOf(example.output().get().lines().toList());
            }
        }
    }

    private static List<JsonNode> execute(String statement)
    {
        SqlClient client = statement.contains("register_table") ? metastore : samples;
        return client.query(statement
                .replaceAll("(?<![\\w.'\"])hudi\\.", client.catalog() + ".")
                .replace("my_schema.my_table", "samples.prices")
                .replace("my_schema", "samples")
                .replace("schema_name => 'sales'", "schema_name => 'lake'")
                .replace("table_location => 's3://lake/orders'", "table_location => 'local://%s'".formatted(SAMPLES.resolve("prices")))).rows();
    }

    private static String quoted(JsonNode row, String quote)
    {
        return row.valueStream().map(value -> quote + value.asText("") + quote).collect(joining(","));
    }

    private static List<Example> examples(Path page)
    {
        try {
            return EXAMPLE.matcher(Files.readString(page)).results().map(block -> new Example(block.group(1), Optional.ofNullable(block.group(2)))).toList();
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
