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
package io.hudimor.reader.changes;

import com.google.common.collect.ImmutableList;
import io.hudimor.reader.merge.ChangeType;
import io.hudimor.reader.merge.RowComparison;
import io.hudimor.reader.merge.SpillStore;
import io.hudimor.reader.read.ChangeScan;
import io.hudimor.reader.read.HeldSlice;
import io.hudimor.reader.read.ReadMetrics;
import io.hudimor.reader.read.ReadMetrics.Counter;
import io.hudimor.reader.read.ReadOptions;
import io.hudimor.reader.read.RowSource;
import io.hudimor.reader.read.SliceFiles;
import io.hudimor.reader.read.SliceReaders;
import io.hudimor.reader.read.SliceScan;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.slice.SliceChange;
import io.hudimor.reader.slice.SliceChange.Version;
import io.hudimor.reader.storage.NodeMemory;
import io.hudimor.reader.storage.Storage;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

import static java.util.Objects.requireNonNull;

/**
 * Reads the changes that one write made to one file group, from the cheapest source that has them all.
 */
public final class CommitChangeReader
        implements RowSource
{
    private final SliceReaders readers;
    private final Storage storage;
    private final ChangeScan scan;
    private final ReadOptions options;
    private final ReadMetrics metrics;
    private final Optional<HeldSlice> held;
    private final NodeMemory.Lease lease;
    private final Deque<RowSource> sources = new ArrayDeque<>();
    private boolean started;

    public CommitChangeReader(SliceReaders readers, Storage storage, ChangeScan scan, ReadOptions options)
    {
        this(readers, storage, scan, options, Optional.empty(), new ReadMetrics());
    }

    /**
     * @param held has both versions of the change, and is ready
     */
    public CommitChangeReader(SliceReaders readers, Storage storage, ChangeScan scan, ReadOptions options, Optional<HeldSlice> held, ReadMetrics metrics)
    {
        this.held = held;
        this.metrics = metrics;
        this.readers = requireNonNull(readers, "readers is null");
        this.storage = requireNonNull(storage, "storage is null");
        this.scan = requireNonNull(scan, "scan is null");
        this.options = requireNonNull(options, "options is null");
        this.lease = readers.memory().newLease();
    }

    @Override
    public @Nullable SourcePage nextPage()
    {
        if (!started) {
            started = true;
            sources.addAll(chooseSources());
        }
        if (!sources.isEmpty() && sources.getFirst().isFinished()) {
            sources.removeFirst().close();
        }
        return sources.isEmpty() ? null : sources.getFirst().nextPage();
    }

    private List<RowSource> chooseSources()
    {
        SliceChange change = scan.change();
        if (change.slices().size() == 1) {
            Version only = change.after().or(change::before).orElseThrow();
            ChangeType type = change.after().isPresent() ? ChangeType.INSERT : ChangeType.DELETE;
            return ImmutableList.of(ChangeLabeller.all(open(only, scan.columns(), scan.predicate()), type));
        }
        SliceFiles files = new SliceFiles(storage, scan.table(), change.after().orElseThrow().slice(), options.formats());
        long budget = lease.reserveBudget(options.budgetFor(change.slices()));
        Optional<List<RowSource>> logged = CdcLogs.open(storage, files, scan, budget, this::open);
        if (logged.isPresent()) {
            metrics.add(Counter.CHANGE_LOG_FILES, change.logged().orElseThrow().files().size());
            return logged.get();
        }
        metrics.add(Counter.SLICES_COMPARED, 1);
        SpillStore spill = readers.spillSpace().newStore(scan.table().location().toString(), bytes -> metrics.add(Counter.SPILLED_BYTES, bytes));
        Optional<Domain> keys = held.flatMap(slice -> slice.changedKeys(change.before().orElseThrow().visible(), change.after().orElseThrow().visible()));
        SliceDiff.SideOpener sides = (side, columns, predicate) -> {
            Version version = (side == RowComparison.Side.BEFORE ? change.before() : change.after()).orElseThrow();
            return held.isPresent() ? held.get().open(sliceScan(version, columns, predicate), keys, metrics) : open(version, columns, predicate);
        };
        return ImmutableList.of(new SliceDiff(scan, sides, keys, true, files.name(), options, budget, spill));
    }

    private RowSource open(Version version, List<ScanColumn> columns, TupleDomain<ScanColumn> predicate)
    {
        return readers.open(storage, sliceScan(version, columns, predicate), options, metrics);
    }

    private SliceScan sliceScan(Version version, List<ScanColumn> columns, TupleDomain<ScanColumn> predicate)
    {
        return new SliceScan(scan.table(), version.visible(), version.slice(), scan.part(), columns, predicate, TupleDomain.all());
    }

    @Override
    public boolean isFinished()
    {
        return started && sources.isEmpty();
    }

    @Override
    public CompletableFuture<?> blocked()
    {
        return sources.isEmpty() ? NOT_BLOCKED : sources.getFirst().blocked();
    }

    @Override
    public long retainedBytes()
    {
        return sources.stream().mapToLong(RowSource::retainedBytes).sum();
    }

    public ReadMetrics metrics()
    {
        return metrics;
    }

    @Override
    public void close()
    {
        started = true;
        lease.close();
        while (!sources.isEmpty()) {
            sources.removeFirst().close();
        }
    }

    interface SliceOpener
    {
        RowSource open(Version version, List<ScanColumn> columns, TupleDomain<ScanColumn> predicate);
    }
}
