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
package io.hudimor.peer.history;

import com.google.common.collect.ImmutableList;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.hudi.common.model.HoodieKey;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.util.HoodieRecordUtils;
import org.apache.hudi.common.util.OrderingValues;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.peer.history.TableDesign.KEY;
import static io.hudimor.peer.history.TableDesign.ORDERING;
import static io.hudimor.peer.history.TableDesign.PARTITION;
import static java.util.Objects.requireNonNull;

/**
 * Makes a table's records and evolves their schema. Keys and ordering values come from small ranges, so that they collide, tie and arrive late.
 */
final class RecordGenerator
{
    private static final String DELETED = "_hoodie_is_deleted";
    private static final String LABEL = "label";
    private static final List<String> REGIONS = ImmutableList.of("east", "north", "west");

    private final TableDesign design;
    private final Dice dice;
    // The columns that a merge looks at keep their types
    private final Map<String, ColumnType> controlColumns = new LinkedHashMap<>();
    private final Map<String, ColumnType> valueColumns = new LinkedHashMap<>();

    private int keyCount;
    private int clock;

    RecordGenerator(TableDesign design, Dice dice)
    {
        this.design = requireNonNull(design, "design is null");
        this.dice = requireNonNull(dice, "dice is null");

        controlColumns.put(KEY, ColumnType.STRING);
        controlColumns.put(PARTITION, ColumnType.STRING);
        controlColumns.put(ORDERING, design.orderingType());
        design.deleteMarker().ifPresent(marker -> controlColumns.put(marker.column(), ColumnType.STRING));
        if (design.merge() == MergeSetting.MYSQL_DEBEZIUM) {
            controlColumns.put("_event_seq", ColumnType.STRING);
            controlColumns.put("_event_bin_file", ColumnType.STRING);
            controlColumns.put("_event_pos", ColumnType.LONG);
        }
        if (design.merge() == MergeSetting.POSTGRES_DEBEZIUM) {
            controlColumns.put("_event_lsn", ColumnType.LONG);
        }

        valueColumns.put(DELETED, ColumnType.BOOLEAN);
        valueColumns.put(LABEL, ColumnType.STRING);
        valueColumns.put("amount", ColumnType.INT);
        valueColumns.put("ratio", ColumnType.FLOAT);
        addColumn();
        addColumn();
    }

    Schema schema()
    {
        SchemaBuilder.FieldAssembler<Schema> fields = SchemaBuilder.record("history").fields();
        controlColumns.forEach((name, type) -> fields.name(name).type(type.schema()).noDefault());
        valueColumns.forEach((name, type) -> fields.name(name).type().optional().type(type.schema()));
        return fields.endRecord();
    }

    void addColumn()
    {
        valueColumns.put("column_" + valueColumns.size(), dice.pick(ImmutableList.copyOf(ColumnType.values())));
    }

    void promoteColumn()
    {
        List<String> promotable = valueColumns.entrySet().stream()
                .filter(column -> !promotions(column.getKey(), column.getValue()).isEmpty())
                .map(Map.Entry::getKey)
                .collect(toImmutableList());
        if (!promotable.isEmpty()) {
            valueColumns.compute(dice.pick(promotable), (name, type) -> dice.pick(promotions(name, type)));
        }
    }

    private List<ColumnType> promotions(String name, ColumnType from)
    {
        return from.promotions().stream()
                // Other strings may once have been numbers, which Hudi cannot read as bytes
                .filter(to -> to != ColumnType.BYTES || name.equals(LABEL))
                // Hudi fails to combine the statistics of a column that is bytes in only some files
                .filter(to -> !design.hasColumnStats() || (from != ColumnType.BYTES && to != ColumnType.BYTES))
                .collect(toImmutableList());
    }

    /**
     * Keys that were never written before.
     */
    List<Integer> newKeys(int count)
    {
        keyCount += count;
        return IntStream.range(keyCount - count, keyCount).boxed().collect(toImmutableList());
    }

    /**
     * Distinct keys that were written before, though they may since have been deleted or rolled back.
     */
    List<Integer> usedKeys()
    {
        int odds = dice.between(1, 4);
        int certain = dice.between(0, keyCount - 1);
        return IntStream.range(0, keyCount).filter(key -> key == certain || dice.oneIn(odds)).boxed().collect(toImmutableList());
    }

    HoodieKey hoodieKey(int key)
    {
        return new HoodieKey("k" + key, design.partitionPath(region(key)));
    }

    List<HoodieRecord<Object>> records(List<Integer> keys, IntPredicate deleted)
    {
        clock++;
        Schema schema = schema();
        List<HoodieRecord<Object>> records = new ArrayList<>();
        for (int key : keys) {
            records.add(toHoodieRecord(hoodieKey(key), data(schema, key, deleted.test(key))));
        }
        return records;
    }

    private GenericRecord data(Schema schema, int key, boolean deleted)
    {
        GenericRecord data = new GenericData.Record(schema);
        // The range takes in zero, which on a delete with an int ordering field means "whatever the order"
        int eventTime = dice.between(-1, 3) + clock / 3;
        if (design.orderingType() == ColumnType.DECIMAL) {
            // Hudi's Avro reader compares decimals as unsigned bytes
            eventTime++;
        }
        for (Map.Entry<String, ColumnType> column : controlColumns.entrySet()) {
            data.put(column.getKey(), column.getValue().value(eventTime));
        }
        valueColumns.forEach((name, type) -> data.put(name, dice.oneIn(4) ? null : type.value(dice.between(-50, 950))));
        data.put(KEY, hoodieKey(key).getRecordKey());
        data.put(PARTITION, region(key));

        boolean marked = deleted && design.deleteMarker().isPresent() && !dice.oneIn(4);
        design.deleteMarker().ifPresent(marker -> data.put(marker.column(), marked ? marker.deleted() : marker.kept()));
        data.put(DELETED, deleted && !marked);

        if (design.merge() == MergeSetting.MYSQL_DEBEZIUM) {
            // Positions of one and of two digits, which order differently as text
            long position = 8L + eventTime;
            String file = "00000" + dice.between(1, 2);
            data.put("_event_bin_file", "binlog." + file);
            data.put("_event_pos", position);
            data.put("_event_seq", file + "." + position);
        }
        // Before version 9, Hudi 1.2.0 wrongly returns the placeholder itself
        if (design.merge() == MergeSetting.POSTGRES_DEBEZIUM && design.version() == 9 && valueColumns.get(LABEL) == ColumnType.STRING && dice.oneIn(3)) {
            data.put(LABEL, "__debezium_unavailable_value");
        }
        return data;
    }

    // Hudi's factory returns a raw type, as the kind of record depends on the payload class
    @SuppressWarnings("unchecked")
    private HoodieRecord<Object> toHoodieRecord(HoodieKey key, GenericRecord data)
    {
        Comparable<?> ordering = OrderingValues.create(design.orderingFields(), field -> (Comparable<?>) data.get(field));
        return HoodieRecordUtils.createHoodieRecord(data, ordering, key, design.merge().payloadClass(), false, null);
    }

    private static String region(int key)
    {
        return REGIONS.get(key % REGIONS.size());
    }
}
