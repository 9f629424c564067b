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

import com.google.common.collect.ImmutableList;
import io.airlift.units.DataSize;
import io.hudimor.reader.merge.SpillSpace;
import io.hudimor.reader.testing.HandmadeSlice;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

import static io.airlift.units.DataSize.Unit.MEGABYTE;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_STORAGE_ERROR;
import static io.hudimor.reader.read.UpdatedSlice.VISIBLE;
import static io.hudimor.reader.read.UpdatedSlice.assertUpdated;
import static io.hudimor.reader.testing.HandmadeSlice.cached;
import static io.hudimor.reader.testing.HandmadeSlice.finish;
import static io.hudimor.reader.testing.Refusals.assertRefused;
import static java.util.concurrent.CompletableFuture.runAsync;
import static java.util.concurrent.Executors.newCachedThreadPool;
import static org.assertj.core.api.Assertions.assertThat;

final class TestSharedMerges
{
    private static final int ROWS = 400;

    private final HandmadeSlice slice = UpdatedSlice.of(ROWS, false);
    private final Deque<Runnable> fetches = new ArrayDeque<>();
    private final SliceReaders readers = new SliceReaders(fetches::add, new SpillSpace(Path.of("unused")), DataSize.of(1, MEGABYTE));
    private final AtomicInteger logReads = new AtomicInteger();

    @Test
    void testMergeOutlivesItsFirstReader()
    {
        slice.beforeEachRead(file -> logReads.addAndGet(file.contains(".log.") ? 1 : 0));
        SliceReader first = started();
        try (SliceReader second = started()) {
            first.blocked().cancel(true);
            first.close();
            assertThat(second.blocked()).isNotDone();
            runFetches();
            assertUpdated(finish(second, slice.dataColumns()), ROWS);
        }
        assertThat(logReads).hasValue(1);
    }

    @Test
    void testMergeEndsWithItsLastReader()
    {
        slice.beforeEachRead(file -> logReads.addAndGet(file.contains(".log.") ? 1 : 0));
        ImmutableList.of(started(), started()).forEach(SliceReader::close);
        runFetches();
        assertThat(logReads).hasValue(0);

        try (SliceReader later = started()) {
            runFetches();
            assertUpdated(finish(later, slice.dataColumns()), ROWS);
        }
    }

    @Test
    void testFailureOfOneReaderIsNotShared()
    {
        slice.beforeEachRead(file -> {
            if (file.contains(".log.") && logReads.incrementAndGet() == 1) {
                throw new UncheckedIOException(new InterruptedIOException("cancelled"));
            }
        });
        try (SliceReader first = started(); SliceReader second = started()) {
            runFetches();
            assertRefused(HUDI_STORAGE_ERROR, first::nextPage, "cancelled");
            assertThat(second.nextPage()).isNull();
            runFetches();
            assertUpdated(finish(second, slice.dataColumns()), ROWS);
        }
    }

    @Test
    @Timeout(60)
    void testThreadsThatComeAndGo()
    {
        try (ExecutorService executor = newCachedThreadPool()) {
            SliceReaders uncached = new SliceReaders(executor, new SpillSpace(Path.of("unused")), DataSize.ofBytes(0));
            IntStream.range(0, 6)
                    .mapToObj(thread -> runAsync(() -> readOrGiveUp(uncached, new Random(thread)), executor))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
    }

    private void readOrGiveUp(SliceReaders shared, Random random)
    {
        for (int round = 0; round < 50; round++) {
            try (SliceReader reader = shared.open(slice.storage(), slice.scan(VISIBLE), cached())) {
                if (random.nextBoolean()) {
                    reader.nextPage();
                }
                else {
                    assertUpdated(finish(reader, slice.dataColumns()), ROWS);
                }
            }
        }
    }

    private SliceReader started()
    {
        SliceReader reader = readers.open(slice.storage(), slice.scan(VISIBLE), cached());
        assertThat(reader.nextPage()).isNull();
        return reader;
    }

    private void runFetches()
    {
        while (!fetches.isEmpty()) {
            fetches.removeFirst().run();
        }
    }
}
