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
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.airlift.json.JsonCodec;
import io.hudimor.plugin.WatchedFileSystem.Call;
import io.hudimor.reader.testing.CorpusFiles;
import io.hudimor.reader.testing.HandmadeParquet;
import io.opentelemetry.api.trace.Span;
import io.trino.Session;
import io.trino.metadata.QualifiedObjectName;
import io.trino.metadata.TableHandle;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.DynamicFilter;
import io.trino.split.SplitSource;
import io.trino.testing.DistributedQueryRunner;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;

import java.io.Closeable;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static com.google.common.collect.Iterables.getOnlyElement;
import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;
import static io.airlift.concurrent.MoreFutures.getFutureValue;
import static io.hudimor.plugin.SharedTrino.SQL;
import static io.hudimor.plugin.SharedTrino.STORAGE;
import static io.hudimor.plugin.SharedTrino.nameOf;
import static io.hudimor.plugin.SharedTrino.scratchCopy;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * The requests that a query makes to storage. The table has 8 partitions of one base file each, and 9 logs between them.
 */
final class TestPlanningCalls
{
    private static final String TABLE = "v9_mdt_secondary_index";
    private static final SqlClient UNCACHED = SQL.with("merge_cache_enabled=false");
    // Once a query, however many splits it has: workers open neither
    private static final Map<String, Integer> TIMELINE = ImmutableMap.of("exists properties", 1, "newStream properties", 1, "listFiles timeline", 1);

    @Test
    void testScan()
    {
        assertThat(repeatedCalls(UNCACHED, "SELECT * FROM %s")).isEqualTo(timelineAnd("read base", 8, "read log", 9));
        assertThat(repeatedCalls(UNCACHED.with("metadata_table_enabled=false"), "SELECT * FROM %s"))
                .containsAllEntriesOf(ImmutableMap.of("listDirectories folder", 1, "listFiles folder", 8))
                .doesNotContainKey("listFiles index");
    }

    @Test
    void testPartitionFilter()
    {
        assertThat(repeatedCalls(UNCACHED, "SELECT * FROM %s WHERE zone = 'z2'")).isEqualTo(timelineAnd("read base", 1, "read log", 1));
    }

    @Test
    void testLookUp()
    {
        // The two further calls look for the settings of a bucket index
        assertThat(repeatedCalls(UNCACHED.with("keys_follow_fields=true"), "SELECT * FROM %s WHERE id = 60"))
                .isEqualTo(ImmutableMap.of("exists properties", 1, "newStream properties", 1, "listFiles timeline", 2, "newStream timeline", 1, "read base", 1, "read log", 1));
    }

    @Test
    void testFirstLookUpReadsEachIndexFileInOneRequest()
    {
        Path copy = scratchCopy(TABLE);
        List<Call> calls = STORAGE.callsOf(() -> SQL.with("keys_follow_fields=true").query("SELECT * FROM %s WHERE id = 60".formatted(nameOf(copy))));
        List<Call> ofIndexes = calls.stream().filter(call -> call.path().contains("/.hoodie/metadata/")).toList();
        assertThat(ofIndexes).doesNotHaveDuplicates().anyMatch(call -> call.path().endsWith(".hfile"));
        assertThat(ofIndexes.stream().map(Call::path).filter(path -> path.contains("record-index-")).map(path -> path.replaceFirst(".*(record-index-\\d+).*", "$1")).distinct()).hasSize(1);
        assertThat(calls).noneMatch(call -> kind(call).endsWith(" folder"));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void testRoundsOfFirstLookUp(boolean keysFollowFields)
    {
        SqlClient client = SQL.with("keys_follow_fields=" + keysFollowFields);
        String sql = "SELECT count(*) FROM %s WHERE id = 'k030'";
        // Loading classes would set calls apart that belong together
        client.query(sql.formatted(nameOf(scratchCopy("v9_mdt_record_index"))));
        Path copy = scratchCopy("v9_mdt_record_index");
        long latency = Duration.ofMillis(250).toNanos();
        Queue<Long> starts = new ConcurrentLinkedQueue<>();
        STORAGE.during(
                _ -> {
                    starts.add(System.nanoTime());
                    sleepUninterruptibly(Duration.ofNanos(latency));
                },
                () -> assertThat(client.query(sql.formatted(nameOf(copy))).onlyValue()).isEqualTo("1"));
        List<Long> rounds = new ArrayList<>();
        for (long start : ImmutableList.sortedCopyOf(starts)) {
            if (rounds.isEmpty() || start - rounds.getLast() >= latency) {
                rounds.add(start);
            }
        }
        assertThat(rounds).hasSizeLessThanOrEqualTo(12);
    }

    @Test
    void testOnlyNewIndexFilesAreReadAfterACommit()
            throws IOException
    {
        Path copy = scratchCopy(TABLE);
        Commit last = Commit.of(nameOf(copy)).getLast();
        Runnable lookUp = () -> SQL.with("keys_follow_fields=true").query("SELECT * FROM %s WHERE id = 60".formatted(nameOf(copy)));
        List<Call> before;
        try (Closeable _ = last.makePending(copy)) {
            before = indexReads(lookUp);
        }
        assertThat(indexReads(lookUp)).isNotEmpty().doesNotContainAnyElementsOf(before).allMatch(call -> call.path().contains(last.time()));
    }

    @Test
    void testCommitsAreReadOnceWithoutCache()
    {
        SqlClient client = SharedTrino.newCatalog(ImmutableMap.of("hudi.metadata-cache-size", "0B")).with("metadata_table_enabled=false");
        List<Call> calls = STORAGE.callsOf(() -> client.query("SELECT count(*) FROM %1$s AS one JOIN %1$s AS other USING (id)".formatted(TABLE)));
        assertThat(calls).filteredOn(call -> call.path().endsWith("commit")).isNotEmpty().doesNotHaveDuplicates();
    }

    @Test
    void testNestedPartitionsAreListedLevelByLevel()
            throws IOException
    {
        Path table = nestedTable();
        String sql = "SELECT folder FROM %s JOIN (VALUES 1, 2) AS other (one) USING (one) WHERE ".formatted(nameOf(table));
        assertThat(listings(table, sql + "y = '1' AND m = '2' AND d = '3'", "y=1/m=2/d=3"))
                .containsExactlyInAnyOrder("listDirectories ", "listDirectories y=1", "listDirectories y=1/m=2", "listFiles y=1/m=2/d=3");
        assertThat(listings(table, sql + "y = '1' AND m = '1' AND d = '3'", "y=1/m=1", "y=1/m=1/d=3"))
                .containsExactlyInAnyOrder("listDirectories ", "listDirectories y=1", "listDirectories y=1/m=1", "listFiles y=1/m=1");
        assertThat(listings(table, "SELECT count(*) FROM " + nameOf(table), "28"))
                .containsExactlyInAnyOrder("listDirectories ", "listFiles y=1", "listFiles y=2", "listFiles y=3");
    }

    @Test
    void testNewCommitIsSeenAtOnce()
            throws IOException
    {
        Path copy = scratchCopy(TABLE);
        Path commit = CorpusFiles.filesUnder(copy.resolve(".hoodie/timeline")).stream().filter(path -> path.toString().endsWith(".deltacommit")).toList().getLast();
        Path aside = Files.move(commit, copy.resolve("aside"));
        String sql = "SELECT count(*) FROM %s WHERE id = 15".formatted(nameOf(copy));
        assertThat(SQL.query(sql).onlyValue()).isEqualTo("1");
        Files.move(aside, commit);
        assertThat(SQL.query(sql).onlyValue()).isEqualTo("0");
    }

    @Test
    void testSplitsDoNotGrowWithTheTimeline()
            throws IOException
    {
        Path copy = scratchCopy("v9_bucket");
        // Handmade commits that write nothing, after the table's own three
        List<List<String>> splits = new ArrayList<>();
        for (int commits = 4; commits <= 500; commits++) {
            Files.createFile(copy.resolve(".hoodie/timeline/%s_%<s.deltacommit".formatted(29990101000000000L + commits)));
            if (commits == 5 || commits == 500) {
                splits.add(serializedSplits(copy));
            }
        }
        assertThat(splits.getLast()).isNotEmpty().containsExactlyInAnyOrderElementsOf(splits.getFirst());
    }

    @Test
    void testHitRatesOnJmx()
            throws JMException
    {
        SqlClient client = SharedTrino.newCatalog(ImmutableMap.of("hudi.keys-follow-fields", "true"));
        IntStream.range(0, 2).forEach(_ -> client.query("SELECT * FROM " + TABLE));
        client.query("SELECT * FROM %s WHERE id IN (60, 160)".formatted(TABLE));
        client.query("SELECT * FROM %s WHERE id IN (61, 62, 63)".formatted(TABLE));
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        ObjectName caches = getOnlyElement(server.queryNames(new ObjectName("*:type=HudiCaches,name=%s,*".formatted(client.catalog())), null));
        for (String cache : ImmutableList.of("Metadata", "Index", "HfileBlock", "Merge")) {
            assertThat((double) server.getAttribute(caches, cache + ".HitRate")).as(cache).isStrictlyBetween(0.0, 1.0);
        }
    }

    private static List<Call> indexReads(Runnable query)
    {
        return STORAGE.callsOf(query).stream().filter(call -> kind(call).equals("read index")).toList();
    }

    private static List<String> listings(Path table, String sql, String... rows)
    {
        return STORAGE.callsOf(() -> assertThat(SQL.query(sql).lines()).containsExactlyInAnyOrder(rows)).stream()
                .filter(call -> call.method().startsWith("list") && kind(call).endsWith(" folder"))
                .map(call -> call.method() + " " + table.relativize(Path.of(call.path())))
                .toList();
    }

    /**
     * Handmade, with one row in each of 27 days, and one in a month's own folder. The commit that wrote them is archived.
     */
    private static Path nestedTable()
            throws IOException
    {
        Path table = Files.createDirectories(SharedTrino.WAREHOUSE.resolve("scratch/handmade_nested/.hoodie")).getParent();
        Files.writeString(table.resolve(".hoodie/hoodie.properties"),
                """
                hoodie.table.name=nested
                hoodie.table.type=COPY_ON_WRITE
                hoodie.table.version=6
                hoodie.timeline.layout.version=1
                hoodie.populate.meta.fields=false
                hoodie.table.partition.fields=y,m,d
                hoodie.table.keygenerator.class=org.apache.hudi.keygen.ComplexKeyGenerator
                hoodie.datasource.write.hive_style_partitioning=true
                """);
        Schema schema = SchemaBuilder.record("row").fields().optionalInt("one").optionalString("folder").optionalString("y").optionalString("m").optionalString("d").endRecord();
        Files.writeString(table.resolve(".hoodie/20.commit"), JsonCodec.jsonCodec(Object.class).toJson(ImmutableMap.of("extraMetadata", ImmutableMap.of("schema", schema.toString()))));
        List<String> numbers = ImmutableList.of("1", "2", "3");
        Map<String, List<String>> folders = new HashMap<>(Maps.uniqueIndex(Lists.cartesianProduct(numbers, numbers, numbers), day -> "y=%s/m=%s/d=%s".formatted(day.get(0), day.get(1), day.get(2))));
        folders.put("y=1/m=1", ImmutableList.of("1", "1", "3"));
        for (Map.Entry<String, List<String>> folder : folders.entrySet()) {
            Path partition = Files.createDirectories(table.resolve(folder.getKey()));
            List<String> day = folder.getValue();
            Map<String, Object> row = ImmutableMap.of("one", 1, "folder", folder.getKey(), "y", day.get(0), "m", day.get(1), "d", day.get(2));
            Files.createFile(partition.resolve(".hoodie_partition_metadata"));
            Files.write(partition.resolve("a_0-0-0_10.parquet"), HandmadeParquet.write(schema, ImmutableList.of(row), 1));
        }
        return table;
    }

    private static List<String> serializedSplits(Path table)
    {
        DistributedQueryRunner runner = SharedTrino.runner();
        return runner.inTransaction((Session session) -> {
            TableHandle handle = runner.getPlannerContext().getMetadata().getTableHandle(session, new QualifiedObjectName("hudi", "scratch", table.getFileName().toString())).orElseThrow();
            List<String> splits = new ArrayList<>();
            try (SplitSource source = runner.getSplitManager().getSplits(session, Span.getInvalid(), handle, DynamicFilter.EMPTY, Constraint.alwaysTrue())) {
                while (!source.isFinished()) {
                    getFutureValue(source.getNextBatch(100)).getSplits().forEach(split -> splits.add(JsonCodec.jsonCodec(HudiSplit.class).toJson((HudiSplit) split.getConnectorSplit())));
                }
            }
            return splits;
        });
    }

    private static Map<String, Integer> timelineAnd(String kind, int count, String otherKind, int otherCount)
    {
        return ImmutableMap.<String, Integer>builder().putAll(TIMELINE).put(kind, count).put(otherKind, otherCount).buildOrThrow();
    }

    private static Map<String, Integer> repeatedCalls(SqlClient client, String template)
    {
        String sql = template.formatted(TABLE);
        client.query(sql);
        return STORAGE.callsOf(() -> client.query(sql)).stream().collect(toImmutableMap(TestPlanningCalls::kind, _ -> 1, Integer::sum));
    }

    private static String kind(Call call)
    {
        String path = call.path();
        String file = ImmutableMap.of("/.hoodie/metadata", "index", "hoodie.properties", "properties", "/.hoodie", "timeline", ".parquet", "base", ".log.", "log").entrySet().stream()
                .filter(kind -> path.contains(kind.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse("folder");
        return call.method().replaceFirst("^read.*", "read") + " " + file;
    }
}
