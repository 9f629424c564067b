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

import com.google.common.cache.CacheStats;
import com.google.common.collect.ImmutableSet;
import io.airlift.concurrent.BoundedExecutor;
import io.airlift.units.DataSize;
import io.hudimor.reader.merge.SpillSpace;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.storage.NodeMemory;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.timeline.VisibleInstants;

import java.util.Set;
import java.util.concurrent.Executor;

import static com.google.common.util.concurrent.MoreExecutors.directExecutor;
import static java.util.Objects.requireNonNull;

/**
 * Opens slice readers, and holds what they share. Thread-safe.
 */
public final class SliceReaders
{
    private static final Set<String> LOCAL_SCHEMES = ImmutableSet.of("local", "file");
    private static final int FETCHES_PER_SLICE = 64;
    private static final long DEFAULT_BUDGET = 128 << 20;
    private static final long DEFAULT_CEILING = 512 << 20;

    private final Executor executor;
    private final SpillSpace spillSpace;
    private final MergeCache cache;
    private final InputCache inputs;
    private final MemoryLimits limits;
    private final SharedMerges merges = new SharedMerges();

    /**
     * @param indexBudget the {@link ReadOptions#memoryBudget} of a metadata table's merges, which belong to no session
     * @param indexCeiling their {@link ReadOptions#memoryCeiling}
     */
    public record MemoryLimits(NodeMemory.Allowance node, long indexBudget, long indexCeiling) {}

    /**
     * Creates readers that have the node to themselves.
     */
    public SliceReaders(Executor executor, SpillSpace spillSpace, DataSize cacheSize)
    {
        this(executor, spillSpace, cacheSize, new MemoryLimits(new NodeMemory.Allowance(new NodeMemory(), Runtime.getRuntime().maxMemory() / 2), DEFAULT_BUDGET, DEFAULT_CEILING));
    }

    public SliceReaders(Executor executor, SpillSpace spillSpace, DataSize cacheSize, MemoryLimits limits)
    {
        this(executor, spillSpace, cacheSize, cacheSize, limits);
    }

    /**
     * @param executor for requests to storage
     * @param cacheSize for the outcomes of merges
     * @param inputCacheSize for the keys that merges have decoded
     */
    public SliceReaders(Executor executor, SpillSpace spillSpace, DataSize cacheSize, DataSize inputCacheSize, MemoryLimits limits)
    {
        this.inputs = new InputCache(inputCacheSize);
        this.limits = requireNonNull(limits, "limits is null");
        this.executor = requireNonNull(executor, "executor is null");
        this.spillSpace = requireNonNull(spillSpace, "spillSpace is null");
        this.cache = new MergeCache(cacheSize);
    }

    public SliceReader open(Storage storage, SliceScan scan, ReadOptions options)
    {
        return open(storage, scan, options, new ReadMetrics());
    }

    /**
     * Opens a slice whose base file, according to an index, has none of the record keys that the scan's predicate allows.
     * The reader first decodes only the keys in the logs, and returns no rows unless one of them is wanted.
     * If one is, even in a delete, it merges the whole slice as {@link #open} would, since the index may be wrong about the base file.
     * A scan whose predicate does not restrict the stored record key is read in full.
     */
    public SliceReader openIfLogsMentionKeys(Storage storage, SliceScan scan, ReadOptions options)
    {
        SliceReader reader = open(storage, scan, options);
        reader.probeLogsFirst();
        return reader;
    }

    public SliceReader open(Storage storage, SliceScan scan, ReadOptions options, ReadMetrics metrics)
    {
        Executor fetcher = new BoundedExecutor(executor, FETCHES_PER_SLICE);
        return new SliceReader(this, files(storage, scan.table(), scan.slice(), options, fetcher), scan, options, metrics, fetcher);
    }

    /**
     * Starts to fetch a slice that will be read as of each of some commits.
     *
     * @param first the instants before the first commit
     * @param last the instants after the last one
     */
    public HeldSlice hold(Storage storage, TableLayout table, FileSlice slice, VisibleInstants first, VisibleInstants last, ReadOptions options)
    {
        Executor fetcher = new BoundedExecutor(executor, FETCHES_PER_SLICE);
        return new HeldSlice(this, files(storage, table, slice, options, fetcher), first, last, options, fetcher);
    }

    /**
     * Opens a slice whose logs have been scanned. Those that are not in memory are streamed on the reader's own thread.
     */
    SliceReader open(SliceFiles held, SliceScan scan, ReadOptions options, ReadMetrics metrics)
    {
        return new SliceReader(this, held, scan, options, metrics, directExecutor());
    }

    private SliceFiles files(Storage storage, TableLayout table, FileSlice slice, ReadOptions options, Executor fetcher)
    {
        // A local read does not wait, so fetching it ahead would only take memory.
        boolean isLocal = table.location().scheme().map(LOCAL_SCHEMES::contains).orElse(true);
        return new SliceFiles(storage, table, slice, isLocal ? options.formats() : options.formats().prefetching(fetcher, memory()));
    }

    public CacheStats cacheStats()
    {
        return cache.stats();
    }

    public CacheStats inputCacheStats()
    {
        return inputs.stats();
    }

    InputCache inputs()
    {
        return inputs;
    }

    public MemoryLimits limits()
    {
        return limits;
    }

    public NodeMemory.Allowance memory()
    {
        return limits.node();
    }

    MergeCache cache()
    {
        return cache;
    }

    SharedMerges merges()
    {
        return merges;
    }

    public SpillSpace spillSpace()
    {
        return spillSpace;
    }
}
