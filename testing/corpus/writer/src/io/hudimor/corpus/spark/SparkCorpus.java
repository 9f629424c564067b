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
import io.hudimor.corpus.PlainLocalFileSystem;
import io.hudimor.corpus.Scenario;
import io.hudimor.corpus.Steps;
import io.hudimor.corpus.TableFolder;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Writes tables with Hudi's Spark writer and records what Hudi's Spark reader returns.
 *
 * <pre>
 * write  WAREHOUSE SCENARIO.sql...          runs each scenario into WAREHOUSE/NAME
 * record WAREHOUSE OUT SCENARIO.sql...      reads each table and writes OUT/NAME.json
 * both   WAREHOUSE OUT SCENARIO.sql...      one, then the other
 * </pre>
 */
public final class SparkCorpus
{
    private SparkCorpus() {}

    public static void main(String[] args)
            throws IOException
    {
        SparkSession root = SparkSession.builder().master("local[1]")
                .config("spark.ui.enabled", "false")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.hadoop.fs.file.impl", PlainLocalFileSystem.class.getName())
                .config("spark.broadcast.compress", "false")
                .config("spark.shuffle.compress", "false")
                .config("spark.sql.adaptive.enabled", "false")
                .config("spark.sql.shuffle.partitions", "1")
                .config("spark.sql.codegen.wholeStage", "false")
                .config("spark.sql.session.timeZone", "UTC")
                .config("spark.sql.warehouse.dir", Files.createTempDirectory("catalog").toString())
                .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
                .config("spark.kryo.registrator", "org.apache.spark.HoodieSparkKryoRegistrar")
                .config("spark.sql.extensions", "org.apache.spark.sql.hudi.HoodieSparkSessionExtension")
                .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.hudi.catalog.HoodieCatalog")
                .getOrCreate();
        List<String> kinds = args[0].equals("both") ? List.of("write", "record") : List.of(args[0]);
        Configuration hadoop = root.sparkContext().hadoopConfiguration();
        Configuration original = new Configuration(hadoop);
        Steps steps = new Steps();
        for (int index = kinds.contains("record") ? 3 : 2; index < args.length; index++) {
            Scenario scenario = Scenario.parse(Path.of(args[index]));
            TableFolder table = new TableFolder(Path.of(args[1], scenario.name()));
            for (String kind : kinds) {
                SparkSession spark = root.newSession();
                SparkSession.setActiveSession(spark);
                boolean passed = steps.attempt(kind, scenario.name(), () -> {
                    if (kind.equals("write")) {
                        scenario.run(table, new SparkInterpreter(spark, scenario, table));
                    }
                    else {
                        Path output = Files.createDirectories(Path.of(args[2])).resolve(scenario.name() + ".json");
                        new ObjectMapper().writeValue(output.toFile(), ReadRecorder.record(spark, scenario, table, false));
                    }
                });
                // Neither a scenario nor Hudi may leave settings behind for the next step.
                hadoop.clear();
                original.forEach(entry -> hadoop.set(entry.getKey(), entry.getValue()));
                if (!passed) {
                    break;
                }
            }
        }
        steps.exit();
    }
}
