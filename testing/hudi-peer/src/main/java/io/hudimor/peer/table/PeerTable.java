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
package io.hudimor.peer.table;

import com.google.common.collect.ImmutableMap;
import org.apache.avro.Schema;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.client.HoodieJavaWriteClient;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.client.common.HoodieJavaEngineContext;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.engine.EngineType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.storage.StorageConfiguration;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

/**
 * A local table as Hudi's own libraries see it. It holds no state of the table, so a writer and readers may share it between threads.
 */
public final class PeerTable
{
    private static final Map<String, String> WRITER_DEFAULTS = ImmutableMap.<String, String>builder()
            .put("hoodie.embed.timeline.server", "false")
            .put("hoodie.write.markers.type", "DIRECT")
            .put("hoodie.write.auto.upgrade", "false")
            .put("hoodie.write.ignore.failed", "false")
            .put("hoodie.clean.automatic", "false")
            .put("hoodie.archive.automatic", "false")
            .put("hoodie.metadata.enable", "false")
            .put("hoodie.parquet.compression.codec", "snappy")
            // Otherwise every new instant time waits out a clock skew
            .put("hoodie.time.generator.max_expected_clock_skew_ms", "1")
            .buildOrThrow();

    private final Path location;
    private final Map<String, String> properties;
    private final StorageConfiguration<Configuration> storage;

    private PeerTable(Path location, Map<String, String> properties)
    {
        this.location = location.toAbsolutePath();
        this.properties = ImmutableMap.<String, String>builder()
                .putAll(WRITER_DEFAULTS)
                .putAll(properties)
                .put("hoodie.table.name", location.getFileName().toString())
                .buildKeepingLast();
        this.storage = new HadoopStorageConfiguration(new Configuration());
    }

    /**
     * @param properties table and writer properties together, as Hudi's Spark writer takes them
     */
    public static PeerTable create(Path location, Map<String, String> properties)
            throws IOException
    {
        checkArgument(!Files.exists(location), "%s already exists", location);
        PeerTable table = new PeerTable(location, properties);
        HoodieTableMetaClient.newTableBuilder()
                .fromProperties(TypedProperties.fromMap(table.properties))
                .setTableVersion(Integer.parseInt(properties.get("hoodie.write.table.version")))
                .initTable(table.storage.newInstance(), table.location.toString());
        return table;
    }

    /**
     * An existing table, for reading.
     */
    public static PeerTable open(Path location)
    {
        return new PeerTable(location, ImmutableMap.of());
    }

    public PeerTable withProperty(String name, String value)
    {
        return new PeerTable(location, ImmutableMap.<String, String>builder().putAll(properties).put(name, value).buildKeepingLast());
    }

    public Path location()
    {
        return location;
    }

    public HoodieTableMetaClient openMetaClient()
    {
        return HoodieTableMetaClient.builder()
                .setConf(storage.newInstance())
                .setBasePath(location.toString())
                .build();
    }

    public <T> HoodieJavaWriteClient<T> openWriteClient(Schema schema)
    {
        // The table stores merge settings that it inferred at creation, and the writer must use the same
        Properties merged = new Properties();
        merged.putAll(properties);
        merged.putAll(openMetaClient().getTableConfig().getProps());
        HoodieWriteConfig config = HoodieWriteConfig.newBuilder()
                .withEngineType(EngineType.JAVA)
                .withProperties(merged)
                .withPath(location.toString())
                .withSchema(schema.toString())
                .build();
        return new HoodieJavaWriteClient<>(new HoodieJavaEngineContext(storage.newInstance()), config);
    }

    public static void commit(HoodieJavaWriteClient<?> client, String instant, List<WriteStatus> statuses)
    {
        checkState(statuses.stream().noneMatch(WriteStatus::hasErrors), "Hudi failed to write some records of %s", instant);
        checkState(client.commit(instant, statuses), "Hudi failed to commit %s", instant);
    }
}
