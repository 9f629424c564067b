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
package io.hudimor.corpus.spark;

import io.hudimor.corpus.Scenario;
import io.hudimor.corpus.Steps;
import io.hudimor.corpus.TableFolder;
import io.hudimor.corpus.TableFolder.Commit;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructField;

import java.io.IOException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Asks Hudi's Spark reader for every read that a scenario names.
 */
final class ReadRecorder
{
    private ReadRecorder() {}

    static Map<String, Object> record(SparkSession spark, Scenario scenario, TableFolder table, boolean snapshotOnly)
            throws IOException
    {
        spark.conf().set("spark.sql.datetime.java8API.enabled", "true");
        spark.conf().set("hoodie.schema.on.read.enable", scenario.list("tags").contains("schema-on-read"));
        Map<String, String> always = scenario.header().containsKey("read-options") ? Scenario.pairs(scenario.header().get("read-options")) : Map.of();
        always.forEach(spark.conf()::set);
        always.forEach(spark.sparkContext().hadoopConfiguration()::set);
        List<StructField> columns = Stream.of(spark.read().format("hudi").load(table.path().toString()).schema().fields())
                .filter(field -> scenario.records(field.name()))
                .toList();
        List<String> names = columns.stream().map(StructField::name).toList();
        List<Commit> commits = table.commits();
        String queryType = "hoodie.datasource.query.type";

        List<Map<String, Object>> reads = new ArrayList<>();
        reads.add(read(spark, table, names, Map.of("read", "snapshot"), Map.of()));
        if (!snapshotOnly && table.type().equals("MERGE_ON_READ")) {
            reads.add(read(spark, table, names, Map.of("read", "read_optimized"), Map.of(queryType, "read_optimized")));
        }
        if (scenario.list("reads").contains("as_of")) {
            for (Commit commit : commits) {
                reads.add(read(spark, table, names, Map.of("read", "as_of", "instant", commit.requested()), Map.of("as.of.instant", commit.requested())));
            }
        }
        List<String> ends = commits.stream().map(Commit::completed).sorted().toList();
        for (int index = 1; index < ends.size(); index++) {
            for (String until : new TreeSet<>(List.of(ends.get(index), ends.get(ends.size() - 1)))) {
                String after = ends.get(index - 1);
                // Releases differ on whether the start is inclusive; one past it means "after" in all of them.
                Map<String, String> range = new HashMap<>(Map.of(
                        queryType, "incremental",
                        "hoodie.datasource.read.begin.instanttime", after.length() < 17 ? after : nextMillisecond(after),
                        "hoodie.datasource.read.end.instanttime", until));
                if (scenario.list("reads").contains("incremental")) {
                    reads.add(read(spark, table, names, Map.of("read", "incremental", "after", after, "until", until), range));
                }
                if (scenario.list("reads").contains("cdc")) {
                    range.put("hoodie.datasource.query.incremental.format", "cdc");
                    reads.add(read(spark, table, List.of("op", "ts_ms", "before", "after"), Map.of("read", "cdc", "after", after, "until", until), range));
                }
            }
        }

        return scenario.recording(table, columns.stream().map(field -> List.of(field.name(), TrinoSpelling.type(field.dataType()))).toList(), reads);
    }

    /**
     * One read, with the columns of {@code names} that it has; an older schema can lack some.
     */
    private static Map<String, Object> read(SparkSession spark, TableFolder table, List<String> names, Map<String, String> what, Map<String, String> options)
    {
        Map<String, Object> read = new LinkedHashMap<>(new TreeMap<>(what));
        try {
            Dataset<Row> data = spark.read().format("hudi").options(options).load(table.path().toString());
            List<String> present = names.stream().filter(List.of(data.columns())::contains).toList();
            if (!present.equals(names) || what.get("read").equals("cdc")) {
                read.put("columns", present);
            }
            read.put("rows", data.collectAsList().stream()
                    .map(row -> present.stream().map(name -> TrinoSpelling.value(row.getAs(name))).toList())
                    .sorted(Comparator.comparing(Object::toString))
                    .toList());
        }
        catch (Throwable failure) {
            read.put("error", Steps.describe(failure));
        }
        return read;
    }

    private static String nextMillisecond(String instant)
    {
        DateTimeFormatter format = DateTimeFormatter.ofPattern("uuuuMMddHHmmssSSS");
        return LocalDateTime.parse(instant, format).plusNanos(1_000_000).format(format);
    }
}
