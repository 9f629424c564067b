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
package io.hudimor.reader.read;

import io.airlift.concurrent.BoundedExecutor;
import io.hudimor.reader.log.ScannedLog;
import io.hudimor.reader.storage.NodeMemory;
import io.hudimor.reader.timeline.VisibleInstants;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

import static com.google.common.base.Preconditions.checkState;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.concurrent.MoreFutures.getFutureValue;

/**
 * Fetches the logs of a slice and walks their block headers, in the background.
 */
final class LogLoader
        implements AutoCloseable
{
    // Each walk over the headers of a streamed log holds a window of that log in memory.
    private static final int PARALLEL_SCANS = 8;

    private final SliceFiles files;
    private final FetchedLogs logs;
    private final List<CompletableFuture<ScannedLog>> scans;
    private final CompletableFuture<?> scanned;

    LogLoader(SliceFiles files, ReadOptions options, NodeMemory.Allowance memory, Executor executor)
    {
        this(files, _ -> Optional.empty(), options, memory, executor);
    }

    /**
     * @param known gives the headers of a log that need not be fetched
     */
    LogLoader(SliceFiles files, IntFunction<Optional<ScannedLog>> known, ReadOptions options, NodeMemory.Allowance memory, Executor executor)
    {
        this.files = files;
        this.logs = FetchedLogs.whole(files, index -> known.apply(index).isEmpty(), options.fetchBudget(), memory, executor);
        Executor scanner = new BoundedExecutor(executor, PARALLEL_SCANS);
        this.scans = IntStream.range(0, files.slice().logs().size())
                .mapToObj(index -> known.apply(index)
                        .map(CompletableFuture::completedFuture)
                        .orElseGet(() -> logs.future(index).thenApplyAsync(log -> files.scanLog(index, log, options.usesPositions()), scanner)))
                .collect(toImmutableList());
        // A failed scan throws from admit, on the thread of the reader.
        this.scanned = CompletableFuture.allOf(scans.toArray(CompletableFuture[]::new)).exceptionally(_ -> null);
    }

    FetchedLogs logs()
    {
        return logs;
    }

    /**
     * Returns whether the wait for the node's memory is over, with or without a reservation. A reader must take no other memory before that.
     */
    boolean hasMemory()
    {
        return logs.admission().isDone();
    }

    boolean isLoaded()
    {
        return hasMemory() && scanned.isDone();
    }

    CompletableFuture<?> blocked()
    {
        return hasMemory() ? scanned : logs.admission();
    }

    AdmittedLogs admit(VisibleInstants visible)
    {
        return new AdmittedLogs(files, scannedLogs(), visible);
    }

    List<ScannedLog> scannedLogs()
    {
        checkState(isLoaded(), "logs are not loaded");
        return scans.stream().map(scan -> getFutureValue(scan)).collect(toImmutableList());
    }

    @Override
    public void close()
    {
        scans.forEach(scan -> scan.cancel(false));
        logs.close();
    }
}
