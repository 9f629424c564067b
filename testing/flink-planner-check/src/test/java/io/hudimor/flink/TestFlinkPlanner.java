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
package io.hudimor.flink;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.SqlParserException;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.internal.TableEnvironmentInternal;
import org.apache.flink.table.catalog.Catalog;
import org.apache.flink.table.catalog.CatalogDatabaseImpl;
import org.apache.flink.table.catalog.GenericInMemoryCatalog;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.ResolvedCatalogTable;
import org.apache.flink.table.operations.command.SetOperation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.flink.api.common.RuntimeExecutionMode.STREAMING;
import static org.apache.flink.configuration.CheckpointingOptions.CHECKPOINTING_INTERVAL;
import static org.apache.flink.configuration.ExecutionOptions.RUNTIME_MODE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestFlinkPlanner
{
    private final TableEnvironmentInternal flink = (TableEnvironmentInternal) TableEnvironment.create(EnvironmentSettings.inStreamingMode());
    private final Catalog defaultCatalog = flink.getCatalog(flink.getCurrentCatalog()).orElseThrow();

    @ParameterizedTest
    @ValueSource(strings = {"append-only", "copy-on-write", "merge-on-read"})
    void testContractSchema(String name)
            throws Exception
    {
        Script script = Script.read(name);
        Configuration settings = parseSettings(script);
        assertThat(settings.get(RUNTIME_MODE)).isEqualTo(STREAMING);
        assertThat(settings.get(CHECKPOINTING_INTERVAL)).hasSeconds(30);

        flink.executeSql(script.createTable());
        ResolvedCatalogTable table = (ResolvedCatalogTable) defaultCatalog.getTable(new ObjectPath("default_database", "orders"));
        assertThat(table.getOptions()).containsEntry("path", "s3://lake/orders");

        createSource("order_changes", table);
        assertThat(flink.explainSql(script.insert()))
                .contains("Sink(table=[default_catalog.default_database.orders], targetColumns=[[0],[1],[2],[3]], fields=[order_id, region, total, updated_at])");
    }

    @Test
    void testOddNamesStayText()
            throws Exception
    {
        String database = "it's -- a /* db";
        Catalog catalog = new GenericInMemoryCatalog("my catalog", database);
        flink.registerCatalog("my catalog", catalog);
        defaultCatalog.createDatabase("select", new CatalogDatabaseImpl(Map.of(), ""), false);

        Script script = Script.read("odd-names");
        flink.executeSql(script.createTable());
        String name = "x`; DROP TABLE `\"注文\\u0060🙂";
        assertThat(catalog.listTables(database)).containsExactly(name);
        ResolvedCatalogTable table = (ResolvedCatalogTable) catalog.getTable(new ObjectPath(database, name));
        assertThat(table.getOptions()).containsEntry("path", "file:///data/o'brien's \"注文\" \\u0027 100%s/'); -- 🙂\\");
        assertThat(table.getPartitionKeys()).containsExactly("TABLE", "_");
        assertThat(table.getResolvedSchema().getPrimaryKey().orElseThrow().getColumns()).containsExactly("_", "select");

        // A column read as a keyword or a function would need a projection
        createSource("`select`.````", table);
        assertThat(flink.explainSql(script.insert()))
                .contains("fields=[%s]".formatted(String.join(", ", table.getResolvedSchema().getColumnNames())))
                .doesNotContain("Calc(");
    }

    @Test
    void testLimitsThatTheValidatorAssumes()
    {
        String statement = "CREATE TABLE `%s` (`id` INT) WITH ('connector' = 'hudi')";
        flink.executeSql(statement.formatted("n".repeat(256)));
        assertThatThrownBy(() -> flink.executeSql(statement.formatted("n".repeat(257)))).isInstanceOf(SqlParserException.class);
        assertThatThrownBy(() -> flink.executeSql(statement.formatted("two\nlines"))).isInstanceOf(SqlParserException.class);
    }

    // Only the SQL client runs SET
    private Configuration parseSettings(Script script)
    {
        Configuration settings = new Configuration();
        for (String statement : script.settings()) {
            SetOperation set = (SetOperation) flink.getParser().parse(statement).getFirst();
            settings.setString(set.getKey().orElseThrow(), set.getValue().orElseThrow());
        }
        return settings;
    }

    private void createSource(String name, ResolvedCatalogTable sink)
    {
        Schema schema = Schema.newBuilder().fromResolvedSchema(sink.getResolvedSchema()).build();
        flink.createTemporaryTable(name, TableDescriptor.forConnector("datagen").schema(schema).build());
    }

    private record Script(List<String> settings, String createTable, String insert)
    {
        static Script read(String name)
                throws IOException
        {
            try (InputStream input = TestFlinkPlanner.class.getResourceAsStream("/" + name + ".sql")) {
                String[] blocks = new String(input.readAllBytes(), UTF_8).split("\n\n");
                assertThat(blocks).hasSize(3);
                return new Script(blocks[0].lines().toList(), blocks[1], blocks[2]);
            }
        }
    }
}
