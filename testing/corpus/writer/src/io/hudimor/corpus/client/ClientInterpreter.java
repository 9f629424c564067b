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
package io.hudimor.corpus.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.hudimor.corpus.Scenario;
import io.hudimor.corpus.TableFolder;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.hudi.client.HoodieJavaWriteClient;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.engine.EngineType;
import org.apache.hudi.common.model.EmptyHoodieRecordPayload;
import org.apache.hudi.common.model.HoodieAvroRecord;
import org.apache.hudi.common.model.HoodieKey;
import org.apache.hudi.common.model.HoodieOperation;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieRecordLocation;
import org.apache.hudi.common.model.HoodieRecordPayload;
import org.apache.hudi.config.HoodieWriteConfig;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/**
 * Keeps one file group in each partition. An insert starts it, and every other write appends to its log, as a streaming writer does.
 */
final class ClientInterpreter
        implements Scenario.Interpreter
{
    private static final ObjectMapper JSON = new ObjectMapper();

    private final TableFolder table;
    private final Properties options = new Properties();
    private final Map<String, HoodieRecordLocation> fileGroups = new HashMap<>();
    private Schema schema;

    ClientInterpreter(String name, TableFolder table)
    {
        this.table = table;
        options.putAll(Map.of(
                "hoodie.table.name", name,
                "hoodie.table.type", "MERGE_ON_READ",
                "hoodie.compaction.payload.class", "org.apache.hudi.common.model.DefaultHoodieRecordPayload",
                "hoodie.metadata.enable", "false",
                "hoodie.embed.timeline.server", "false",
                "hoodie.auto.commit", "false",
                // With the default index, Hudi 1.x would send inserts to a log and write no base file.
                "hoodie.index.type", "BLOOM",
                "hoodie.parquet.small.file.limit", "0"));
    }

    @Override
    public void execute(String command, String argument)
            throws Exception
    {
        switch (command) {
            case "!options" -> options.putAll(Scenario.pairs(argument));
            case "!fields" -> schema = new Schema.Parser().parse("{\"type\": \"record\", \"name\": \"entry\", \"fields\": [" + argument + "]}");
            case "!write" -> {
                String[] parts = argument.split("\\s+", 2);
                write(parts[0], JSON.readTree("[" + parts[1] + "]"));
            }
            default -> throw new IllegalArgumentException("unknown command " + command);
        }
    }

    private void write(String operation, JsonNode rows)
            throws Exception
    {
        if (!Files.exists(table.propertiesFile())) {
            Release.createTable(options, table.path().toString());
        }
        List<HoodieRecord<HoodieRecordPayload<?>>> records = new ArrayList<>();
        for (JsonNode row : rows) {
            records.add(record(operation, row));
        }
        HoodieWriteConfig config = HoodieWriteConfig.newBuilder()
                .withEngineType(EngineType.JAVA)
                .withPath(table.path().toString())
                .withProperties(options)
                .withSchema(schema.toString())
                .build();
        try (HoodieJavaWriteClient<HoodieRecordPayload<?>> client = new HoodieJavaWriteClient<>(Release.engineContext(), config)) {
            String instant = client.startCommit();
            List<WriteStatus> statuses = operation.equals("insert") ? client.insert(records, instant) : client.upsertPreppedRecords(records, instant);
            for (WriteStatus status : statuses) {
                if (status.hasErrors()) {
                    throw new IllegalStateException("records failed", status.getErrors().values().iterator().next());
                }
                fileGroups.putIfAbsent(status.getPartitionPath(), new HoodieRecordLocation(instant, status.getFileId()));
            }
            // An append of prepared records leaves this step to its caller.
            if (table.type().equals("MERGE_ON_READ") && !Files.exists(table.timeline().resolve(instant + ".deltacommit.inflight"))) {
                client.transitionInflight(instant);
            }
            client.commit(instant, statuses);
        }
    }

    private HoodieRecord<HoodieRecordPayload<?>> record(String operation, JsonNode row)
            throws ReflectiveOperationException
    {
        GenericRecord values = (GenericRecord) AvroValues.of(row, schema);
        String partitionField = options.getProperty("hoodie.table.partition.fields");
        // Records share the string, as they do in a real job, so that Kryo writes references to it.
        String partition = partitionField == null ? "" : values.get(partitionField).toString().intern();
        HoodieKey key = new HoodieKey(values.get(options.getProperty("hoodie.table.recordkey.fields")).toString(), partition);
        HoodieRecordPayload<?> payload = operation.equals("delete") ? new EmptyHoodieRecordPayload() : payload(values);
        HoodieOperation change = operation.equals("changes") ? HoodieOperation.fromName(row.get(schema.getFields().size()).asText()) : null;
        HoodieRecord<HoodieRecordPayload<?>> record = new HoodieAvroRecord<>(key, payload, change);
        if (!operation.equals("insert")) {
            record.unseal();
            record.setCurrentLocation(fileGroups.get(partition));
            record.seal();
        }
        return record;
    }

    private HoodieRecordPayload<?> payload(GenericRecord values)
            throws ReflectiveOperationException
    {
        return (HoodieRecordPayload<?>) Class.forName(options.getProperty("hoodie.compaction.payload.class"))
                .getConstructor(GenericRecord.class, Comparable.class)
                .newInstance(values, values.get(options.getProperty("hoodie.table.precombine.field")));
    }
}
