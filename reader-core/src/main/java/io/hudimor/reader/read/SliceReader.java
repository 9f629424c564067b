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
import io.hudimor.reader.format.BatchReader;
import io.hudimor.reader.format.RowBatch;
import io.hudimor.reader.log.LogBlock;
import io.hudimor.reader.merge.SpillStore;
import io.hudimor.reader.read.ReadMetrics.Counter;
import io.hudimor.reader.read.ReadMetrics.Phase;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.storage.NodeMemory;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.TupleDomain;
import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;

import static java.util.Objects.requireNonNull;

/**
 * Reads the current rows of a file slice, or of a part of one.
 */
public final class SliceReader
        implements RowSource
{
    private enum State
    {
        NEW,
        PROBING_LOGS,
        MERGING,
        READING,
    }

    private final SliceReaders services;
    private final SliceScan scan;
    private final ReadOptions options;
    private final SliceFiles files;
    private final PartLayout rows;
    private final Executor executor;
    private final ReadMetrics metrics;
    private final NodeMemory.Lease combining;
    private final Deque<Stage> stages = new ArrayDeque<>();

    private boolean probesLogs;
    private State state = State.NEW;
    private @Nullable LogKeyProbe probe;
    private SharedMerges.@Nullable Share share;
    private @Nullable FetchedLogs ownLogs;
    private @Nullable MergedStages merged;
    private @Nullable BatchReader reader;

    SliceReader(SliceReaders services, SliceFiles files, SliceScan scan, ReadOptions options, ReadMetrics metrics, Executor executor)
    {
        this.services = services;
        this.scan = scan;
        this.options = options;
        this.metrics = metrics;
        this.files = files;
        this.combining = services.memory().newLease();
        this.rows = new PartLayout(files, scan);
        this.executor = executor;
    }

    void probeLogsFirst()
    {
        probesLogs = true;
    }

    @Override
    public @Nullable SourcePage nextPage()
    {
        if (state == State.NEW) {
            start();
        }
        if (state == State.PROBING_LOGS) {
            probeLogs(requireNonNull(probe));
        }
        if (state == State.MERGING) {
            requireNonNull(share).advance(metrics).ifPresent(outcome -> layOut(outcome.slice(), wanted -> outcome.logs().covers(wanted) ? outcome.logs() : fetch(wanted)));
        }
        if (stages.isEmpty() || !stages.getFirst().ready().isDone()) {
            return null;
        }
        long start = System.nanoTime();
        RowBatch batch = nextBatch(stages.getFirst());
        metrics.addTimeSince(Phase.READ, start);
        if (merged != null) {
            options.checkMemory(files.name(), merged.retainedBytes());
        }
        return batch == null || batch.size() == 0 ? null : rows.toColumns(batch.page());
    }

    private void start()
    {
        state = State.READING;
        if (rows.predicate().isNone()) {
            return;
        }
        if (scan.slice().logs().isEmpty()) {
            countOnce(Counter.SLICES_WITHOUT_LOGS, 1);
            stages.addAll(rows.baseStages(rows.ownedRowGroups(), rows.predicate(), _ -> {}));
            return;
        }
        // A table that cannot be merged is refused, whatever its logs hold.
        scan.table().mergeRule();
        RowFilter keys = RowFilter.ofKeys(scan.table(), rows.narrowingPredicate());
        if (probesLogs && scan.table().properties().storesRecordKeys() && !keys.isAll()) {
            probe = new LogKeyProbe(files, scan.visible(), keys, new LogLoader(files, options, services.memory(), executor));
            state = State.PROBING_LOGS;
            return;
        }
        findOrStartMerge();
    }

    private void probeLogs(LogKeyProbe running)
    {
        LogKeyProbe.Answer answer = running.step();
        if (answer == LogKeyProbe.Answer.NOT_YET_KNOWN) {
            return;
        }
        running.close();
        probe = null;
        state = State.READING;
        if (answer == LogKeyProbe.Answer.MENTIONED) {
            findOrStartMerge();
        }
        else {
            running.report(metrics);
        }
    }

    private void findOrStartMerge()
    {
        Optional<ResolvedSlice> cached = reusesMerge() ? services.cache().get(cacheKey(), scan.visible()) : Optional.empty();
        if (cached.isPresent()) {
            metrics.add(Counter.MERGE_CACHE_HITS, 1);
            layOut(cached.get(), this::fetch);
            return;
        }
        // The parts of a slice can have different dynamic filters, so they could not share a narrowed merge.
        TupleDomain<ScanColumn> narrowing = scan.part().isWhole() ? rows.narrowingPredicate() : TupleDomain.all();
        RowFilter keys = RowFilter.ofKeys(scan.table(), narrowing);
        RowFilter keyFields = RowFilter.ofKeyFields(scan.table(), narrowing);
        boolean othersMayJoin = reusesMerge() && keys.isAll() && keyFields.isAll();
        share = services.merges().join(
                othersMayJoin ? ImmutableList.of(cacheKey(), scan.visible()) : this,
                () -> new MergeJob(files, scan.visible(), keys, keyFields, rows.commits(), !scan.part().isWhole(), options, services, executor),
                this::remember);
        state = State.MERGING;
    }

    private FetchedLogs fetch(List<LogBlock> wanted)
    {
        // A reader must hold no logs while it waits for the memory of others.
        if (share != null) {
            share.close();
            share = null;
        }
        ownLogs = FetchedLogs.around(wanted, files, options.fetchBudget(), services.memory(), executor);
        return ownLogs;
    }

    private boolean reusesMerge()
    {
        return options.cachePolicy().reusesMergeOf(scan.part());
    }

    private void remember(ResolvedSlice resolved)
    {
        if (reusesMerge() && resolved.keys().isAll()) {
            services.cache().put(cacheKey(), resolved);
        }
    }

    private void layOut(ResolvedSlice resolved, Function<List<LogBlock>, FetchedLogs> fetch)
    {
        state = State.READING;
        resolved.counts().forEach(this::countOnce);
        if (resolved.keys().isNone()) {
            return;
        }
        Optional<MergeCache.Rows> cachedRows = options.cachePolicy().reusesLogPages() && resolved.keys().isAll()
                ? Optional.of(services.cache().rows(files, rows.fields()))
                : Optional.empty();
        SpillStore spill = services.spillSpace().newStore(scan.table().location().toString(), bytes -> metrics.add(Counter.SPILLED_BYTES, bytes));
        merged = new MergedStages(rows, resolved, cachedRows, () -> combining.reserveBudget(options.budgetFor(ImmutableList.of(scan.slice()))), spill);
        stages.addAll(merged.stages(fetch, metrics));
    }

    private @Nullable RowBatch nextBatch(Stage stage)
    {
        if (reader == null) {
            reader = stage.open().get();
            metrics.addFormatCounts(reader.formatCounts());
        }
        RowBatch batch = reader.next();
        if (batch == null) {
            reader.close();
            reader = null;
            stages.removeFirst();
        }
        else {
            stage.sift().accept(batch);
            rows.retainReturned(batch);
        }
        return batch;
    }

    private MergeCache.Key cacheKey()
    {
        return new MergeCache.Key(scan.table().descriptor(), scan.table().mergeRule(), scan.slice(), scan.commitTimes(), options.usesPositions(), options.cachePolicy());
    }

    private void countOnce(Counter counter, long count)
    {
        metrics.add(counter, scan.part().index() == 0 ? count : 0);
    }

    @Override
    public boolean isFinished()
    {
        return state == State.READING && stages.isEmpty();
    }

    @Override
    public CompletableFuture<?> blocked()
    {
        CompletableFuture<?> awaited = switch (state) {
            case PROBING_LOGS -> requireNonNull(probe).blocked();
            case MERGING -> requireNonNull(share).blocked();
            case NEW, READING -> stages.isEmpty() ? NOT_BLOCKED : stages.getFirst().ready();
        };
        return awaited.isDone() ? NOT_BLOCKED : awaited.handle((_, _) -> true);
    }

    @Override
    public long retainedBytes()
    {
        return (isFinished() ? 0 : files.retainedBytes())
                + (probe == null ? 0 : probe.retainedBytes())
                + (share == null ? 0 : share.retainedBytes())
                + (ownLogs == null ? 0 : ownLogs.retainedBytes())
                + (merged == null ? 0 : merged.retainedBytes())
                + (reader == null ? 0 : reader.retainedBytes());
    }

    public ReadMetrics metrics()
    {
        return metrics;
    }

    @Override
    public void close()
    {
        state = State.READING;
        stages.clear();
        try (combining; LogKeyProbe _ = probe; FetchedLogs _ = ownLogs; SharedMerges.Share _ = share; MergedStages _ = merged; BatchReader _ = reader) {
            probe = null;
            share = null;
            ownLogs = null;
            merged = null;
            reader = null;
        }
    }
}
