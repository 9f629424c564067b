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

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.airlift.units.Duration;
import io.hudimor.reader.scan.ScanPlanner;
import io.hudimor.reader.scan.ScanTask;
import io.hudimor.reader.scan.TableColumn;
import io.hudimor.reader.scan.TaskBatch;
import io.trino.plugin.base.metrics.LongCount;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.DynamicFilterSnapshot;
import io.trino.spi.metrics.Metrics;
import io.trino.spi.predicate.TupleDomain;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.concurrent.MoreFutures.unwrapCompletionException;
import static java.lang.Math.max;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.delayedExecutor;
import static java.util.concurrent.CompletableFuture.runAsync;
import static java.util.concurrent.CompletableFuture.supplyAsync;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

/**
 * Hands out splits while planning goes on. Planning runs a few batches of tasks ahead of the engine, and no further.
 */
final class HudiSplitSource
        implements ConnectorSplitSource
{
    private final ScanPlanner planner;
    private final Function<TupleDomain<TableColumn>, List<TaskBatch>> plan;
    private final Function<String, Optional<List<String>>> partitionValues;
    private final LimitPacing pacing;
    private final SplitPolicy policy;
    private final SplitAffinity affinity;
    private final Duration dynamicFilterWait;
    private final Executor executor;

    private final Deque<TaskBatch> waiting = new ArrayDeque<>();
    private final Deque<CompletableFuture<List<ScanTask>>> running = new ArrayDeque<>();
    private final Deque<ScanTask> ready = new ArrayDeque<>();
    private long nextBatchNanos = System.nanoTime();
    private TupleDomain<TableColumn> appliedFilter = TupleDomain.all();
    private boolean planned;
    private boolean closed;

    /**
     * @param plan starts the planner, given the dynamic filter
     * @param partitionValues gives the values that a folder's splits carry, or empty if it is not to be read
     */
    HudiSplitSource(
            ScanPlanner planner,
            Function<TupleDomain<TableColumn>, List<TaskBatch>> plan,
            Function<String, Optional<List<String>>> partitionValues,
            LimitPacing pacing,
            SplitPolicy policy,
            SplitAffinity affinity,
            Duration dynamicFilterWait,
            Executor executor)
    {
        this.planner = planner;
        this.plan = plan;
        this.partitionValues = partitionValues;
        this.pacing = pacing;
        this.policy = policy;
        this.affinity = affinity;
        this.dynamicFilterWait = dynamicFilterWait;
        this.executor = executor;
    }

    @Override
    public CompletableFuture<List<ConnectorSplit>> getNextBatch(int requested, DynamicFilterSnapshot dynamicFilter)
    {
        // A failure is unwrapped, or the engine would show the message of its wrapper, which starts with a class name.
        CompletableFuture<List<ConnectorSplit>> unwrapped = new CompletableFuture<>();
        nextBatch(requested, dynamicFilter).handle((splits, failure) -> failure == null
                ? unwrapped.complete(splits)
                : unwrapped.completeExceptionally(unwrapCompletionException(failure)));
        return unwrapped;
    }

    private synchronized CompletableFuture<List<ConnectorSplit>> nextBatch(int requested, DynamicFilterSnapshot dynamicFilter)
    {
        int maxSize = policy.batchSize(requested);
        TupleDomain<TableColumn> filter = dynamicFilter.currentPredicate().transformKeys(HudiColumnHandle::columnOf);
        boolean isNewFilter = !filter.equals(appliedFilter);
        appliedFilter = filter;
        if (!planned && !closed) {
            return supplyAsync(() -> plan.apply(filter), executor).thenCompose(batches -> start(batches, maxSize));
        }
        long pause = nextBatchNanos - System.nanoTime();
        if (pause <= 0 && !isNewFilter) {
            return next(maxSize);
        }
        // A new filter can make the planner read a sample, which must not happen on the engine's thread.
        Runnable narrow = isNewFilter ? () -> planner.narrow(filter) : () -> {};
        return runAsync(narrow, delayedExecutor(pause, NANOSECONDS, executor)).thenCompose(_ -> next(maxSize));
    }

    private synchronized CompletableFuture<List<ConnectorSplit>> start(List<TaskBatch> batches, int maxSize)
    {
        planned = true;
        if (!closed) {
            waiting.addAll(batches);
        }
        return next(maxSize);
    }

    private synchronized CompletableFuture<List<ConnectorSplit>> next(int maxSize)
    {
        startBatches();
        while (ready.size() < maxSize && !running.isEmpty() && running.getFirst().isDone()) {
            if (running.getFirst().isCompletedExceptionally()) {
                // The failed batch stays in the queue, so that the source never looks finished.
                return CompletableFuture.failedFuture(running.getFirst().exceptionNow());
            }
            ready.addAll(running.removeFirst().resultNow());
            startBatches();
        }
        if (ready.isEmpty() && !running.isEmpty()) {
            return running.getFirst().thenComposeAsync(_ -> next(maxSize), executor);
        }
        List<ConnectorSplit> splits = pacing.take(ready, maxSize).stream().filter(planner::isStillWanted).flatMap(task -> toSplit(task).stream()).collect(toImmutableList());
        nextBatchNanos = System.nanoTime() + max(policy.pauseNanos(splits.size()), pacing.startPause());
        return completedFuture(splits);
    }

    private Optional<ConnectorSplit> toSplit(ScanTask task)
    {
        return partitionValues.apply(task.partition()).map(values -> new HudiSplit(task, policy.weigh(task.fileBytes()), affinity.benefits(task), values));
    }

    private void startBatches()
    {
        while (running.size() < policy.batchesAhead() && !waiting.isEmpty()) {
            running.add(supplyAsync(waiting.removeFirst()::plan, executor));
        }
    }

    @Override
    public long getRequestedDynamicFilterWaitTimeoutMillis()
    {
        return dynamicFilterWait.toMillis();
    }

    @Override
    public Metrics getMetrics()
    {
        return new Metrics(ImmutableMap.copyOf(Maps.transformValues(planner.counters(), LongCount::new)));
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
