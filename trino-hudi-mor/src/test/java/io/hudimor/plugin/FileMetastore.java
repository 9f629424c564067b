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

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.hudimor.reader.testing.CorpusFiles;
import io.trino.filesystem.local.LocalFileSystemFactory;
import io.trino.metastore.Column;
import io.trino.metastore.Database;
import io.trino.metastore.HiveMetastore;
import io.trino.metastore.HiveType;
import io.trino.metastore.Partition;
import io.trino.metastore.PartitionStatistics;
import io.trino.metastore.PartitionWithStatistics;
import io.trino.metastore.StorageFormat;
import io.trino.metastore.Table;
import io.trino.plugin.hive.metastore.file.FileHiveMetastore;
import io.trino.plugin.hive.metastore.file.FileHiveMetastoreConfig;
import io.trino.spi.NodeVersion;

import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

import static io.trino.metastore.PrincipalPrivileges.NO_PRIVILEGES;
import static io.trino.plugin.hive.metastore.MetastoreUtil.makePartitionName;

/**
 * Trino's file metastore in a new folder, with schema {@code lake}. Its entries are handmade, after those of Hudi's Hive sync.
 */
final class FileMetastore
{
    static final String REALTIME = "org.apache.hudi.hadoop.realtime.HoodieParquetRealtimeInputFormat";
    static final String BASE_FILES = "org.apache.hudi.hadoop.HoodieParquetInputFormat";
    static final String HIVE_ORC = "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat";

    private final Path folder = CorpusFiles.temporaryFolder();
    private final HiveMetastore metastore = new FileHiveMetastore(
            new NodeVersion("testversion"),
            new LocalFileSystemFactory(Path.of("/")),
            false,
            new FileHiveMetastoreConfig().setCatalogDirectory("local://" + folder).setDisableLocationChecks(true));

    FileMetastore()
    {
        metastore.createDatabase(Database.builder().setDatabaseName("lake").setOwnerName(Optional.empty()).setOwnerType(Optional.empty()).build());
    }

    static String locationOf(String corpusTable)
    {
        return "local://" + SharedTrino.WAREHOUSE.resolve("corpus").resolve(corpusTable);
    }

    Path folder()
    {
        return folder;
    }

    /**
     * A catalog on Trino's own file systems, since the metastore writes.
     */
    SqlClient newCatalog(Map<String, String> properties)
    {
        return SharedTrino.newUnwatchedCatalog(ImmutableMap.<String, String>builder()
                .put("hive.metastore", "file")
                .put("hive.metastore.catalog.dir", "local://" + folder)
                .put("fs.local.enabled", "true")
                .put("local.location", "/")
                .putAll(properties)
                .buildOrThrow());
    }

    Table get(String name)
    {
        return metastore.getTable("lake", name).orElseThrow();
    }

    /**
     * The entry's columns are wrong for every table, and it has no partitions.
     */
    void add(String name, String location, String inputFormat, Consumer<Table.Builder> changes)
    {
        Table.Builder table = Table.builder()
                .setDatabaseName("lake")
                .setTableName(name)
                .setOwner(Optional.empty())
                .setTableType("EXTERNAL_TABLE")
                .addDataColumn(new Column("stale", HiveType.HIVE_INT, Optional.empty(), ImmutableMap.of()))
                .withStorage(storage -> storage.setLocation(location).setStorageFormat(StorageFormat.create("serde", inputFormat, "output")));
        changes.accept(table);
        metastore.createTable(table.build(), NO_PRIVILEGES);
    }

    void addPartition(String name, String folder, String... values)
    {
        Table table = get(name);
        Partition partition = Partition.builder()
                .setDatabaseName("lake")
                .setTableName(name)
                .setColumns(table.getDataColumns())
                .setValues(ImmutableList.copyOf(values))
                .withStorage(storage -> storage.setLocation(table.getStorage().getLocation() + "/" + folder).setStorageFormat(table.getStorage().getStorageFormat()))
                .build();
        metastore.addPartitions("lake", name, ImmutableList.of(new PartitionWithStatistics(partition, makePartitionName(table, partition), PartitionStatistics.empty())));
    }

    void add(String name, String location, String inputFormat)
    {
        add(name, location, inputFormat, _ -> {});
    }
}
