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

import io.hudimor.reader.index.PlanMetrics;
import io.trino.plugin.base.metrics.LongCount;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.DynamicFilterSnapshot;
import io.trino.spi.metrics.Metrics;
import io.trino.spi.predicate.TupleDomain;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

import static com.google.common.base.CaseFormat.LOWER_CAMEL;
import static com.google.common.base.CaseFormat.UPPER_UNDERSCORE;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.airlift.concurrent.MoreFutures.unwrapCompletionException;
import static java.lang.Math.min;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.delayedExecutor;
import static java.util.concurrent.CompletableFuture.supplyAsync;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.function.Function.identity;

/**
 * Hands out splits while planning goes on. Planning runs a few tasks ahead of the engine, and no further.
 *
 * @param <T> what a task finds: slices, or changes to them
 */
final class HudiSplitSource<T>
        implements ConnectorSplitSource
{
    private final BiFunction<TupleDomain<ColumnHandle>, PlanMetrics, List<Supplier<List<T>>>> planner;
    private final Function<T, List<ConnectorSplit>> splitter;
    private final SplitPolicy policy;
    private final long dynamicFilterWaitMillis;
    private final Executor executor;
    private final PlanMetrics metrics = new PlanMetrics();

    private final Deque<Supplier<List<T>>> waiting = new ArrayDeque<>();
    private final Deque<CompletableFuture<List<T>>> running = new ArrayDeque<>();
    private final Deque<ConnectorSplit> ready = new ArrayDeque<>();
    private long nextBatchNanos = System.nanoTime();
    private boolean planned;
    private boolean closed;

    /**
     * @param planner gives the tasks for a dynamic filter
     */
    HudiSplitSource(
            BiFunction<TupleDomain<ColumnHandle>, PlanMetrics, List<Supplier<List<T>>>> planner,
            Function<T, List<ConnectorSplit>> splitter,
            SplitPolicy policy,
            long dynamicFilterWaitMillis,
            Executor executor)
    {
        this.planner = planner;
        this.splitter = splitter;
        this.policy = policy;
        this.dynamicFilterWaitMillis = dynamicFilterWaitMillis;
        this.executor = executor;
    }

    @Override
    public CompletableFuture<List<ConnectorSplit>> getNextBatch(int requested, DynamicFilterSnapshot dynamicFilter)
    {
        // The engine would show the message of the wrapper, which starts with a class name
        CompletableFuture<List<ConnectorSplit>> unwrapped = new CompletableFuture<>();
        nextBatch(requested, dynamicFilter).handle((splits, failure) -> failure == null
                ? unwrapped.complete(splits)
                : unwrapped.completeExceptionally(unwrapCompletionException(failure)));
        return unwrapped;
    }

    private synchronized CompletableFuture<List<ConnectorSplit>> nextBatch(int requested, DynamicFilterSnapshot dynamicFilter)
    {
        int maxSize = policy.batchSize(requested);
        long pause = nextBatchNanos - System.nanoTime();
        if (pause > 0) {
            return supplyAsync(() -> next(maxSize), delayedExecutor(pause, NANOSECONDS, executor)).thenCompose(identity());
        }
        if (planned || closed) {
            return next(maxSize);
        }
        return supplyAsync(() -> planner.apply(dynamicFilter.currentPredicate(), metrics), executor).thenCompose(tasks -> start(tasks, maxSize));
    }

    private synchronized CompletableFuture<List<ConnectorSplit>> start(List<Supplier<List<T>>> tasks, int maxSize)
    {
        planned = true;
        if (!closed) {
            waiting.addAll(tasks);
        }
        return next(maxSize);
    }

    private synchronized CompletableFuture<List<ConnectorSplit>> next(int maxSize)
    {
        startTasks();
        while (ready.size() < maxSize && !running.isEmpty() && running.getFirst().isDone()) {
            if (running.getFirst().isCompletedExceptionally()) {
                // It stays, so that the source never looks finished
                return CompletableFuture.failedFuture(running.getFirst().exceptionNow());
            }
            running.removeFirst().resultNow().forEach(work -> ready.addAll(splitter.apply(work)));
            startTasks();
        }
        if (ready.isEmpty() && !running.isEmpty()) {
            return running.getFirst().thenComposeAsync(_ -> next(maxSize), executor);
        }
        int size = min(maxSize, ready.size());
        nextBatchNanos = System.nanoTime() + policy.pauseNanos(size);
        return completedFuture(Stream.generate(ready::removeFirst).limit(size).collect(toImmutableList()));
    }

    private void startTasks()
    {
        while (running.size() < policy.tasksAhead() && !waiting.isEmpty()) {
            running.add(supplyAsync(waiting.removeFirst(), executor));
        }
    }

    @Override
    public long getRequestedDynamicFilterWaitTimeoutMillis()
    {
        return dynamicFilterWaitMillis;
    }

    @Override
    public Metrics getMetrics()
    {
        return new Metrics(Stream.of(PlanMetrics.Counter.values())
                .collect(toImmutableMap(counter -> UPPER_UNDERSCORE.to(LOWER_CAMEL, counter.name()), counter -> new LongCount(metrics.count(counter)))));
    }

    @Override
    public synchronized boolean isFinished()
    {
        return closed || (planned && waiting.isEmpty() && running.isEmpty() && ready.isEmpty());
    }

    @Override
    public synchronized void close()
    {
        closed = true;
        waiting.clear();
        ready.clear();
        running.clear();
    }
}
