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
package io.hudimor.peer.row;

import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.IndexedRecord;
import org.jspecify.annotations.Nullable;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;

public final class AvroRows
{
    private AvroRows() {}

    public static Row toRow(IndexedRecord record)
    {
        return new Row(fields(record));
    }

    private static Map<String, @Nullable Object> fields(IndexedRecord record)
    {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        for (Schema.Field field : record.getSchema().getFields()) {
            fields.put(field.name(), value(record.get(field.pos()), field.schema()));
        }
        return fields;
    }

    private static @Nullable Object value(@Nullable Object value, Schema declared)
    {
        Schema schema = declared.isUnion() ? declared.getTypes().stream().filter(type -> !type.isNullable()).findFirst().orElseThrow() : declared;
        LogicalType logicalType = schema.getLogicalType();
        return switch (value) {
            case null -> null;
            case IndexedRecord record -> fields(record);
            case Collection<?> elements -> elements.stream().map(element -> value(element, schema.getElementType())).toList();
            case Map<?, ?> map -> {
                Map<String, @Nullable Object> entries = new LinkedHashMap<>();
                map.forEach((key, entry) -> entries.put(key.toString(), value(entry, schema.getValueType())));
                yield entries;
            }
            case CharSequence text -> text.toString();
            case GenericFixed fixed when logicalType instanceof LogicalTypes.Decimal decimal -> new BigDecimal(new BigInteger(fixed.bytes()), decimal.getScale());
            case ByteBuffer buffer -> {
                byte[] bytes = new byte[buffer.remaining()];
                buffer.duplicate().get(bytes);
                yield HexFormat.of().formatHex(bytes);
            }
            case Integer days when logicalType instanceof LogicalTypes.Date -> LocalDate.ofEpochDay(days);
            case Long millis when logicalType instanceof LogicalTypes.TimestampMillis -> Instant.ofEpochMilli(millis);
            case Long micros when logicalType instanceof LogicalTypes.TimestampMicros -> Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
            default -> value;
        };
    }
}
