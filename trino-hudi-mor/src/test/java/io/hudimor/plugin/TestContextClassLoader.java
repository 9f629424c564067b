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
import io.hudimor.reader.read.ReadMetrics;
import io.hudimor.reader.read.RowSource;
import io.hudimor.reader.schema.PageMapping;
import io.hudimor.reader.storage.Storage;
import io.trino.plugin.base.classloader.ClassLoaderSafeConnectorTableFunction;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.connector.Connector;
import io.trino.spi.connector.SourcePage;
import io.trino.testing.TestingConnectorContext;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

import static java.util.concurrent.CompletableFuture.completedFuture;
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
        assertThat(connector.getTableFunctions()).hasSize(3).hasOnlyElementsOfType(ClassLoaderSafeConnectorTableFunction.class);
    }

    @Test
    void testPageSource()
    {
        WatchedRows rows = new WatchedRows();
        Storage storage = new Storage(new WatchedFileSystem(path -> path).fileSystem());
        try (ThreadContextClassLoader _ = new ThreadContextClassLoader(ClassLoader.getPlatformClassLoader());
                HudiPageSource pages = new HudiPageSource(rows, new ReadMetrics(), new PageMapping(ImmutableList.of()), storage, _ -> {}, Long.MAX_VALUE)) {
            assertThat(pages.getNextSourcePage()).isNull();
        }
        assertThat(rows.loaders).containsExactly(HudiPageSource.class.getClassLoader());
    }

    private static final class WatchedRows
            implements RowSource
    {
        private final List<ClassLoader> loaders = new ArrayList<>();

        @Override
        public @Nullable SourcePage nextPage()
        {
            loaders.add(Thread.currentThread().getContextClassLoader());
            return null;
        }

        @Override
        public boolean isFinished()
        {
            return false;
        }

        @Override
        public CompletableFuture<?> blocked()
        {
            return completedFuture(null);
        }

        @Override
        public long retainedBytes()
        {
            return 0;
        }

        @Override
        public void close() {}
    }
}
