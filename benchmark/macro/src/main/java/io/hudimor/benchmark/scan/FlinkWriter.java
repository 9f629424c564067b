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
package io.hudimor.benchmark.scan;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import static java.util.stream.Collectors.joining;

/**
 * Writes a table with a streaming job of Flink and Hudi 0.14, as a scenario of {@code testing/corpus/writer}. The load is compacted, and the updates stay in logs.
 */
final class FlinkWriter
{
    private static final String CREATE =
            """
            CREATE TABLE ${table} (id BIGINT PRIMARY KEY NOT ENFORCED, uuid STRING, part INT, supplier INT, quantity INT, price DECIMAL(12, 2), discount DECIMAL(12, 2), tax DECIMAL(12, 2),
                flag STRING, status STRING, shipped DATE, received DATE, `mode` STRING, note STRING, ts BIGINT, region STRING) PARTITIONED BY (region)
            WITH (${options}, 'table.type' = 'MERGE_ON_READ', 'precombine.field' = 'ts', 'hoodie.datasource.write.hive_style_partitioning' = 'true',
                'index.type' = 'BUCKET', 'hoodie.bucket.index.num.buckets' = '1', 'compaction.schedule.enabled' = 'false', 'compaction.async.enabled' = 'false')""";

    private FlinkWriter() {}

    static void write(BenchTable table)
            throws IOException, InterruptedException
    {
        Updates updates = table.shape().updates();
        List<String> statements = new ArrayList<>(List.of(CREATE, "!start", commit(table, "+I", 0, _ -> true), "!stop", "!compact", "!start"));
        for (int commit = 1; commit <= updates.commits(); commit++) {
            int version = commit;
            statements.add(commit(table, "+U", version, id -> updates.touches(id, version)));
        }
        statements.add(commit(table, "-D", GeneratedItem.DELETE_VERSION, GeneratedItem::isDeleted));
        HudiPrograms.runScenario(table, "flink", "0.14.0", "flink.FlinkCorpus", statements);
    }

    private static String commit(BenchTable table, String kind, int version, LongPredicate chosen)
    {
        return LongStream.range(0, table.rows()).filter(chosen).mapToObj(id -> kind + " " + json(table.item(id, version))).collect(joining("\n", "!commit\n", ""));
    }

    private static String json(Item item)
    {
        return Stream.of(Column.values()).map(item::get).map(value -> value instanceof BigDecimal ? value.toString() : "\"" + value + "\"").collect(joining(", ", "[", "]"));
    }
}
