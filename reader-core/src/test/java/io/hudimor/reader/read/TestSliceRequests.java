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
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import io.airlift.units.DataSize;
import io.hudimor.reader.format.FormatOptions;
import io.hudimor.reader.format.parquet.FooterCache;
import io.hudimor.reader.hfile.HFileBlockCache;
import io.hudimor.reader.merge.SpillSpace;
import io.hudimor.reader.storage.NodeMemory;
import io.hudimor.reader.testing.HandmadeSlice;
import io.trino.parquet.ParquetReaderOptions;
import io.trino.spi.predicate.TupleDomain;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;

import static com.google.common.util.concurrent.MoreExecutors.directExecutor;
import static io.airlift.units.DataSize.Unit.MEGABYTE;
import static io.hudimor.reader.read.UpdatedSlice.VISIBLE;
import static io.hudimor.reader.read.UpdatedSlice.assertUpdated;
import static io.hudimor.reader.testing.HandmadeLog.avroBlock;
import static io.hudimor.reader.testing.HandmadeSlice.UNLIMITED;
import static io.hudimor.reader.testing.HandmadeSlice.cached;
import static io.hudimor.reader.testing.HandmadeSlice.finish;
import static io.hudimor.reader.testing.HandmadeSlice.options;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * The requests and the node's memory that a read of one handmade slice takes.
 */
final class TestSliceRequests
{
    private static final int ROWS = 3_000;

    private final NodeMemory node = new NodeMemory();
    private final List<String> reads = Collections.synchronizedList(new ArrayList<>());
    private final List<Runnable> fetches = new ArrayList<>();

    @TempDir
    private Path spillPath;

    @Test
    void testStreamedLogOfManyBlocks()
    {
        HandmadeSlice slice = withBase().withLog(1, blocks(300).toArray(byte[][]::new));
        slice.beforeEachRead(reads::add);
        // Half of this budget is less than the log
        ReadOptions options = options(true, slice.scan(VISIBLE).slice().logBytes(), UNLIMITED, false);
        assertUpdated(slice.read(readers(directExecutor(), UNLIMITED), slice.scan(VISIBLE), options), ROWS);
        assertThat(reads).filteredOn(file -> file.contains(".log.")).hasSizeBetween(3, 6);
        assertThat(node.reservedBytes()).isZero();
    }

    @Test
    void testPartsOfCachedMergeFetchTheirLogsAtOnce()
    {
        HandmadeSlice slice = withBase();
        List<byte[]> blocks = blocks(50);
        IntStream.range(0, blocks.size()).forEach(index -> slice.withLog(index + 1, blocks.get(index)));
        AtomicBoolean holdsBack = new AtomicBoolean();
        SliceReaders readers = readers(task -> (holdsBack.get() ? (Executor) fetches::add : directExecutor()).execute(task), UNLIMITED);
        slice.read(readers, slice.scan(VISIBLE, SlicePart.WHOLE, ImmutableList.of(), TupleDomain.all(), TupleDomain.all()), cached());

        holdsBack.set(true);
        slice.beforeEachRead(reads::add);
        List<SliceReader> parts = IntStream.range(0, 2)
                .mapToObj(part -> readers.open(slice.storage(), slice.scan(VISIBLE, new SlicePart(part, 2), slice.dataColumns(), TupleDomain.all(), TupleDomain.all()), cached()))
                .toList();
        parts.forEach(SliceReader::nextPage);
        assertThat(fetches).hasSize(50);
        fetches.forEach(Runnable::run);
        assertUpdated(parts.stream().flatMap(part -> finish(part, slice.dataColumns()).stream()).toList(), ROWS);
        assertThat(reads).filteredOn(file -> file.contains(".log.")).hasSize(50).doesNotHaveDuplicates();
    }

    @Test
    void testNothingIsFetchedBeforeItIsReserved()
    {
        HandmadeSlice slice = UpdatedSlice.of(ROWS, false);
        slice.beforeEachRead(reads::add);
        long limit = 2 * slice.scan(VISIBLE).slice().logBytes();
        NodeMemory.Lease other = new NodeMemory.Allowance(node, limit).newLease();
        assertThat(other.tryResize(limit)).isTrue();
        try (SliceReader reader = readers(directExecutor(), limit).open(slice.storage(), slice.scan(VISIBLE), cached())) {
            assertThat(reader.nextPage()).isNull();
            assertThat(reads).isEmpty();
            assertThat(node.waitingReaders()).isEqualTo(1);
            // The other never lets go, so this reader streams
            assertUpdated(finish(reader, slice.dataColumns()), ROWS);
            assertThat(node.reservedBytes()).isEqualTo(limit);
        }
    }

    @Test
    void testRememberedFooterAnswersCount()
    {
        HandmadeSlice slice = UpdatedSlice.of(ROWS, false);
        SliceReaders readers = readers(directExecutor(), UNLIMITED);
        FormatOptions formats = new FormatOptions(FormatOptions.DEFAULT.parquet(), HFileBlockCache.disabled(), new FooterCache(DataSize.of(1, MEGABYTE)), Optional.empty());
        ReadOptions options = new ReadOptions(formats, true, UNLIMITED, UNLIMITED, CachePolicy.SHARED);
        SliceScan count = slice.scan(VISIBLE, SlicePart.WHOLE, ImmutableList.of(), TupleDomain.all(), TupleDomain.all());
        slice.read(readers, count, options);
        slice.beforeEachRead(reads::add);
        assertThat(slice.read(readers, count, options)).hasSize(ROWS);
        assertThat(reads).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 3_000, UNLIMITED})
    void testColumnChunksAreFetchedAhead(long limit)
    {
        HandmadeSlice slice = new HandmadeSlice(UpdatedSlice.SCHEMA, ImmutableMap.of()).withBase(UpdatedSlice.rows(ROWS, "new"), ROWS / 4);
        ParquetReaderOptions smallRequests = ParquetReaderOptions.builder().withSmallFileThreshold(DataSize.ofBytes(0)).withMaxBufferSize(DataSize.ofBytes(500)).build();
        ReadOptions options = new ReadOptions(new FormatOptions(smallRequests, HFileBlockCache.disabled()), true, UNLIMITED, UNLIMITED, CachePolicy.SHARED);
        SliceReaders readers = readers(task -> {
            fetches.add(task);
            task.run();
        }, limit);
        assertUpdated(slice.read(readers, slice.scan(VISIBLE), options), ROWS);
        assertThat(fetches.isEmpty()).isEqualTo(limit == 0);
        assertThat(node.reservedBytes()).isZero();
    }

    private SliceReaders readers(Executor executor, long limit)
    {
        return new SliceReaders(executor, new SpillSpace(spillPath), DataSize.of(16, MEGABYTE), new SliceReaders.MemoryLimits(new NodeMemory.Allowance(node, limit), UNLIMITED, UNLIMITED));
    }

    private static HandmadeSlice withBase()
    {
        return new HandmadeSlice(UpdatedSlice.SCHEMA, ImmutableMap.of()).withBase(UpdatedSlice.rows(ROWS, "old"), ROWS);
    }

    private static List<byte[]> blocks(int count)
    {
        return Lists.partition(UpdatedSlice.rows(ROWS, "new"), ROWS / count).stream().map(rows -> avroBlock("101", UpdatedSlice.SCHEMA, rows, ImmutableMap.of())).toList();
    }
}
