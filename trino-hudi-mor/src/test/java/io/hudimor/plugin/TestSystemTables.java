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
import io.hudimor.reader.testing.CorpusFiles;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

import static com.google.common.collect.Iterables.getOnlyElement;
import static io.hudimor.plugin.SharedTrino.SQL;
import static io.hudimor.plugin.SharedTrino.STORAGE;
import static io.hudimor.plugin.SharedTrino.scratchCopy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestSystemTables
{
    @Test
    void testTimeline()
    {
        SqlClient.Result timeline = SQL.query("SELECT * FROM \"v6_commit_time$timeline\" ORDER BY 1");
        assertThat(timeline.columnNames()).containsExactly("timestamp", "action", "state", "completion_time", "operation", "rows_written", "requested_at", "completed_at", "inserts", "updates", "deletes");
        assertThat(timeline.lines()).containsExactly(
                "20261225040352664,deltacommit,COMPLETED,null,INSERT,5,2026-12-25 04:03:52.664 UTC,null,5,0,0",
                "20261225040401698,deltacommit,COMPLETED,null,UPSERT,3,2026-12-25 04:04:01.698 UTC,null,1,2,0",
                "20261225040405127,deltacommit,COMPLETED,null,DELETE,0,2026-12-25 04:04:05.127 UTC,null,0,0,2",
                "20261225040409008,deltacommit,COMPLETED,null,UPSERT,2,2026-12-25 04:04:09.008 UTC,null,0,2,0");
        assertThat(SQL.query("SELECT action, state, completion_time, operation FROM \"v9_pending_compaction$timeline\" WHERE action <> 'deltacommit' ORDER BY timestamp").lines())
                .containsExactly("commit,COMPLETED,20261225040931807,COMPACT", "compaction,INFLIGHT,null,null");
    }

    @Test
    void testPropertiesOfARefusedTable()
            throws IOException
    {
        Path copy = scratchCopy("v9_cow");
        Files.writeString(copy.resolve(".hoodie/hoodie.properties"), "\nhoodie.table.version=77\nfs.s3a.secret.key=hush\n", StandardOpenOption.APPEND);
        assertThatThrownBy(() -> SQL.query("SELECT * FROM " + SharedTrino.nameOf(copy))).hasMessageStartingWith("HUDI_UNSUPPORTED_TABLE");
        assertThat(SQL.query("SELECT key, value FROM scratch.\"%s$properties\"".formatted(copy.getFileName())).lines())
                .contains("hoodie.table.version,77", "hoodie.table.type,COPY_ON_WRITE")
                .noneMatch(line -> line.contains("hush"));
    }

    @Test
    void testFilesAndPartitions()
            throws IOException
    {
        Path oslo = SharedTrino.WAREHOUSE.resolve("corpus/v9_event_time/city=oslo");
        Path base = getOnlyElement(files(oslo, "[^.].*\\.parquet"));
        List<Path> logs = files(oslo, ".*\\.log\\.[\\d_-]+");
        long logBytes = logs.stream().mapToLong(log -> log.toFile().length()).sum();

        assertThat(SQL.query("SELECT base_instant, base_file, base_bytes, log_file_count, log_bytes, log_files[3] FROM \"v9_event_time$files\" WHERE partition = 'city=oslo'").onlyValue())
                .isEqualTo("20261225035106065,local://%s,%s,3,%s,local://%s", base, Files.size(base), logBytes, logs.getLast());
        assertThat(SQL.query("SELECT * FROM \"v9_event_time$partitions\" ORDER BY 1").lines())
                .hasSize(2)
                .endsWith("city=oslo,1,%s,3,%s,%s,3,5,20261225035138837".formatted(Files.size(base), logBytes, (double) logBytes / Files.size(base)));
        assertThat(SQL.query("SELECT DISTINCT base_file, base_bytes FROM \"v9_out_of_order_completion$files\"").onlyValue()).isEqualTo("null,0");
        assertThat(SQL.query("SELECT log_to_base_ratio FROM \"v9_out_of_order_completion$partitions\"").onlyValue()).isEqualTo("Infinity");
        assertThat(SQL.query("SELECT * FROM \"v9_empty$files\"").rows()).isEmpty();
    }

    @Test
    void testUnknownNames()
    {
        for (String name : ImmutableList.of("nowhere$files", "v9_cow$nothing", "$files")) {
            assertThatThrownBy(() -> SQL.query("SELECT * FROM " + CorpusTable.quote(name))).hasMessageStartingWith("TABLE_NOT_FOUND");
        }
    }

    @Test
    void testHiddenColumns()
            throws IOException
    {
        Path base = getOnlyElement(files(SharedTrino.WAREHOUSE.resolve("corpus/v9_event_time/city=lima"), "[^.].*\\.parquet"));
        assertThat(SQL.query("SELECT \"$path\", name, \"$file_size\", CAST(to_unixtime(\"$file_modified_time\") * 1000 AS bigint), \"$partition\" FROM v9_event_time WHERE id = 4").onlyValue())
                .isEqualTo("local://%s,d-equal,%s,%s,city=lima", base, Files.size(base), Files.getLastModifiedTime(base).toMillis());
        assertThat(SQL.query("SELECT * FROM v9_event_time").columnNames()).noneMatch(name -> name.startsWith("$"));
        assertThat(STORAGE.callsOf(() -> assertThat(SQL.query("SELECT name FROM v9_event_time WHERE \"$partition\" = 'city=lima'").onlyValue()).isEqualTo("d-equal")))
                .noneMatch(call -> call.method().startsWith("read") && call.path().contains("city=oslo"));
    }

    private static List<Path> files(Path folder, String pattern)
    {
        return CorpusFiles.filesUnder(folder).stream().filter(file -> file.getFileName().toString().matches(pattern)).sorted().toList();
    }
}
