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

import org.jspecify.annotations.Nullable;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Locale.ENGLISH;

/**
 * A row by column name, in a form that compares equal whichever reader it came from. Values are null, boxed primitives, strings,
 * {@link BigDecimal}, {@link LocalDate}, {@link Instant}, lists and maps. Bytes are a hexadecimal string and a struct is a map.
 */
public record Row(Map<String, ? extends @Nullable Object> values)
{
    public Row
    {
        // Trino returns a name in lower case, or as the query spelled it
        Map<String, @Nullable Object> folded = new LinkedHashMap<>();
        values.forEach((column, value) -> folded.put(column.toLowerCase(ENGLISH), value));
        values = Collections.unmodifiableMap(folded);
    }

    public @Nullable Object get(String column)
    {
        String name = column.toLowerCase(ENGLISH);
        checkArgument(values.containsKey(name), "No column %s in %s", column, this);
        return values.get(name);
    }

    public Row project(List<String> columns)
    {
        Map<String, @Nullable Object> projected = new LinkedHashMap<>();
        columns.forEach(column -> projected.put(column, get(column)));
        return new Row(projected);
    }

    @Override
    public String toString()
    {
        return values.toString();
    }
}
