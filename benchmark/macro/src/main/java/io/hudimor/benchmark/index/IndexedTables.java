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
package io.hudimor.benchmark.index;

import com.google.common.collect.ImmutableMap;
import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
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
import org.apache.hudi.common.model.HoodieRecordLocation;
import org.apache.hudi.common.util.Option;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;

/**
 * The tables of the index benchmark, with one file group in each partition. Keys are hashes, so that their ranges prune nothing.
 */
final class IndexedTables
{
    static final int GROUPS = 200;
    static final int ROWS_PER_GROUP = 1_000;

    private static final int UPDATES_PER_GROUP = 50;
    // Just too few for Hudi to compact the metadata table, so that look-ups have logs to merge
    private static final int SMALL_COMMITS = 7;
    private static final int TEXT_BYTES = 80;
    private static final Schema SCHEMA = SchemaBuilder.record("indexed").fields().requiredString("id").requiredLong("ts").requiredString("text").requiredString("part").endRecord();
    private static final Map<String, String> PROPERTIES = ImmutableMap.<String, String>builder()
            .put("hoodie.write.table.version", "9")
            .put("hoodie.table.type", "MERGE_ON_READ")
            .put("hoodie.table.recordkey.fields", "id")
            .put("hoodie.table.partition.fields", "part")
            .put("hoodie.table.ordering.fields", "ts")
            .put("hoodie.table.keygenerator.type", "SIMPLE_AVRO")
            .put("hoodie.record.merge.mode", "EVENT_TIME_ORDERING")
            .put("hoodie.index.type", "SIMPLE")
            .put("hoodie.parquet.bloom.filter.enabled", "false")
            .put("hoodie.compact.inline.max.delta.commits", "1")
            .put("hoodie.metadata.enable", "true")
            .buildOrThrow();
    private static final Map<String, String> RECORD_INDEX = ImmutableMap.of("hoodie.metadata.global.record.level.index.enable", "true");

    private IndexedTables() {}

    static String key(int partition, int row)
    {
        return Hashing.murmur3_128().hashLong(((long) partition << Integer.SIZE) + row).toString();
    }

    static String partition(int partition)
    {
        return "p%04d".formatted(partition);
    }

    static void writeIfAbsent(Path schema)
            throws IOException
    {
        if (Files.exists(schema)) {
            return;
        }
        // Written aside, so that an interrupted run leaves nothing that would be reused
        Path unfinished = schema.resolveSibling(".unfinished");
        if (Files.exists(unfinished)) {
            MoreFiles.deleteRecursively(unfinished, ALLOW_INSECURE);
        }
        System.out.println("Writing " + schema);
        writeKeyed(unfinished);
        writePartitioned(unfinished, 200);
        writePartitioned(unfinished, 2_000);
        Files.move(unfinished, schema);
    }

    private static void writeKeyed(Path schema)
            throws IOException
    {
        PeerTable table = PeerTable.create(schema.resolve("keys_compacted"), ImmutableMap.<String, String>builder().putAll(PROPERTIES).putAll(RECORD_INDEX).buildOrThrow());
        try (HoodieJavaWriteClient<IndexedRecord> client = table.openWriteClient(SCHEMA)) {
            Map<String, HoodieRecordLocation> groups = insert(client, GROUPS, ROWS_PER_GROUP);
            update(client, groups, records(0, GROUPS, UPDATES_PER_GROUP, 1));
            copy(table.location(), schema.resolve("keys_with_logs"));
            client.compact(client.scheduleCompaction(Option.empty()).get(), true);
        }
    }

    private static void writePartitioned(Path schema, int partitions)
            throws IOException
    {
        try (HoodieJavaWriteClient<IndexedRecord> client = PeerTable.create(schema.resolve("partitions_" + partitions), PROPERTIES).openWriteClient(SCHEMA)) {
            Map<String, HoodieRecordLocation> groups = insert(client, partitions, 1);
            for (int commit = 1; commit <= SMALL_COMMITS; commit++) {
                update(client, groups, records(commit, commit + 1, 1, commit));
            }
        }
    }

    private static Map<String, HoodieRecordLocation> insert(HoodieJavaWriteClient<IndexedRecord> client, int partitions, int rows)
    {
        String instant = client.startCommit();
        List<WriteStatus> written = client.bulkInsert(records(0, partitions, rows, 0), instant);
        PeerTable.commit(client, instant, written);
        return written.stream().collect(toImmutableMap(WriteStatus::getPartitionPath, status -> new HoodieRecordLocation(instant, status.getFileId())));
    }

    private static void update(HoodieJavaWriteClient<IndexedRecord> client, Map<String, HoodieRecordLocation> groups, List<HoodieRecord<IndexedRecord>> updates)
    {
        // With its location known, a record needs no index lookup
        updates.forEach(update -> update.setCurrentLocation(groups.get(update.getPartitionPath())));
        String instant = client.startCommit();
        client.transitionInflight(instant);
        PeerTable.commit(client, instant, client.upsertPreppedRecords(updates, instant));
    }

    private static List<HoodieRecord<IndexedRecord>> records(int firstPartition, int endPartition, int rows, long version)
    {
        SplittableRandom random = new SplittableRandom(version);
        byte[] text = new byte[TEXT_BYTES];
        List<HoodieRecord<IndexedRecord>> records = new ArrayList<>();
        for (int index = firstPartition; index < endPartition; index++) {
            String partition = partition(index);
            for (int row = 0; row < rows; row++) {
                random.nextBytes(text);
                String key = key(index, row);
                GenericRecord data = new GenericData.Record(SCHEMA);
                data.put("id", key);
                data.put("ts", version);
                data.put("text", HexFormat.of().formatHex(text));
                data.put("part", partition);
                records.add(new HoodieAvroIndexedRecord(new HoodieKey(key, partition), data));
            }
        }
        return records;
    }

    private static void copy(Path from, Path to)
            throws IOException
    {
        for (Path file : MoreFiles.fileTraverser().depthFirstPreOrder(from)) {
            Files.copy(file, to.resolve(from.relativize(file)));
        }
    }
}
