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
import org.junit.jupiter.api.Test;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThat;

final class TestNodeMemory
{
    private static final long MEGABYTE = 1 << 20;

    private final Deque<Runnable> standstills = new ArrayDeque<>();
    private final NodeMemory node = new NodeMemory(standstills::add);
    private final NodeMemory.Allowance allowance = new NodeMemory.Allowance(node, 100 * MEGABYTE);

    @Test
    void testReadersWaitTheirTurn()
    {
        NodeMemory.Lease first = allowance.newLease();
        assertThat(first.admit(30 * MEGABYTE)).isCompletedWithValue(true);
        CompletableFuture<Boolean> second = allowance.newLease().admit(30 * MEGABYTE);
        CompletableFuture<Boolean> third = allowance.newLease().admit(10 * MEGABYTE);
        assertThat(node.waitingReaders()).isEqualTo(2);
        assertThat(allowance.newLease().admit(1000)).isCompletedWithValue(true);

        first.close();
        assertThat(second).isCompletedWithValue(true);
        assertThat(third).isCompletedWithValue(true);
        assertThat(node.reservedBytes()).isEqualTo(40 * MEGABYTE + 1000);
    }

    @Test
    void testBudgetsAndPrefetchingKeepNoOneWaiting()
    {
        for (int reader = 0; reader < 10; reader++) {
            allowance.newLease().reserveBudget(10 * MEGABYTE);
            allowance.newLease().tryResizeIfSpare(10 * MEGABYTE);
        }
        assertThat(node.reservedBytes()).isEqualTo(70 * MEGABYTE);
        assertThat(allowance.newLease().admit(30 * MEGABYTE)).isCompletedWithValue(true);
    }

    @Test
    void testSpilledMergeGivesItsMemoryBack()
    {
        NodeMemory.Lease lease = allowance.newLease();
        assertThat(lease.allowsMerge(20 * MEGABYTE)).isTrue();
        assertThat(lease.allowsMerge(0)).isTrue();
        assertThat(node.reservedBytes()).isZero();
    }

    @Test
    void testStalledHolderStopsNoOne()
    {
        allowance.newLease().admit(50 * MEGABYTE);
        NodeMemory.Lease second = allowance.newLease();
        CompletableFuture<Boolean> admission = second.admit(10 * MEGABYTE);
        CompletableFuture<Boolean> third = allowance.newLease().admit(10 * MEGABYTE);

        standstills.removeFirst().run();
        assertThat(admission).isCompletedWithValue(false);
        assertThat(third).isNotDone();
        second.close();
        assertThat(third).isCompletedWithValue(false);
        assertThat(node.reservedBytes()).isEqualTo(50 * MEGABYTE);
    }

    @Test
    void testUnreservedReadersAreLimited()
    {
        allowance.newLease().admit(50 * MEGABYTE);
        List<NodeMemory.Lease> leases = Stream.generate(allowance::newLease).limit(40).toList();
        List<CompletableFuture<Boolean>> admissions = leases.stream().map(lease -> lease.admit(10 * MEGABYTE)).toList();
        passSeconds(100);
        assertThat(node.waitingReaders()).isEqualTo(8);

        leases.getFirst().close();
        assertThat(admissions.get(32)).isCompletedWithValue(false);
        assertThat(node.waitingReaders()).isEqualTo(7);

        passSeconds(130);
        assertThat(admissions.get(33).exceptionNow()).isInstanceOf(TrinoException.class).hasMessageContaining("hudi.node-merge-memory");
        assertThat(admissions.get(34)).isNotDone();
    }

    private void passSeconds(int seconds)
    {
        for (int second = 0; second < seconds; second++) {
            standstills.removeFirst().run();
        }
    }

    @Test
    void testCancelledReaderLeavesTheQueue()
    {
        NodeMemory.Lease holder = allowance.newLease();
        holder.admit(50 * MEGABYTE);
        NodeMemory.Lease cancelled = allowance.newLease();
        cancelled.admit(10 * MEGABYTE);
        cancelled.close();
        holder.close();
        standstills.forEach(Runnable::run);
        assertThat(node.waitingReaders()).isZero();
        assertThat(node.reservedBytes()).isZero();
    }

    @Test
    void testMergesShareTheLimit()
    {
        assertThat(allowance.newLease().allowsMerge(40 * MEGABYTE)).isTrue();
        assertThat(allowance.newLease().allowsMerge(40 * MEGABYTE)).isFalse();
        assertThat(allowance.newLease().reserveBudget(100 * MEGABYTE)).isEqualTo(20 * MEGABYTE);
        assertThat(allowance.newLease().tryResize(21 * MEGABYTE)).isFalse();
    }
}
