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

import com.google.common.collect.ImmutableMap;
import io.hudimor.reader.testing.CorpusFiles;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

import static io.hudimor.product.Tpch.CUSTOMER;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * The parts of the plugin that only its packaging can break.
 */
final class TestPluginZips
{
    @Test
    void testNoNeedlessJars()
            throws IOException
    {
        try (ZipFile zip = new ZipFile(Checkout.zip("trino-hudi-mor").toFile())) {
            assertThat(zip.stream().map(ZipEntry::getName))
                    .allMatch(name -> name.startsWith("trino-hudi-mor/"))
                    .noneMatch(Pattern.compile("hadoop|org\\.apache\\.hudi|trino-spi|-osx-|-windows-").asPredicate())
                    .filteredOn(name -> name.contains("rocksdbjni") || name.contains("coral"))
                    .hasSize(2)
                    .allMatch(name -> name.endsWith("-trimmed.jar"));
        }
    }

    // Hadoop's own local file system stands in for HDFS
    @Test
    void testHadoopFileSystem()
            throws Exception
    {
        assertReadsWith("hadoop", _ -> ImmutableMap.of("fs.hadoop.enabled", "true", "hudi.warehouse", "file://" + Tpch.warehouse()));
    }

    @Test
    void testFileCache()
            throws Exception
    {
        // The path is relative to each node's own folder
        List<Path> caches = new ArrayList<>();
        for (String node : Deployment.get().ownCluster().nodes().keySet()) {
            caches.add(Checkout.runFolder(node + "/file-cache"));
        }
        assertReadsWith("cached", deployment -> ImmutableMap.<String, String>builder()
                .putAll(deployment.storage())
                .put("hudi.warehouse", Bucket.WAREHOUSE)
                .put("fs.cache.enabled", "true")
                .put("fs.cache.directories", "file-cache")
                .put("fs.cache.max-sizes", "100MB")
                .buildOrThrow());
        assertThat(caches).flatMap(CorpusFiles::filesUnder).isNotEmpty();
    }

    @Test
    void testFileMetastore()
            throws Exception
    {
        Deployment deployment = Deployment.get();
        deployment.ownCluster();
        Path metastore = Checkout.runFolder("file-metastore");
        Files.writeString(metastore.resolve(".tpch.trinoSchema"), "{\"writerVersion\": \"483\", \"parameters\": {}}");
        deployment.replaceCatalog("files", "hudi_mor", deployment.storage(), ImmutableMap.of(
                "hive.metastore", "file",
                "hive.metastore.catalog.dir", "local://" + metastore,
                "fs.local.enabled", "true",
                "local.location", "/",
                "hudi.register-table-procedure.enabled", "true"));
        deployment.jdbc().query("CALL files.system.register_table('tpch', 'customer', '%s/tpch/customer')".formatted(Bucket.WAREHOUSE));
        assertThat(deployment.jdbc().column("SHOW TABLES FROM files.tpch")).containsExactly("customer");
        CUSTOMER.assertReturnedBy(deployment.jdbc(), "files");
    }

    private static void assertReadsWith(String catalog, Function<Deployment, Map<String, String>> properties)
            throws Exception
    {
        Deployment deployment = Deployment.get();
        deployment.ownCluster();
        deployment.replaceCatalog(catalog, "hudi_mor", properties.apply(deployment));
        CUSTOMER.assertReturnedBy(deployment.jdbc(), catalog);
    }
}
