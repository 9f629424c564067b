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
package io.hudimor.peer.large;

import com.google.common.collect.ImmutableMap;
import com.google.common.io.MoreFiles;
import io.hudimor.peer.row.Row;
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

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.AbstractList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.zip.CRC32;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * One file group of rows of about 200 bytes, each updated in every round, in logs without record positions.
 * Every value follows from the row number and the round, so the right answer needs no second reader.
 */
record LargeTable(int rows, int rounds)
{
    private static final String SCHEMA_NAME = "large";
    private static final int TEXT_BYTES = 80;
    private static final int LATE_ROW_INTERVAL = 10;
    // A prime above any row count, so that multiplying by it visits every row once, out of key order
    private static final long STRIDE = 2_654_435_761L;

    private static final Schema SCHEMA = SchemaBuilder.record("large").fields()
            .requiredString("id")
            .requiredLong("event_time")
            .requiredLong("amount")
            .requiredString("text")
            .endRecord();

    private static final Map<String, String> PROPERTIES = ImmutableMap.<String, String>builder()
            .put("hoodie.write.table.version", "9")
            .put("hoodie.table.type", "MERGE_ON_READ")
            .put("hoodie.table.recordkey.fields", "id")
            .put("hoodie.table.ordering.fields", "event_time")
            .put("hoodie.table.keygenerator.type", "NON_PARTITION_AVRO")
            .put("hoodie.record.merge.mode", "EVENT_TIME_ORDERING")
            .put("hoodie.index.type", "SIMPLE")
            .put("hoodie.bulkinsert.sort.mode", "NONE")
            .put("hoodie.write.record.positions", "false")
            .put("hoodie.parquet.max.file.size", String.valueOf(1L << 40))
            .buildOrThrow();

    LargeTable
    {
        checkArgument(rows > 0 && rounds > 0, "rows and rounds must be positive");
    }

    String name()
    {
        return "rows_%s_rounds_%s".formatted(rows, rounds);
    }

    String query()
    {
        return "SELECT count(*) row_count, sum(crc32(to_utf8(id || text))) checksum, sum(event_time) event_time, sum(amount) amount FROM %s.%s"
                .formatted(SCHEMA_NAME, name());
    }

    Row expectedAnswer()
    {
        long checksum = 0;
        long eventTime = 0;
        long amount = 0;
        for (long row = 0; row < rows; row++) {
            int winner = isLate(row, rounds) ? rounds - 1 : rounds;
            CRC32 crc = new CRC32();
            crc.update((key(row) + text(row, winner)).getBytes(UTF_8));
            checksum += crc.getValue();
            eventTime += winner;
            amount += amount(row, winner);
        }
        return new Row(ImmutableMap.of("row_count", (long) rows, "checksum", checksum, "event_time", eventTime, "amount", amount));
    }

    void writeIfAbsent(Path warehouse)
            throws IOException
    {
        Path location = warehouse.resolve(SCHEMA_NAME).resolve(name());
        if (Files.exists(location)) {
            return;
        }
        // Written aside, so that an interrupted run leaves nothing that would be reused
        Path unfinished = warehouse.resolve(".unfinished").resolve(name());
        if (Files.exists(unfinished)) {
            MoreFiles.deleteRecursively(unfinished, ALLOW_INSECURE);
        }
        System.out.println("Writing " + location);
        write(PeerTable.create(unfinished, PROPERTIES));
        Files.createDirectories(location.getParent());
        Files.move(unfinished, location);
    }

    private void write(PeerTable table)
    {
        try (HoodieJavaWriteClient<IndexedRecord> client = table.openWriteClient(SCHEMA)) {
            String baseInstant = client.startCommit();
            List<WriteStatus> base = client.bulkInsert(lazyRecords(row -> record(row, 0)), baseInstant);
            PeerTable.commit(client, baseInstant, base);
            checkState(base.size() == 1, "Hudi wrote %s file groups", base.size());
            HoodieRecordLocation fileGroup = new HoodieRecordLocation(baseInstant, base.getFirst().getFileId());

            for (int round = 1; round <= rounds; round++) {
                String instant = client.startCommit();
                client.transitionInflight(instant);
                PeerTable.commit(client, instant, client.upsertPreppedRecords(updates(round, fileGroup), instant));
            }
        }
    }

    private List<HoodieRecord<IndexedRecord>> updates(int round, HoodieRecordLocation fileGroup)
    {
        return lazyRecords(index -> {
            HoodieRecord<IndexedRecord> update = record((index * STRIDE + round) % rows, round);
            // With its location known, a record needs no index lookup
            update.setCurrentLocation(fileGroup);
            return update;
        });
    }

    private List<HoodieRecord<IndexedRecord>> lazyRecords(IntFunction<HoodieRecord<IndexedRecord>> records)
    {
        return new AbstractList<>()
        {
            @Override
            public HoodieRecord<IndexedRecord> get(int index)
            {
                return records.apply(index);
            }

            @Override
            public int size()
            {
                return rows;
            }
        };
    }

    private HoodieRecord<IndexedRecord> record(long row, int round)
    {
        String key = key(row);
        GenericRecord data = new GenericData.Record(SCHEMA);
        data.put("id", key);
        data.put("event_time", isLate(row, round) ? -1L : round);
        data.put("amount", amount(row, round));
        data.put("text", text(row, round));
        return new HoodieAvroIndexedRecord(new HoodieKey(key, ""), data);
    }

    /**
     * The last update of some rows loses the merge, so that taking the last log is a wrong answer.
     */
    private boolean isLate(long row, int round)
    {
        return round == rounds && row % LATE_ROW_INTERVAL == 0;
    }

    private static String key(long row)
    {
        return "key-" + HexFormat.of().toHexDigits(row);
    }

    private static long amount(long row, int round)
    {
        return row * 31 + round;
    }

    private static String text(long row, int round)
    {
        byte[] bytes = new byte[TEXT_BYTES];
        new SplittableRandom((row << Integer.SIZE) + round).nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
