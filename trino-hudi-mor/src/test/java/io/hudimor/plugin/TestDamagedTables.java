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
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableList;
import io.hudimor.reader.testing.CorpusFiles;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;

import static io.hudimor.plugin.ScratchTable.PROPERTIES;
import static io.hudimor.plugin.SharedTrino.SQL;
import static io.hudimor.plugin.SharedTrino.STORAGE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Named.named;

/**
 * Harmless changes leave the rows as they are. All others fail the query, and name the cause.
 */
final class TestDamagedTables
{
    private static final String TABLE = "v9_event_time";
    private static final String LOG = "city=oslo/.*.log.*";
    private static final String BASE = "city=oslo/*.parquet";

    private interface Damage
    {
        void apply(ScratchTable table)
                throws IOException;
    }

    static Stream<Named<Damage>> harmless()
    {
        return Stream.of(
                named("CRLF", table -> table.editProperties(text -> text.replace("\n", "\r\n"))),
                named("byte order mark", table -> table.editProperties(text -> '\uFEFF' + text.replaceAll("(?m)^#.*\n", ""))),
                named("spaces", table -> table.editProperties(text -> text.replaceAll("(?m)^(hoodie\\.table\\.(?:type|version))=(.*)", "$1 = $2 "))),
                named("properties in backup", table -> Files.move(table.folder().resolve(PROPERTIES), table.folder().resolve(PROPERTIES + ".backup"))),
                named("metadata table gone", table -> table.delete(".hoodie/metadata")),
                named("metadata table torn", table -> table.edit(".hoodie/metadata/files/.files*.log.*", bytes -> Arrays.copyOf(bytes, bytes.length / 2))),
                named("partition marker gone", table -> table.delete("city=oslo/.hoodie_partition_metadata")),
                named("stray files", table -> {
                    for (String name : ImmutableList.of("_SUCCESS", ".DS_Store", "city=oslo/notes.txt", "city=oslo/_$folder$", ".hoodie/timeline/README", "tmp/x.json")) {
                        Files.createDirectories(table.folder().resolve(name).getParent());
                        Files.writeString(table.folder().resolve(name), "x");
                    }
                }));
    }

    static Stream<Arguments> harmful()
    {
        return Stream.of(
                fails("newer version", "UNSUPPORTED_TABLE: .*version 42", table -> table.setProperties("hoodie.table.version=42")),
                fails("wrong checksum", "INVALID_METADATA: .*checksum", table -> table.setProperties("hoodie.table.checksum=1")),
                fails("UTF-16", "INVALID_METADATA: .*saved it as UTF-16", table -> table.edit(PROPERTIES, bytes -> new String(bytes, UTF_8).getBytes(StandardCharsets.UTF_16))),
                fails("custom merger", "UNSUPPORTED_MERGE: .*1111", table -> table.setProperties("hoodie.record.merge.mode=CUSTOM", "hoodie.record.merge.strategy.id=1111")),
                fails("log cut short", "CORRUPT_FILE: .*\\.log\\.", table -> table.edit(LOG, bytes -> Arrays.copyOf(bytes, bytes.length - 40))),
                fails("log emptied", "CORRUPT_FILE: .*\\.log\\.", table -> table.edit(LOG, _ -> new byte[0])),
                fails("log deleted", "MISSING_FILE: .*\\.log\\.", table -> Files.delete(table.files(LOG).getFirst())),
                fails("log zeroed", "CORRUPT_FILE: .*\\.log\\.", table -> table.edit(LOG, bytes -> new byte[bytes.length])),
                fails("unknown block type", "UNSUPPORTED_FILE: .*\\.log\\.", overwriteInLog(18, 77)),
                fails("huge header count", "CORRUPT_FILE: .*\\.log\\.", overwriteInLog(22, Integer.MAX_VALUE)),
                fails("huge header value", "CORRUPT_FILE: .*\\.log\\.", overwriteInLog(30, Integer.MAX_VALUE - 8)),
                fails("base cut short", "CORRUPT_FILE: .*\\.parquet", table -> table.edit(BASE, bytes -> Arrays.copyOf(bytes, bytes.length - 100))),
                fails("base emptied", "CORRUPT_FILE: .*\\.parquet", table -> table.edit(BASE, _ -> new byte[0])),
                fails("base pages zeroed", "CORRUPT_FILE: .*\\.parquet", table -> table.edit(BASE, bytes -> ByteBuffer.wrap(bytes).put(4, new byte[500]).array())),
                fails("base deleted", "MISSING_FILE: .*\\.parquet", table -> Files.delete(table.files(BASE).getFirst())),
                fails("partition deleted", "MISSING_FILE: .*city=oslo", table -> table.delete("city=oslo")),
                fails("commit cut short", "CORRUPT_FILE: .*\\.deltacommit", table -> table.edit(".hoodie/timeline/*.deltacommit", bytes -> Arrays.copyOf(bytes, bytes.length - 200))));
    }

    static Stream<Path> refused()
    {
        return CorpusFiles.filesUnder(CorpusFiles.refusedFolder()).stream().filter(file -> file.toString().endsWith(".json"));
    }

    @ParameterizedTest
    @MethodSource("harmless")
    void testHarmless(Damage damage)
            throws IOException
    {
        ScratchTable table = ScratchTable.of(TABLE);
        damage.apply(table);
        CorpusTable.named(TABLE).snapshot().assertReturnedBy(SQL, table.name());
    }

    @ParameterizedTest
    @MethodSource("harmful")
    void testHarmful(Damage damage, String message)
            throws IOException
    {
        ScratchTable table = ScratchTable.of(TABLE);
        damage.apply(table);
        assertThatThrownBy(() -> SQL.query("SELECT * FROM " + table.name())).hasMessageFindingMatch("^HUDI_" + message);
    }

    @Test
    void testCleanBetweenTimelineAndListing()
            throws IOException
    {
        ScratchTable table = ScratchTable.of("v9_mdt_cleaned");
        Path timeline = table.folder().resolve(".hoodie/timeline");
        Path later = Files.createDirectory(table.folder().resolve(".hoodie/later"));
        String firstInstant = table.files(".hoodie/timeline/2*").getFirst().getFileName().toString().substring(0, 17);
        for (Path file : table.files(".hoodie/timeline/2*")) {
            if (!file.getFileName().toString().startsWith(firstInstant)) {
                Files.move(file, later.resolve(file.getFileName()));
            }
        }
        // The query sees only the first commit, and all else happens before it finds the partitions
        STORAGE.during(
                call -> {
                    if (call.method().equals("listDirectories") && call.path().equals(table.folder().toString())) {
                        for (Path file : CorpusFiles.filesUnder(later)) {
                            Files.move(file, timeline.resolve(file.getFileName()));
                        }
                    }
                },
                () -> assertThatThrownBy(() -> SQL.with("metadata_table_enabled=false", "table_statistics_enabled=false").query("SELECT * FROM " + table.name()))
                        .hasMessageFindingMatch("^HUDI_HISTORY_UNAVAILABLE: .*cleaner"));
    }

    @Test
    void testEmptiedReplaceCommit()
            throws IOException
    {
        ScratchTable table = ScratchTable.of("v9_clustering");
        table.edit(".hoodie/timeline/*.replacecommit", _ -> new byte[0]);
        assertThatThrownBy(() -> SQL.query("SELECT * FROM " + table.name())).hasMessageFindingMatch("^HUDI_CORRUPT_FILE: .*\\.replacecommit");
    }

    @ParameterizedTest
    @ValueSource(strings = {LOG, BASE})
    void testFileCleanedDuringQuery(String glob)
    {
        ScratchTable table = ScratchTable.of(TABLE);
        Path file = table.files(glob).getFirst();
        // It is in the listing, but gone when it is read
        STORAGE.during(
                call -> {
                    if (call.path().equals(file.toString())) {
                        throw new FileNotFoundException(call.path());
                    }
                },
                () -> assertThatThrownBy(() -> SQL.query("SELECT * FROM " + table.name()))
                        .hasMessageStartingWith("HUDI_MISSING_FILE")
                        .hasMessageContainingAll(file.getFileName().toString(), "cleaner"));
    }

    /**
     * A failure of storage is never taken for a file that is not there, and is never remembered.
     */
    @ParameterizedTest
    @ValueSource(strings = {".*/hoodie.properties", ".*/timeline", ".*\\.deltacommit", ".*/city=oslo(/.*)?", ".*/city=oslo/.*\\.log\\..*", ".*/city=oslo/.*\\.parquet"})
    void testStorageFailure(String paths)
    {
        ScratchTable table = ScratchTable.of(TABLE);
        STORAGE.during(
                call -> {
                    if (call.path().matches(paths)) {
                        throw new IOException("slow down");
                    }
                },
                () -> assertThatThrownBy(() -> SQL.query("SELECT * FROM " + table.name())).hasMessageFindingMatch("^HUDI_STORAGE_ERROR: .*slow down"));
        CorpusTable.named(TABLE).snapshot().assertReturnedBy(SQL, table.name());
    }

    @ParameterizedTest
    @MethodSource("refused")
    void testRefused(Path spec)
            throws IOException
    {
        String name = spec.getFileName().toString().replace(".json", "");
        CorpusFiles.unpack(spec.resolveSibling(name + ".zip"), SharedTrino.WAREHOUSE.resolve("scratch").resolve(name));
        JsonNode expected = new ObjectMapper().readTree(spec.toFile());
        assertThatThrownBy(() -> SQL.query("SELECT * FROM scratch." + name)).hasMessageMatching(expected.get("error_code").asText() + ": " + expected.get("message").asText());
    }

    private static Arguments fails(String name, String message, Damage damage)
    {
        return Arguments.of(named(name, damage), message);
    }

    private static Damage overwriteInLog(int offset, int value)
    {
        return table -> table.edit(LOG, bytes -> ByteBuffer.wrap(bytes).putInt(offset, value).array());
    }
}
