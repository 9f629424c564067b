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

import io.hudimor.reader.format.BatchReader;
import io.hudimor.reader.format.RowBatch;
import io.hudimor.reader.storage.NodeMemory;
import io.trino.spi.Page;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.connector.SourcePage;
import org.junit.jupiter.api.Test;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

final class TestReadAhead
{
    private static final int BATCHES = 20_000;

    private final AtomicInteger next = new AtomicInteger();

    @Test
    void testBatchesKeepTheirOrder()
    {
        AtomicBoolean isDone = new AtomicBoolean();
        try (ReadAhead reader = readAhead(-1)) {
            CompletableFuture<?> helper = CompletableFuture.runAsync(() -> {
                while (!isDone.get()) {
                    reader.helpUntil(isDone::get);
                }
            });
            try {
                for (int row = 0; row < BATCHES; row++) {
                    assertThat(reader.next().row(0)).isEqualTo(row);
                }
                assertThat(reader.next()).isNull();
            }
            finally {
                isDone.set(true);
            }
            helper.join();
        }
    }

    @Test
    void testHelperStopsAtTheLimit()
    {
        try (ReadAhead reader = readAhead(-1)) {
            reader.helpUntil(() -> false);
            assertThat(reader.retainedBytes()).isBetween(10_000L, 11_000L);
            assertThat(reader.wantsHelper()).isFalse();
        }
    }

    @Test
    void testFailedHelperLosesNoBatchQuietly()
    {
        try (ReadAhead reader = readAhead(1)) {
            assertThatThrownBy(() -> reader.helpUntil(() -> false)).hasMessage("cancelled");
            assertThat(reader.next().row(0)).isZero();
            assertThatThrownBy(reader::next).isInstanceOf(ReadAhead.LostBatchException.class);
        }
    }

    private ReadAhead readAhead(int failingRow)
    {
        BatchReader source = () -> {
            int row = next.getAndIncrement();
            if (row == failingRow) {
                throw new IllegalStateException("cancelled");
            }
            return row < BATCHES ? new RowBatch(SourcePage.create(new Page(new LongArrayBlock(1, Optional.empty(), new long[1]))), row) : null;
        };
        return new ReadAhead(source, 10_000, new NodeMemory.Allowance(new NodeMemory(), 1 << 20).newLease());
    }
}
