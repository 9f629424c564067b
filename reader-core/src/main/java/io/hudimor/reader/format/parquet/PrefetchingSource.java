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
package io.hudimor.reader.format.parquet;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import io.airlift.slice.Slice;
import io.hudimor.reader.format.FormatOptions;
import io.hudimor.reader.storage.FileBytes;
import io.hudimor.reader.storage.NodeMemory;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.memory.context.LocalMemoryContext;
import io.trino.parquet.ChunkReader;
import io.trino.parquet.DiskRange;
import io.trino.parquet.ParquetReaderOptions;
import org.jspecify.annotations.Nullable;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

import static com.google.common.util.concurrent.MoreExecutors.directExecutor;
import static io.airlift.concurrent.MoreFutures.getFutureValue;
import static java.lang.Math.max;
import static java.lang.Math.min;
import static java.lang.Math.toIntExact;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.supplyAsync;

/**
 * Fetches the column chunks of a read side by side, where Trino's source would wait for each in turn.
 * The first request goes alone, as it is often for a filter that leaves no row of the other columns wanted.
 */
final class PrefetchingSource
        extends ParquetSource
{
    private static final int MAX_REQUESTS_AHEAD = 16;
    private static final long MAX_BYTES_AHEAD = 32 << 20;

    private final long maxRequestBytes;
    private final long maxGapBytes;
    private final Executor executor;
    private final NodeMemory.Lease lease;
    // These requests have been started, but are not needed yet.
    private final Set<Request> ahead = new HashSet<>();
    private boolean hasRead;

    PrefetchingSource(String name, long length, Supplier<FileBytes> bytes, ParquetReaderOptions options, FormatOptions.Prefetch prefetch)
    {
        super(name, length, bytes, options);
        this.maxRequestBytes = options.getMaxBufferSize().toBytes();
        this.maxGapBytes = options.getMaxMergeDistance().toBytes();
        this.executor = prefetch.executor();
        this.lease = prefetch.memory().newLease();
    }

    @Override
    public <K> ListMultimap<K, ChunkReader> planChunksRead(ListMultimap<K, DiskRange> ranges, AggregatedMemoryContext memory)
    {
        ImmutableListMultimap.Builder<K, ChunkReader> readers = ImmutableListMultimap.builder();
        Request last = null;
        for (Map.Entry<K, DiskRange> range : ImmutableList.sortedCopyOf(comparingLong(entry -> entry.getValue().offset()), ranges.entries())) {
            for (long start = range.getValue().offset(); start < range.getValue().end(); start += maxRequestBytes) {
                long end = min(start + maxRequestBytes, range.getValue().end());
                if (last == null || start < last.start || start - last.end > maxGapBytes || end - last.start > maxRequestBytes) {
                    Request request = new Request(start, memory.newLocalMemoryContext(PrefetchingSource.class.getSimpleName()));
                    if (last != null) {
                        last.next = request;
                    }
                    last = request;
                }
                readers.put(range.getKey(), last.include(start, end));
            }
        }
        return readers.build();
    }

    @Override
    public void close()
    {
        ImmutableList.copyOf(ahead).forEach(Request::drop);
        lease.close();
    }

    private void fetchAhead(Request needed)
    {
        Request request = needed.next;
        for (int count = 0; request != null && count < MAX_REQUESTS_AHEAD; count++, request = request.next) {
            if (request.content == null && request.users > 0) {
                long bytes = bytesAhead() + request.length();
                if (bytes > MAX_BYTES_AHEAD || !lease.tryResizeIfSpare(bytes)) {
                    return;
                }
                ahead.add(request);
                request.start(executor);
            }
        }
    }

    private long bytesAhead()
    {
        return ahead.stream().mapToLong(Request::length).sum();
    }

    /**
     * Neighbouring parts of chunks. Only the fetch itself runs on another thread.
     */
    private final class Request
    {
        private final long start;
        private final LocalMemoryContext memory;
        private long end;
        private int users;
        private @Nullable Request next;
        private @Nullable CompletableFuture<Slice> content;

        Request(long start, LocalMemoryContext memory)
        {
            this.start = start;
            this.memory = memory;
        }

        ChunkReader include(long partStart, long partEnd)
        {
            end = max(end, partEnd);
            users++;
            return new ChunkReader()
            {
                @Override
                public long getDiskOffset()
                {
                    return partStart;
                }

                @Override
                public Slice read()
                {
                    return take().slice(toIntExact(partStart - start), toIntExact(partEnd - partStart));
                }

                @Override
                public void free()
                {
                    users--;
                    if (users == 0) {
                        drop();
                    }
                }
            };
        }

        long length()
        {
            return end - start;
        }

        void start(Executor fetcher)
        {
            memory.setBytes(length());
            content = supplyAsync(() -> bytes().read(start, toIntExact(length())), fetcher);
        }

        private Slice take()
        {
            boolean isFirstUse = ahead.remove(this) || content == null;
            lease.tryResize(bytesAhead());
            if (hasRead && isFirstUse) {
                fetchAhead(this);
            }
            hasRead = true;
            if (content == null) {
                start(directExecutor());
            }
            return getFutureValue(requireNonNull(content));
        }

        private void drop()
        {
            if (content != null) {
                content.cancel(false);
                content = null;
            }
            memory.setBytes(0);
            ahead.remove(this);
            lease.tryResize(bytesAhead());
        }
    }
}
