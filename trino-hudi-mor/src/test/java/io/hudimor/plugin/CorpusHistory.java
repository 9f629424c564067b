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
package io.hudimor.plugin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.hudimor.plugin.CorpusTable.Read;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Puts the corpus's reads of a table's past in this connector's terms.
 */
public final class CorpusHistory
{
    private static final ObjectMapper JSON = new ObjectMapper();

    private CorpusHistory() {}

    public static String version(CorpusTable table, Read read)
    {
        return "%s FOR VERSION AS OF '%s'".formatted(table, read.spec().path("instant").asText());
    }

    public static Read asChanges(CorpusTable table, Read cdc)
            throws IOException
    {
        List<String> columns = table.types().keySet().stream().filter(column -> !column.startsWith("_hoodie")).toList();
        List<JsonNode> rows = new ArrayList<>();
        for (JsonNode record : cdc.select(ImmutableList.of("op", "ts_ms", "before", "after")).rows()) {
            Map<Integer, String> typesByImage = switch (record.get(0).asText()) {
                case "i" -> ImmutableMap.of(3, "insert");
                case "d" -> ImmutableMap.of(2, "delete");
                default -> ImmutableMap.of(2, "update_preimage", 3, "update_postimage");
            };
            for (Map.Entry<Integer, String> type : typesByImage.entrySet()) {
                JsonNode image = JSON.readTree(record.get(type.getKey()).asText());
                ArrayNode row = JSON.createArrayNode().add(type.getValue()).add(record.get(1));
                columns.forEach(column -> row.add(image.get(column)));
                rows.add(row);
            }
        }
        return new Read(cdc.spec(), ImmutableList.<String>builder().add("_change_type", "_commit_instant").addAll(columns).build(), rows);
    }

    public static String call(String function, CorpusTable table, Read read)
    {
        return "TABLE(system.%s(schema_name => 'corpus', table_name => '%s', start_instant => '%s', end_instant => '%s'))"
                .formatted(function, table, read.spec().path("after").asText(), read.spec().path("until").asText());
    }
}
