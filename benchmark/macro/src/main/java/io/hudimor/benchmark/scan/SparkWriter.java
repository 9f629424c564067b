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
import java.util.ArrayList;
import java.util.List;

/**
 * Writes a table with Hudi's Spark writer, as a scenario of {@code testing/corpus/writer}.
 */
final class SparkWriter
{
    private static final String OPTIONS = String.join(
            " ",
            "hoodie.datasource.write.table.type=MERGE_ON_READ",
            "hoodie.datasource.write.precombine.field=ts",
            "hoodie.datasource.write.partitionpath.field=region",
            "hoodie.datasource.write.hive_style_partitioning=true",
            "hoodie.bulkinsert.sort.mode=PARTITION_SORT",
            "hoodie.parquet.max.file.size=1073741824",
            "hoodie.parquet.small.file.limit=0",
            "hoodie.compact.inline=false");

    private SparkWriter() {}

    static void write(BenchTable table)
            throws IOException, InterruptedException
    {
        String engine = table.shape() == Shape.LANCE ? "spark,lance" : "spark";
        HudiPrograms.runScenario(table, engine, table.shape() == Shape.V6_UUID ? "0.15.0" : "1.2.0", "spark.SparkCorpus", statements(table));
    }

    private static List<String> statements(BenchTable table)
    {
        String merging = switch (table.shape()) {
            case V6_UUID -> "hoodie.datasource.write.payload.class=org.apache.hudi.common.model.OverwriteWithLatestAvroPayload";
            case USER_PAYLOAD -> "hoodie.write.record.merge.mode=CUSTOM hoodie.datasource.write.payload.class=io.hudimor.corpus.example.SummingPayload hoodie.write.record.positions=false";
            case LANCE -> "hoodie.write.record.merge.mode=EVENT_TIME_ORDERING hoodie.table.base.file.format=LANCE hoodie.base.file.format=LANCE "
                    + "hoodie.write.record.merge.custom.implementation.classes=org.apache.hudi.DefaultSparkRecordMerger";
            default -> "hoodie.write.record.merge.mode=EVENT_TIME_ORDERING hoodie.write.record.positions=" + (table.shape() == Shape.POSITIONS);
        };
        Updates updates = table.shape().updates();
        List<String> statements = new ArrayList<>();
        statements.add("!options %s hoodie.datasource.write.recordkey.field=%s %s".formatted(OPTIONS, table.key().fieldName(), merging));
        statements.add(statement(table, "bulk_insert", 0, String.valueOf(GeneratedItem.LOAD_TIME), "true"));
        for (int version = 1; version <= updates.commits(); version++) {
            String time = "if(pmod(hash(id, 98), 10) = 0, %s, %s)".formatted(GeneratedItem.LATE_TIME, GeneratedItem.LOAD_TIME + version);
            statements.add(statement(table, "upsert", version, time, "pmod(hash(id, 99, %s), %s) = 0".formatted(version, updates.oneIn())));
        }
        statements.add(statement(table, "delete", updates.commits() + 1, "200", "pmod(hash(id, 97), 100) = 0"));
        return statements;
    }

    private static String statement(BenchTable table, String operation, int version, String time, String condition)
    {
        String rows = GeneratedItem.sparkQuery(table.rows(), version, table.regions(), time, condition);
        // The example payload sums this column, and takes the others from the later row.
        return "!write %s %s".formatted(operation, table.shape() == Shape.USER_PAYLOAD ? "SELECT *, 1L hits FROM (%s)".formatted(rows) : rows);
    }
}
