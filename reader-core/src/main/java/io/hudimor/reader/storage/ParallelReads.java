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
package io.hudimor.reader.storage;

import com.google.common.collect.Lists;
import io.airlift.concurrent.BoundedExecutor;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.util.concurrent.MoreExecutors.directExecutor;
import static io.airlift.concurrent.MoreFutures.getFutureValue;
import static java.util.concurrent.CompletableFuture.supplyAsync;

/**
 * Runs reads that mostly wait for storage, a bounded number at once.
 * <p>
 * When a read fails, those that have not started are dropped and the others run to their end. Trino's {@code ExecutorUtil} would
 * interrupt them, but a read may be filling a cache entry that another query waits for.
 */
public final class ParallelReads
{
    private static final int READS_AT_ONCE = 16;

    private ParallelReads() {}

    /**
     * Returns the results in the order of the inputs, or throws the failure of the first input that has one.
     *
     * @param executor must be unbounded if a read starts parallel reads of its own
     */
    public static <T, R> List<R> readAll(Executor executor, Collection<T> inputs, Function<T, R> read)
    {
        Executor bounded = inputs.size() == 1 ? directExecutor() : new BoundedExecutor(executor, READS_AT_ONCE);
        List<CompletableFuture<R>> reads = inputs.stream()
                .map(input -> supplyAsync(() -> read.apply(input), bounded))
                .collect(toImmutableList());
        try {
            return reads.stream().map(result -> getFutureValue(result)).collect(toImmutableList());
        }
        finally {
            reads.forEach(result -> result.cancel(false));
        }
    }

    /**
     * Works as {@link #readAll} does, but reads only one round of inputs ahead of the stream's consumer, so that few results are held at once.
     */
    public static <T, R> Stream<R> readLazily(Executor executor, List<T> inputs, Function<T, R> read)
    {
        return Lists.partition(inputs, READS_AT_ONCE).stream().flatMap(round -> readAll(executor, round, read).stream());
    }
}
