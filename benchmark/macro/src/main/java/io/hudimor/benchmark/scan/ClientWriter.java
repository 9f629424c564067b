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

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import io.hudimor.peer.table.PeerTable;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.client.HoodieJavaWriteClient;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.HoodieAvroIndexedRecord;
import org.apache.hudi.common.model.HoodieEmptyRecord;
import org.apache.hudi.common.model.HoodieKey;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieRecord.HoodieRecordType;
import org.apache.hudi.common.model.HoodieRecordLocation;
import org.apache.hudi.common.util.Option;

import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

/**
 * Writes a table with Hudi's Java client. Updates are given their file group, which spares the index's look-up.
 */
final class ClientWriter
{
    private static final int MANY_COLUMNS = 200;
    private static final Updates STREAMED = new Updates(BenchTable.STREAMED_COMMITS, 1000, false);

    private final BenchTable table;
    private final ItemRecords wholeRecords;
    private final Map<String, HoodieRecordLocation> fileGroups = new HashMap<>();

    ClientWriter(BenchTable table)
    {
        this.table = requireNonNull(table, "table is null");
        this.wholeRecords = new ItemRecords(EnumSet.allOf(Column.class), table.shape() == Shape.MANY_COLUMNS ? MANY_COLUMNS - Column.values().length : 0, table.isNested());
    }

    void write()
            throws IOException
    {
        Updates updates = table.shape().updates();
        PeerTable target = PeerTable.create(table.location(), properties());
        try (HoodieJavaWriteClient<IndexedRecord> client = target.openWriteClient(wholeRecords.schema())) {
            if (table.shape() == Shape.LOG_ONLY) {
                loadLogs(client);
            }
            else {
                loadBaseFiles(client);
            }
            update(target, updates);
            if (updates.thenDeletes()) {
                append(client, GeneratedItem::isDeleted, id -> new HoodieEmptyRecord<>(key(id), HoodieRecordType.AVRO));
            }
            for (int commit = 0; table.shape() == Shape.STREAMING && commit < BenchTable.STREAMED_COMMITS; commit++) {
                int version = updates.commits() + 1 + commit;
                append(client, id -> STREAMED.touches(id, version) && !GeneratedItem.isDeleted(id), id -> record(wholeRecords, id, table.latestVersion(id)));
            }
            if (table.shape() == Shape.COMPACTED) {
                client.compact(client.scheduleCompaction(Option.empty()).get(), true);
            }
        }
    }

    private Map<String, String> properties()
    {
        return ImmutableMap.<String, String>builder()
                .put("hoodie.write.table.version", "9")
                .put("hoodie.table.type", "MERGE_ON_READ")
                .put("hoodie.table.recordkey.fields", table.isNested() ? "id,region" : "id")
                .put("hoodie.table.ordering.fields", "ts")
                .put("hoodie.table.partition.fields", "region")
                .put("hoodie.table.keygenerator.type", table.isNested() ? "COMPLEX_AVRO" : "SIMPLE_AVRO")
                .put("hoodie.parquet.compression.codec", table.isNested() ? "zstd" : "snappy")
                .put("hoodie.datasource.write.hive_style_partitioning", "true")
                .put("hoodie.record.merge.mode", "EVENT_TIME_ORDERING")
                .put("hoodie.index.type", "SIMPLE")
                .put("hoodie.bulkinsert.sort.mode", "NONE")
                .put("hoodie.write.record.positions", "false")
                .put("hoodie.parquet.max.file.size", String.valueOf(1L << 40))
                .put("hoodie.compact.inline.max.delta.commits", "1")
                .put("hoodie.logfile.data.block.format", table.shape() == Shape.PARQUET_LOGS ? "parquet" : "avro")
                .buildOrThrow();
    }

    private void loadBaseFiles(HoodieJavaWriteClient<IndexedRecord> client)
    {
        // Region by region, since the writer starts a file whenever the partition changes
        List<Integer> ids = Ints.asList(IntStream.range(0, table.regions())
                .flatMap(region -> IntStream.iterate(region, id -> id < table.rows(), id -> id + table.regions()))
                .toArray());
        String instant = client.startCommit();
        List<WriteStatus> statuses = client.bulkInsert(Lists.transform(ids, id -> record(wholeRecords, id, 0)), instant);
        PeerTable.commit(client, instant, statuses);
        checkState(statuses.size() == table.regions(), "Hudi wrote %s file groups", statuses.size());
        statuses.forEach(status -> fileGroups.put(status.getPartitionPath(), new HoodieRecordLocation(instant, status.getFileId())));
    }

    private void loadLogs(HoodieJavaWriteClient<IndexedRecord> client)
    {
        for (int region = 0; region < table.regions(); region++) {
            // "I" is how Hudi's Flink writer marks records that open a file group
            fileGroups.put(BenchTable.partition(region), new HoodieRecordLocation("I", FSUtils.createNewFileId(FSUtils.createNewFileIdPfx(), 0)));
        }
        append(client, _ -> true, id -> record(wholeRecords, id, 0));
    }

    private void update(PeerTable target, Updates updates)
    {
        boolean partial = table.shape() == Shape.PARTIAL_UPDATES;
        ItemRecords records = partial ? new ItemRecords(BenchTable.PARTIAL_COLUMNS, 0, false) : wholeRecords;
        // The option by which Spark's MERGE INTO asks for partial blocks
        PeerTable configured = partial ? target.withProperty("hoodie.write.partial.update.schema", records.schema().toString()) : target;
        try (HoodieJavaWriteClient<IndexedRecord> client = configured.openWriteClient(wholeRecords.schema())) {
            IntStream.rangeClosed(1, updates.commits())
                    .forEach(version -> append(client, id -> updates.touches(id, version), id -> record(records, id, version)));
        }
    }

    private void append(HoodieJavaWriteClient<IndexedRecord> client, IntPredicate chosen, IntFunction<HoodieRecord<IndexedRecord>> records)
    {
        List<HoodieRecord<IndexedRecord>> located = IntStream.range(0, table.rows()).filter(chosen).mapToObj(records).collect(toCollection(ArrayList::new));
        if (located.isEmpty()) {
            return;
        }
        located.forEach(record -> record.setCurrentLocation(fileGroups.get(record.getPartitionPath())));
        String instant = client.startCommit();
        client.transitionInflight(instant);
        PeerTable.commit(client, instant, client.upsertPreppedRecords(located, instant));
    }

    private HoodieRecord<IndexedRecord> record(ItemRecords records, int id, int version)
    {
        return new HoodieAvroIndexedRecord(key(id), records.toRecord(table.item(id, version)));
    }

    private HoodieKey key(int id)
    {
        String key = table.isNested() ? "id:%s,region:%s".formatted(id, GeneratedItem.region(id % table.regions())) : String.valueOf(id);
        return new HoodieKey(key, BenchTable.partition(id % table.regions()));
    }
}
