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
package io.hudimor.reader.index;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import io.airlift.slice.SizeOf;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.table.TableProperties;
import io.hudimor.reader.timeline.InstantContent;
import io.trino.filesystem.Location;

import java.util.List;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.SizeOf.instanceSize;

/**
 * One entry of the file in which a table describes its indexes.
 *
 * @param name is the index's folder in the metadata table
 */
record IndexDefinition(String name, String type, String function, List<String> sourceFields, String version)
{
    private static final int MAX_FILE_BYTES = 16 << 20;
    private static final int INSTANCE_SIZE = instanceSize(IndexDefinition.class);

    static List<IndexDefinition> readAll(Storage storage, Location table, TableProperties properties)
    {
        if (!properties.tableVersion().hasIndexDefinitions()) {
            return ImmutableList.of();
        }
        String path = properties.get("hoodie.table.index.defs.path").orElse(".hoodie/.index_defs/index.json");
        if (!Storage.staysInside(path)) {
            throw MetadataTable.unusable(table, "hoodie.table.index.defs.path leads out of it");
        }
        Location file = table.appendPath(path);
        return storage.readIfExists(file, MAX_FILE_BYTES).stream()
                .flatMap(content -> InstantContent.parse(file.toString(), content).path("indexDefinitions").propertyStream())
                .map(entry -> parse(entry.getKey(), entry.getValue()))
                .collect(toImmutableList());
    }

    static long retainedBytes(List<IndexDefinition> definitions)
    {
        return estimatedSizeOf(definitions, definition -> INSTANCE_SIZE
                + Stream.of(definition.name, definition.type, definition.function, definition.version).mapToLong(SizeOf::estimatedSizeOf).sum()
                + estimatedSizeOf(definition.sourceFields, SizeOf::estimatedSizeOf));
    }

    private static IndexDefinition parse(String name, JsonNode json)
    {
        return new IndexDefinition(
                name,
                json.path("indexType").asText(),
                json.path("indexFunction").asText(),
                json.path("sourceFields").valueStream().map(JsonNode::asText).collect(toImmutableList()),
                json.path("version").asText("V1"));
    }

    boolean hasKnownVersion()
    {
        return version.equals("V1") || version.equals("V2");
    }

    boolean isOn(ScanColumn column)
    {
        return sourceFields.equals(ImmutableList.of(column.dottedPath()));
    }
}
