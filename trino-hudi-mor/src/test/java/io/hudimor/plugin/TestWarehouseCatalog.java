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

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.hudimor.reader.testing.CorpusFiles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

import static io.hudimor.plugin.CorpusTable.quote;
import static io.hudimor.plugin.SharedTrino.STORAGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestWarehouseCatalog
{
    private static final CorpusTable TABLE = CorpusTable.named("v6_appended_log");
    private static final String ALL_TABLES = "SELECT table_schema || '.' || table_name FROM information_schema.tables WHERE table_schema <> 'information_schema'";

    @TempDir
    private Path root;

    @Test
    void testSchemasBesideTables()
            throws IOException
    {
        for (String folder : ImmutableList.of("sales/orders", "Mixed/CamelCase", "loose", "default/inner", "sp ace/50% #1?", ".trash/old", "sales/deep/below")) {
            place(folder);
        }
        Files.createDirectories(root.resolve("empty/not_a_table"));
        Files.writeString(root.resolve("sales/notes.txt"), "not a folder");
        SqlClient sql = catalog("local://" + root + "/");

        assertThat(sql.query("SHOW SCHEMAS").lines()).containsExactly("default", "empty", "information_schema", "mixed", "sales", "sp ace");
        List<String> tables = sql.query(ALL_TABLES).lines();
        assertThat(tables).containsExactlyInAnyOrder("sales.orders", "mixed.camelcase", "default.loose", "default.inner", "sp ace.50% #1?");
        tables.forEach(table -> TABLE.snapshot().assertReturnedBy(sql, quote(table).replace(".", "\".\"")));
        assertThatThrownBy(() -> sql.query("TABLE sales.\"notes.txt\"")).hasMessageStartingWith("TABLE_NOT_FOUND");
    }

    @Test
    void testOneTableAtFileLocation()
            throws IOException
    {
        SqlClient sql = SharedTrino.newUnwatchedCatalog(ImmutableMap.of("hudi.warehouse", "file://" + place("Orders"), "fs.local.enabled", "true", "local.location", "/"));
        assertThat(sql.query(ALL_TABLES).lines()).containsExactly("default.orders");
        TABLE.snapshot().assertReturnedBy(sql, "default.orders");
    }

    @Test
    void testFolderNameThatLooksLikeAComment()
            throws IOException
    {
        place("lake #2/sales/orders");
        TABLE.snapshot().assertReturnedBy(catalog("local://" + root + "/lake #2/"), "sales.orders");
    }

    @Test
    void testAbsentWarehouse()
    {
        assertThatThrownBy(() -> catalog("local://" + root.resolve("absent")).query("SHOW SCHEMAS")).hasMessageContaining("absent does not exist");
    }

    @Test
    void testNameThatFitsTwoFolders()
            throws IOException
    {
        place("sales/Orders");
        place("sales/ORDERS");
        assertThatThrownBy(() -> catalog("local://" + root).query("TABLE sales.orders")).hasMessageContainingAll("HUDI_UNSUPPORTED_TABLE", "sales/Orders", "sales/ORDERS");
    }

    @Test
    void testNoNameLeavesTheWarehouse()
            throws IOException
    {
        place("secret");
        Path warehouse = root.resolve("warehouse");
        CorpusFiles.copy("v9_mdt_record_index", warehouse.resolve("sales"));
        SqlClient sql = catalog("local://" + warehouse);
        List<List<String>> names = ImmutableList.of(
                ImmutableList.of("..", "secret"),
                ImmutableList.of("sales", "../../secret"),
                ImmutableList.of("sales/../..", "secret"),
                ImmutableList.of("sales", "..\\..\\secret"),
                ImmutableList.of("%2e%2e", "secret"),
                ImmutableList.of(root.toString(), "secret"),
                ImmutableList.of("default", "local://" + root.resolve("secret")),
                ImmutableList.of("default", ".."),
                ImmutableList.of("sales", "v9_mdt_record_index/.hoodie/metadata"),
                ImmutableList.of("sales", "nul\0"),
                ImmutableList.of("sales", "x".repeat(5000)));

        List<WatchedFileSystem.Call> calls = STORAGE.callsOf(() -> names.forEach(name -> {
            assertThatThrownBy(() -> sql.query("TABLE %s.%s".formatted(quote(name.getFirst()), quote(name.getLast())))).hasMessageMatching("(?s)(TABLE|SCHEMA)_NOT_FOUND.*");
            assertThat(sql.query("SELECT * FROM information_schema.columns WHERE table_schema = '%s' AND table_name = '%s'".formatted(name.getFirst(), name.getLast())).rows()).isEmpty();
        }));
        assertThat(calls).isNotEmpty().allSatisfy(call -> assertThat(Path.of(call.path()).normalize()).startsWithRaw(warehouse));
    }

    private Path place(String folder)
            throws IOException
    {
        Path target = root.resolve(folder);
        Files.createDirectories(target.getParent());
        return Files.move(CorpusFiles.copy(TABLE.name(), root), target);
    }

    private static SqlClient catalog(String warehouse)
    {
        return SharedTrino.newCatalog(ImmutableMap.of("hudi.warehouse", warehouse));
    }
}
