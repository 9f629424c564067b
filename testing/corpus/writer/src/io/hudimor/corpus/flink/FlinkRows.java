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
package io.hudimor.corpus.flink;

import org.apache.flink.formats.common.TimestampFormat;
import org.apache.flink.formats.json.JsonToRowDataConverters;
import org.apache.flink.formats.json.JsonToRowDataConverters.JsonToRowDataConverter;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.DeserializationFeature;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.JsonNode;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.flink.shaded.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.ArrayType;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.MapType;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Flink's rows from a scenario's text, and its types and values as Trino's REST protocol spells them.
 */
final class FlinkRows
{
    private static final ObjectMapper JSON = new ObjectMapper().enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS);
    private static final DateTimeFormatter TIMESTAMP = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS");

    private FlinkRows() {}

    /**
     * Each line is a JSON array of values, which may follow +I, -U, +U or -D.
     */
    static List<Row> parse(String lines, DataType rowType)
            throws IOException
    {
        RowType type = (RowType) rowType.getLogicalType();
        JsonToRowDataConverter fromJson = new JsonToRowDataConverters(false, false, TimestampFormat.SQL).createConverter(type);
        DataStructureConverter<Object, Object> toRow = DataStructureConverters.getConverter(rowType);
        toRow.open(FlinkRows.class.getClassLoader());
        List<Row> rows = new ArrayList<>();
        for (String line : lines.lines().map(String::trim).filter(text -> !text.isEmpty()).toList()) {
            JsonNode values = JSON.readTree(line.substring(line.indexOf('[')));
            ObjectNode fields = JSON.createObjectNode();
            for (int index = 0; index < values.size(); index++) {
                fields.set(type.getFieldNames().get(index), values.get(index));
            }
            RowData row = (RowData) fromJson.convert(fields);
            Stream.of(RowKind.values()).filter(kind -> line.startsWith(kind.shortString())).forEach(row::setRowKind);
            rows.add((Row) toRow.toExternal(row));
        }
        return rows;
    }

    static List<Object> spell(List<Row> rows)
    {
        return rows.stream().map(FlinkRows::value).sorted(Comparator.comparing(Object::toString)).toList();
    }

    static List<List<String>> columns(DataType rowType)
    {
        return ((RowType) rowType.getLogicalType()).getFields().stream().map(field -> List.of(field.getName(), trinoType(field.getType()))).toList();
    }

    private static Object value(Object value)
    {
        if (value instanceof Row row) {
            return IntStream.range(0, row.getArity()).mapToObj(index -> value(row.getField(index))).toList();
        }
        if (value instanceof Map<?, ?> map) {
            Map<String, Object> entries = new TreeMap<>();
            map.forEach((key, entry) -> entries.put(String.valueOf(value(key)), value(entry)));
            return entries;
        }
        if (value instanceof Object[] elements) {
            return Stream.of(elements).map(FlinkRows::value).toList();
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
        if (value instanceof LocalTime time) {
            return DateTimeFormatter.ofPattern("HH:mm:ss.SSS").format(time);
        }
        return value instanceof LocalDate ? value.toString() : value;
    }

    private static String trinoType(LogicalType type)
    {
        return switch (type.getTypeRoot()) {
            case ROW -> ((RowType) type).getFields().stream().map(field -> field.getName() + " " + trinoType(field.getType())).collect(Collectors.joining(", ", "row(", ")"));
            case ARRAY -> "array(" + trinoType(((ArrayType) type).getElementType()) + ")";
            case MAP -> "map(varchar, " + trinoType(((MapType) type).getValueType()) + ")";
            case MULTISET -> "map(varchar, integer)";
            case DECIMAL -> "decimal(%d,%d)".formatted(((DecimalType) type).getPrecision(), ((DecimalType) type).getScale());
            case TINYINT, SMALLINT, INTEGER -> "integer";
            case FLOAT -> "real";
            case CHAR, VARCHAR -> "varchar";
            case BINARY, VARBINARY -> "varbinary";
            case TIME_WITHOUT_TIME_ZONE -> "time(3)";
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE -> "timestamp";
            default -> type.getTypeRoot().name().toLowerCase(Locale.ROOT);
        };
    }
}
