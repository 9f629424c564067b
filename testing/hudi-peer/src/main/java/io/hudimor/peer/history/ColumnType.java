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
import com.google.common.collect.ImmutableMap;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.LongStream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.lang.Math.floorMod;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

enum ColumnType
{
    INT(Schema.create(Schema.Type.INT)),
    LONG(Schema.create(Schema.Type.LONG)),
    FLOAT(Schema.create(Schema.Type.FLOAT)),
    DOUBLE(Schema.create(Schema.Type.DOUBLE)),
    BOOLEAN(Schema.create(Schema.Type.BOOLEAN)),
    STRING(Schema.create(Schema.Type.STRING)),
    BYTES(Schema.create(Schema.Type.BYTES)),
    DATE(LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT))),
    TIMESTAMP_MILLIS(LogicalTypes.timestampMillis().addToSchema(Schema.create(Schema.Type.LONG))),
    TIMESTAMP_MICROS(LogicalTypes.timestampMicros().addToSchema(Schema.create(Schema.Type.LONG))),
    DECIMAL(LogicalTypes.decimal(10, 2).addToSchema(Schema.createFixed("decimal_value", null, null, 5))),
    ARRAY(SchemaBuilder.array().items().longType()),
    MAP(SchemaBuilder.map().values().intType()),
    STRUCT(SchemaBuilder.record("struct_value").fields().requiredInt("number").optionalString("text").endRecord());

    private final Schema schema;

    ColumnType(Schema schema)
    {
        this.schema = requireNonNull(schema, "schema is null");
    }

    Schema schema()
    {
        return schema;
    }

    /**
     * The same number always gives the same value.
     */
    Object value(int number)
    {
        return switch (this) {
            case INT, DATE -> number;
            case LONG -> (long) number;
            // Tenths are inexact in binary, which shows how a float is widened
            case FLOAT -> number / 10f;
            case DOUBLE -> number / 10d;
            case BOOLEAN -> number % 2 == 0;
            case STRING -> "é" + number;
            case BYTES -> ByteBuffer.wrap(("b" + number).getBytes(UTF_8));
            case TIMESTAMP_MILLIS -> 1_700_000_000_000L + number;
            case TIMESTAMP_MICROS -> 1_700_000_000_000_000L + number;
            case DECIMAL -> new Conversions.DecimalConversion().toFixed(BigDecimal.valueOf(number, 2), schema, schema.getLogicalType());
            case ARRAY -> LongStream.range(number, number + floorMod(number, 4)).boxed().collect(toImmutableList());
            case MAP -> number % 3 == 0 ? ImmutableMap.of() : ImmutableMap.of("first", number, "second", -number);
            case STRUCT -> {
                GenericRecord struct = new GenericData.Record(schema);
                struct.put("number", number);
                struct.put("text", number % 3 == 0 ? null : "s" + number);
                yield struct;
            }
        };
    }

    /**
     * What a writer may change this type to without schema-on-read.
     */
    List<ColumnType> promotions()
    {
        return switch (this) {
            case INT -> ImmutableList.of(LONG, FLOAT, DOUBLE, STRING);
            case LONG -> ImmutableList.of(FLOAT, DOUBLE, STRING);
            case FLOAT -> ImmutableList.of(DOUBLE, STRING);
            case DOUBLE, BYTES -> ImmutableList.of(STRING);
            case STRING -> ImmutableList.of(BYTES);
            case BOOLEAN, DATE, TIMESTAMP_MILLIS, TIMESTAMP_MICROS, DECIMAL, ARRAY, MAP, STRUCT -> ImmutableList.of();
        };
    }
}
