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
package io.hudimor.product;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.hudimor.plugin.CorpusTable;
import io.hudimor.process.ChildProcess;
import io.trino.hive.thrift.metastore.Database;
import io.trino.hive.thrift.metastore.FieldSchema;
import io.trino.hive.thrift.metastore.SerDeInfo;
import io.trino.hive.thrift.metastore.StorageDescriptor;
import io.trino.hive.thrift.metastore.Table;
import io.trino.hive.thrift.metastore.ThriftHiveMetastore;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

import static com.google.common.xml.XmlEscapers.xmlContentEscaper;

/**
 * Hive's Thrift metastore, and the two ways in which the tests fill it.
 */
record Metastore(URI address)
{
    static final String REALTIME_INPUT_FORMAT = "org.apache.hudi.hadoop.realtime.HoodieParquetRealtimeInputFormat";
    static final String BASE_FILE_INPUT_FORMAT = "org.apache.hudi.hadoop.HoodieParquetInputFormat";
    static final String OUTPUT_FORMAT = "org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat";
    static final String SERDE = "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe";

    static Metastore start()
            throws Exception
    {
        URI address = Loopback.freeAddress("thrift");
        ChildProcess server = Programs.java(
                "metastore",
                "-Xmx512M",
                "-XX:+UseSerialGC",
                "-Dmetastore.thrift.bind.host=" + Loopback.HOST,
                "-Dmetastore.thrift.port=" + address.getPort(),
                "-cp",
                configuration("metastore", Checkout.runFolder("metastore/mirror")) + ":" + Checkout.ROOT.resolve("product-tests/servers/metastore/target/lib/*"),
                "org.apache.hadoop.hive.metastore.HiveMetaStore");
        server.awaitReady(() -> Loopback.isListening(address));
        return new Metastore(address);
    }

    /**
     * Makes the schema anew, with handmade entries that have a wrong column and no partitions. Neither may matter.
     */
    void replaceSchema(String schema, List<CorpusTable> tables)
            throws TException
    {
        try (TSocket socket = new TSocket(address.getHost(), address.getPort())) {
            socket.open();
            ThriftHiveMetastore.Client client = new ThriftHiveMetastore.Client(new TBinaryProtocol(socket));
            if (client.getAllDatabases().contains(schema)) {
                client.dropDatabase(schema, false, true);
            }
            client.createDatabase(new Database().setName(schema).setLocationUri(Bucket.WAREHOUSE + "/" + schema));
            for (CorpusTable table : tables) {
                client.createTable(entry(schema, table));
            }
        }
    }

    /**
     * Runs Hudi's own Hive sync.
     *
     * @param warehouse the local copy of the bucket's warehouse
     * @param extractor the class that makes partition values of a path
     */
    void hiveSync(Path warehouse, String schema, String table, String partitionColumns, String extractor)
            throws IOException, InterruptedException
    {
        Programs.java(
                        "hive-sync-" + table,
                        "@" + Checkout.ROOT.resolve("testing/hudi-peer/jvm.config"),
                        "-cp",
                        configuration("hive-sync", warehouse) + ":" + Checkout.classPath("product-tests/servers/hive-sync"),
                        "org.apache.hudi.hive.HiveSyncTool",
                        "--sync-mode",
                        "hms",
                        "--metastore-uris",
                        address.toString(),
                        "--base-path",
                        "%s/%s/%s".formatted(Bucket.WAREHOUSE, schema, table),
                        "--database",
                        schema,
                        "--table",
                        table,
                        "--partitioned-by",
                        partitionColumns,
                        "--partition-value-extractor",
                        "org.apache.hudi.hive." + extractor)
                .awaitSuccess();
    }

    // Hadoop expands no variables in a mount table
    private static String configuration(String program, Path mirror)
            throws IOException
    {
        Path folder = Checkout.runFolder(program + "/conf");
        String site = Files.readString(Checkout.SERVER_CONFIGURATION.resolve("core-site.xml"));
        Files.writeString(folder.resolve("core-site.xml"), site.replace("file:///tmp/mirror", xmlContentEscaper().escape(mirror.toUri().toString())));
        return folder + ":" + Checkout.SERVER_CONFIGURATION;
    }

    private static Table entry(String schema, CorpusTable table)
    {
        boolean mergeOnRead = table.spec().path("table_type").asText().equals("MERGE_ON_READ");
        return new Table()
                .setDbName(schema)
                .setTableName(table.name())
                .setOwner("test")
                .setTableType("EXTERNAL_TABLE")
                .setParameters(ImmutableMap.of("EXTERNAL", "TRUE"))
                .setPartitionKeys(ImmutableList.of())
                .setSd(new StorageDescriptor()
                        .setLocation("%s/%s/%s".formatted(Bucket.WAREHOUSE, schema, table.name()))
                        .setCols(ImmutableList.of(new FieldSchema("no_such_column", "int", null)))
                        .setInputFormat(mergeOnRead ? REALTIME_INPUT_FORMAT : BASE_FILE_INPUT_FORMAT)
                        .setOutputFormat(OUTPUT_FORMAT)
                        .setSerdeInfo(new SerDeInfo().setSerializationLib(SERDE).setParameters(ImmutableMap.of("hoodie.query.as.ro.table", "false"))));
    }
}
