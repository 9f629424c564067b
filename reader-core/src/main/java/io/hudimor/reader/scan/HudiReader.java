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
package io.hudimor.reader.scan;

import com.google.common.cache.CacheStats;
import io.airlift.concurrent.BoundedExecutor;
import io.airlift.units.DataSize;
import io.hudimor.reader.custom.UserClasses;
import io.hudimor.reader.finding.Finding;
import io.hudimor.reader.format.FormatOptions;
import io.hudimor.reader.format.parquet.FooterCache;
import io.hudimor.reader.hfile.HFileBlockCache;
import io.hudimor.reader.index.IndexServices;
import io.hudimor.reader.index.SnapshotCache;
import io.hudimor.reader.merge.SpillSpace;
import io.hudimor.reader.plan.TableCheck;
import io.hudimor.reader.plan.TableLoader;
import io.hudimor.reader.read.CachePolicy;
import io.hudimor.reader.read.ReadOptions;
import io.hudimor.reader.read.SliceReaders;
import io.hudimor.reader.timeline.ImmutableFileCache;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.spi.predicate.NullableValue;
import io.trino.spi.predicate.TupleDomain;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

import static java.lang.Math.min;
import static java.util.Objects.requireNonNull;

/**
 * The way into the scan API. It holds the caches and limits that all scans of one catalog share on a node. Thread-safe.
 */
public final class HudiReader
        implements AutoCloseable
{
    private static final int MAX_STORAGE_THREADS = 128;
    // A merge addresses its keys with 32 bits.
    private static final long MAX_BUDGET_BYTES = 1 << 30;

    private final ReaderOptions options;
    private final TableLoader loader;
    private final IndexServices services;
    private final FooterCache footers;
    private final UserClasses userClasses;

    public enum CacheKind
    {
        METADATA,
        INDEX,
        HFILE_BLOCK,
        MERGE,
        MERGE_INPUT,
        FOOTER,
    }

    /**
     * Removes what servers that have ended left in the spill folder.
     *
     * @param executor must be unbounded, as its tasks wait for one another
     */
    public HudiReader(ReaderOptions options, ReaderMemory memory, Executor executor)
    {
        this.options = requireNonNull(options, "options is null");
        ReaderOptions.CacheSizes sizes = options.cacheSizes();
        ReaderOptions.MergeLimits limits = options.mergeLimits();

        MergeClasses classes = options.mergeClasses();
        SpillSpace spillSpace = new SpillSpace(options.spillPath());
        spillSpace.sweep();
        SliceReaders readers = new SliceReaders(
                new BoundedExecutor(executor, MAX_STORAGE_THREADS),
                spillSpace,
                sizes.merges(),
                sizes.mergeInputs(),
                new SliceReaders.MemoryLimits(memory.allowance(limits.node()), budgetBytes(limits.indexBudget()), limits.ceiling().toBytes()));

        ImmutableFileCache files = new ImmutableFileCache(sizes.metadata());
        this.loader = new TableLoader(files, new BoundedExecutor(executor, MAX_STORAGE_THREADS), classes.aliases());
        this.userClasses = new UserClasses(classes.adapters(), classes.folders(), classes.mergerClasses());
        this.services = new IndexServices(readers, files, new HFileBlockCache(sizes.hfileBlocks()), new SnapshotCache(sizes.indexes()), executor);
        this.footers = new FooterCache(sizes.footers());
    }

    /**
     * Starts the coordinator's work on a query. The caller must close the result.
     */
    public Transaction beginTransaction()
    {
        return new Transaction(loader, services, planningFormats());
    }

    /**
     * Starts a worker's read of one task, or returns empty if the filters rule out all its rows. No file is opened until the first page is asked for.
     *
     * @param dynamicFilter what joins have found out so far; like the scan's own filter, it only saves work
     */
    public Optional<TaskReader> read(TrinoFileSystem fileSystem, Scan scan, ScanTask task, List<TableColumn> columns, TupleDomain<TableColumn> dynamicFilter, TaskOptions taskOptions)
    {
        return new TaskOpener(services.readers(), userClasses, fileSystem, scan, taskOptions, readOptions(taskOptions)).open(task, columns, dynamicFilter);
    }

    /**
     * Returns the exact values of some extremes, if folders, statistics and a few files settle them. Otherwise a scan must find them.
     */
    public Optional<List<NullableValue>> findExtremes(TrinoFileSystem fileSystem, ScanPlanner planner, List<Extreme> extremes, TaskOptions taskOptions)
    {
        TaskOpener opener = new TaskOpener(services.readers(), userClasses, fileSystem, planner.scan(), taskOptions, readOptions(taskOptions));
        return planner.snapshotPlanner().flatMap(snapshot -> new ExtremeSearch(services.executor(), planner.scan(), opener).find(snapshot, extremes));
    }

    /**
     * Says whether a table's latest snapshot can be read, and what makes it slow. The worst finding comes first, and there always is one.
     *
     * @param table opens the table; its refusal becomes a finding
     */
    public List<Finding> check(Supplier<Table> table, PlanOptions options, Instant now)
    {
        TableCheck.Settings settings = new TableCheck.Settings(options.usesMetadataTable(), options.pruning().keysFollowFields(), options.writerProperties(), userClasses, planningFormats());
        return TableCheck.run(services, () -> table.get().loaded(), settings, now);
    }

    public CacheStats cacheStats(CacheKind cache)
    {
        return switch (cache) {
            case METADATA -> services.files().stats();
            case INDEX -> services.snapshots().stats();
            case HFILE_BLOCK -> services.blocks().stats();
            case MERGE -> services.readers().cacheStats();
            case MERGE_INPUT -> services.readers().inputCacheStats();
            case FOOTER -> footers.stats();
        };
    }

    @Override
    public void close()
    {
        userClasses.close();
    }

    private FormatOptions planningFormats()
    {
        return FormatOptions.DEFAULT.decrypting(options.decryption());
    }

    private ReadOptions readOptions(TaskOptions task)
    {
        // A hit in any cache gives rows with no request that storage could deny.
        FormatOptions formats = options.usersShareRows()
                ? new FormatOptions(task.parquet(), services.blocks(), footers, Optional.empty())
                : new FormatOptions(task.parquet(), HFileBlockCache.disabled());
        return new ReadOptions(
                formats.decrypting(options.decryption()),
                task.usesPositions(),
                budgetBytes(task.mergeBudget()),
                options.mergeLimits().ceiling().toBytes(),
                options.usersShareRows() && task.cachesMerges() ? CachePolicy.SHARED : CachePolicy.withinQuery(task.queryId()));
    }

    private static long budgetBytes(DataSize budget)
    {
        return min(budget.toBytes(), MAX_BUDGET_BYTES);
    }
}
