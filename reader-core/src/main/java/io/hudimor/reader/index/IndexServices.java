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
package io.hudimor.reader.index;

import io.airlift.concurrent.BoundedExecutor;
import io.hudimor.reader.hfile.HFileBlockCache;
import io.hudimor.reader.read.SliceReaders;
import io.hudimor.reader.timeline.ImmutableFileCache;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.util.concurrent.MoreExecutors.directExecutor;
import static io.airlift.concurrent.MoreFutures.getFutureValue;
import static java.util.concurrent.CompletableFuture.supplyAsync;

/**
 * What all reads of metadata tables share.
 *
 * @param executor must be unbounded, as its tasks wait for one another
 */
public record IndexServices(SliceReaders readers, ImmutableFileCache files, HFileBlockCache blocks, SnapshotCache snapshots, Executor executor)
{
    private static final int PARALLEL_READS = 16;

    /**
     * Runs reads that mostly wait for storage, and gives their results in order.
     */
    public <T, R> List<R> inParallel(Collection<T> inputs, Function<T, R> read)
    {
        Executor bounded = inputs.size() == 1 ? directExecutor() : new BoundedExecutor(executor, PARALLEL_READS);
        List<CompletableFuture<R>> reads = inputs.stream().map(input -> supplyAsync(() -> read.apply(input), bounded)).collect(toImmutableList());
        try {
            return reads.stream().map(result -> getFutureValue(result)).collect(toImmutableList());
        }
        finally {
            reads.forEach(result -> result.cancel(false));
        }
    }
}
