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

import com.google.common.collect.ImmutableList;
import org.jspecify.annotations.Nullable;

import java.sql.Array;
import java.sql.Date;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

public final class JdbcRows
{
    private JdbcRows() {}

    public static List<Row> toRows(ResultSet results)
            throws SQLException
    {
        ResultSetMetaData columns = results.getMetaData();
        ImmutableList.Builder<Row> rows = ImmutableList.builder();
        while (results.next()) {
            Map<String, @Nullable Object> values = new LinkedHashMap<>();
            for (int column = 1; column <= columns.getColumnCount(); column++) {
                Object value = results.getObject(column);
                values.put(columns.getColumnLabel(column), value(value instanceof Array array ? Arrays.asList((Object[]) array.getArray()) : value));
            }
            rows.add(new Row(values));
        }
        return rows.build();
    }

    private static @Nullable Object value(@Nullable Object value)
    {
        return switch (value) {
            case null -> null;
            case io.trino.jdbc.Row struct -> {
                Map<String, @Nullable Object> fields = new LinkedHashMap<>();
                struct.getFields().forEach(field -> fields.put(field.getName().orElseThrow(), value(field.getValue())));
                yield fields;
            }
            case List<?> elements -> elements.stream().map(JdbcRows::value).toList();
            case Map<?, ?> map -> {
                Map<String, @Nullable Object> entries = new LinkedHashMap<>();
                map.forEach((key, entry) -> entries.put(key.toString(), value(entry)));
                yield entries;
            }
            case byte[] bytes -> HexFormat.of().formatHex(bytes);
            case Date date -> date.toLocalDate();
            case Timestamp timestamp -> timestamp.toLocalDateTime().toInstant(ZoneOffset.UTC);
            default -> value;
        };
    }
}
