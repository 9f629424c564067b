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
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

import static io.hudimor.plugin.SharedTrino.SQL;
import static io.hudimor.plugin.SharedTrino.counters;
import static io.hudimor.plugin.SharedTrino.scratchCopy;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * Every query sees the table as it is now, whatever earlier queries left in the caches.
 */
final class TestChangingTables
{
    @Test
    void testCommitAndRollbackInSharedLog()
            throws IOException
    {
        ScratchTable table = ScratchTable.of("v6_appended_log");
        Path commit = table.files(".hoodie/*.deltacommit").getLast();
        byte[] metadata = Files.readAllBytes(commit);
        assertRows(table, "word", "dos", "three", "uno");
        Files.delete(commit);
        assertRows(table, "word", "dos", "four", "three", "uno");
        Files.write(commit, metadata);
        assertRows(table, "word", "dos", "three", "uno");
    }

    @Test
    void testRestore()
            throws IOException
    {
        ScratchTable table = ScratchTable.of("v9_restore");
        assertRows(table, "draft", "after-restore", "first", "first", "saved");

        Path restore = Files.createFile(table.folder().resolve(".hoodie/timeline/30000101000000000.restore.inflight"));
        assertThatThrownBy(() -> SQL.query("SELECT * FROM " + table.name())).hasMessageStartingWith("HUDI_RESTORE_IN_PROGRESS");

        Files.delete(table.files(".hoodie/timeline/*.deltacommit").getLast());
        Files.delete(table.files(".*.log.*").getLast());
        Files.createFile(restore.resolveSibling("30000101000000000_30000101000000001.restore"));
        assertRows(table, "draft", "first", "first", "first", "saved");
    }

    @Test
    void testTableWrittenAgainAtSamePath()
            throws IOException
    {
        ScratchTable table = ScratchTable.of("v9_duplicates");
        for (String next : ImmutableList.of("v9_duplicates", "handmade_v10_duplicates", "v6_duplicates", "v9_event_time")) {
            table.delete("");
            assertThatThrownBy(() -> SQL.query("SELECT * FROM " + table.name())).hasMessageStartingWith("TABLE_NOT_FOUND");
            Files.move(scratchCopy(next), table.folder());
            CorpusTable.named(next).snapshot().assertReturnedBy(SQL, table.name());
        }
    }

    @Test
    void testTableWrittenAgainWithTheSameNamesAndLengths()
            throws IOException
    {
        ScratchTable table = ScratchTable.of("v6_appended_log");
        assertRows(table, "word", "dos", "three", "uno");

        ScratchTable again = ScratchTable.of("v6_appended_log");
        for (Path log : again.files(".*.log.*")) {
            Files.writeString(log, Files.readString(log, ISO_8859_1).replace("dos", "due"), ISO_8859_1);
        }
        table.delete("");
        Files.move(again.folder(), table.folder());
        assertRows(table, "word", "due", "three", "uno");
    }

    @Test
    void testMergeRuleChanged()
            throws IOException
    {
        ScratchTable table = ScratchTable.of("v9_event_time");
        assertRows(table, "name", "a-newer", "b", "c-again", "d-equal");
        table.setProperties("hoodie.record.merge.mode=COMMIT_TIME_ORDERING");
        assertRows(table, "name", "a-stale", "b-stale", "c-again", "d-equal");
    }

    private static void assertRows(ScratchTable table, String column, String... expected)
    {
        String sql = "SELECT %s FROM %s ORDER BY 1".formatted(column, table.name());
        assertThat(SQL.query(sql).lines()).containsExactly(expected);
        SqlClient.Result repeated = SQL.query(sql);
        assertThat(repeated.lines()).containsExactly(expected);
        assertThat(counters(repeated).get("mergeCacheHits")).isPositive();
    }
}
