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

import com.google.inject.Module;
import io.airlift.bootstrap.Bootstrap;
import io.airlift.json.JsonModule;
import io.hudimor.plugin.catalog.TableCatalogModule;
import io.hudimor.reader.scan.ReaderMemory;
import io.trino.filesystem.cache.TrinoFileSystemCache;
import io.trino.plugin.base.ConnectorContextModule;
import io.trino.plugin.base.jmx.ConnectorObjectNameGeneratorModule;
import io.trino.plugin.base.jmx.MBeanServerModule;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorFactory;
import org.weakref.jmx.guice.MBeanModule;

import java.util.Map;
import java.util.Optional;

import static com.google.inject.multibindings.OptionalBinder.newOptionalBinder;
import static io.trino.plugin.base.Versions.checkStrictSpiVersionMatch;
import static java.util.Objects.requireNonNull;

final class HudiConnectorFactory
        implements ConnectorFactory
{
    private final Optional<Module> fileSystems;
    // A server has one factory for all its catalogs, so they share this memory.
    private final ReaderMemory memory = new ReaderMemory();

    /**
     * @param fileSystems lets tests watch or disturb storage
     */
    HudiConnectorFactory(Optional<Module> fileSystems)
    {
        this.fileSystems = requireNonNull(fileSystems, "fileSystems is null");
    }

    @Override
    public String getName()
    {
        return "hudi_mor";
    }

    @Override
    public Connector create(String catalogName, Map<String, String> config, ConnectorContext context)
    {
        checkStrictSpiVersionMatch(context, this);
        try (ThreadContextClassLoader _ = new ThreadContextClassLoader(getClass().getClassLoader())) {
            return new Bootstrap(
                    "io.trino.bootstrap.catalog." + catalogName,
                    new MBeanModule(),
                    new MBeanServerModule(),
                    new ConnectorObjectNameGeneratorModule("io.hudimor.plugin", "trino.plugin.hudimor"),
                    new JsonModule(),
                    new ConnectorContextModule(catalogName, context),
                    fileSystems.orElseGet(() -> new StorageModule(catalogName, context)),
                    // File systems that are given in place of Trino's have no file cache.
                    binder -> newOptionalBinder(binder, TrinoFileSystemCache.class),
                    new TableCatalogModule(),
                    new SecurityModule(),
                    binder -> binder.bind(ReaderMemory.class).toInstance(memory),
                    new HudiMorModule())
                    .doNotInitializeLogging()
                    .disableSystemProperties()
                    .setRequiredConfigurationProperties(config)
                    .initialize()
                    .getInstance(HudiConnector.class);
        }
    }
}
