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

import com.google.inject.Binder;
import com.google.inject.Provides;
import com.google.inject.Singleton;
import io.airlift.configuration.AbstractConfigurationAwareModule;
import io.airlift.units.DataSize;
import io.hudimor.plugin.flink.FlinkSinkDesignFunction;
import io.hudimor.plugin.report.ReportModule;
import io.hudimor.reader.scan.HudiReader;
import io.hudimor.reader.scan.ReaderMemory;
import io.hudimor.reader.scan.ReaderOptions;
import io.trino.parquet.crypto.FileDecryptionProperties;
import io.trino.plugin.hive.crypto.ParquetEncryptionModule;
import io.trino.plugin.hive.parquet.ParquetReaderConfig;
import io.trino.plugin.hive.parquet.ParquetWriterConfig;
import io.trino.spi.catalog.CatalogName;
import io.trino.spi.function.table.ConnectorTableFunction;

import java.util.Optional;
import java.util.concurrent.ExecutorService;

import static com.google.inject.Scopes.SINGLETON;
import static com.google.inject.multibindings.Multibinder.newSetBinder;
import static io.airlift.bootstrap.ClosingBinder.closingBinder;
import static io.airlift.concurrent.Threads.daemonThreadsNamed;
import static io.airlift.configuration.ConfigBinder.configBinder;
import static io.airlift.units.DataSize.Unit.MEGABYTE;
import static java.util.concurrent.Executors.newCachedThreadPool;
import static org.weakref.jmx.guice.ExportBinder.newExporter;

final class HudiMorModule
        extends AbstractConfigurationAwareModule
{
    // By default, Hudi's bloom filter takes up to some 900 kB of a footer.
    private static final DataSize FOOTER_READ_SIZE = DataSize.of(1, MEGABYTE);

    @Override
    protected void setup(Binder binder)
    {
        configBinder(binder).bindConfig(HudiConfig.class);
        configBinder(binder).bindConfig(ParquetReaderConfig.class);
        configBinder(binder).bindConfigDefaults(ParquetReaderConfig.class, config -> config.setFooterReadSize(FOOTER_READ_SIZE));
        configBinder(binder).bindConfig(StockConfig.class);
        // The writer's properties have no effect, but catalog files of the stock connector may have them.
        configBinder(binder).bindConfig(ParquetWriterConfig.class);

        configBinder(binder).bindConfig(IndexConfig.class);
        configBinder(binder).bindConfig(MergeClassConfig.class);
        install(new ParquetEncryptionModule());
        binder.bind(StorageCredentials.class).toInstance(StorageCredentials.of(getProperties()));
        binder.bind(HudiConnector.class).in(SINGLETON);
        binder.bind(HudiTransactions.class).in(SINGLETON);
        binder.bind(HudiSessionProperties.class).in(SINGLETON);
        binder.bind(HudiSplitManager.class).in(SINGLETON);
        binder.bind(HudiPageSourceProvider.class).in(SINGLETON);
        newSetBinder(binder, ConnectorTableFunction.class).addBinding().to(FlinkSinkDesignFunction.class).in(SINGLETON);

        newSetBinder(binder, ConnectorTableFunction.class).addBinding().to(RangeFunction.Incremental.class).in(SINGLETON);
        newSetBinder(binder, ConnectorTableFunction.class).addBinding().to(RangeFunction.TableChanges.class).in(SINGLETON);
        newSetBinder(binder, ConnectorTableFunction.class).addBinding().to(ReadTableFunction.class).in(SINGLETON);
        configBinder(binder).bindConfig(NamingConfig.class);
        binder.bind(RelationListing.class).in(SINGLETON);
        binder.bind(TableHealth.class).in(SINGLETON);
        binder.bind(TableScans.class).in(SINGLETON);
        binder.bind(AggregationPushdown.class).in(SINGLETON);

        binder.bind(SystemTables.class).in(SINGLETON);
        binder.bind(HudiCaches.class).in(SINGLETON);
        newExporter(binder).export(HudiCaches.class).withGeneratedName();
        binder.bind(HudiMemory.class).in(SINGLETON);
        newExporter(binder).export(HudiMemory.class).withGeneratedName();
        binder.install(new ReportModule());

        closingBinder(binder).registerExecutor(ExecutorService.class);
        closingBinder(binder).registerCloseable(HudiReader.class);
    }

    @Provides
    @Singleton
    static ExecutorService storageExecutor(CatalogName catalog)
    {
        return newCachedThreadPool(daemonThreadsNamed("hudi-storage-" + catalog + "-%s"));
    }

    @Provides
    @Singleton
    static HudiReader reader(HudiConfig config, IndexConfig indexes, MergeClassConfig classes, Optional<FileDecryptionProperties> decryption, StorageCredentials credentials, ReaderMemory memory, ExecutorService executor)
    {
        ReaderOptions options = new ReaderOptions(
                new ReaderOptions.CacheSizes(
                        config.getMetadataCacheSize(),
                        indexes.getIndexCacheSize(),
                        indexes.getHfileBlockCacheSize(),
                        config.getMergeCacheSize(),
                        config.getMergeInputCacheSize(),
                        config.getFooterCacheSize()),
                new ReaderOptions.MergeLimits(config.getNodeMergeMemory(), config.getMergeMemoryBudget(), config.getMaxMergeMemory()),
                config.getSpillPath(),
                credentials == StorageCredentials.SHARED,
                classes.toMergeClasses(),
                decryption);
        return new HudiReader(options, memory, executor);
    }
}
