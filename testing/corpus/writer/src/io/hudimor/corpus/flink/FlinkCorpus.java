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
package io.hudimor.corpus.flink;

import io.hudimor.corpus.Scenario;
import io.hudimor.corpus.Steps;
import io.hudimor.corpus.TableFolder;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * Writes tables with Hudi's Flink sink, on a mini cluster on loopback, and records what Flink's batch read returns.
 *
 * <pre>
 * write WAREHOUSE SCENARIO.sql...          runs each scenario into WAREHOUSE/NAME
 * both  WAREHOUSE OUT SCENARIO.sql...      the same, and writes OUT/NAME.json
 * </pre>
 */
public final class FlinkCorpus
{
    private FlinkCorpus() {}

    public static void main(String[] args)
            throws Exception
    {
        boolean records = args[0].equals("both");
        Steps steps = new Steps();
        MiniCluster cluster = startCluster();
        for (int index = records ? 3 : 2; index < args.length; index++) {
            Scenario scenario = Scenario.parse(Path.of(args[index]));
            TableFolder table = new TableFolder(Path.of(args[1], scenario.name()).toAbsolutePath());
            FlinkInterpreter interpreter = new FlinkInterpreter(cluster, scenario, table);
            steps.attempt("write", scenario.name(), () -> {
                try {
                    scenario.run(table, interpreter);
                }
                finally {
                    interpreter.stop();
                }
                if (records) {
                    Files.writeString(Files.createDirectories(Path.of(args[2])).resolve(scenario.name() + ".json"), interpreter.recordSnapshot());
                }
            });
            // An Error in Hudi's coordinator stops the whole cluster.
            if (!cluster.isRunning()) {
                cluster = startCluster();
            }
        }
        steps.exit();
    }

    private static MiniCluster startCluster()
            throws Exception
    {
        Configuration settings = Configuration.fromMap(Map.of(
                "rest.bind-port", "0",
                "taskmanager.memory.managed.size", "1024m",
                "heartbeat.timeout", "600000",
                "akka.ask.timeout", "120 s"));
        for (String address : new String[] {"jobmanager.bind-host", "jobmanager.rpc.address", "taskmanager.bind-host", "taskmanager.host", "rest.bind-address", "rest.address"}) {
            settings.setString(address, "127.0.0.1");
        }
        MiniCluster cluster = new MiniCluster(new MiniClusterConfiguration.Builder().setConfiguration(settings).setNumSlotsPerTaskManager(4).build());
        cluster.start();
        return cluster;
    }
}
