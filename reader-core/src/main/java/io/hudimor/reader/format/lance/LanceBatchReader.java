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
package io.hudimor.reader.format.lance;

import io.hudimor.reader.format.BatchReader;
import io.hudimor.reader.format.ColumnarFile.RowGroup;
import io.hudimor.reader.format.FormatOptions;
import io.hudimor.reader.format.RowBatch;
import io.hudimor.reader.schema.LazyPage;
import io.hudimor.reader.storage.NodeMemory;
import io.trino.spi.block.Block;
import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.IntStream;

import static io.airlift.concurrent.MoreFutures.getFutureValue;
import static java.lang.Math.min;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.supplyAsync;

/**
 * Reads each column a row group at a time, when a page first needs it. The first column goes alone, as it is often for a filter that leaves no row wanted.
 * After that the columns of a row group are fetched side by side.
 */
final class LanceBatchReader
        implements BatchReader
{
    private static final int MAX_COLUMNS_AHEAD = 32;

    private final List<Function<RowGroup, Block>> columns;
    private final Iterator<RowGroup> groups;
    private final int batchRows;
    private final double bytesPerRow;
    private final Optional<FormatOptions.Prefetch> prefetch;
    private final Optional<NodeMemory.Lease> lease;
    private final Map<Integer, CompletableFuture<Block>> loads = new HashMap<>();

    private RowGroup group = new RowGroup(0, 0, 0, 0);
    private int nextRow;
    private boolean hasLoaded;

    /**
     * @param bytesPerRow is that of all the file's columns, and so the most that these can take on average
     */
    LanceBatchReader(List<Function<RowGroup, Block>> columns, List<RowGroup> groups, int batchRows, double bytesPerRow, Optional<FormatOptions.Prefetch> prefetch)
    {
        this.columns = columns;
        this.groups = groups.iterator();
        this.batchRows = batchRows;
        this.bytesPerRow = bytesPerRow;
        this.prefetch = prefetch;
        this.lease = prefetch.map(settings -> settings.memory().newLease());
    }

    @Override
    public @Nullable RowBatch next()
    {
        if (nextRow == group.endRow()) {
            release();
            if (!groups.hasNext()) {
                return null;
            }
            group = groups.next();
            nextRow = group.firstRow();
        }
        int size = min(batchRows, group.endRow() - nextRow);
        RowBatch batch = new RowBatch(new Batch(nextRow - group.firstRow(), size), nextRow);
        nextRow += size;
        return batch;
    }

    @Override
    public long retainedBytes()
    {
        return loads.values().stream().filter(load -> load.state() == Future.State.SUCCESS).mapToLong(load -> load.resultNow().getRetainedSizeInBytes()).sum();
    }

    @Override
    public void close()
    {
        release();
        lease.ifPresent(NodeMemory.Lease::close);
    }

    private Block column(int channel)
    {
        if (!loads.containsKey(channel)) {
            if (hasLoaded && lease.isPresent() && lease.get().tryResize((long) (bytesPerRow * group.rowCount()))) {
                fetchAhead(channel, prefetch.orElseThrow().executor());
            }
            hasLoaded = true;
            loads.put(channel, completedFuture(columns.get(channel).apply(group)));
        }
        return getFutureValue(requireNonNull(loads.get(channel)));
    }

    private void fetchAhead(int needed, Executor executor)
    {
        RowGroup rows = group;
        IntStream.range(0, columns.size())
                .filter(channel -> channel != needed && !loads.containsKey(channel))
                .limit(MAX_COLUMNS_AHEAD)
                .forEach(channel -> loads.put(channel, supplyAsync(() -> columns.get(channel).apply(rows), executor)));
    }

    private void release()
    {
        loads.values().forEach(load -> load.cancel(false));
        loads.clear();
        lease.ifPresent(held -> held.tryResize(0));
    }

    private final class Batch
            extends LazyPage
    {
        private final int offset;
        private final int size;
        private int @Nullable [] selected;

        Batch(int offset, int size)
        {
            super(columns.size(), size);
            this.offset = offset;
            this.size = size;
        }

        @Override
        protected Block load(int channel)
        {
            Block block = column(channel).getRegion(offset, size);
            return selected == null ? block : select(block, selected);
        }

        @Override
        protected void narrow(int[] positions)
        {
            selected = selected == null ? positions : RowBatch.select(selected, positions);
        }
    }
}
