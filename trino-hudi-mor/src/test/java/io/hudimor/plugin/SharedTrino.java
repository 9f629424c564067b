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
import com.google.inject.Module;
import io.hudimor.reader.testing.CorpusFiles;
import io.trino.execution.QueryInfo;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.operator.OperatorStats;
import io.trino.plugin.exchange.filesystem.FileSystemExchangePlugin;
import io.trino.spi.Plugin;
import io.trino.spi.QueryId;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.ConnectorContext;
import io.trino.spi.connector.ConnectorFactory;
import io.trino.spi.metrics.Count;
import io.trino.testing.DistributedQueryRunner;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

import static com.google.common.collect.Iterables.getOnlyElement;
import static io.trino.testing.TestingSession.testSessionBuilder;
import static io.trino.testing.assertions.Assert.assertEventually;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * One Trino for all tests, which run one after another. Catalog {@code hudi} has the corpus in schema {@code corpus}, and tables that tests may change in {@code scratch}.
 */
final class SharedTrino
{
    static final Path WAREHOUSE = CorpusFiles.temporaryFolder();
    // A bootstrapped table names its source files by where they were written
    static final WatchedFileSystem STORAGE = new WatchedFileSystem(path -> path.replaceFirst("^/tmp/warehouse(?=/corpus/)", WAREHOUSE.toString()));
    static final Path SPILL_PATH = CorpusFiles.temporaryFolder();

    private static final AtomicInteger NAMES = new AtomicInteger();
    private static final DistributedQueryRunner RUNNER = start();

    static final SqlClient SQL = addCatalog("hudi", ImmutableMap.of());

    private static boolean retriesEnabled;

    private SharedTrino() {}

    /**
     * Loads the exchange that fault-tolerant execution needs.
     */
    static synchronized void enableRetries()
    {
        if (!retriesEnabled) {
            RUNNER.installPlugin(new FileSystemExchangePlugin());
            RUNNER.loadExchangeManager("filesystem", ImmutableMap.of("exchange.base-directories", CorpusFiles.temporaryFolder().toString()));
            retriesEnabled = true;
        }
    }

    static DistributedQueryRunner runner()
    {
        return RUNNER;
    }

    /**
     * Another catalog, on the same warehouse unless the properties say otherwise.
     */
    static SqlClient newCatalog(Map<String, String> properties)
    {
        return addCatalog("hudi_" + NAMES.incrementAndGet(), properties);
    }

    /**
     * A catalog with just these properties, on Trino's own file systems.
     */
    static SqlClient newUnwatchedCatalog(Map<String, String> properties)
    {
        String name = "hudi_" + NAMES.incrementAndGet();
        RUNNER.createCatalog(name, "hudi_mor_unwatched", properties);
        return new SqlClient(RUNNER.getCoordinator().getBaseUrl(), name, ImmutableList.of());
    }

    /**
     * A private copy of a corpus table, in schema {@code scratch} under its folder's name.
     */
    static Path scratchCopy(String table)
    {
        try {
            Path copy = CorpusFiles.copy(table, Files.createDirectories(WAREHOUSE.resolve("scratch")));
            return Files.move(copy, copy.resolveSibling(table + "_" + NAMES.incrementAndGet()));
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String nameOf(Path scratchCopy)
    {
        return "scratch." + scratchCopy.getFileName();
    }

    /**
     * The sums of the connector's counters over a query's scans.
     */
    static Map<String, Long> counters(SqlClient.Result result)
    {
        Map<String, Long> counters = new TreeMap<>();
        for (OperatorStats operator : finalInfo(result).getQueryStats().getOperatorSummaries()) {
            operator.getConnectorMetrics().getMetrics().forEach((name, metric) -> {
                if (metric instanceof Count<?> count) {
                    counters.merge(name, count.getTotal(), Long::sum);
                }
            });
        }
        return counters;
    }

    static QueryInfo finalInfo(SqlClient.Result result)
    {
        Supplier<QueryInfo> info = () -> RUNNER.getCoordinator().getQueryManager().getFullQueryInfo(new QueryId(result.queryId()));
        assertEventually(() -> assertThat(info.get().isFinalQueryInfo()).isTrue());
        return info.get();
    }

    private static SqlClient addCatalog(String name, Map<String, String> properties)
    {
        RUNNER.createCatalog(name, "hudi_mor", ImmutableMap.<String, String>builder()
                .put("hudi.warehouse", "local://" + WAREHOUSE)
                .put("hudi.spill-path", SPILL_PATH.toString())
                .putAll(properties)
                .buildKeepingLast());
        return new SqlClient(RUNNER.getCoordinator().getBaseUrl(), name, ImmutableList.of());
    }

    private static DistributedQueryRunner start()
    {
        CorpusFiles.tableNames().forEach(table -> CorpusFiles.copy(table, WAREHOUSE.resolve("corpus")));
        Module fileSystems = binder -> binder.bind(TrinoFileSystemFactory.class).toInstance(_ -> STORAGE.fileSystem());
        try {
            DistributedQueryRunner runner = DistributedQueryRunner.builder(testSessionBuilder().setCatalog("hudi").setSchema("corpus").build())
                    .setWorkerCount(0)
                    .build();
            runner.installPlugin(new Plugin()
            {
                @Override
                public Iterable<ConnectorFactory> getConnectorFactories()
                {
                    return ImmutableList.of(new HudiConnectorFactory(Optional.of(fileSystems)), new UnwatchedFactory());
                }
            });
            return runner;
        }
        catch (Exception e) {
            throw new RuntimeException(e);
        }
    }

    private static final class UnwatchedFactory
            implements ConnectorFactory
    {
        @Override
        public String getName()
        {
            return "hudi_mor_unwatched";
        }

        @Override
        public Connector create(String catalogName, Map<String, String> config, ConnectorContext context)
        {
            return getOnlyElement(new HudiMorPlugin().getConnectorFactories()).create(catalogName, config, context);
        }
    }
}
