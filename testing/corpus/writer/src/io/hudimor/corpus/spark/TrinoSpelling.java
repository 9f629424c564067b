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
package io.hudimor.corpus.spark;

import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import scala.collection.JavaConverters;
import scala.collection.Seq;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Spark's types by their Trino names, and its values as Trino's REST protocol spells them.
 */
final class TrinoSpelling
{
    private static final DateTimeFormatter TIMESTAMP = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS");

    private TrinoSpelling() {}

    static Object value(Object value)
    {
        if (value instanceof Row row) {
            List<Object> fields = new ArrayList<>();
            for (int index = 0; index < row.size(); index++) {
                fields.add(value(row.get(index)));
            }
            return fields;
        }
        if (value instanceof scala.collection.Map<?, ?> map) {
            Map<String, Object> entries = new TreeMap<>();
            JavaConverters.mapAsJavaMap(map).forEach((key, entry) -> entries.put(String.valueOf(value(key)), value(entry)));
            return entries;
        }
        if (value instanceof Seq<?> elements) {
            return JavaConverters.seqAsJavaList(elements).stream().map(TrinoSpelling::value).toList();
        }
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        }
        if (value instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        }
        if (value instanceof Instant instant) {
            return TIMESTAMP.format(instant.atOffset(ZoneOffset.UTC));
        }
        if (value instanceof LocalDateTime timestamp) {
            return TIMESTAMP.format(timestamp);
        }
        return value instanceof LocalDate ? value.toString() : value;
    }

    static String type(DataType type)
    {
        if (type instanceof StructType struct) {
            return "row(" + String.join(", ", Stream.of(struct.fields()).map(field -> field.name() + " " + type(field.dataType())).toList()) + ")";
        }
        if (type instanceof ArrayType array) {
            return "array(" + type(array.elementType()) + ")";
        }
        if (type instanceof MapType map) {
            return "map(" + type(map.keyType()) + ", " + type(map.valueType()) + ")";
        }
        return switch (type.simpleString()) {
            case "tinyint", "smallint", "int" -> "integer";
            case "float" -> "real";
            case "string" -> "varchar";
            case "binary" -> "varbinary";
            case "timestamp_ntz" -> "timestamp";
            default -> type.simpleString();
        };
    }
}
