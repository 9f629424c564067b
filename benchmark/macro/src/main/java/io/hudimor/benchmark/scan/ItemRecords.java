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

import com.google.common.collect.ImmutableList;
import org.apache.avro.Conversions;
import org.apache.avro.JsonProperties;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.GenericRecordBuilder;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;

import static java.lang.Math.toIntExact;

/**
 * Turns items into Avro records, with the types that Spark gives them, and back.
 */
final class ItemRecords
{
    private static final Schema DECIMAL = LogicalTypes.decimal(12, 2).addToSchema(Schema.createFixed("amount", null, "bench", 6));
    private static final Schema DATE = LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
    private static final Schema PARCEL = SchemaBuilder.record("parcel").fields().optionalInt("quantity").optionalString("mode").endRecord();
    private static final Conversions.DecimalConversion DECIMALS = new Conversions.DecimalConversion();
    private static final int FIRST_PADDING_SALT = 100;

    private final List<Column> columns;
    private final int padding;
    private final boolean isNested;
    private final Schema schema;

    /**
     * @param padding further columns, in the middle of the record, so that a reader of logs has to pass over them
     * @param isNested adds a struct and a list, which repeat some of the other columns
     */
    ItemRecords(Collection<Column> columns, int padding, boolean isNested)
    {
        this.isNested = isNested;
        this.columns = ImmutableList.copyOf(columns);
        this.padding = padding;
        List<Schema.Field> fields = new ArrayList<>();
        columns.forEach(column -> fields.add(optional(column.fieldName(), type(column))));
        for (int index = 0; index < padding; index++) {
            fields.add(columns.size() / 2 + index, optional("padding_" + index, Schema.create(isText(index) ? Schema.Type.STRING : Schema.Type.INT)));
        }
        if (isNested) {
            fields.add(optional("parcel", PARCEL));
            fields.add(optional("tags", Schema.createArray(Schema.create(Schema.Type.STRING))));
        }
        this.schema = Schema.createRecord("item", null, "bench", false, fields);
    }

    Schema schema()
    {
        return schema;
    }

    GenericRecord toRecord(GeneratedItem item)
    {
        GenericRecord record = new GenericData.Record(schema);
        for (Column column : columns) {
            record.put(column.fieldName(), switch (column) {
                case ID, TS -> item.number(column).longValue();
                case PART, SUPPLIER, QUANTITY -> item.number(column).intValue();
                case PRICE, DISCOUNT, TAX -> DECIMALS.toFixed(item.number(column), DECIMAL, DECIMAL.getLogicalType());
                case SHIPPED, RECEIVED -> toIntExact(item.date(column).toEpochDay());
                case UUID, FLAG, STATUS, MODE, NOTE, REGION -> item.text(column);
            });
        }
        for (int index = 0; index < padding; index++) {
            int value = item.pick(FIRST_PADDING_SALT + index, 1000);
            record.put(columns.size() / 2 + index, isText(index) ? "value " + value : value);
        }
        if (isNested) {
            record.put("parcel", new GenericRecordBuilder(PARCEL).set("quantity", record.get("quantity")).set("mode", record.get("mode")).build());
            record.put("tags", ImmutableList.of(record.get("flag"), record.get("status")));
        }
        return record;
    }

    static Item toItem(GenericRecord record)
    {
        return column -> switch (record.get(column.fieldName())) {
            case Integer day when column == Column.SHIPPED || column == Column.RECEIVED -> LocalDate.ofEpochDay(day);
            case Integer number -> BigDecimal.valueOf(number);
            case Long number -> BigDecimal.valueOf(number);
            case GenericFixed fixed -> DECIMALS.fromFixed(fixed, DECIMAL, DECIMAL.getLogicalType());
            case CharSequence text -> text.toString();
            case Object converted -> converted;
        };
    }

    private static boolean isText(int paddingIndex)
    {
        return paddingIndex % 4 == 0;
    }

    private static Schema type(Column column)
    {
        return switch (column) {
            case ID, TS -> Schema.create(Schema.Type.LONG);
            case PART, SUPPLIER, QUANTITY -> Schema.create(Schema.Type.INT);
            case PRICE, DISCOUNT, TAX -> DECIMAL;
            case SHIPPED, RECEIVED -> DATE;
            case UUID, FLAG, STATUS, MODE, NOTE, REGION -> Schema.create(Schema.Type.STRING);
        };
    }

    private static Schema.Field optional(String name, Schema type)
    {
        return new Schema.Field(name, Schema.createUnion(Schema.create(Schema.Type.NULL), type), null, JsonProperties.NULL_VALUE);
    }
}
