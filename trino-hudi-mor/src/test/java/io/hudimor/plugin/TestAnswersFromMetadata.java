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
import io.hudimor.reader.read.SlicePart;
import io.hudimor.reader.scan.ScanTask;
import io.hudimor.reader.scan.SliceTask;
import io.hudimor.reader.slice.BaseFile;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.slice.LogFile;
import io.hudimor.reader.storage.ListedFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.hudimor.plugin.SharedTrino.SQL;
import static io.hudimor.plugin.SharedTrino.STORAGE;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Queries that need few rows or none.
 */
final class TestAnswersFromMetadata
{
    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock =
            """
            max(zone), min(zone) FROM v9_mdt_column_stats;                  z7,z0
            max(qty) FROM v9_mdt_column_stats;                              1000
            max(day), min(floor) FROM v9_partition_typed;                   2024-03-01,-1
            max(id) + 1 FROM v9_event_time WHERE city = 'lima';             5
            max(id) FROM v9_event_time WHERE city = 'nowhere';              null
            max(p) FROM v6_partition_trailing_slash WHERE p < 'e';          docs/
            """)
    void testExtremes(String query, String answer)
    {
        assertThat(SQL.query("EXPLAIN SELECT " + query).onlyValue()).contains("answered from metadata");
        assertThat(SQL.query("SELECT " + query).onlyValue()).isEqualTo(answer);
        assertThat(SQL.with("aggregation_pushdown_enabled=false").query("SELECT " + query).onlyValue()).isEqualTo(answer);
    }

    @Test
    void testOnlyTheBestSlicesAreOpened()
    {
        String table = ScratchTable.of("v9_mdt_column_stats").name();
        SQL.query("DESCRIBE " + table);
        assertThat(foldersReadBy("SELECT max(zone) FROM " + table)).containsExactly("z7");
        assertThat(foldersReadBy("SELECT max(price) FROM " + table)).hasSizeGreaterThan(1);
        // The statistics of two more slices say nothing of this column.
        assertThat(foldersReadBy("SELECT max(day) FROM " + table)).hasSizeLessThanOrEqualTo(3);
    }

    @Test
    void testOtherAggregationsScan()
    {
        for (String query : ImmutableList.of(
                "max(id), count(*) FROM v9_event_time",
                "max(id) FROM v9_event_time GROUP BY city",
                "max(id) FILTER (WHERE id < 3) FROM v9_event_time",
                "max(id) FROM v9_event_time WHERE id < 3",
                "max(id) FROM TABLE(system.table_changes('corpus', 'v9_event_time', 'earliest'))")) {
            assertThat(SQL.query("EXPLAIN SELECT " + query).onlyValue()).as(query).doesNotContain("answered from metadata");
        }
    }

    @Test
    void testLimitStartsWithFewTasks()
    {
        List<ScanTask> tasks = ImmutableList.of(task("a", true), task("b", false), task("c", false), task("d", false), task("e", true), task("f", true));
        Deque<ScanTask> ready = new ArrayDeque<>(tasks);
        LimitPacing pacing = new LimitPacing(OptionalLong.of(1));
        assertThat(pacing.take(ready, 100)).containsExactly(tasks.get(1));
        assertThat(pacing.startPause()).isPositive();
        assertThat(pacing.take(ready, 100)).containsExactly(tasks.get(2), tasks.get(3), tasks.get(0), tasks.get(4));

        LimitPacing unlimited = new LimitPacing(OptionalLong.empty());
        assertThat(unlimited.take(new ArrayDeque<>(tasks), 100)).isEqualTo(tasks);
        assertThat(unlimited.startPause()).isZero();
    }

    private static ScanTask task(String fileId, boolean hasLog)
    {
        BaseFile base = new BaseFile(new ListedFile(fileId + "_0-0-0_1.parquet", 100 << 20, 0), Optional.empty());
        List<LogFile> logs = hasLog ? ImmutableList.of(new LogFile(new ListedFile("." + fileId + "_1.log.1", 1, 0), ImmutableList.of())) : ImmutableList.of();
        return new SliceTask(new FileSlice("", fileId, Optional.of(base), logs), SlicePart.WHOLE, false);
    }

    private static Set<String> foldersReadBy(String sql)
    {
        return STORAGE.callsOf(() -> SQL.query(sql)).stream()
                .filter(call -> call.method().startsWith("read") && !call.path().contains("/.hoodie/"))
                .map(call -> Path.of(call.path()).getParent().getFileName().toString().replace("zone=", ""))
                .collect(toImmutableSet());
    }
}
