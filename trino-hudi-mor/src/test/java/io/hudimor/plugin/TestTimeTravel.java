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

import com.google.common.collect.ImmutableMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

import static io.hudimor.plugin.SharedTrino.SQL;
import static io.hudimor.plugin.SharedTrino.nameOf;
import static io.hudimor.plugin.SharedTrino.scratchCopy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestTimeTravel
{
    // Its commits were requested on 2026-12-25 at 04:03:52.664, 04:04:01.698, 04:04:05.127 and 04:04:09.008
    private static final String SHIP = "SELECT ship FROM %s FOR %s WHERE id = 1";
    private static final String SHIPS = "v6_commit_time";

    @Test
    void testTimes()
    {
        assertThat(ship(SQL, SHIPS, "TIMESTAMP AS OF TIMESTAMP '2026-12-25 04:04:01.697'")).isEqualTo("Ada");
        assertThat(ship(SQL, SHIPS, "TIMESTAMP AS OF TIMESTAMP '2026-12-25 04:04:01.697999999'")).isEqualTo("Ada");
        assertThat(ship(SQL, SHIPS, "TIMESTAMP AS OF TIMESTAMP '2026-12-25 04:04:01.698'")).isEqualTo("Ada II");
        assertThat(ship(SQL, SHIPS, "TIMESTAMP AS OF TIMESTAMP '2026-12-25 05:04:00 +01:00'")).isEqualTo("Ada");
        assertThat(ship(SQL, SHIPS, "TIMESTAMP AS OF TIMESTAMP '2026-12-25 05:04:02.000001 +01:00'")).isEqualTo("Ada II");
        assertThat(ship(SQL, SHIPS, "VERSION AS OF 20261225040401698")).isEqualTo("Ada II");
        assertThat(ship(SQL, SHIPS, "VERSION AS OF '20261225040401'")).isEqualTo("Ada");
        assertThat(ship(SQL.with("query_type=read_optimized"), SHIPS, "VERSION AS OF '20261225040401698'")).isEqualTo("Ada");
        assertThat(SQL.with("query_type=read_optimized").query("SELECT count(*) FROM v6_commit_time FOR VERSION AS OF '20261225040401'").onlyValue()).isEqualTo("5");
    }

    @Test
    void testWritersZone()
            throws IOException
    {
        SqlClient tokyo = SharedTrino.newCatalog(ImmutableMap.of("hudi.timeline-time-zone", "Asia/Tokyo"));
        assertThat(ship(tokyo, SHIPS, "TIMESTAMP AS OF TIMESTAMP '2026-12-24 19:04:00 UTC'")).isEqualTo("Ada");
        assertThat(ship(tokyo, SHIPS, "TIMESTAMP AS OF DATE '2026-12-25'")).isEqualTo("Ada III");

        Path copy = scratchCopy(SHIPS);
        Files.writeString(copy.resolve(".hoodie/hoodie.properties"), "\nhoodie.table.timeline.timezone=UTC\n", StandardOpenOption.APPEND);
        assertThat(ship(tokyo, nameOf(copy), "TIMESTAMP AS OF TIMESTAMP '2026-12-25 04:04:00 UTC'")).isEqualTo("Ada");
    }

    @Test
    void testBadVersions()
    {
        assertThatThrownBy(() -> ship(SQL, SHIPS, "TIMESTAMP AS OF DATE '2026-12-25'"))
                .hasMessageMatching("HUDI_HISTORY_UNAVAILABLE: .*v6_commit_time.* before its first commit.* 20261225040352664");
        assertThatThrownBy(() -> ship(SQL, SHIPS, "VERSION AS OF '2026-12-25'")).hasMessageMatching("INVALID_ARGUMENTS: .*17 digits.*FOR TIMESTAMP AS OF");
        assertThatThrownBy(() -> ship(SQL, SHIPS, "VERSION AS OF 1.5")).hasMessageStartingWith("NOT_SUPPORTED");
        assertThatThrownBy(() -> SQL.query("SELECT * FROM v9_empty FOR VERSION AS OF '20261225040352664'")).hasMessageContaining("it has no commits");
    }

    @ParameterizedTest
    @ValueSource(strings = {"v6_archived", "v9_archived", "v9_mdt_cleaned"})
    void testCleanedVersionNamesTheEarliest(String table)
    {
        String count = "SELECT count(*) FROM %s FOR VERSION AS OF '%s'";
        assertThatThrownBy(() -> SQL.query(count.formatted(table, "20200101000000")))
                .hasMessageMatching("HUDI_HISTORY_UNAVAILABLE: .*cleaner.*earliest instant still readable.* \\d{17}")
                .satisfies(failure -> {
                    long earliest = Long.parseLong(failure.getMessage().replaceFirst(".* ", ""));
                    assertThat(SQL.query(count.formatted(table, earliest)).onlyValue()).isNotEqualTo("0");
                    assertThatThrownBy(() -> SQL.query(count.formatted(table, earliest - 1))).hasMessageEndingWith(" " + earliest);
                });
    }

    @Test
    void testArchivedVersions()
    {
        assertThat(SQL.query("SELECT cargo FROM v9_archived FOR VERSION AS OF '20261225040904882' ORDER BY id").lines())
                .containsExactly("tea-in-archived-log", "rice", "wool-1", "silk-1", "flax");
        assertThat(SQL.query("SELECT tool FROM v6_rollback_archived FOR VERSION AS OF '20261225073826734' ORDER BY id").lines())
                .containsExactly("awl", "saw", "file", "vice");
    }

    /**
     * The savepoint is handmade: a clean's records say that the version is gone, and the savepoint overrules them.
     */
    @Test
    void testSavepointStaysReadable()
            throws IOException
    {
        Path copy = scratchCopy(SHIPS);
        String version = "VERSION AS OF '20261225040401698'";
        Files.writeString(copy.resolve(".hoodie/20261225040410000.clean.requested"),
                """
                {"earliestInstantToRetain": {"timestamp": "20261225040409008"},
                 "filePathsToBeDeletedPerPartition": {"cadiz": [{"filePath": "/cadiz/other_1-1-1_20261225040405127.parquet"}]}}
                """);
        assertThatThrownBy(() -> ship(SQL, nameOf(copy), version)).hasMessageEndingWith("is 20261225040409008");

        Files.createFile(copy.resolve(".hoodie/20261225040401698.savepoint"));
        assertThat(ship(SQL, nameOf(copy), version)).isEqualTo("Ada II");
    }

    private static String ship(SqlClient client, String table, String version)
    {
        return client.query(SHIP.formatted(table, version)).onlyValue();
    }
}
