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
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.hudimor.reader.testing.CorpusFiles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.hudimor.plugin.SharedTrino.SQL;
import static io.hudimor.plugin.SharedTrino.STORAGE;
import static io.hudimor.plugin.SharedTrino.counters;
import static io.hudimor.plugin.SharedTrino.nameOf;
import static io.hudimor.plugin.SharedTrino.scratchCopy;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestRangeFunctions
{
    private static final String PRICES = "corpus.v9_event_time";
    private static final SqlClient UNCACHED = SQL.with("merge_cache_enabled=false");

    @Test
    void testChangesCommitByCommit()
    {
        List<Commit> commits = Commit.of(PRICES);
        List<String> expected = new ArrayList<>();
        // The stale updates of ids 2 and 1 are no changes
        ImmutableListMultimap.<Integer, String>builder()
                .putAll(1, "update_preimage,a", "update_postimage,a-newer", "update_preimage,d", "update_postimage,d-equal")
                .putAll(2, "delete,c", "delete,e")
                .put(3, "insert,c-again")
                .build()
                .forEach((commit, change) -> expected.add(String.join(",", change, commits.get(commit).time(), commits.get(commit).checkpoint())));
        String sql = "SELECT _change_type, name, _commit_instant, _completion_instant FROM " + changes(PRICES, commits.getFirst().checkpoint());

        assertThat(SQL.query(sql).lines()).containsExactlyInAnyOrderElementsOf(expected);
        SqlClient.Result spilled = UNCACHED.with("merge_memory_budget=1B").query(sql);
        assertThat(spilled.lines()).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(counters(spilled)).containsEntry("slicesCompared", 5L).extractingByKey("spilledBytes").isNotEqualTo(0L);
        assertThat(SQL.query("SELECT count(*) FROM " + changes(PRICES, commits.getLast().checkpoint())).onlyValue()).isEqualTo("0");
    }

    @Test
    void testRunOfCommitsIsOneSplitThatReadsEachFileOnce()
    {
        String sql = "SELECT * FROM %s WHERE city = 'oslo'".formatted(changes(PRICES, Commit.of(PRICES).getFirst().checkpoint()));
        assertThat(counters(UNCACHED.query(sql))).containsEntry("slicesKept", 1L).containsEntry("slicesCompared", 3L);
        assertThat(SharedTrino.STORAGE.callsOf(() -> UNCACHED.query(sql)))
                .filteredOn(call -> call.method().startsWith("read") && call.path().contains("city=oslo"))
                .hasSize(4)
                .doesNotHaveDuplicates();
    }

    @Test
    void testPredicatesKeepTheChangeType()
    {
        String sql = "SELECT _change_type FROM %s WHERE ".formatted(changes(PRICES, "earliest"));
        assertThat(SQL.query(sql + "name = 'a-newer'").lines()).containsExactly("update_postimage");
        assertThat(SQL.query(sql + "id = 3").lines()).containsExactlyInAnyOrder("insert", "delete", "insert");
        assertThat(SQL.query(sql + "city = 'lima' AND _change_type <> 'insert'").lines()).containsExactlyInAnyOrder("update_preimage", "update_postimage", "delete");
        assertThat(SQL.query(sql + "_commit_instant = '%s'".formatted(Commit.of(PRICES).get(2).time())).lines()).containsExactly("delete", "delete");
    }

    @Test
    void testOnlyTheFilesConcernedAreOpened()
    {
        List<Commit> commits = Commit.of(PRICES);
        String lastCommit = commits.get(2).checkpoint();
        SQL.query("SELECT * FROM " + PRICES);

        assertThat(dataFilesReadBy("SELECT * FROM " + incremental(PRICES, lastCommit))).singleElement().asString().contains(commits.get(3).time() + ".log");
        assertThat(dataFilesReadBy("SELECT * FROM " + changes(PRICES, lastCommit))).hasSize(4).allMatch(path -> path.contains("city=oslo"));
        assertThat(dataFilesReadBy("SELECT * FROM %s WHERE city = 'lima'".formatted(incremental(PRICES, "0")))).isNotEmpty().allMatch(path -> path.contains("city=lima"));
        assertThat(dataFilesReadBy("SELECT * FROM %s WHERE city = 'lima'".formatted(changes(PRICES, lastCommit)))).isEmpty();
    }

    @Test
    void testArchivedRanges()
            throws IOException
    {
        assertThat(SQL.query("SELECT cargo FROM %s ORDER BY id".formatted(incremental("corpus.v9_archived", "20261225040901550"))).lines())
                .containsExactly("tea-in-archived-log", "rice-stale", "wool-2", "silk-2", "flax");
        assertThat(SQL.query("SELECT exhibit FROM %s ORDER BY id".formatted(incremental("corpus.v6_archived", "20261225041913637"))).lines())
                .containsExactly("mask-in-archived-log", "drum-stale", "loom-2", "kiln-3");

        Path copy = scratchCopy("v6_archived");
        MoreFiles.deleteRecursively(copy.resolve(".hoodie/archived"), RecursiveDeleteOption.ALLOW_INSECURE);
        assertThatThrownBy(() -> SQL.query("SELECT * FROM " + incremental(nameOf(copy), "0"))).hasMessageMatching("HUDI_HISTORY_UNAVAILABLE: .*nor in its archive.*");
    }

    @Test
    void testLostFileOfTheOlderArchive()
            throws IOException
    {
        ScratchTable table = ScratchTable.of("v6_archived");
        table.delete(".hoodie/archived/.commits_.archive.1_1-0-1");
        assertThatThrownBy(() -> SQL.query("SELECT * FROM " + incremental(table.name(), "0"))).hasMessageMatching("HUDI_HISTORY_UNAVAILABLE: .*nor in its archive.*");
    }

    @Test
    void testLostCommitThatALaterOneBuiltOn()
            throws IOException
    {
        ScratchTable table = ScratchTable.of("v6_archived");
        table.delete(".hoodie/archived");
        // No file is looked at, as if the cleaner had removed those of the lost commits
        assertThatThrownBy(() -> SQL.query("SELECT * FROM %s WHERE wing = 'nowhere'".formatted(incremental(table.name(), "0"))))
                .hasMessageMatching("HUDI_HISTORY_UNAVAILABLE: .*commit 20261225041913637 .*nor in its archive.*");
    }

    @ParameterizedTest
    @CsvSource({"11, 3, 3", "4, 3, 3", "4, 3, 1", "4, 1, 0"})
    void testMergedArchive(int number, int copied, int deleted)
            throws IOException
    {
        ScratchTable table = ScratchTable.of("v6_archived");
        List<Path> parts = table.files(".hoodie/archived/.commits_*");
        for (Path part : parts.subList(0, copied)) {
            Files.write(part.resolveSibling(".commits_.archive.%s_1-0-1".formatted(number)), Files.readAllBytes(part), StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        }
        for (Path part : parts.subList(0, deleted)) {
            Files.delete(part);
        }
        if (deleted < parts.size()) {
            Files.createFile(parts.getFirst().resolveSibling("mergeArchivePlan"));
        }
        assertThat(SQL.query("SELECT exhibit FROM %s ORDER BY id".formatted(incremental(table.name(), "20261225041913637"))).lines())
                .containsExactly("mask-in-archived-log", "drum-stale", "loom-2", "kiln-3");
    }

    /**
     * Hudi 0.15 keeps the log of a failed write and adds a rollback block. Later writes append to that slice.
     */
    @Test
    void testRolledBackWriteThatOpenedAGroup()
            throws IOException
    {
        ScratchTable table = ScratchTable.of("v6_log_only");
        String failed = Commit.of("corpus.v6_log_only").getFirst().time();
        for (Path instant : table.files(".hoodie/" + failed + ".*")) {
            Files.delete(instant);
        }
        String rollback = Files.readString(ScratchTable.of("v6_rollback_archived").files(".*.log.2_1-0-1").getFirst(), ISO_8859_1);
        Path log = table.files(".*.log.1_*").getFirst();
        Files.writeString(Path.of(log.toString().replaceFirst("[\\d-]+$", "1-0-1")), rollback.replaceAll("(?!20261225073844212)\\d{17}", failed), ISO_8859_1);

        String sql = "SELECT _hoodie_record_key, _hoodie_commit_time FROM ";
        List<String> survivors = SQL.query(sql + incremental("corpus.v6_log_only", failed)).lines();
        assertThat(SQL.query(sql + incremental(table.name(), "0")).lines()).isNotEmpty().containsExactlyInAnyOrderElementsOf(survivors);
        assertThat(SQL.query(sql + changes(table.name(), "0")).lines()).containsAll(survivors).noneMatch(row -> row.endsWith(failed));
    }

    /**
     * No active commit touched the partition.
     */
    @ParameterizedTest
    @CsvSource({
            "history, 20261225040901550, gone, HUDI_HISTORY_UNAVAILABLE: .*commit 20261225040903637 .*nor in its archive.*",
            "history/manifest_3, 20261225040901550, gone, HUDI_CORRUPT_FILE: .*_version_.*",
            "history/20261225040902991_20261225040904882_0.parquet, 20261225040901550, gone, HUDI_MISSING_FILE: .*history.*",
    })
    void testLostPartsOfTheNewerArchive(String lost, String start, String partition, String message)
            throws IOException
    {
        ScratchTable table = ScratchTable.of("v9_archived");
        table.delete(".hoodie/timeline/" + lost);
        assertThatThrownBy(() -> SQL.query("SELECT * FROM %s WHERE bay = '%s'".formatted(incremental(table.name(), start), partition))).hasMessageMatching(message);
    }

    @ParameterizedTest
    @CsvSource({"corpus.v6_archived, 20261225041907310", "corpus.v9_archived, 20261225040859456"})
    void testCleanedRanges(String table, String afterFirstCommit)
    {
        assertThatThrownBy(() -> SQL.query("SELECT * FROM " + incremental(table, "0", afterFirstCommit))).hasMessageMatching("HUDI_MISSING_FILE: .*cleaner.*");
        assertThatThrownBy(() -> SQL.query("SELECT * FROM " + changes(table, afterFirstCommit)))
                .hasMessageMatching("HUDI_HISTORY_UNAVAILABLE: .*earliest start_instant still readable is \\d{17}")
                .satisfies(failure -> assertThat(SQL.query("SELECT * FROM " + changes(table, failure.getMessage().replaceFirst(".* ", ""))).rows()).isNotEmpty());
    }

    @Test
    void testLogsFromBeforeAnUpgrade()
    {
        List<Commit> commits = Commit.of("corpus.v9_upgraded");
        assertThat(SQL.query("SELECT find FROM " + incremental("corpus.v9_upgraded", commits.get(0).checkpoint(), commits.get(1).checkpoint())).lines())
                .containsExactlyInAnyOrder("coin-v6", "urn-stale");
    }

    /**
     * An upgrade takes completion times from file times, in the zone of its own JVM.
     */
    @ParameterizedTest
    @CsvSource({"v9_upgraded, 1, 20261224", "v9_upgraded, 3, 20261224", "v9_upgraded, 3, 20261226", "v9_clustering, 99, 20261224", "v9_cow, 99, 20261224"})
    void testCompletionTimesOfAnotherZone(String name, int shifted, String day)
            throws IOException
    {
        ScratchTable table = ScratchTable.of(name);
        for (Path file : table.files(".hoodie/timeline/*_*commit").stream().limit(shifted).toList()) {
            Files.move(file, file.resolveSibling(file.getFileName().toString().replaceFirst("_\\d{8}", "_" + day)));
        }
        String sql = "SELECT _change_type, _commit_instant, _hoodie_record_key, _hoodie_commit_time FROM ";
        assertThat(SQL.query(sql + changes(table.name(), "0")).lines()).containsExactlyInAnyOrderElementsOf(SQL.query(sql + changes("corpus." + name, "0")).lines());
    }

    @Test
    void testPendingCommitIsNotPassedOver()
            throws IOException
    {
        Path copy = scratchCopy("v6_commit_time");
        String table = nameOf(copy);
        List<Commit> commits = Commit.of(table);
        String start = commits.getFirst().checkpoint();
        String last = commits.getLast().checkpoint();
        try (Closeable _ = commits.get(2).makePending(copy)) {
            assertThat(SQL.query("SELECT DISTINCT _hoodie_commit_time FROM " + incremental(table, start)).lines()).containsExactly(commits.get(1).time());
            assertThat(SQL.query("SELECT DISTINCT _completion_instant FROM " + changes(table, start)).lines()).containsExactly(commits.get(1).time());
            assertThatThrownBy(() -> SQL.query("SELECT * FROM " + changes(table, start, last))).hasMessageStartingWith("HUDI_COMMIT_PENDING").hasMessageContaining(commits.get(2).time());
        }
        try (Closeable _ = commits.getLast().makePending(copy)) {
            assertThat(SQL.query("SELECT max(_completion_instant) FROM " + changes(table, start, last)).onlyValue()).isEqualTo(commits.get(2).time());
        }
    }

    /**
     * The slow write was requested before the quick one and completed after it.
     */
    @Test
    void testCommitsThatCompleteOutOfOrder()
            throws IOException
    {
        Path copy = scratchCopy("v9_out_of_order_completion");
        String table = nameOf(copy);
        List<Commit> commits = Commit.of(table);
        Commit slow = commits.get(1);
        Commit quick = commits.get(2);
        String asOfQuick = "SELECT writer FROM %s FOR VERSION AS OF '%s' WHERE id = 2".formatted(table, quick.time());

        try (Closeable _ = slow.makePending(copy)) {
            assertThat(SQL.query(asOfQuick).onlyValue()).isEqualTo("first");
        }
        assertThat(SQL.query(asOfQuick).onlyValue()).isEqualTo("slow");
        // A consumer that stopped at the quick write misses nothing
        assertThat(SQL.query("SELECT _change_type, id, writer FROM " + changes(table, quick.checkpoint(), slow.checkpoint())).lines())
                .containsExactlyInAnyOrder("update_preimage,2,first", "update_postimage,2,slow");
    }

    @Test
    void testCompactionThatForgetsADelete()
            throws IOException
    {
        Path copy = scratchCopy("v9_compaction_forgets_delete");
        String table = nameOf(copy);
        List<Commit> commits = Commit.of(table);
        String version = "SELECT name FROM %s FOR VERSION AS OF '%s' WHERE id = 1".formatted(table, commits.getLast().time());
        String changes = "SELECT _change_type, name FROM " + changes(table, commits.get(1).checkpoint());

        try (Closeable _ = commits.get(2).makePending(copy)) {
            assertThat(SQL.query(version).lines()).isEmpty();
            assertThat(SQL.query(changes).lines()).isEmpty();
        }
        assertThat(SQL.query(version).lines()).containsExactly("stale");
        assertThat(SQL.query(changes).lines()).containsExactly("insert,stale");
    }

    @ParameterizedTest
    @ValueSource(strings = {"incremental", "table_changes"})
    void testRestore(String function)
    {
        List<Commit> commits = Commit.of("corpus.v9_restore");
        String sql = "SELECT draft FROM TABLE(system." + function + "('corpus', 'v9_restore', '%s'))";
        assertThat(SQL.query(sql.formatted(commits.get(1).checkpoint())).lines()).contains("after-restore").doesNotContain("UNDONE");
        assertThat(SQL.query(sql.formatted(commits.get(2).checkpoint())).lines()).isEmpty();
        // Just before the restore
        assertThatThrownBy(() -> SQL.query(sql.formatted("20261225042554128"))).hasMessageMatching("HUDI_HISTORY_RESTORED: .*restored at 20261225042554129.*");
    }

    @ParameterizedTest
    @ValueSource(strings = {"incremental", "table_changes"})
    void testBadArguments(String function)
    {
        Consumer<String> call = arguments -> SQL.query("SELECT * FROM TABLE(system.%s(%s))".formatted(function, arguments));
        assertThatThrownBy(() -> call.accept("'corpus', 'v9_cow', '2026-12-25'")).hasMessageMatching("INVALID_FUNCTION_ARGUMENT: start_instant '2026-12-25' .*17 digits.*");
        assertThatThrownBy(() -> call.accept("'corpus', 'v9_cow', '0', '123'")).hasMessageStartingWith("INVALID_FUNCTION_ARGUMENT: end_instant '123'");
        assertThatThrownBy(() -> call.accept("'corpus', 'v9_cow', '20260102000000', '20260101000000'")).hasMessageContaining("is before start_instant");
        assertThatThrownBy(() -> call.accept("'corpus', 'v9_cow', NULL")).hasMessageEndingWith("start_instant cannot be null or empty");
        assertThatThrownBy(() -> call.accept("'corpus', 'nowhere', '0'")).hasMessageContaining("corpus.nowhere");
    }

    @Test
    void testWhatAnIncrementalReadCannotGive()
    {
        assertThatThrownBy(() -> SQL.query("SELECT * FROM " + incremental("corpus.v9_virtual_keys", "0"))).hasMessageMatching("HUDI_UNSUPPORTED_TABLE: .*Use table_changes");
        String partial = "corpus.v9_partial_event_time";
        assertThatThrownBy(() -> SQL.query("SELECT * FROM " + incremental(partial, Commit.of(partial).getFirst().checkpoint())))
                .hasMessageMatching("HUDI_UNSUPPORTED_MERGE: .*Use table_changes");
    }

    @Test
    void testAccessControl()
            throws IOException
    {
        Path rules = Files.writeString(CorpusFiles.temporaryFolder().resolve("rules.json"),
                """
                {"functions": [{"privileges": ["EXECUTE"]}], "tables": [
                  {"table": "v9_cow", "privileges": []},
                  {"table": "v9_event_time", "privileges": ["SELECT"], "filter": "id = 1"},
                  {"table": "v6_commit_time", "privileges": ["SELECT"], "columns": [{"name": "ship", "mask": "'hidden'"}]},
                  {"table": "v9_restore", "privileges": ["SELECT"], "columns": [{"name": "draft", "allow": false}]},
                  {"privileges": ["SELECT"]}]}
                """);
        SqlClient guarded = SharedTrino.newCatalog(ImmutableMap.of("hudi.security", "file", "security.config-file", rules.toString()));
        for (String function : ImmutableList.of("incremental", "table_changes")) {
            Function<String, SqlClient.Result> count = table -> guarded.query("SELECT count(*) FROM TABLE(system.%s('corpus', '%s', '0'))".formatted(function, table));
            assertThat(count.apply("v9_clustering").onlyValue()).isNotEqualTo("0");
            assertThatThrownBy(() -> count.apply("V9_COW")).hasMessageMatching("PERMISSION_DENIED: .*Cannot select.*v9_cow.*");
            assertThatThrownBy(() -> count.apply("v9_restore")).hasMessageMatching("PERMISSION_DENIED: .*Cannot select.*v9_restore.*");
            assertThatThrownBy(() -> count.apply("v9_event_time")).hasMessageMatching("PERMISSION_DENIED: .*row filter.*");
            assertThatThrownBy(() -> count.apply("v6_commit_time")).hasMessageMatching("PERMISSION_DENIED: .*column mask.*");
        }
        assertThatThrownBy(() -> guarded.query("SELECT * FROM \"v9_cow$files\"")).hasMessageStartingWith("PERMISSION_DENIED");
        assertThat(guarded.query("SELECT id FROM v9_event_time FOR VERSION AS OF '%s'".formatted(Commit.of(PRICES).getFirst().time())).lines()).containsExactly("1");
    }

    private static Set<String> dataFilesReadBy(String sql)
    {
        return STORAGE.callsOf(() -> UNCACHED.query(sql)).stream()
                .filter(call -> call.method().startsWith("read") && !call.path().contains("/.hoodie/"))
                .map(WatchedFileSystem.Call::path)
                .collect(toImmutableSet());
    }

    private static String incremental(String table, String... instants)
    {
        return call("incremental", table, instants);
    }

    private static String changes(String table, String... instants)
    {
        return call("table_changes", table, instants);
    }

    private static String call(String function, String table, String... instants)
    {
        return "TABLE(system.%s('%s', '%s'))".formatted(function, table.replace(".", "', '"), String.join("', '", instants));
    }
}
