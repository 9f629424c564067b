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
import io.hudimor.reader.format.BatchReader;
import io.hudimor.reader.format.ColumnarFile;
import io.hudimor.reader.log.LogBlock;
import io.hudimor.reader.merge.ChangeEncoder;
import io.hudimor.reader.merge.Merge;
import io.hudimor.reader.merge.MergeExtension;
import io.hudimor.reader.merge.MergeRules;
import io.hudimor.reader.merge.MergeSink;
import io.hudimor.reader.merge.Resolution;
import io.hudimor.reader.read.ReadMetrics.Counter;
import io.hudimor.reader.read.ReadMetrics.Phase;
import io.hudimor.reader.read.ResolvedSlice.NumberedBlock;
import io.hudimor.reader.storage.NodeMemory;
import io.hudimor.reader.timeline.VisibleInstants;
import io.trino.spi.TrinoException;
import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_UNSUPPORTED_MERGE;
import static java.lang.Math.max;
import static java.lang.Math.min;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

/**
 * Resolves a slice in short steps, so that whoever drives it can yield or give up between them: fetch the logs, find the wanted keys, fold the logs, meet the base file.
 * Threads may take turns at it.
 */
final class MergeJob
        implements AutoCloseable
{
    private static final long STEP_NANOS = MILLISECONDS.toNanos(20);
    // Keys that are decoded ahead may take this share of the merge's budget.
    private static final int READ_AHEAD_SHARE = 4;
    // An extension reserves no memory for the keys of its new blocks, so those must be few.
    private static final long MAX_EXTENSION_BYTES = 4 << 20;

    private final SliceFiles files;
    private final VisibleInstants visible;
    private final RowFilter keyFields;
    private final RowFilter commits;
    private final boolean isDivided;
    private final ReadOptions options;
    private final SliceReaders services;
    private final InputCache.Recording recording;
    private final LogLoader loader;
    private final long startNanos = System.nanoTime();
    private final LongAdder spilledBytes = new LongAdder();

    private RowFilter keys;
    private long peakBytes;
    private @Nullable AdmittedLogs admitted;
    private @Nullable KeySearch search;
    private @Nullable Attempt attempt;
    private volatile @Nullable ReadAhead baseKeys;

    /**
     * @param keyFields narrows the merge where {@code keys} does not
     * @param isDivided says that other splits wait for this merge, and can help
     */
    MergeJob(SliceFiles files, VisibleInstants visible, RowFilter keys, RowFilter keyFields, RowFilter commits, boolean isDivided, ReadOptions options, SliceReaders services, Executor executor)
    {
        this.isDivided = isDivided;
        this.files = files;
        this.visible = visible;
        this.keys = keys;
        this.keyFields = keyFields;
        this.commits = commits;
        this.options = options;
        this.services = services;
        boolean reusesInputs = options.cachePolicy().reusesLogPages() && keys.isAll() && keyFields.isAll() && commits.isAll();
        this.recording = reusesInputs ? services.inputs().start(files, options.usesPositions()) : services.inputs().none(files);
        this.loader = new LogLoader(files, recording::knownLog, options, services.memory(), executor);
    }

    FetchedLogs logs()
    {
        return loader.logs();
    }

    CompletableFuture<?> blocked()
    {
        return loader.blocked();
    }

    Optional<ResolvedSlice> advance(ReadMetrics metrics)
    {
        if (admitted == null) {
            if (!loader.hasMemory()) {
                return Optional.empty();
            }
            // The base file's footer is read while the logs are on their way.
            files.base();
            if (!loader.isLoaded()) {
                return Optional.empty();
            }
            start();
            metrics.addTimeSince(Phase.FETCH_LOGS, startNanos);
        }
        long now = System.nanoTime();
        long deadline = now + STEP_NANOS;
        Optional<ResolvedSlice> resolved = Optional.empty();
        while (resolved.isEmpty() && now - deadline < 0) {
            Phase phase = attempt != null && attempt.folded ? Phase.RESOLVE_BASE : Phase.FOLD_LOGS;
            resolved = step();
            now = metrics.addTimeSince(phase, now);
            peakBytes = max(peakBytes, retainedBytes());
            options.checkMemory(files.name(), peakBytes);
        }
        metrics.add(Counter.SPILLED_BYTES, spilledBytes.sumThenReset());
        metrics.add(Counter.PEAK_MERGE_BYTES, resolved.isPresent() ? peakBytes : 0);
        return resolved;
    }

    /**
     * Returns the keys of the base file, if a split that waits could decode some. Any thread may ask, also while another takes a step.
     */
    Optional<ReadAhead> wantedHelp()
    {
        return Optional.ofNullable(baseKeys).filter(ReadAhead::wantsHelper);
    }

    private void start()
    {
        admitted = loader.admit(visible);
        // A partial block leaves out the fields of a virtual key, and a record that has a position can change them.
        if (admitted.havePartialUpdates() || admitted.haveUsablePositions()) {
            keys = keys.withoutFields();
        }
        // The numbers of an HFile's rows depend on the keys sought, which a scan must therefore know before it starts.
        // A user's class can give a key's fields any value.
        if (keys.isAll() && !keyFields.isAll() && !files.table().mergeRule().runsUserClass() && files.base().map(ColumnarFile::hasFixedRowNumbers).orElse(true)) {
            search = new KeySearch(files, logs(), admitted.blocks(), keyFields);
        }
        else {
            attempt = new Attempt(admitted, admitted.haveUsablePositions());
        }
    }

    private Optional<ResolvedSlice> step()
    {
        if (attempt != null) {
            return attempt.step();
        }
        KeySearch running = requireNonNull(search);
        running.step().ifPresent(found -> {
            running.close();
            keys = found;
            attempt = new Attempt(requireNonNull(admitted), admitted.haveUsablePositions());
        });
        return Optional.empty();
    }

    long retainedBytes()
    {
        return logs().retainedBytes() + (search == null ? 0 : search.retainedBytes()) + (attempt == null ? 0 : attempt.retainedBytes());
    }

    @Override
    public void close()
    {
        try (loader) {
            releaseMerge();
        }
    }

    /**
     * Frees the merge. The logs stay usable, for reading the rows that it has chosen.
     */
    void releaseMerge()
    {
        recording.close();
        if (search != null) {
            search.close();
            search = null;
        }
        if (attempt != null) {
            attempt.close();
            attempt = null;
        }
    }

    /**
     * A merge by position, or by key.
     */
    private final class Attempt
    {
        private final AdmittedLogs admitted;
        private final List<LogBlock> blocks;
        private final boolean byPosition;
        private final long headerBytes;
        private final ChangeEncoder encoder;
        private final NodeMemory.Lease lease = services.memory().newLease();
        private final MergeSink merge;
        private final LogFeeder logFeeder;
        private boolean folded;
        private @Nullable BaseFeeder baseFeeder;

        Attempt(AdmittedLogs admitted, boolean byPosition)
        {
            this.admitted = admitted;
            this.blocks = keys.isNone() ? ImmutableList.of() : admitted.blocks().stream().filter(files::mayMatter).collect(toImmutableList());
            this.byPosition = byPosition;
            this.headerBytes = admitted.retainedBytes();
            this.encoder = files.table().newEncoder(byPosition);
            long budget = options.memoryBudget() - logs().retainedBytes();
            this.merge = recording.knownOutcome()
                    .filter(earlier -> earlier.isExtendedBy(blocks, byPosition, admitted.havePartialUpdates(), min(budget / 4, MAX_EXTENSION_BYTES)))
                    .<MergeSink>map(earlier -> new MergeExtension(encoder, earlier.resolution(), earlier.records(), () -> newMerge(budget / 4, _ -> true)))
                    .orElseGet(() -> newMerge(budget, lease::allowsMerge));
            this.logFeeder = new LogFeeder(files, logs(), blocks, encoder, keys, merge, byPosition, recording);
        }

        Optional<ResolvedSlice> step()
        {
            if (!folded) {
                if (baseFeeder == null && isDivided && !byPosition && !blocks.isEmpty() && files.base().isPresent()) {
                    baseFeeder = new BaseFeeder(files, encoder, keys, commits, merge, Optional.empty(), recording, this::share);
                }
                fold();
            }
            else if (baseFeeder == null) {
                return merge.finishSome().map(this::result);
            }
            else if (!baseFeeder.step()) {
                baseFeeder.close();
                baseFeeder = null;
            }
            return Optional.empty();
        }

        private Merge newMerge(long budget, LongPredicate nodeHasRoom)
        {
            return new Merge(encoder, files.baseRows(), budget, nodeHasRoom, services.spillSpace().newStore(files.table().location().toString(), spilledBytes::add));
        }

        private BatchReader share(BatchReader reader)
        {
            ReadAhead shared = new ReadAhead(reader, options.memoryBudget() / READ_AHEAD_SHARE, services.memory().newLease());
            baseKeys = shared;
            return shared;
        }

        private void fold()
        {
            switch (logFeeder.step()) {
                case MORE -> {}
                case DONE -> {
                    folded = true;
                    if (baseFeeder == null && files.base().isPresent() && merge.needsBaseRows()) {
                        baseFeeder = new BaseFeeder(files, encoder, keys, commits, merge, logFeeder.addressedRows(), recording, reader -> reader);
                    }
                }
                case INVALID_POSITIONS -> {
                    close();
                    attempt = new Attempt(admitted, false);
                }
            }
        }

        private ResolvedSlice result(Resolution resolution)
        {
            if (resolution.orphanedPartialUpdates() > 0 && !commits.isAll()) {
                throw new TrinoException(HUDI_UNSUPPORTED_MERGE, "The slice of %s has a partial update of a row from before the range, so the range holds only part of the row. Use table_changes"
                        .formatted(files.name()));
            }
            if (resolution.orphanedPartialUpdates() > 0) {
                throw MergeRules.refusal(files.table().location().toString(), "a partial update of a row that the slice of %s does not hold".formatted(files.name()));
            }
            long records = logFeeder.recordCount() - logFeeder.otherKeyCount();
            recording.publish(loader.scannedLogs(), new DecodedInputs.Outcome(blocks, byPosition, admitted.havePartialUpdates(), records, resolution));
            long unfolded = keys.isNone() ? requireNonNull(search).logRecords() : 0;
            int[] firstRecords = logFeeder.firstRecords();
            List<NumberedBlock> numbered = IntStream.range(0, blocks.size())
                    .filter(index -> firstRecords[index] < firstRecords[index + 1])
                    .mapToObj(index -> new NumberedBlock(blocks.get(index).withoutPositions(), firstRecords[index], firstRecords[index + 1]))
                    .collect(toImmutableList());
            return new ResolvedSlice(resolution, numbered, admitted.visibility(), keys, ImmutableMap.<Counter, Long>builder()
                    .putAll(admitted.counts())
                    .put(Counter.LOG_RECORDS, logFeeder.recordCount() + unfolded)
                    .put(Counter.LOG_RECORDS_OF_OTHER_KEYS, logFeeder.otherKeyCount() + unfolded)
                    .put(Counter.MERGES_EXTENDED, merge instanceof MergeExtension ? 1L : 0L)
                    .put(Counter.INSERTS, resolution.inserts())
                    .put(Counter.UPDATES, resolution.updates())
                    .put(Counter.DELETES, resolution.deletes())
                    .put(byPosition ? Counter.SLICES_MERGED_BY_POSITION : Counter.SLICES_MERGED_BY_KEY, keys.isNone() ? 0L : 1L)
                    .buildOrThrow());
        }

        long retainedBytes()
        {
            return headerBytes + merge.retainedBytes() + logFeeder.retainedBytes() + (baseFeeder == null ? 0 : baseFeeder.retainedBytes());
        }

        void close()
        {
            try (lease; merge; logFeeder; BaseFeeder _ = baseFeeder) {
                baseFeeder = null;
            }
        }
    }
}
