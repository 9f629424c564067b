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
package io.hudimor.benchmark.tpch;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.MultimapBuilder;
import io.hudimor.peer.table.PeerTable;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import org.apache.avro.Conversions;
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
import org.apache.hudi.common.model.HoodieRecordLocation;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static com.google.common.base.Preconditions.checkState;
import static java.util.stream.Collectors.joining;

/**
 * Writes a TPC-H table with Hudi's Java client. In a partitioned one, 1% of the base rows have a wrong comment, which a log corrects.
 */
final class HudiTpchTable<E extends TpchEntity>
{
    static final String STALE = "stale";

    private static final Schema DECIMAL = LogicalTypes.decimal(12, 2).addToSchema(Schema.createFixed("amount", null, "tpch", 6));
    private static final Map<String, String> DATE_COLUMNS = ImmutableMap.of("lineitem", "l_shipdate", "orders", "o_orderdate");
    private static final Map<String, String> SECOND_KEYS = ImmutableMap.of("lineitem", "l_linenumber", "partsupp", "ps_suppkey");
    private static final int ROWS_PER_UPDATE = 100;

    private final TpchTable<E> source;
    private final Schema schema;
    private final List<String> keyFields = new ArrayList<>();

    HudiTpchTable(TpchTable<E> source)
    {
        this.source = source;
        this.schema = Schema.createRecord(source.getTableName(), null, "tpch", false, source.getColumns().stream().map(column -> new Schema.Field(column.getColumnName(), type(column))).toList());
        keyFields.add(schema.getFields().getFirst().name());
        Optional.ofNullable(SECOND_KEYS.get(name())).ifPresent(keyFields::add);
    }

    String name()
    {
        return source.getTableName();
    }

    Optional<String> dateColumn()
    {
        return Optional.ofNullable(DATE_COLUMNS.get(name()));
    }

    String columns()
    {
        return schema.getFields().stream().map(Schema.Field::name).collect(joining(", "));
    }

    String commentColumn()
    {
        return schema.getFields().getLast().name();
    }

    void write(Path location, double scale)
            throws IOException
    {
        // The writer starts a file whenever the partition changes.
        ListMultimap<String, E> byPartition = MultimapBuilder.treeKeys().arrayListValues().build();
        source.createGenerator(scale, 1, 1).forEach(entity -> byPartition.put(partition(entity), entity));
        List<E> rows = new ArrayList<>(byPartition.values());
        try (HoodieJavaWriteClient<IndexedRecord> client = PeerTable.create(location, properties()).openWriteClient(schema)) {
            String load = client.startCommit();
            List<WriteStatus> statuses = client.bulkInsert(Lists.transform(rows, entity -> record(entity, isUpdated(entity))), load);
            PeerTable.commit(client, load, statuses);
            if (dateColumn().isEmpty()) {
                return;
            }
            Map<String, HoodieRecordLocation> groups = new HashMap<>();
            statuses.forEach(status -> checkState(groups.put(status.getPartitionPath(), new HoodieRecordLocation(load, status.getFileId())) == null, "A partition has two file groups"));
            List<HoodieRecord<IndexedRecord>> updates = new ArrayList<>(rows.stream().filter(this::isUpdated).map(entity -> record(entity, false)).toList());
            updates.forEach(record -> record.setCurrentLocation(groups.get(record.getPartitionPath())));
            String update = client.startCommit();
            client.transitionInflight(update);
            PeerTable.commit(client, update, client.upsertPreppedRecords(updates, update));
        }
    }

    private boolean isUpdated(E entity)
    {
        return dateColumn().isPresent() && source.getColumn(commentColumn()).getString(entity).hashCode() % ROWS_PER_UPDATE == 0;
    }

    private Map<String, String> properties()
    {
        ImmutableMap.Builder<String, String> properties = ImmutableMap.<String, String>builder()
                .put("hoodie.write.table.version", "9")
                .put("hoodie.table.type", "MERGE_ON_READ")
                .put("hoodie.table.recordkey.fields", String.join(",", keyFields))
                .put("hoodie.table.keygenerator.type", dateColumn().isPresent() ? "COMPLEX_AVRO" : "NON_PARTITION_AVRO")
                .put("hoodie.datasource.write.hive_style_partitioning", "true")
                .put("hoodie.record.merge.mode", "COMMIT_TIME_ORDERING")
                .put("hoodie.index.type", "SIMPLE")
                .put("hoodie.bulkinsert.sort.mode", "NONE")
                .put("hoodie.write.record.positions", "false")
                .put("hoodie.write.complex.keygen.validation.enable", "false")
                // Iceberg's default
                .put("hoodie.parquet.compression.codec", "zstd");
        dateColumn().ifPresent(column -> properties.put("hoodie.table.partition.fields", column));
        return properties.buildOrThrow();
    }

    private String partition(E entity)
    {
        return dateColumn().map(column -> column + "=" + LocalDate.ofEpochDay(source.getColumn(column).getDate(entity))).orElse("");
    }

    private HoodieRecord<IndexedRecord> record(E entity, boolean isStale)
    {
        GenericRecord row = new GenericData.Record(schema);
        for (TpchColumn<E> column : source.getColumns()) {
            row.put(column.getColumnName(), switch (column.getType().getBase()) {
                case IDENTIFIER -> column.getIdentifier(entity);
                case INTEGER -> column.getInteger(entity);
                case DATE -> column.getDate(entity);
                case DOUBLE -> new Conversions.DecimalConversion().toFixed(BigDecimal.valueOf(Math.round(column.getDouble(entity) * 100), 2), DECIMAL, DECIMAL.getLogicalType());
                case VARCHAR -> column.getString(entity);
            });
        }
        if (isStale) {
            row.put(commentColumn(), STALE);
        }
        return new HoodieAvroIndexedRecord(new HoodieKey(keyFields.stream().map(field -> field + ":" + row.get(field)).collect(joining(",")), partition(entity)), row);
    }

    // Amounts are decimals, as in the specification, so that both connectors give exactly the same sums.
    private static Schema type(TpchColumn<?> column)
    {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> Schema.create(Schema.Type.LONG);
            case INTEGER -> Schema.create(Schema.Type.INT);
            case DATE -> LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
            case DOUBLE -> DECIMAL;
            case VARCHAR -> Schema.create(Schema.Type.STRING);
        };
    }
}
