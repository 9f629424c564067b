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
package io.hudimor.reader.table;

import com.google.common.collect.ImmutableMap;
import io.hudimor.reader.schema.SchemaHistory;

import java.util.Optional;

/**
 * All that a worker needs to know of a table, in a form that travels as JSON.
 *
 * @param schema Avro JSON with every column that the table shows
 */
public record TableDescriptor(String location, TableProperties properties, String schema, Optional<SchemaHistory.Json> schemaHistory)
{
    public TableDescriptor withProperty(String key, String value)
    {
        TableProperties changed = new TableProperties(ImmutableMap.<String, String>builder().putAll(properties.values()).put(key, value).buildKeepingLast());
        return new TableDescriptor(location, changed, schema, schemaHistory);
    }

    @Override
    public String toString()
    {
        return location;
    }
}
