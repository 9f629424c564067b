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

import io.trino.spi.TrinoException;
import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Predicate;

import static io.hudimor.reader.error.HudiErrorCode.HUDI_EXCEEDED_MERGE_MEMORY;
import static java.lang.Math.max;
import static java.lang.Math.min;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.delayedExecutor;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

/**
 * The memory that all readers on a node have reserved for fetching ahead and for merging. A reader that gets none streams its logs and spills its merge.
 * <p>
 * Readers queue for memory. A holder can be stalled by its query, perhaps by a join that needs a waiting reader, so waiting alone could deadlock.
 * When the queue stands still, its first reader therefore starts unreserved, and hands that right to the next reader when it ends.
 * Unreserved readers still need buffers, so their number is limited. If all of them stall too, the first waiting reader fails in the end.
 * <p>
 * This class is thread-safe.
 */
public final class NodeMemory
{
    private static final Duration STANDSTILL = Duration.ofSeconds(1);
    private static final int STANDSTILLS_BEFORE_FAILURE = 120;
    // Look-ups and reads of indexes must not queue behind scans.
    private static final long SMALL_REQUEST_BYTES = 1 << 20;
    // A smaller merge would take more memory to spill than to hold.
    private static final long UNRESERVED_MERGE_BYTES = 8 << 20;
    // An unreserved reader holds a merge of that size, and a window as large on a log.
    private static final long UNRESERVED_READER_BYTES = 2 * UNRESERVED_MERGE_BYTES;
    private static final int MIN_UNRESERVED_READERS = 32;

    private final Executor afterStandstill;
    private final SequencedSet<Lease> waiting = new LinkedHashSet<>();
    private long reservedBytes;
    // Budgets are reserved before their readers queue, so they must not count against admission.
    private long budgetedBytes;
    private int unreservedReaders;
    // This is the head of the queue, for which a check for a standstill is scheduled.
    private @Nullable Lease watched;

    /**
     * The node's memory as the readers of one catalog see it.
     *
     * @param limit the bytes that the readers of all catalogs may reserve together
     */
    public record Allowance(NodeMemory node, long limit)
    {
        public Lease newLease()
        {
            return node.new Lease(this);
        }

        /**
         * New readers are admitted only up to this limit, which leaves room for their merges to grow.
         */
        public long admissionLimit()
        {
            return limit / 2;
        }

        private long maxUnreservedReaders()
        {
            return max(MIN_UNRESERVED_READERS, limit / UNRESERVED_READER_BYTES);
        }
    }

    public NodeMemory()
    {
        this(delayedExecutor(STANDSTILL.toMillis(), MILLISECONDS));
    }

    NodeMemory(Executor afterStandstill)
    {
        this.afterStandstill = afterStandstill;
    }

    public synchronized long reservedBytes()
    {
        return reservedBytes;
    }

    public synchronized int waitingReaders()
    {
        return waiting.size();
    }

    /**
     * @param mayStartUnreserved is asked, under the lock, about the first reader that does not fit
     */
    private void admitWaiting(Predicate<Lease> mayStartUnreserved)
    {
        List<Lease> admitted = new ArrayList<>();
        synchronized (this) {
            while (!waiting.isEmpty() && waiting.getFirst().tryAdmit()) {
                admitted.add(waiting.removeFirst());
            }
            if (!waiting.isEmpty() && mayStartUnreserved.test(waiting.getFirst()) && waiting.getFirst().tryStartUnreserved()) {
                admitted.add(waiting.removeFirst());
            }
            Lease first = waiting.isEmpty() ? null : waiting.getFirst();
            if (first != null && first != watched) {
                afterStandstill.execute(() -> endStandstill(first, 1));
            }
            watched = first;
        }
        admitted.forEach(lease -> lease.admission.complete(!lease.unreserved));
    }

    private void endStandstill(Lease first, int standstills)
    {
        admitWaiting(first::equals);
        synchronized (this) {
            if (first != watched) {
                return;
            }
            if (standstills < STANDSTILLS_BEFORE_FAILURE) {
                afterStandstill.execute(() -> endStandstill(first, standstills + 1));
                return;
            }
            waiting.remove(first);
        }
        first.admission.completeExceptionally(new TrinoException(
                HUDI_EXCEEDED_MERGE_MEMORY,
                "No memory for merging came free on this node in %s seconds, as slow or stalled queries hold it. Cancel those, or raise hudi.node-merge-memory"
                        .formatted(STANDSTILL.toSeconds() * STANDSTILLS_BEFORE_FAILURE)));
        admitWaiting(_ -> false);
    }

    /**
     * The memory that one reader holds for one purpose.
     */
    public final class Lease
            implements AutoCloseable
    {
        private final Allowance allowance;
        private final CompletableFuture<Boolean> admission = new CompletableFuture<>();
        private long wantedBytes;
        private long heldBytes;
        private long budgetBytes;
        private volatile boolean unreserved;
        private boolean closed;

        private Lease(Allowance allowance)
        {
            this.allowance = allowance;
        }

        /**
         * Joins the queue, which a lease may do once. The future gives true when the reader has the bytes, and false when it must start without them.
         */
        public CompletableFuture<Boolean> admit(long bytes)
        {
            synchronized (NodeMemory.this) {
                wantedBytes = min(bytes, allowance.admissionLimit());
                if (bytes <= SMALL_REQUEST_BYTES && tryResize(bytes)) {
                    return completedFuture(true);
                }
                waiting.add(this);
            }
            admitWaiting(_ -> false);
            return admission;
        }

        /**
         * Changes the reservation without waiting. Returns false, and changes nothing, if the node has no room.
         */
        public boolean tryResize(long bytes)
        {
            synchronized (NodeMemory.this) {
                if (closed || (bytes > heldBytes && reservedBytes - heldBytes + bytes > allowance.limit())) {
                    return false;
                }
                reservedBytes += bytes - heldBytes;
                heldBytes = bytes;
                return true;
            }
        }

        /**
         * Changes the reservation of a reader that could do without it. It does not grow where that could keep others waiting.
         */
        public boolean tryResizeIfSpare(long bytes)
        {
            synchronized (NodeMemory.this) {
                boolean isSpare = waiting.isEmpty() && reservedBytes - budgetedBytes - heldBytes + bytes <= allowance.admissionLimit() / 2;
                return (bytes <= heldBytes || isSpare) && tryResize(bytes);
            }
        }

        /**
         * Returns whether a merge that holds this much may stay in memory. Room for the next growth of its arrays is reserved too.
         */
        public boolean allowsMerge(long bytes)
        {
            return bytes <= UNRESERVED_MERGE_BYTES ? tryResize(0) : tryResize(bytes + bytes / 2);
        }

        /**
         * Reserves and returns a budget for work that must know its budget when it starts. Together, budgets stay below half of the limit.
         */
        public long reserveBudget(long wanted)
        {
            synchronized (NodeMemory.this) {
                long budget = min(wanted, min(allowance.limit() - reservedBytes, allowance.limit() - 2 * budgetedBytes) / 2);
                if (budget <= UNRESERVED_MERGE_BYTES || !tryResize(budget)) {
                    return min(wanted, UNRESERVED_MERGE_BYTES);
                }
                budgetedBytes += budget - budgetBytes;
                budgetBytes = budget;
                return budget;
            }
        }

        private boolean tryAdmit()
        {
            return reservedBytes - budgetedBytes + wantedBytes <= allowance.admissionLimit() && tryResize(wantedBytes);
        }

        private boolean tryStartUnreserved()
        {
            if (unreservedReaders >= allowance.maxUnreservedReaders()) {
                return false;
            }
            unreservedReaders++;
            unreserved = true;
            return true;
        }

        @Override
        public void close()
        {
            synchronized (NodeMemory.this) {
                if (closed) {
                    return;
                }
                tryResize(0);
                budgetedBytes -= budgetBytes;
                closed = true;
                waiting.remove(this);
                if (unreserved) {
                    unreservedReaders--;
                }
            }
            admitWaiting(_ -> unreserved);
        }
    }
}
