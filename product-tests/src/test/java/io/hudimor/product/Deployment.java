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
import io.hudimor.plugin.SqlClient;
import io.hudimor.reader.testing.CorpusFiles;

import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;

import static io.airlift.concurrent.MoreFutures.getFutureValue;
import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assumptions.abort;

/**
 * The servers that all tests share, with the corpus and TPC-H on S3, and catalog {@code hudi} on the metastore.
 * They are started here, unless system properties give the addresses of running ones.
 */
final class Deployment
{
    private static final FutureTask<Deployment> SHARED = new FutureTask<>(Deployment::new);

    private final Optional<TrinoCluster> cluster;
    private final JdbcClient jdbc;
    private final URI s3;
    private final Metastore metastore;

    private Deployment()
            throws Exception
    {
        if (System.getProperty("hudimor.trino") == null) {
            s3 = Bucket.startServer();
            metastore = Metastore.start();
            cluster = Optional.of(new TrinoCluster(ImmutableMap.of(
                    "query.remote-task.max-error-duration", "15s",
                    // Trino's own history would hide a leak from the soak test
                    "query.min-expire-age", "10s",
                    "task.info.max-age", "10s")));
            jdbc = new JdbcClient(cluster.orElseThrow().address(), ImmutableList.of());
        }
        else {
            s3 = givenAddress("hudimor.s3");
            metastore = new Metastore(givenAddress("hudimor.metastore"));
            cluster = Optional.empty();
            jdbc = new JdbcClient(givenAddress("hudimor.trino"), ImmutableList.of());
        }
        uploadTables();
        jdbc.awaitWorkers();
        replaceCatalog("hudi", "hudi_mor", thriftCatalog());
    }

    static Deployment get()
            throws Exception
    {
        SHARED.run();
        Deployment deployment = getFutureValue(SHARED);
        if (deployment.cluster.isPresent()) {
            deployment.cluster.orElseThrow().startMissingNodes();
            deployment.jdbc.awaitWorkers();
        }
        return deployment;
    }

    /**
     * All but a bootstrapped table, which names its source files by a local path.
     */
    static List<CorpusTable> corpus()
    {
        return CorpusTable.all().filter(table -> !table.hasTag("bootstrap")).toList();
    }

    void registerCorpus()
            throws Exception
    {
        metastore.replaceSchema("corpus", corpus());
    }

    /**
     * Has Hive sync register TPC-H's orders and customer in schema {@code tpch}.
     */
    void syncTpch()
            throws Exception
    {
        metastore.replaceSchema("tpch", ImmutableList.of());
        metastore.hiveSync(Tpch.warehouse(), "tpch", "orders", "orderpriority", "MultiPartKeysValueExtractor");
        metastore.hiveSync(Tpch.warehouse(), "tpch", "customer", "mktsegment", "MultiPartKeysValueExtractor");
    }

    /**
     * Has Hive sync register one table of the corpus, as the only one of schema {@code corpus}.
     */
    void syncCorpusTable(String table, String partitionColumns, String extractor)
            throws Exception
    {
        metastore.replaceSchema("corpus", ImmutableList.of());
        metastore.hiveSync(Checkout.runFolder("warehouse"), "corpus", table, partitionColumns, extractor);
    }

    JdbcClient jdbc()
    {
        return jdbc;
    }

    /**
     * For the corpus, whose rows are recorded as Trino's protocol spells them.
     */
    SqlClient protocolClient(String catalog)
    {
        return new SqlClient(jdbc.server(), catalog, ImmutableList.of());
    }

    URI s3()
    {
        return s3;
    }

    /**
     * Skips the calling test unless Trino was started here, and so shares this machine's files and loopback ports.
     */
    TrinoCluster ownCluster()
    {
        return cluster.orElseGet(() -> abort("This test needs a cluster that the tests started"));
    }

    Map<String, String> storage()
    {
        return Bucket.catalogProperties(URI.create(System.getProperty("hudimor.s3.from-trino", s3.toString())));
    }

    Map<String, String> thriftCatalog()
    {
        return ImmutableMap.<String, String>builder()
                .putAll(storage())
                .put("hive.metastore.uri", System.getProperty("hudimor.metastore.from-trino", metastore.address().toString()))
                .buildOrThrow();
    }

    @SafeVarargs
    final void replaceCatalog(String name, String connector, Map<String, String>... properties)
    {
        jdbc.replaceCatalog(name, connector, ImmutableList.copyOf(properties));
    }

    private void uploadTables()
            throws Exception
    {
        Path warehouse = Checkout.runFolder("warehouse");
        corpus().forEach(table -> CorpusFiles.copy(table.name(), warehouse.resolve("corpus")));
        Bucket.upload(s3, ImmutableList.of(warehouse, Tpch.warehouse()));
    }

    private static URI givenAddress(String property)
    {
        return URI.create(requireNonNull(System.getProperty(property), property + " is not set"));
    }
}
