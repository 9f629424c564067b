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

import com.fasterxml.jackson.databind.ObjectMapper;
import io.hudimor.corpus.PlainLocalFileSystem;
import io.hudimor.corpus.Scenario;
import io.hudimor.corpus.Steps;
import io.hudimor.corpus.TableFolder;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.bridge.java.StreamTableEnvironment;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.runtime.typeutils.ExternalTypeInfo;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.Row;
import org.apache.flink.util.CloseableIterator;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

import static java.util.concurrent.TimeUnit.SECONDS;

final class FlinkInterpreter
        implements Scenario.Interpreter
{
    private final MiniCluster cluster;
    private final Scenario scenario;
    private final TableFolder table;
    private final TableEnvironment batch;
    private final List<String> definitions = new ArrayList<>();
    private final List<Map<String, Object>> versions = new ArrayList<>();
    private List<Object> expected;
    private StreamingJob job;

    FlinkInterpreter(MiniCluster cluster, Scenario scenario, TableFolder table)
            throws Exception
    {
        this.cluster = cluster;
        this.scenario = scenario;
        this.table = table;
        batch = StreamTableEnvironment.create(environment(), EnvironmentSettings.inBatchMode());
    }

    @Override
    public void execute(String command, String template)
            throws Exception
    {
        Path warehouse = table.path().getParent();
        String argument = template
                .replace("${options}", "'connector' = 'hudi', 'path' = 'file://%s', 'hoodie.embed.timeline.server' = 'false', 'hadoop.fs.file.impl' = '%s'".formatted(table.path(), PlainLocalFileSystem.class.getName()))
                .replace("${schema}", warehouse.getFileName().toString())
                .replace("${catalog}", warehouse.getParent().toString());
        switch (command) {
            case "!start" -> start(argument.isEmpty() ? "INSERT INTO " + scenario.name() + " SELECT * FROM feed" : argument);
            case "!feed" -> job.feed(FlinkRows.parse(argument, rowType()));
            case "!commit" -> {
                job.commit(FlinkRows.parse(argument, rowType()));
                recordVersion();
            }
            case "!services" -> job.finishServices();
            case "!stop" -> stop();
            case "!compact" -> OfflineCompaction.run(table, options());
            case "!expect" -> expected = FlinkRows.spell(FlinkRows.parse(argument, rowType()));
            case "INSERT", "UPDATE", "DELETE" -> {
                batch.executeSql(command + " " + argument).await(StreamingJob.PATIENCE.toSeconds() * 2, SECONDS);
                recordVersion();
            }
            default -> {
                batch.executeSql(command + " " + argument);
                definitions.add(command + " " + argument);
            }
        }
    }

    @Override
    public String recordSnapshot()
            throws Exception
    {
        String writer = "Flink " + scenario.header().get("writer");
        Map<String, Object> snapshot = new TreeMap<>(Map.of("read", "snapshot", "read_by", List.of(writer)));
        try {
            snapshot.put("rows", read("snapshot"));
        }
        catch (Exception failure) {
            snapshot.put("error", Steps.describe(failure));
        }
        if (expected != null && !expected.equals(snapshot.get("rows"))) {
            snapshot.put("flink_gave", snapshot.containsKey("error") ? snapshot.remove("error") : snapshot.get("rows"));
            snapshot.put("rows", expected);
            snapshot.put("read_by", List.of("statements"));
        }
        List<Map<String, Object>> reads = new ArrayList<>(List.of(snapshot));
        if (scenario.list("reads").contains("read_optimized")) {
            reads.add(new TreeMap<>(Map.of("read", "read_optimized", "rows", read("read_optimized"))));
        }
        reads.addAll(versions);
        Map<String, Object> recording = scenario.recording(table, FlinkRows.columns(rowType()), reads);
        recording.put("writer", writer);
        return new ObjectMapper().writeValueAsString(recording);
    }

    void stop()
            throws Exception
    {
        if (job != null) {
            job.cancel();
        }
        job = null;
    }

    private void start(String insert)
            throws Exception
    {
        StreamExecutionEnvironment environment = environment();
        environment.enableCheckpointing(Duration.ofDays(365).toMillis());
        StreamTableEnvironment streaming = StreamTableEnvironment.create(environment);
        definitions.forEach(streaming::executeSql);
        Schema.Builder columns = Schema.newBuilder().fromRowDataType(rowType());
        schema().getPrimaryKey().ifPresent(key -> columns.primaryKey(key.getColumns()));
        boolean updates = scenario.statements().stream().flatMap(String::lines).anyMatch(line -> line.matches("\\s*(-U|\\+U|-D) .*"));
        streaming.createTemporaryView("feed", streaming.fromChangelogStream(
                environment.addSource(new Feed(), ExternalTypeInfo.<Row>of(rowType())),
                columns.build(),
                updates ? ChangelogMode.all() : ChangelogMode.insertOnly()));
        Feed.ROWS.clear();
        job = new StreamingJob(cluster, streaming.executeSql(insert).getJobClient().orElseThrow().getJobID(), table);
    }

    private StreamExecutionEnvironment environment()
            throws Exception
    {
        return new StreamExecutionEnvironment(Configuration.fromMap(Map.of(
                "execution.target", "remote",
                "rest.address", "127.0.0.1",
                "rest.port", String.valueOf(cluster.getRestAddress().get().getPort()),
                "parallelism.default", "1",
                "restart-strategy", "none",
                "table.exec.resource.default-parallelism", "1",
                "execution.batch.adaptive.auto-parallelism.enabled", "false",
                "jobmanager.scheduler", "Ng")));
    }

    private void recordVersion()
            throws Exception
    {
        if (scenario.list("reads").contains("as_of")) {
            List<TableFolder.Commit> commits = table.commits();
            versions.add(new TreeMap<>(Map.of("read", "as_of", "instant", commits.get(commits.size() - 1).requested(), "rows", read("snapshot"))));
        }
    }

    private List<Object> read(String queryType)
            throws Exception
    {
        List<Row> rows = new ArrayList<>();
        try (CloseableIterator<Row> result = batch.executeSql("SELECT * FROM %s /*+ OPTIONS('hoodie.datasource.query.type' = '%s') */".formatted(scenario.name(), queryType)).collect()) {
            result.forEachRemaining(rows::add);
        }
        return FlinkRows.spell(rows);
    }

    private Map<String, String> options()
            throws Exception
    {
        return batch.getCatalog(batch.getCurrentCatalog()).orElseThrow().getTable(new ObjectPath(batch.getCurrentDatabase(), scenario.name())).getOptions();
    }

    private ResolvedSchema schema()
    {
        return batch.from(scenario.name()).getResolvedSchema();
    }

    private DataType rowType()
    {
        return schema().toPhysicalRowDataType();
    }
}
