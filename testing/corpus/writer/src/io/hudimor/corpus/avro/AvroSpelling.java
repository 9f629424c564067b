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
package io.hudimor.corpus.avro;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.apache.parquet.variant.Variant;

import java.nio.ByteBuffer;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;

import static java.time.temporal.ChronoUnit.MICROS;
import static java.time.temporal.ChronoUnit.MILLIS;

/**
 * Avro's types by their Trino names, and its values as Trino's REST protocol spells them. Only what the scenarios use.
 */
final class AvroSpelling
{
    private AvroSpelling() {}

    static String type(Schema nullable)
    {
        Schema schema = required(nullable);
        return switch (kind(schema)) {
            case "boolean" -> "boolean";
            case "int" -> "integer";
            case "long" -> "bigint";
            case "string" -> "varchar";
            case "time-millis" -> "time(3)";
            case "time-micros" -> "time(6)";
            case "variant" -> "json";
            default -> throw new IllegalArgumentException("no spelling for " + schema);
        };
    }

    static Object value(Object value, Schema nullable)
    {
        if (value == null) {
            return null;
        }
        Schema schema = required(nullable);
        return switch (kind(schema)) {
            case "boolean", "int", "long" -> value;
            case "string" -> value.toString();
            case "time-millis" -> LocalTime.MIDNIGHT.plus((Integer) value, MILLIS).format(DateTimeFormatter.ofPattern("HH:mm:ss.SSS"));
            case "time-micros" -> LocalTime.MIDNIGHT.plus((Long) value, MICROS).format(DateTimeFormatter.ofPattern("HH:mm:ss.SSSSSS"));
            case "variant" -> json(new Variant(bytes(value, "value"), bytes(value, "metadata"))).toString();
            default -> throw new IllegalArgumentException("no spelling for " + schema);
        };
    }

    private static ByteBuffer bytes(Object record, String field)
    {
        return (ByteBuffer) ((GenericRecord) record).get(field);
    }

    private static JsonNode json(Variant variant)
    {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        return switch (variant.getType()) {
            case BOOLEAN -> nodes.booleanNode(variant.getBoolean());
            case BYTE -> nodes.numberNode(variant.getByte());
            case STRING -> nodes.textNode(variant.getString());
            case OBJECT -> {
                ObjectNode object = nodes.objectNode();
                for (int index = 0; index < variant.numObjectElements(); index++) {
                    Variant.ObjectField field = variant.getFieldAtIndex(index);
                    object.set(field.key, json(field.value));
                }
                yield object;
            }
            default -> throw new IllegalArgumentException("no spelling for a variant of " + variant.getType());
        };
    }

    private static String kind(Schema schema)
    {
        return schema.getProp("logicalType") == null ? schema.getType().getName() : schema.getProp("logicalType");
    }

    private static Schema required(Schema schema)
    {
        return schema.isUnion() ? schema.getTypes().stream().filter(branch -> !branch.isNullable()).findFirst().orElseThrow() : schema;
    }
}
