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

import io.hudimor.corpus.Steps;
import org.apache.spark.sql.SparkSession;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

/**
 * Answers the queries of bin/bench with Hudi's Spark reader, on all cores.
 * Each line of input is a query on {@code t}, a tab, and the path of that table.
 */
public final class SparkQueries
{
    private SparkQueries() {}

    public static void main(String[] args)
            throws IOException
    {
        SparkSession spark = SparkSession.builder().master("local[*]")
                .config("spark.ui.enabled", "false")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.sql.shuffle.partitions", Runtime.getRuntime().availableProcessors())
                .config("spark.sql.warehouse.dir", Files.createTempDirectory("catalog").toString())
                .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
                .config("spark.kryo.registrator", "org.apache.spark.HoodieSparkKryoRegistrar")
                .config("spark.sql.extensions", "org.apache.spark.sql.hudi.HoodieSparkSessionExtension")
                .getOrCreate();
        System.out.println("READY " + ProcessHandle.current().pid());

        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        String loaded = "";
        for (String line = input.readLine(); line != null; line = input.readLine()) {
            String[] request = line.split("\t", 2);
            try {
                if (!request[1].equals(loaded)) {
                    spark.read().format("hudi").option("hoodie.datasource.query.type", "snapshot").load(request[1]).createOrReplaceTempView("t");
                    loaded = request[1];
                }
                System.out.println("ANSWER " + spark.sql(request[0]).collectAsList().stream().map(row -> row.mkString(",")).collect(joining(";")));
            }
            catch (Exception failure) {
                System.out.println("ANSWER " + Steps.describe(failure));
            }
        }
        System.exit(0);
    }
}
