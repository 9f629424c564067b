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

import com.google.errorprone.annotations.concurrent.GuardedBy;
import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;

import static java.lang.Math.max;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

/**
 * Lets the readers of a slice share one merge. It belongs to none of them: any can take the next step,
 * so it goes on while others are cancelled or held up by their queries. Those that wait for a step decode the base file's keys meanwhile.
 */
final class SharedMerges
{
    @GuardedBy("this")
    private final Map<Object, Shared> running = new HashMap<>();

    record Outcome(ResolvedSlice slice, FetchedLogs logs) {}

    /**
     * @param key equal for readers whose merges would be equal
     * @param onResolved called once for a merge
     */
    Share join(Object key, Supplier<MergeJob> start, Consumer<ResolvedSlice> onResolved)
    {
        return new Share(key, start, onResolved);
    }

    private synchronized Shared enter(Object key, Supplier<MergeJob> start)
    {
        Shared shared = running.computeIfAbsent(key, _ -> new Shared(start.get()));
        shared.sharers.incrementAndGet();
        return shared;
    }

    private synchronized boolean leave(Object key, Shared shared)
    {
        return shared.sharers.decrementAndGet() == 0 && running.remove(key, shared);
    }

    private synchronized void abandon(Object key, Shared shared)
    {
        running.remove(key, shared);
        shared.failed = true;
    }

    private static final class Shared
    {
        final MergeJob job;
        final AtomicInteger sharers = new AtomicInteger();
        // This future is not done while a reader takes a step.
        final AtomicReference<CompletableFuture<?>> turn = new AtomicReference<>(completedFuture(null));
        volatile long retainedBytes;
        volatile boolean failed;
        volatile @Nullable Outcome outcome;

        Shared(MergeJob job)
        {
            this.job = job;
            this.retainedBytes = job.retainedBytes();
        }
    }

    final class Share
            implements AutoCloseable
    {
        private final Object key;
        private final Supplier<MergeJob> start;
        private final Consumer<ResolvedSlice> onResolved;
        private Shared shared;

        private Share(Object key, Supplier<MergeJob> start, Consumer<ResolvedSlice> onResolved)
        {
            this.key = key;
            this.start = start;
            this.onResolved = onResolved;
            this.shared = enter(key, start);
        }

        Optional<Outcome> advance(ReadMetrics metrics)
        {
            if (shared.failed) {
                // The failure can be that of another query, such as the interrupt that cancelled it.
                shared = enter(key, start);
            }
            CompletableFuture<?> last = requireNonNull(shared.turn.get());
            CompletableFuture<@Nullable Void> mine = new CompletableFuture<>();
            if (last.isDone() && shared.turn.compareAndSet(last, mine)) {
                try {
                    step(metrics);
                }
                finally {
                    mine.complete(null);
                }
            }
            else {
                CompletableFuture<?> current = requireNonNull(shared.turn.get());
                shared.job.wantedHelp().ifPresent(keys -> keys.helpUntil(current::isDone));
            }
            return Optional.ofNullable(shared.outcome);
        }

        private void step(ReadMetrics metrics)
        {
            if (shared.failed || shared.outcome != null) {
                return;
            }
            MergeJob job = shared.job;
            try {
                Optional<ResolvedSlice> resolved = job.advance(metrics);
                if (resolved.isPresent()) {
                    job.releaseMerge();
                    onResolved.accept(resolved.get());
                    shared.outcome = new Outcome(resolved.get(), job.logs());
                }
                shared.retainedBytes = job.retainedBytes() + resolved.map(ResolvedSlice::retainedBytes).orElse(0L);
            }
            catch (RuntimeException | Error e) {
                abandon(key, shared);
                job.close();
                if (!(e instanceof ReadAhead.LostBatchException)) {
                    throw e;
                }
            }
        }

        CompletableFuture<?> blocked()
        {
            CompletableFuture<?> turn = requireNonNull(shared.turn.get());
            return turn.isDone() || shared.job.wantedHelp().isPresent() ? shared.job.blocked() : turn;
        }

        long retainedBytes()
        {
            return shared.retainedBytes / max(1, shared.sharers.get());
        }

        @Override
        public void close()
        {
            if (leave(key, shared)) {
                shared.job.close();
            }
        }
    }
}
