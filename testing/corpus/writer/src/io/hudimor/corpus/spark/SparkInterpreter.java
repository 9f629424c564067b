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

import com.fasterxml.jackson.databind.ObjectMapper;
import io.hudimor.corpus.Scenario;
import io.hudimor.corpus.TableFolder;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

final class SparkInterpreter
        implements Scenario.Interpreter
{
    private final SparkSession spark;
    private final Scenario scenario;
    private final TableFolder table;
    private final Map<String, String> options = new HashMap<>();
    private StructType columns;

    SparkInterpreter(SparkSession spark, Scenario scenario, TableFolder table)
    {
        this.spark = spark;
        this.scenario = scenario;
        this.table = table;
        spark.sql("SET hoodie.embed.timeline.server=false");
        options.put("hoodie.embed.timeline.server", "false");
        options.put("hoodie.table.name", scenario.name());
    }

    @Override
    public void execute(String command, String argument)
    {
        switch (command) {
            case "!options" -> options.putAll(Scenario.pairs(argument));
            case "!set" -> Scenario.pairs(argument).forEach((option, value) -> {
                options.put(option, value);
                spark.conf().set(option, value);
            });
            case "!columns" -> columns = StructType.fromDDL(argument);
            case "!hadoop" -> Scenario.pairs(argument).forEach(spark.sparkContext().hadoopConfiguration()::set);
            case "!write" -> {
                String[] parts = argument.split("\\s+", 2);
                write(parts[0], parts[1]);
            }
            case "!view" -> {
                String[] parts = argument.split("\\s+", 2);
                typed(spark.sql(parts[1]), columns).createOrReplaceTempView(parts[0]);
            }
            default -> spark.sql(command + " " + argument).collect();
        }
    }

    @Override
    public String recordSnapshot()
            throws IOException
    {
        SparkSession reader = spark.newSession();
        SparkSession.setActiveSession(reader);
        try {
            return new ObjectMapper().writeValueAsString(ReadRecorder.record(reader, scenario, table, true));
        }
        finally {
            SparkSession.setActiveSession(spark);
        }
    }

    private void write(String operation, String query)
    {
        Dataset<Row> rows = spark.sql(query);
        if (columns != null && query.startsWith("VALUES")) {
            rows = typed(rows, columns);
        }
        rows.coalesce(1).write().format("hudi")
                .option("path", table.path().toString())
                .options(options)
                .option("hoodie.datasource.write.operation", operation)
                .mode("append")
                .save();
    }

    /**
     * The same rows with exactly these names, types and nullability.
     */
    private static Dataset<Row> typed(Dataset<Row> rows, StructType columns)
    {
        String[] casts = new String[columns.size()];
        Arrays.setAll(casts, index -> "CAST(" + rows.columns()[index] + " AS " + columns.fields()[index].dataType().sql() + ")");
        return rows.sparkSession().createDataFrame(rows.selectExpr(casts).collectAsList(), columns);
    }
}
