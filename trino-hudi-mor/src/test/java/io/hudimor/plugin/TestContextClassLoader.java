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
import io.airlift.units.DataSize;
import io.hudimor.reader.scan.HudiReader;
import io.hudimor.reader.scan.MergeClasses;
import io.hudimor.reader.scan.PlanOptions;
import io.hudimor.reader.scan.Pruning;
import io.hudimor.reader.scan.ReaderMemory;
import io.hudimor.reader.scan.ReaderOptions;
import io.hudimor.reader.scan.Scan;
import io.hudimor.reader.scan.ScanTask;
import io.hudimor.reader.scan.Table;
import io.hudimor.reader.scan.TableFolder;
import io.hudimor.reader.scan.TaskOptions;
import io.hudimor.reader.scan.TaskReader;
import io.hudimor.reader.scan.Transaction;
import io.hudimor.reader.testing.CorpusFiles;
import io.trino.filesystem.Location;
import io.trino.parquet.ParquetReaderOptions;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorTableFunction;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.connector.Connector;
import io.trino.spi.predicate.TupleDomain;
import io.trino.testing.TestingConnectorContext;
import org.junit.jupiter.api.Test;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

import static com.google.common.util.concurrent.MoreExecutors.directExecutor;
import static io.airlift.units.DataSize.Unit.MEGABYTE;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * In a server, the engine's threads cannot see the plugin's classes.
 */
final class TestContextClassLoader
{
    @Test
    void testTableFunctions()
    {
        Connector connector = new HudiConnectorFactory(Optional.empty())
                .create("functions", ImmutableMap.of("hudi.warehouse", "local:///warehouse", "fs.local.enabled", "true"), new TestingConnectorContext());
        connector.shutdown();
        assertThat(connector.getTableFunctions()).hasSize(4).hasOnlyElementsOfType(ClassLoaderSafeConnectorTableFunction.class);
    }

    @Test
    void testPageSource()
    {
        DataSize size = DataSize.of(64, MEGABYTE);
        HudiReader reader = new HudiReader(
                new ReaderOptions(new ReaderOptions.CacheSizes(size, size, size, size, size, size), new ReaderOptions.MergeLimits(size, size, size), CorpusFiles.temporaryFolder(), true, MergeClasses.NONE, Optional.empty()),
                new ReaderMemory(),
                directExecutor());
        WatchedFileSystem storage = new WatchedFileSystem(path -> path);
        Pruning pruning = new Pruning(true, true, true, false);
        List<ClassLoader> loaders = new ArrayList<>();

        try (Transaction transaction = reader.beginTransaction()) {
            Table table = transaction.open(new TableFolder(storage.fileSystem(), Location.of("local://" + SharedTrino.scratchCopy("v9_cow")))).orElseThrow();
            Scan scan = table.snapshot();
            ScanTask task = table.planner(scan, new PlanOptions(pruning, true, false, size, ImmutableMap.of())).plan(TupleDomain.all(), ImmutableList.of(), ImmutableMap.of()).getFirst().plan().getFirst();
            TaskOptions options = new TaskOptions(pruning, true, false, true, "query", size, ParquetReaderOptions.defaultOptions());
            TaskReader rows = reader.read(storage.fileSystem(), scan, task, scan.schema().columns(), TupleDomain.all(), options).orElseThrow();
            try (ThreadContextClassLoader _ = new ThreadContextClassLoader(ClassLoader.getPlatformClassLoader());
                    HudiPageSource pages = new HudiPageSource(rows, page -> page, _ -> {})) {
                storage.during(_ -> loaders.add(Thread.currentThread().getContextClassLoader()), () -> assertThat(pages.getNextSourcePage()).isNotNull());
            }
        }
        assertThat(loaders).containsOnly(HudiPageSource.class.getClassLoader());
    }
}
