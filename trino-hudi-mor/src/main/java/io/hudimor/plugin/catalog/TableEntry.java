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
package io.hudimor.plugin.catalog;

import com.google.common.collect.ImmutableMap;
import io.trino.filesystem.Location;
import io.trino.metastore.Table;
import io.trino.spi.connector.SchemaTableName;

import java.util.Map;
import java.util.Optional;

/**
 * What a catalog says of a table.
 *
 * @param baseFilesOnly whether the entry is a metastore's read-optimized view of the table
 * @param partitionsLast whether the columns are ordered as Hive orders them
 * @param columnComments by lower-case column name
 * @param parameters those of a metastore's entry, among which Flink and Spark keep the writer's options
 * @param registration is absent in a catalog with no metastore
 */
public record TableEntry(
        SchemaTableName name,
        Location location,
        boolean baseFilesOnly,
        boolean partitionsLast,
        Optional<String> comment,
        Map<String, String> columnComments,
        Map<String, String> parameters,
        Optional<Table> registration)
{
    public static final String LOCATION_PROPERTY = "location";

    public TableEntry
    {
        columnComments = ImmutableMap.copyOf(columnComments);
        parameters = ImmutableMap.copyOf(parameters);
    }

    public static TableEntry of(SchemaTableName name, Location location)
    {
        return new TableEntry(name, location, false, false, Optional.empty(), ImmutableMap.of(), ImmutableMap.of(), Optional.empty());
    }

    /**
     * Gives a folder one spelling, whether or not the text has slashes at its end.
     *
     * @throws IllegalArgumentException if the text is no location
     */
    public static Location parseFolder(String text)
    {
        String folder = text.replaceFirst("(?<=[^/:])/+$", "");
        // Trino takes the root of a bucket only with its slash.
        return Location.of(folder.matches("[^/]+://[^/]+") ? folder + "/" : folder);
    }
}
