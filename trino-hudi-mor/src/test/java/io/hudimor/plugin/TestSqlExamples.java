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
import com.google.common.collect.Iterators;
import io.hudimor.reader.testing.CorpusFiles;
import io.trino.plugin.iceberg.IcebergPlugin;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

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
        samples = SharedTrino.newCatalog(ImmutableMap.of("hudi.warehouse", "local://" + SAMPLES.getParent(), "hudi.read-table-function.enabled", "true"));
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
        List<Example> recipe = examples(ROOT.resolve("docs/replication.md")).stream()
                .map(example -> new Example(example.sql().replace("'accounts'", "'v9_accounts_cleaned'").replace("accounts$", "v9_accounts_cleaned$"), example.output()))
                .toList();
        Path table = CorpusFiles.copy("v9_accounts_cleaned", SAMPLES);
        Path timeline = table.resolve(".hoodie/timeline");
        Path held = CorpusFiles.temporaryFolder();
        // The table goes back to its second compaction, whose earlier files are already cleaned
        List<Path> later = CorpusFiles.filesUnder(timeline).stream().filter(file -> file.getFileName().toString().matches("\\d+_\\d+\\.\\w+")).sorted().skip(8).toList();
        assertThat(later).extracting(file -> file.toString().replaceFirst(".*\\.", ""))
                .containsExactly("deltacommit", "clean", "deltacommit", "deltacommit", "commit", "deltacommit", "clean");
        for (Path file : later) {
            Files.move(file, held.resolve(file.getFileName()));
        }
        Iterator<Path> pending = later.iterator();

        samples.query("DROP SCHEMA IF EXISTS iceberg.replica CASCADE");
        run(recipe.subList(0, 1));
        List<Example> steps = recipe.subList(1, recipe.size() - 1);
        // The last round finds nothing new
        for (int instants : ImmutableList.of(0, 1, 2, 4, 0)) {
            for (Path file : ImmutableList.copyOf(Iterators.limit(pending, instants))) {
                Files.move(held.resolve(file.getFileName()), file);
            }
            if (instants == 1) {
                // The run dies before its last step, and the next commit deletes a key that it has inserted
                run(steps.subList(0, steps.size() - 1));
                continue;
            }
            run(instants == 2 ? steps : ImmutableList.of());
            run(steps);
            assertThat(samples.query("SELECT id, owner, balance FROM iceberg.replica.accounts").lines())
                    .containsExactlyInAnyOrderElementsOf(samples.query("SELECT id, owner, balance FROM samples.v9_accounts_cleaned").lines())
                    .isNotEmpty();
        }
        assertThatThrownBy(() -> samples.query("SELECT * FROM TABLE(system.table_changes('samples', 'v9_accounts_cleaned', 'earliest'))")).hasMessageStartingWith("HUDI_HISTORY_UNAVAILABLE");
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
        SqlClient client = statement.contains("sales") ? metastore : samples;
        return client.query(statement
                .replaceAll("(?<![\\w.'\"])hudi\\.", client.catalog() + ".")
                .replace("my_schema.my_table", "samples.prices")
                .replace("my_schema", "samples")
                .replace("my_table$", "prices$")
                .replace("'s3://lake/orders'", "'local://%s'".formatted(SAMPLES.resolve("prices")))).rows();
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
