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
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestViews
{
    private final FileMetastore metastore = new FileMetastore();

    @Test
    void testLifeOfView()
    {
        SqlClient sql = metastore.newCatalog(ImmutableMap.of());
        metastore.add("prices", FileMetastore.locationOf("v9_event_time"), FileMetastore.REALTIME);
        sql.query("CREATE SCHEMA reports");
        sql.query("CREATE VIEW reports.names AS SELECT name FROM lake.prices WHERE id = 1");
        assertThat(sql.query("TABLE reports.names").onlyValue()).isEqualTo("a-newer");
        sql.query("CREATE OR REPLACE VIEW reports.names AS SELECT name FROM lake.prices WHERE id = 2");
        sql.query("COMMENT ON VIEW reports.names IS 'One name'");
        sql.query("COMMENT ON COLUMN reports.names.name IS 'The name'");
        assertThatThrownBy(() -> sql.query("DROP SCHEMA reports")).hasMessageContaining("non-empty");

        sql.query("ALTER VIEW reports.names RENAME TO lake.renamed");
        assertThat(sql.query("TABLE lake.renamed").onlyValue()).isEqualTo("b");
        assertThat(sql.query("SELECT table_name, table_type FROM information_schema.tables WHERE table_schema = 'lake'").lines()).containsExactlyInAnyOrder("prices,BASE TABLE", "renamed,VIEW");
        assertThat(sql.query("SELECT table_name FROM information_schema.columns WHERE column_name = 'name'").lines()).containsExactlyInAnyOrder("prices", "renamed");
        assertThat(sql.query("SHOW CREATE VIEW lake.renamed").onlyValue()).contains("COMMENT 'One name'");
        assertThat(sql.query("DESCRIBE lake.renamed").onlyValue()).endsWith("The name");
        assertThat(metastore.get("renamed").getParameters()).containsEntry("presto_view", "true");

        assertThatThrownBy(() -> sql.query("CREATE OR REPLACE VIEW lake.prices AS SELECT 1 AS one")).hasMessageContaining("already exists");
        sql.query("DROP VIEW lake.renamed");
        sql.query("DROP SCHEMA reports");
        assertThat(sql.query("SHOW SCHEMAS").lines()).doesNotContain("reports");
    }

    @Test
    void testDropSchemaKeepsFiles()
            throws IOException
    {
        SqlClient sql = metastore.newCatalog(ImmutableMap.of());
        sql.query("CREATE SCHEMA old");
        Path file = Files.writeString(Files.createDirectories(metastore.folder().resolve("old/unregistered")).resolve("data"), "kept");
        sql.query("DROP SCHEMA old");
        assertThat(file).hasContent("kept");
    }

    @Test
    void testViewKeepsFilesOfItsName()
            throws IOException
    {
        SqlClient sql = metastore.newCatalog(ImmutableMap.of());
        Path file = Files.writeString(Files.createDirectories(metastore.folder().resolve("lake/unregistered")).resolve("data"), "kept");
        for (String statement : ImmutableList.of("DROP VIEW lake.unregistered", "ALTER VIEW lake.unregistered RENAME TO lake.other")) {
            sql.query("CREATE VIEW lake.unregistered AS SELECT 1 AS one");
            sql.query(statement);
            assertThat(file).hasContent("kept");
        }
        assertThat(sql.query("SHOW TABLES FROM lake").onlyValue()).isEqualTo("other");
    }

    @Test
    void testReadOnlySecurity()
    {
        metastore.newCatalog(ImmutableMap.of()).query("CREATE VIEW lake.one AS SELECT 1 AS one");
        SqlClient sql = metastore.newCatalog(ImmutableMap.of("hudi.security", "read-only"));
        assertThat(sql.query("TABLE lake.one").onlyValue()).isEqualTo("1");
        assertThat(ImmutableList.of(
                "CREATE SCHEMA other",
                "CREATE VIEW lake.two AS SELECT 2 AS two",
                "CREATE OR REPLACE VIEW lake.one AS SELECT 2 AS two",
                "ALTER VIEW lake.one RENAME TO lake.two",
                "COMMENT ON VIEW lake.one IS 'text'",
                "DROP VIEW lake.one"))
                .allSatisfy(statement -> assertThatThrownBy(() -> sql.query(statement)).hasMessageStartingWith("PERMISSION_DENIED"));
    }

    @Test
    void testWarehouseHasNoViews()
    {
        assertThatThrownBy(() -> SharedTrino.SQL.query("CREATE VIEW corpus.one AS SELECT 1 AS one")).hasMessageContainingAll("NOT_SUPPORTED", "without a metastore");
    }
}
