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
import com.google.inject.Key;
import io.hudimor.plugin.WatchedFileSystem.Call;
import io.trino.connector.CatalogPruneTask;
import io.trino.dispatcher.DispatchManager;
import io.trino.server.testing.TestingTrinoServer;
import io.trino.spi.connector.Connector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Predicate;
import java.util.stream.Stream;

import static com.google.common.util.concurrent.Uninterruptibles.awaitUninterruptibly;
import static io.hudimor.plugin.SharedTrino.STORAGE;
import static io.trino.testing.assertions.Assert.assertEventually;
import static java.util.concurrent.CompletableFuture.runAsync;
import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestResourceRelease
{
    private static final CorpusTable TABLE = CorpusTable.named("v9_keyed_row_groups");
    private static final Path OPEN_FILES = Path.of("/proc/self/fd");

    @TempDir
    private Path spillPath;

    @ParameterizedTest
    @ValueSource(strings = {"commit", ".log.", ".parquet"})
    void testCancelWhileStorageStalls(String kind)
    {
        SqlClient sql = catalog();
        cancelAt(sql, call -> call.path().contains(kind));
        TABLE.snapshot().assertReturnedBy(sql, TABLE.name());
    }

    @Test
    void testCancelWhileSpilling()
    {
        cancelAt(catalog().with("merge_memory_budget=1B", "parquet_small_file_threshold=0B"), _ -> !list(spillPath).isEmpty());
    }

    @Test
    void testFailureWhileSpilling()
    {
        SqlClient sql = catalog().with("merge_memory_budget=1B", "parquet_small_file_threshold=0B");
        STORAGE.during(
                _ -> {
                    if (!list(spillPath).isEmpty()) {
                        throw new IOException("Slow down");
                    }
                },
                () -> assertThatThrownBy(() -> sql.query("TABLE " + TABLE.name())).hasMessageContainingAll("HUDI_STORAGE_ERROR", "Slow down"));
        assertNothingHeld();
    }

    @Test
    void testDropCatalog()
    {
        SqlClient dropped = catalog();
        TABLE.snapshot().assertReturnedBy(dropped, TABLE.name());
        TABLE.snapshot().assertReturnedBy(dropped.with("merge_memory_budget=1B", "merge_cache_enabled=false"), TABLE.name());
        TestingTrinoServer server = SharedTrino.runner().getCoordinator();
        // All the caches hang off the connector
        WeakReference<Connector> connector = new WeakReference<>(server.getConnector(dropped.catalog()));
        assertThat(threadsOf(dropped)).isNotEmpty();

        SharedTrino.SQL.query("DROP CATALOG " + dropped.catalog());
        assertEventually(() -> {
            server.getInstance(Key.get(CatalogPruneTask.class)).pruneCatalogs();
            assertThat(threadsOf(dropped)).isEmpty();
        });
        assertNothingHeld();
        assertEventually(() -> {
            System.gc();
            assertThat(connector.get()).isNull();
        });
        TABLE.snapshot().assertReturnedBy(SharedTrino.SQL, TABLE.name());
    }

    private void cancelAt(SqlClient sql, Predicate<Call> stalls)
    {
        CountDownLatch stalled = new CountDownLatch(1);
        CountDownLatch timedOut = new CountDownLatch(1);
        String query = "TABLE %s -- %s".formatted(TABLE.name(), UUID.randomUUID());
        WatchedFileSystem.Listener stall = call -> {
            if (stalls.test(call)) {
                stalled.countDown();
                awaitUninterruptibly(timedOut);
            }
        };
        STORAGE.during(stall, () -> {
            try {
                CompletableFuture<?> result = runAsync(() -> sql.query(query));
                assertThat(awaitUninterruptibly(stalled, 1, MINUTES)).isTrue();
                DispatchManager queries = SharedTrino.runner().getCoordinator().getDispatchManager();
                // Analysis can begin before the query is listed
                assertEventually(() -> assertThat(queries.getQueries()).anyMatch(info -> info.getQuery().equals(query)));
                queries.getQueries().stream().filter(info -> info.getQuery().equals(query)).forEach(info -> queries.cancelQuery(info.getQueryId()));
                // The client gets its answer while storage has yet to give one
                assertThatThrownBy(() -> result.get(20, SECONDS)).hasMessageContaining("USER_CANCELED");
            }
            finally {
                timedOut.countDown();
            }
        });
        assertNothingHeld();
    }

    private void assertNothingHeld()
    {
        assertEventually(() -> {
            assertThat(Thread.getAllStackTraces().values().stream().flatMap(Stream::of).map(StackTraceElement::getClassName)).noneMatch(name -> name.startsWith("io.hudimor.reader."));
            assertThat(list(spillPath)).isEmpty();
            assertThat(openFiles()).noneMatch(file -> file.startsWith(SharedTrino.WAREHOUSE) || file.startsWith(spillPath));
        });
    }

    private SqlClient catalog()
    {
        // Each column chunk is a request of its own, so that some are made while a merge has files on disk
        return SharedTrino.newCatalog(ImmutableMap.of("hudi.spill-path", spillPath.toString(), "parquet.max-merge-distance", "0B"));
    }

    private static List<String> threadsOf(SqlClient sql)
    {
        return Thread.getAllStackTraces().keySet().stream().map(Thread::getName).filter(name -> name.contains("-" + sql.catalog() + "-")).toList();
    }

    private static List<Path> openFiles()
    {
        List<Path> files = new ArrayList<>();
        for (Path descriptor : Files.exists(OPEN_FILES) ? list(OPEN_FILES) : ImmutableList.<Path>of()) {
            try {
                files.add(Files.readSymbolicLink(descriptor));
            }
            catch (IOException _) {
                // Closed since the listing
            }
        }
        return files;
    }

    private static List<Path> list(Path folder)
    {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.toList();
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
