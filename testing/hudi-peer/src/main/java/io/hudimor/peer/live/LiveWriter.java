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
package io.hudimor.peer.live;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import io.hudimor.peer.table.PeerTable;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.client.HoodieJavaWriteClient;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.model.HoodieAvroIndexedRecord;
import org.apache.hudi.common.model.HoodieKey;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.util.Option;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

/**
 * Hudi's writer, driven by the soak test over the loopback port given as the second argument. Tables go in the folder given as the first.
 * A request is a line with a command, a table and any arguments. The answer is a line too, and for a write it holds the commit's requested and completion times.
 */
public final class LiveWriter
{
    private static final Schema SCHEMA = SchemaBuilder.record("live").fields()
            .requiredLong("id")
            .requiredString("part")
            .requiredLong("revision")
            .requiredString("note")
            .endRecord();
    private static final Map<String, String> PROPERTIES = ImmutableMap.<String, String>builder()
            .put("hoodie.table.type", "MERGE_ON_READ")
            .put("hoodie.table.recordkey.fields", "id")
            .put("hoodie.table.partition.fields", "part")
            .put("hoodie.table.keygenerator.type", "SIMPLE_AVRO")
            .put("hoodie.compaction.payload.class", "org.apache.hudi.common.model.OverwriteWithLatestAvroPayload")
            .put("hoodie.index.type", "SIMPLE")
            .put("hoodie.parquet.small.file.limit", "0")
            .put("hoodie.compact.inline.max.delta.commits", "1")
            .buildOrThrow();
    private static final String DONE = "done";

    private final Path folder;
    private final Map<String, PeerTable> tables = new HashMap<>();

    private LiveWriter(Path folder)
    {
        this.folder = folder;
    }

    public static void main(String[] arguments)
            throws IOException
    {
        LiveWriter writer = new LiveWriter(Path.of(arguments[0]));
        try (Socket socket = new Socket(InetAddress.ofLiteral("127.0.0.1"), Integer.parseInt(arguments[1]))) {
            BufferedReader requests = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
            PrintStream answers = new PrintStream(socket.getOutputStream(), true, UTF_8);
            for (String request = requests.readLine(); request != null; request = requests.readLine()) {
                List<String> words = Splitter.on(' ').splitToList(request);
                answers.println(writer.answer(words.get(0), words.get(1), words.subList(2, words.size())));
            }
        }
    }

    /**
     * @param arguments properties as {@code name=value}, or rows as {@code id,part,revision,note}
     */
    private String answer(String command, String name, List<String> arguments)
            throws IOException
    {
        if (command.equals("create")) {
            Map<String, String> properties = new HashMap<>(PROPERTIES);
            properties.putAll(Splitter.on(' ').withKeyValueSeparator('=').split(String.join(" ", arguments)));
            tables.put(name, PeerTable.create(folder.resolve(name), properties));
            return DONE;
        }
        PeerTable table = requireNonNull(tables.get(name), "table was not created");
        List<HoodieRecord<IndexedRecord>> records = arguments.stream().map(LiveWriter::record).collect(toCollection(ArrayList::new));
        try (HoodieJavaWriteClient<IndexedRecord> client = table.openWriteClient(SCHEMA)) {
            switch (command) {
                case "upsert" -> {
                    return commit(table, client, instant -> client.upsert(records, instant));
                }
                case "delete" -> {
                    List<HoodieKey> keys = records.stream().map(HoodieRecord::getKey).collect(toCollection(ArrayList::new));
                    return commit(table, client, instant -> client.delete(keys, instant));
                }
                case "schedule-compaction" -> client.scheduleCompaction(Option.empty());
                case "compact" -> client.compact(table.openMetaClient().getActiveTimeline().filterPendingCompactionTimeline().firstInstant().get().requestedTime(), true);
                case "clean" -> client.clean();
                case "archive" -> client.archive();
                default -> throw new IllegalArgumentException("Unknown command: " + command);
            }
        }
        return DONE;
    }

    private static String commit(PeerTable table, HoodieJavaWriteClient<?> client, Function<String, List<WriteStatus>> write)
    {
        String instant = client.startCommit();
        PeerTable.commit(client, instant, write.apply(instant));
        return instant + " " + table.openMetaClient().getCommitsTimeline().filterCompletedInstants()
                .filter(commit -> commit.requestedTime().equals(instant))
                .firstInstant().get()
                .getCompletionTime();
    }

    private static HoodieRecord<IndexedRecord> record(String text)
    {
        List<String> values = Splitter.on(',').splitToList(text);
        GenericRecord row = new GenericData.Record(SCHEMA);
        row.put("id", Long.parseLong(values.get(0)));
        row.put("part", values.get(1));
        row.put("revision", Long.parseLong(values.get(2)));
        row.put("note", values.get(3));
        return new HoodieAvroIndexedRecord(new HoodieKey(values.get(0), values.get(1)), row);
    }
}
