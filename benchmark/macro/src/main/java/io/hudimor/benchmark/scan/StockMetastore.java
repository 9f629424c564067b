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
package io.hudimor.benchmark.scan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.io.MoreFiles;

import java.io.IOException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * A file metastore, without which Trino's own connector cannot find a table. It lists no padding columns, since no query reads them.
 */
record StockMetastore(Path folder)
{
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String FILE_NAME = ".trinoSchema";

    Map<String, String> catalogProperties()
    {
        return ImmutableMap.of(
                "hive.metastore", "file",
                "hive.metastore.catalog.dir", "local://" + folder,
                "hive.metastore.version-compatibility", "UNSAFE_ASSUME_COMPATIBILITY");
    }

    /**
     * @param root the warehouse, as the connector reaches it
     */
    void register(BenchTable table, String root)
            throws IOException
    {
        Path tableFolder = folder.resolve(BenchTable.SCHEMA_NAME).resolve(table.name());
        String location = String.join("/", root, BenchTable.SCHEMA_NAME, table.name());
        ArrayNode dataColumns = columns(EnumSet.complementOf(EnumSet.of(Column.REGION)));

        if (table.isNested()) {
            dataColumns.addObject().put("name", "parcel").put("type", "struct<quantity:int,mode:string>").putObject("properties");
            dataColumns.addObject().put("name", "tags").put("type", "array<string>").putObject("properties");
        }
        ObjectNode schema = JSON.createObjectNode();
        schema.putObject("parameters");
        write(folder.resolve("." + BenchTable.SCHEMA_NAME + FILE_NAME), schema);

        ObjectNode description = storedAt(location).put("tableType", "EXTERNAL_TABLE");
        description.set("dataColumns", dataColumns);
        description.set("partitionColumns", columns(EnumSet.of(Column.REGION)));
        description.putObject("originalStorageFormat")
                .put("serde", "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe")
                .put("inputFormat", "org.apache.hudi.hadoop.HoodieParquetInputFormat")
                .put("outputFormat", "org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat");
        write(tableFolder.resolve(FILE_NAME), description);

        for (int region = 0; region < table.regions(); region++) {
            ObjectNode partition = storedAt(location + "/" + BenchTable.partition(region)).put("storageFormat", "PARQUET");
            partition.set("columns", dataColumns);
            write(tableFolder.resolve(BenchTable.partition(region)).resolve(FILE_NAME), partition);
        }
    }

    private static ObjectNode storedAt(String location)
    {
        ObjectNode node = JSON.createObjectNode().put("externalLocation", location);
        ImmutableList.of("parameters", "serdeParameters", "columnStatistics").forEach(node::putObject);
        return node;
    }

    private static ArrayNode columns(Set<Column> columns)
    {
        ArrayNode nodes = JSON.createArrayNode();
        for (Column column : columns) {
            nodes.addObject().put("name", column.fieldName()).put("type", switch (column) {
                case ID, TS -> "bigint";
                case PART, SUPPLIER, QUANTITY -> "int";
                case PRICE, DISCOUNT, TAX -> "decimal(12,2)";
                case SHIPPED, RECEIVED -> "date";
                case UUID, FLAG, STATUS, MODE, NOTE, REGION -> "string";
            }).putObject("properties");
        }
        return nodes;
    }

    private static void write(Path file, JsonNode content)
            throws IOException
    {
        MoreFiles.createParentDirectories(file);
        JSON.writeValue(file.toFile(), content);
    }
}
