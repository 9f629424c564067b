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
package io.hudimor.peer.tpch;

import com.google.common.collect.ImmutableMap;
import io.hudimor.peer.table.PeerTable;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.client.HoodieJavaWriteClient;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.model.HoodieAvroIndexedRecord;
import org.apache.hudi.common.model.HoodieKey;
import org.apache.hudi.common.model.HoodieRecord;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Writes small TPC-H tables into the folder given as the argument. Only a right merge gives TPC-H's rows:
 * the base files have stale rows, which logs update, and surplus rows, which logs delete.
 */
public final class TpchWriter<E extends TpchEntity>
{
    private static final double TINY_SCALE = 0.01;
    private static final int STALE_ROW_INTERVAL = 3;
    private static final int SURPLUS_ROW_INTERVAL = 10;
    private static final long SURPLUS_KEY_OFFSET = 1_000_000;

    private final TpchTable<E> source;
    private final int version;
    private final Optional<String> partitionColumn;
    private final Schema schema;

    private TpchWriter(TpchTable<E> source, int version, Optional<String> partitionColumn)
    {
        this.source = source;
        this.version = version;
        this.partitionColumn = partitionColumn;
        this.schema = Schema.createRecord(source.getTableName(), null, "tpch", false, source.getColumns().stream()
                .map(column -> new Schema.Field(column.getSimplifiedColumnName(), avroType(column)))
                .toList());
    }

    public static void main(String[] arguments)
            throws IOException
    {
        Path folder = Path.of(arguments[0]);
        new TpchWriter<>(TpchTable.ORDERS, 9, Optional.of("orderpriority")).writeUnder(folder);
        new TpchWriter<>(TpchTable.CUSTOMER, 6, Optional.of("mktsegment")).writeUnder(folder);
        new TpchWriter<>(TpchTable.NATION, 8, Optional.empty()).writeUnder(folder);
        new TpchWriter<>(TpchTable.REGION, 9, Optional.empty()).writeUnder(folder);
    }

    private void writeUnder(Path folder)
            throws IOException
    {
        List<HoodieRecord<IndexedRecord>> inserts = new ArrayList<>();
        List<HoodieRecord<IndexedRecord>> updates = new ArrayList<>();
        List<HoodieKey> deletes = new ArrayList<>();
        int index = 0;
        for (E entity : source.createGenerator(TINY_SCALE, 1, 1)) {
            GenericRecord row = row(entity);
            if (index % STALE_ROW_INTERVAL == 0) {
                updates.add(record(row));
                row.put("comment", "stale");
            }
            inserts.add(record(row));
            if (index % SURPLUS_ROW_INTERVAL == 0) {
                row.put(0, (Long) row.get(0) + SURPLUS_KEY_OFFSET);
                inserts.add(record(row));
                deletes.add(key(row));
            }
            index++;
        }

        PeerTable table = PeerTable.create(folder.resolve(source.getTableName()), properties());
        try (HoodieJavaWriteClient<IndexedRecord> client = table.openWriteClient(schema)) {
            commit(client, instant -> client.insert(inserts, instant));
            commit(client, instant -> client.upsert(updates, instant));
            commit(client, instant -> client.delete(deletes, instant));
        }
    }

    private static void commit(HoodieJavaWriteClient<?> client, Function<String, List<WriteStatus>> write)
    {
        String instant = client.startCommit();
        PeerTable.commit(client, instant, write.apply(instant));
    }

    private Map<String, String> properties()
    {
        ImmutableMap.Builder<String, String> properties = ImmutableMap.<String, String>builder()
                .put("hoodie.write.table.version", String.valueOf(version))
                .put("hoodie.table.type", "MERGE_ON_READ")
                .put("hoodie.table.recordkey.fields", schema.getFields().getFirst().name())
                .put("hoodie.table.keygenerator.type", partitionColumn.isPresent() ? "SIMPLE_AVRO" : "NON_PARTITION_AVRO")
                .put("hoodie.datasource.write.hive_style_partitioning", "true")
                .put("hoodie.compaction.payload.class", "org.apache.hudi.common.model.OverwriteWithLatestAvroPayload")
                .put("hoodie.index.type", "SIMPLE")
                .put("hoodie.parquet.small.file.limit", "0");
        partitionColumn.ifPresent(column -> properties.put("hoodie.table.partition.fields", column));
        return properties.buildOrThrow();
    }

    private HoodieRecord<IndexedRecord> record(GenericRecord row)
    {
        return new HoodieAvroIndexedRecord(key(row), GenericData.get().deepCopy(schema, row));
    }

    private HoodieKey key(GenericRecord row)
    {
        return new HoodieKey(row.get(0).toString(), partitionColumn.map(column -> column + "=" + row.get(column)).orElse(""));
    }

    private GenericRecord row(E entity)
    {
        GenericRecord row = new GenericData.Record(schema);
        for (TpchColumn<E> column : source.getColumns()) {
            Object value = switch (column.getType().getBase()) {
                case IDENTIFIER -> column.getIdentifier(entity);
                case INTEGER -> column.getInteger(entity);
                case DATE -> column.getDate(entity);
                case DOUBLE -> column.getDouble(entity);
                case VARCHAR -> column.getString(entity);
            };
            row.put(column.getSimplifiedColumnName(), value);
        }
        return row;
    }

    private static Schema avroType(TpchColumn<?> column)
    {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> Schema.create(Schema.Type.LONG);
            case INTEGER -> Schema.create(Schema.Type.INT);
            case DATE -> LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
            case DOUBLE -> Schema.create(Schema.Type.DOUBLE);
            case VARCHAR -> Schema.create(Schema.Type.STRING);
        };
    }
}
