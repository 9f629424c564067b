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
package io.hudimor.plugin.flink;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

import static java.util.stream.Collectors.joining;

/**
 * What a contract asks for. It is whole only if the contract has no finding graver than advice.
 */
record SinkDesign(
        List<String> tableName,
        List<Column> columns,
        List<String> keyFields,
        List<String> partitionFields,
        Map<String, String> options,
        List<String> sourceName,
        long checkpointMillis)
{
    SinkDesign
    {
        tableName = ImmutableList.copyOf(tableName);
        columns = ImmutableList.copyOf(columns);
        keyFields = ImmutableList.copyOf(keyFields);
        partitionFields = ImmutableList.copyOf(partitionFields);
        options = ImmutableMap.copyOf(options);
        sourceName = ImmutableList.copyOf(sourceName);
    }

    String toSql()
    {
        return String.join("\n", settings(), createTable(), insert());
    }

    private String settings()
    {
        return """
               SET 'execution.runtime-mode' = 'streaming';
               SET 'execution.checkpointing.interval' = '%s ms';
               """.formatted(checkpointMillis);
    }

    private String createTable()
    {
        Stream<String> definitions = columns.stream().map(column -> identifier(column.name()) + " " + column.declaredType());
        if (!keyFields.isEmpty()) {
            definitions = Stream.concat(definitions, Stream.of("PRIMARY KEY (%s) NOT ENFORCED".formatted(identifiers(keyFields, ", "))));
        }
        String partitioning = partitionFields.isEmpty() ? "" : "PARTITIONED BY (%s)\n".formatted(identifiers(partitionFields, ", "));
        Stream<String> assignments = options.entrySet().stream().map(option -> literal(option.getKey()) + " = " + literal(option.getValue()));
        return """
               CREATE TABLE %s (
               %s
               )
               %sWITH (
               %s
               );
               """.formatted(identifiers(tableName, "."), lines(definitions), partitioning, lines(assignments));
    }

    private String insert()
    {
        String names = lines(columns.stream().map(column -> identifier(column.name())));
        return """
               INSERT INTO %s (
               %s
               )
               SELECT
               %s
               FROM %s;
               """.formatted(identifiers(tableName, "."), names, names, identifiers(sourceName, "."));
    }

    private static String lines(Stream<String> items)
    {
        return items.map(item -> "  " + item).collect(joining(",\n"));
    }

    private static String identifiers(List<String> names, String separator)
    {
        return names.stream().map(SinkDesign::identifier).collect(joining(separator));
    }

    private static String identifier(String name)
    {
        return "`" + name.replace("`", "``") + "`";
    }

    private static String literal(String text)
    {
        return "'" + text.replace("'", "''") + "'";
    }
}
