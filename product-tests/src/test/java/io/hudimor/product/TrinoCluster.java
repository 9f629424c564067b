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

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.hudimor.process.ChildProcess;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

import static java.nio.file.StandardOpenOption.APPEND;

/**
 * A coordinator and two workers, each a process, with the packaged zips and Trino's own Hudi connector installed.
 * Only the workers read table data. A node's id is the name of its process.
 */
final class TrinoCluster
{
    static final List<String> NODES = ImmutableList.of("coordinator", "worker-1", "worker-2");

    private final URI address = Loopback.freeAddress("http");
    private final Path plugins = Checkout.runFolder("plugin");
    private final Map<String, ChildProcess> nodes = new LinkedHashMap<>();
    private final Map<String, String> properties;

    /**
     * @param properties are added to each node's config.properties
     */
    TrinoCluster(Map<String, String> properties)
            throws Exception
    {
        this.properties = ImmutableMap.copyOf(properties);
        unpack(Checkout.zip("trino-hudi-mor"));
        unpack(Checkout.zip("trino-hudi-mor-hdfs"));
        unpack(Checkout.zip("trino-hudi-mor-merge-classes"));
        installStockPlugins();
        startMissingNodes();
    }

    URI address()
    {
        return address;
    }

    Map<String, ChildProcess> nodes()
    {
        return ImmutableMap.copyOf(nodes);
    }

    void startMissingNodes()
            throws Exception
    {
        for (String name : NODES) {
            if (!nodes.containsKey(name) || !nodes.get(name).isAlive()) {
                nodes.put(name, startNode(name));
            }
        }
        for (ChildProcess node : nodes.values()) {
            node.awaitReady(() -> node.log().contains("SERVER STARTED"));
        }
    }

    private ChildProcess startNode(String name)
            throws IOException
    {
        boolean coordinator = name.equals(NODES.getFirst());
        Path etc = Checkout.runFolder(name + "/etc");
        Files.write(etc.resolve("config.properties"), ImmutableList.of(
                "coordinator=" + coordinator,
                "node.id=" + name,
                "node.environment=test",
                "node.bind-ip=" + Loopback.HOST,
                "node.internal-address=" + Loopback.HOST,
                "node-scheduler.include-coordinator=false",
                "http-server.http.port=" + (coordinator ? address.getPort() : Loopback.freePort()),
                "http-server.log.enabled=false",
                "discovery.uri=" + address,
                "plugin.dir=" + plugins,
                "log.levels-file=" + Checkout.ROOT.resolve("etc/log.properties"),
                "catalog.management=dynamic",
                "query.max-history=20"));
        Files.write(etc.resolve("config.properties"), properties.entrySet().stream().map(property -> property.getKey() + "=" + property.getValue()).toList(), APPEND);
        Files.write(etc.resolve("exchange-manager.properties"), ImmutableList.of(
                "exchange-manager.name=filesystem",
                "exchange.base-directories=" + Checkout.runFolder("exchange").toUri()));
        return Programs.java(
                name,
                "@" + Checkout.ROOT.resolve("etc/jvm.config"),
                "-Xmx1500M",
                "-Dconfig=etc/config.properties",
                "-cp",
                Checkout.ROOT.resolve("testing/local-server/target/lib/*") + ":" + Checkout.ROOT.resolve("product-tests/target/test-classes"),
                TrinoNode.class.getName());
    }

    private void unpack(Path zip)
            throws IOException
    {
        try (ZipFile archive = new ZipFile(zip.toFile())) {
            for (ZipEntry entry : archive.stream().filter(entry -> !entry.isDirectory()).toList()) {
                Path file = plugins.resolve(entry.getName());
                Files.createDirectories(file.getParent());
                Files.copy(archive.getInputStream(entry), file);
            }
        }
    }

    private void installStockPlugins()
            throws IOException
    {
        // The published jars lack their service entries
        Path services = Checkout.runFolder("plugin/stock/services/META-INF/services");
        Files.write(services.resolve("io.trino.spi.Plugin"), ImmutableList.of(
                "io.trino.plugin.exchange.filesystem.FileSystemExchangePlugin",
                "io.trino.plugin.hudi.HudiPlugin"));
        List<String> jars = Splitter.on(':').splitToList(Checkout.classPath("product-tests/servers/stock-plugins"));
        for (int index = 0; index < jars.size(); index++) {
            Files.createSymbolicLink(plugins.resolve("stock", index + ".jar"), Path.of(jars.get(index)));
        }
    }
}
