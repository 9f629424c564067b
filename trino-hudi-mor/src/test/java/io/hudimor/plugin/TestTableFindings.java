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

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import io.hudimor.reader.testing.CorpusFiles;
import io.hudimor.reader.testing.HandmadeLog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static io.hudimor.plugin.SharedTrino.SQL;
import static io.hudimor.plugin.SharedTrino.STORAGE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestTableFindings
{
    private static final String TABLE = "v9_event_time";
    private static final String LOG = "city=oslo/.*.log.*";

    private interface Change
    {
        void apply(ScratchTable table)
                throws IOException;
    }

    static Stream<Arguments> refusals()
    {
        return Stream.of(
                refusal("UNSUPPORTED_TABLE", table -> table.setProperties("hoodie.table.version=42")),
                refusal("UNSUPPORTED_MERGE", table -> table.setProperties("hoodie.record.merge.mode=CUSTOM", "hoodie.record.merge.strategy.id=1111")),
                refusal("UNSUPPORTED_FILE", table -> table.edit(LOG, bytes -> ByteBuffer.wrap(bytes).putInt(18, 77).array())),
                refusal("UNSUPPORTED_FILE", table -> setDeleteBlockVersion(table, 77)),
                // A file with an encrypted footer ends in PARE
                refusal("UNSUPPORTED_FILE", table -> table.edit("city=oslo/*.parquet", bytes -> ByteBuffer.wrap(bytes).put(bytes.length - 1, (byte) 'E').array())),
                refusal("INCOMPATIBLE_SCHEMA", table -> commitSchema(table, "{\"name\":\"name\",\"type\":\"boolean\"}")),
                refusal("INVALID_METADATA", table -> table.setProperties("hoodie.table.checksum=1")),
                refusal("CORRUPT_FILE", table -> table.edit("city=oslo/*.parquet", bytes -> Arrays.copyOf(bytes, bytes.length - 100))),
                refusal("MISSING_FILE", table -> Files.delete(table.files(LOG).getFirst())),
                refusal("EXCEEDED_LIMIT", table -> commitSchema(table, "{\"name\":\"deep\",\"type\":%s\"int\"%s}".formatted("{\"type\":\"array\",\"items\":".repeat(101), "}".repeat(101)))),
                refusal("RESTORE_IN_PROGRESS", table -> Files.createFile(table.folder().resolve(".hoodie/timeline/30000101000000000.restore.requested"))));
    }

    @ParameterizedTest
    @MethodSource("refusals")
    void testRefusalIsTheScansOwn(String code, Change change)
            throws IOException
    {
        ScratchTable table = ScratchTable.of(TABLE);
        table.setProperties("hoodie.table.metadata.partitions=");
        change.apply(table);
        List<String> findings = findings(table.name());
        assertThat(findings.getFirst()).startsWith(code + ",BLOCKED,");
        assertThat(findings).noneMatch(finding -> finding.startsWith("READABLE"));
        assertThatThrownBy(() -> SQL.query("SELECT * FROM " + table.name()))
                .hasMessageStartingWith("HUDI_" + code)
                .satisfies(failure -> assertThat(findings.getFirst()).containsPattern(withAnyFile(failure.getMessage().substring(failure.getMessage().indexOf(' ') + 1))));
    }

    @Test
    void testEveryCorpusTableIsReadable()
    {
        List<String> all = CorpusFiles.tableNames().stream()
                .map(name -> "SELECT '%s' name, code, status, message FROM \"%s$findings\"".formatted(name, name))
                .toList();
        for (List<String> selects : Lists.partition(all, 20)) {
            assertThat(SQL.query("SELECT * FROM (%s) WHERE status <> 'ADVISORY' OR code = 'READABLE'".formatted(String.join(" UNION ALL ", selects))).lines())
                    .hasSameSizeAs(selects)
                    .allMatch(line -> line.contains(",READABLE,"));
        }
    }

    @Test
    void testAdvice()
    {
        assertThat(codes("corpus.v9_cow")).containsExactly("READABLE");
        assertThat(codes("corpus.v9_positions_row_groups")).doesNotContain("LOGS_WITHOUT_POSITIONS");
        assertThat(codes("corpus.v6_event_time")).containsExactly("LOGS_WITHOUT_POSITIONS", "READABLE");
        // Its logs are a few kilobytes
        assertThat(codes("corpus.v9_log_only")).contains("READABLE").doesNotContain("COMPACTION_DEBT");
    }

    @Test
    void testColumnWithNoTrinoType()
            throws IOException
    {
        ScratchTable table = ScratchTable.of(TABLE);
        commitSchema(table, "{\"name\":\"id\",\"type\":\"int\"},{\"name\":\"ts\",\"type\":\"long\"},{\"name\":\"nothing\",\"type\":\"null\"}");
        assertThat(findings(table.name()).getFirst()).startsWith("UNSUPPORTED_COLUMN,REVIEW_REQUIRED,Column nothing");
        assertThat(SQL.query("SELECT * FROM " + table.name()).columnNames()).contains("id").doesNotContain("nothing");
        assertThatThrownBy(() -> SQL.query("SELECT nothing FROM " + table.name())).hasMessageStartingWith("HUDI_INCOMPATIBLE_SCHEMA: Column nothing");
    }

    @Test
    void testUnknownMergerBeforeThereAreLogs()
            throws IOException
    {
        ScratchTable table = ScratchTable.of("v9_cow");
        table.setProperties("hoodie.table.type=MERGE_ON_READ", "hoodie.record.merge.mode=CUSTOM", "hoodie.record.merge.strategy.id=1111");
        assertThat(findings(table.name()).getFirst()).startsWith("UNSUPPORTED_FUTURE_MERGE,REVIEW_REQUIRED,").contains("1111");
    }

    @Test
    void testKeyThatCannotBeBuiltBeforeThereAreLogs()
            throws IOException
    {
        ScratchTable table = ScratchTable.of("v6_virtual_keys_cow");
        table.setProperties("hoodie.table.type=MERGE_ON_READ", "hoodie.table.recordkey.fields=gone");
        assertThat(findings(table.name()).getFirst()).startsWith("UNSUPPORTED_FUTURE_MERGE,REVIEW_REQUIRED,").contains("key field gone");
    }

    @Test
    void testIndexesUnderAnUnknownMerger()
            throws IOException
    {
        ScratchTable table = ScratchTable.of("v9_mdt_secondary_index");
        table.setProperties("hoodie.record.merge.mode=CUSTOM", "hoodie.record.merge.strategy.id=1111");
        assertThat(findings(table.name())).anyMatch(finding -> finding.startsWith("INDEX_NOT_TRUSTED") && finding.contains("secondary_index_by_owner prunes nothing: the table's merge is unknown"));
    }

    @Test
    void testLostFileThatOnlyTheMetadataTableNames()
            throws IOException
    {
        ScratchTable table = ScratchTable.of(TABLE);
        archiveFirstCommit(table);
        assertThat(codes(table.name())).contains("READABLE");

        Files.delete(table.files("city=oslo/*.parquet").getFirst());
        assertThatThrownBy(() -> SQL.query("SELECT * FROM " + table.name())).hasMessageStartingWith("HUDI_MISSING_FILE");
        assertThat(codes(table.name())).startsWith("MISSING_FILE", "METADATA_TABLE_DISAGREES");
    }

    @Test
    void testFileThatTheMetadataTableLacks()
            throws IOException
    {
        ScratchTable table = ScratchTable.of(TABLE);
        Path base = table.files("city=oslo/*.parquet").getFirst();
        Files.copy(base, base.resolveSibling("copy" + base.getFileName()));
        assertThat(findings(table.name()).getFirst()).startsWith("METADATA_TABLE_DISAGREES,REVIEW_REQUIRED,").contains("copy" + base.getFileName());
        assertThat(SQL.with("metadata_table_enabled=false").query(findingsQuery(table.name())).lines()).anyMatch(finding -> finding.startsWith("READABLE"));
    }

    @Test
    void testStorageFailure()
    {
        STORAGE.during(
                call -> {
                    if (call.path().endsWith("city=oslo")) {
                        throw new IOException("slow down");
                    }
                },
                () -> assertThat(codes("corpus." + TABLE)).startsWith("CHECK_FAILED").doesNotContain("READABLE"));
    }

    @Test
    void testMetadataTableBehind()
            throws IOException
    {
        ScratchTable table = ScratchTable.of("v8_mdt_disabled");
        table.setProperties("hoodie.table.metadata.partitions=files");
        assertThat(codes(table.name())).contains("METADATA_TABLE_UNUSABLE", "READABLE");
    }

    @Test
    void testIndexNotTrusted()
            throws IOException
    {
        assertThat(findings("corpus.v9_mdt_record_index")).anyMatch(finding -> finding.startsWith("INDEX_NOT_TRUSTED") && finding.contains("secondary_index"));
        assertThat(codes("corpus.v9_mdt_column_stats")).doesNotContain("INDEX_NOT_TRUSTED", "METADATA_TABLE_UNUSABLE");
        ScratchTable table = ScratchTable.of("v9_mdt_column_stats");
        table.setProperties("hoodie.table.metadata.partitions.inflight=record_index");
        assertThat(findings(table.name())).anyMatch(finding -> finding.startsWith("INDEX_NOT_TRUSTED") && finding.contains("record_index"));
    }

    @Test
    void testExpressionIndexThatIsIgnored()
    {
        assertThat(findings("corpus.v9_mdt_expression_bloom")).filteredOn(finding -> finding.startsWith("INDEX_NOT_TRUSTED"))
                .singleElement().asString().contains("by_day").doesNotContain("by_driver");
    }

    @Test
    void testPartitionStatsBesideAPendingWrite()
            throws IOException
    {
        ScratchTable table = ScratchTable.of("v9_mdt_column_stats");
        Files.createFile(table.folder().resolve(".hoodie/timeline/20261225040203085.compaction.requested"));
        assertThat(findings(table.name())).anyMatch(finding -> finding.startsWith("INDEX_NOT_TRUSTED") && finding.contains("partition_stats") && finding.contains("pending"));
    }

    @Test
    void testPendingWrite()
            throws IOException
    {
        ScratchTable table = ScratchTable.of(TABLE);
        Path pending = Files.createFile(table.folder().resolve(".hoodie/timeline/30000101000000000.deltacommit.inflight"));
        assertThat(codes(table.name())).doesNotContain("WRITE_PENDING_FOR_LONG");
        Files.setLastModifiedTime(pending, FileTime.from(Instant.now().minus(Duration.ofDays(1))));
        assertThat(codes(table.name())).contains("WRITE_PENDING_FOR_LONG", "READABLE");
    }

    @Test
    void testTooManySlices()
            throws IOException
    {
        ScratchTable table = ScratchTable.of(TABLE);
        table.setProperties("hoodie.table.metadata.partitions=");
        Path log = table.files(LOG).getFirst();
        for (int group = 0; group < 2_000; group++) {
            Files.createLink(log.resolveSibling(".copy" + group + log.getFileName().toString().substring(1)), log);
        }
        assertThat(codes(table.name())).startsWith("SLICES_NOT_CHECKED").doesNotContain("READABLE");
    }

    private static void archiveFirstCommit(ScratchTable table)
            throws IOException
    {
        for (Path file : table.files(".hoodie/timeline/%s*".formatted(Commit.of(table.name()).getFirst().time()))) {
            Files.delete(file);
        }
    }

    private static void setDeleteBlockVersion(ScratchTable table, int version)
            throws IOException
    {
        for (Path file : table.files(LOG)) {
            ByteBuffer log = ByteBuffer.wrap(Files.readAllBytes(file));
            if (log.getInt(18) == HandmadeLog.DELETES) {
                int position = 26;
                for (int header = 0; header < log.getInt(22); header++) {
                    position += 2 * Integer.BYTES + log.getInt(position + Integer.BYTES);
                }
                Files.write(file, log.putInt(position + Long.BYTES, version).array());
            }
        }
    }

    /**
     * A handmade commit that writes no file.
     */
    private static void commitSchema(ScratchTable table, String fields)
            throws IOException
    {
        String schema = "{\"type\":\"record\",\"name\":\"changed\",\"fields\":[%s]}".formatted(fields);
        Files.writeString(
                table.folder().resolve(".hoodie/timeline/30000101000000000_30000101000000001.deltacommit"),
                new ObjectMapper().writeValueAsString(ImmutableMap.of("operationType", "UPSERT", "extraMetadata", ImmutableMap.of("schema", schema))));
    }

    /**
     * Where several files have one fault, a scan and the check need not meet the same one first.
     */
    private static String withAnyFile(String message)
    {
        return Splitter.onPattern("(?<=in file ).*(?=, which)").splitToStream(message).map(Pattern::quote).collect(joining(".*"));
    }

    private static Arguments refusal(String code, Change change)
    {
        return Arguments.of(code, change);
    }

    private static List<String> codes(String table)
    {
        return findings(table).stream().map(finding -> finding.substring(0, finding.indexOf(','))).toList();
    }

    private static List<String> findings(String table)
    {
        return SQL.query(findingsQuery(table)).lines();
    }

    private static String findingsQuery(String table)
    {
        return "SELECT * FROM %s$findings\"".formatted(table.replace(".", ".\""));
    }
}
