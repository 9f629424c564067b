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
package io.hudimor.corpus.client;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.util.Utf8;

import java.nio.ByteBuffer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

/**
 * Avro values from JSON. A record is an array of its fields, and bytes are a string of one character each.
 */
final class AvroValues
{
    private AvroValues() {}

    static Object of(JsonNode value, Schema schema)
    {
        if (value.isNull()) {
            return null;
        }
        return switch (schema.getType()) {
            case UNION -> of(value, schema.getTypes().stream().filter(branch -> branch.getType() != Schema.Type.NULL).findFirst().orElseThrow());
            case BOOLEAN -> value.booleanValue();
            case INT -> value.intValue();
            case LONG -> value.longValue();
            case FLOAT -> value.floatValue();
            case DOUBLE -> value.doubleValue();
            case STRING -> "String".equals(schema.getProp("avro.java.string")) ? value.textValue() : new Utf8(value.textValue());
            case ENUM -> new GenericData.EnumSymbol(schema, value.textValue());
            case BYTES -> ByteBuffer.wrap(value.textValue().getBytes(ISO_8859_1));
            case FIXED -> new GenericData.Fixed(schema, value.textValue().getBytes(ISO_8859_1));
            case RECORD -> {
                GenericRecord record = new GenericData.Record(schema);
                schema.getFields().forEach(field -> record.put(field.pos(), of(value.get(field.pos()), field.schema())));
                yield record;
            }
            case ARRAY, MAP, NULL -> throw new IllegalArgumentException("cannot make " + schema + " from " + value);
        };
    }
}
