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

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import io.hudimor.reader.scan.TableColumn;
import io.hudimor.reader.scan.TableSchema;
import io.trino.filesystem.Location;
import io.trino.metastore.Column;
import io.trino.metastore.HiveType;
import io.trino.metastore.StorageFormat;
import io.trino.metastore.Table;
import io.trino.plugin.hive.TableType;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.type.Type;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static com.google.common.base.Strings.nullToEmpty;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_INVALID_METADATA;
import static io.trino.metastore.Table.TABLE_COMMENT;
import static io.trino.plugin.hive.util.HiveTypeTranslator.toHiveType;
import static java.util.Locale.ENGLISH;

/**
 * How Hudi's Hive sync describes a table in a metastore.
 */
final class HiveSyncFormat
{
    private static final List<String> INPUT_FORMAT_PACKAGES = ImmutableList.of("org.apache.hudi.", "com.uber.hoodie.");
    private static final String BASE_FILE_INPUT_FORMAT = "org.apache.hudi.hadoop.HoodieParquetInputFormat";
    private static final String REALTIME_INPUT_FORMAT = "org.apache.hudi.hadoop.realtime.HoodieParquetRealtimeInputFormat";
    private static final String SERDE = "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe";
    private static final String OUTPUT_FORMAT = "org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat";
    private static final String READ_OPTIMIZED = "hoodie.query.as.ro.table";
    private static final String PATH = "path";
    private static final String SPARK_PROVIDER = "spark.sql.sources.provider";
    private static final String REGISTERED_BY_PROCEDURE = "trino_hudi_mor_registered";
    private static final String SPARK_PLACEHOLDER = "-__PLACEHOLDER__";

    private HiveSyncFormat() {}

    // ORC tables, and those whose schema Spark could not put in Hive's terms, have an input format that is not Hudi's.
    static boolean isHudiTable(Table table)
    {
        return hasHudiInputFormat(table) || "hudi".equalsIgnoreCase(table.getParameters().get(SPARK_PROVIDER));
    }

    static TableEntry toEntry(SchemaTableName name, Table table)
    {
        Map<String, String> comments = new HashMap<>();
        for (Column column : Iterables.concat(table.getDataColumns(), table.getPartitionColumns())) {
            column.getComment()
                    .filter(comment -> !comment.isEmpty() && !comment.equals("from deserializer"))
                    .ifPresent(comment -> comments.put(column.getName().toLowerCase(ENGLISH), comment));
        }
        Map<String, String> parameters = new HashMap<>(table.getStorage().getSerdeParameters());
        parameters.putAll(table.getParameters());
        return new TableEntry(name, location(name, table), isReadOptimized(table), true, Optional.ofNullable(table.getParameters().get(TABLE_COMMENT)), comments, parameters, Optional.of(table));
    }

    /**
     * Makes an entry for the table's snapshot.
     */
    static Table toTable(SchemaTableName name, Location location, TableSchema schema, String owner)
    {
        List<String> partitionNames = schema.partitionColumns();
        Map<String, Column> columns = new LinkedHashMap<>();
        for (TableColumn field : schema.columns()) {
            String column = field.name().toLowerCase(ENGLISH);
            columns.put(column, new Column(column, hiveType(field.type()), Optional.empty(), ImmutableMap.of()));
        }
        String inputFormat = schema.isMergeOnRead() ? REALTIME_INPUT_FORMAT : BASE_FILE_INPUT_FORMAT;
        return Table.builder()
                .setDatabaseName(name.getSchemaName())
                .setTableName(name.getTableName())
                .setOwner(Optional.of(owner))
                .setTableType(TableType.EXTERNAL_TABLE.name())
                .setParameter("EXTERNAL", "TRUE")
                .setParameter(REGISTERED_BY_PROCEDURE, "true")
                .setDataColumns(columns.values().stream().filter(column -> !partitionNames.contains(column.getName())).collect(toImmutableList()))
                .setPartitionColumns(partitionNames.stream().map(columns::get).collect(toImmutableList()))
                .withStorage(storage -> storage
                        .setLocation(location.toString())
                        .setStorageFormat(StorageFormat.create(SERDE, inputFormat, OUTPUT_FORMAT))
                        .setSerdeParameters(ImmutableMap.of(READ_OPTIMIZED, "false", PATH, location.toString())))
                .build();
    }

    /**
     * An entry of {@code register_table} has no partitions and never follows the table's schema, until Hive sync takes it over.
     */
    static boolean describesItsTable(Table table)
    {
        return !table.getParameters().containsKey(REGISTERED_BY_PROCEDURE) || table.getParameters().containsKey("last_commit_time_sync");
    }

    // The name never decides: a table can be called "t_ro", and "t" can be the read-optimized view.
    private static boolean isReadOptimized(Table table)
    {
        String stated = table.getStorage().getSerdeParameters().get(READ_OPTIMIZED);
        if (stated != null) {
            return Boolean.parseBoolean(stated.strip());
        }
        return hasHudiInputFormat(table) && !inputFormat(table).contains("Realtime");
    }

    private static Location location(SchemaTableName name, Table table)
    {
        String location = table.getStorage().getOptionalLocation()
                .filter(text -> !text.isEmpty() && !text.endsWith(SPARK_PLACEHOLDER))
                .orElseGet(() -> table.getStorage().getSerdeParameters().getOrDefault(PATH, ""));
        try {
            return TableEntry.parseFolder(location);
        }
        catch (IllegalArgumentException e) {
            throw new TrinoException(HUDI_INVALID_METADATA, "The metastore has no valid location for table %s: %s. Correct the entry, or run Hive sync again".formatted(name, e.getMessage()), e);
        }
    }

    private static boolean hasHudiInputFormat(Table table)
    {
        return INPUT_FORMAT_PACKAGES.stream().anyMatch(inputFormat(table)::startsWith);
    }

    private static String inputFormat(Table table)
    {
        return nullToEmpty(table.getStorage().getStorageFormat().getInputFormatNullable());
    }

    // This connector never reads these types back, so one that Hive lacks need not stop the registration.
    private static HiveType hiveType(Type type)
    {
        try {
            return toHiveType(type);
        }
        catch (TrinoException _) {
            return HiveType.HIVE_BINARY;
        }
    }
}
