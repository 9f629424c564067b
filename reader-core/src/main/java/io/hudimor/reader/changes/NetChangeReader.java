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

import io.hudimor.reader.merge.RowComparison;
import io.hudimor.reader.merge.SpillStore;
import io.hudimor.reader.read.ChangeScan;
import io.hudimor.reader.read.ReadMetrics;
import io.hudimor.reader.read.ReadMetrics.Counter;
import io.hudimor.reader.read.ReadOptions;
import io.hudimor.reader.read.RowSource;
import io.hudimor.reader.read.SlicePart;
import io.hudimor.reader.read.SliceReaders;
import io.hudimor.reader.read.SliceScan;
import io.hudimor.reader.slice.SliceChange;
import io.hudimor.reader.slice.SliceChange.Version;
import io.hudimor.reader.storage.NodeMemory;
import io.hudimor.reader.storage.Storage;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.TupleDomain;
import org.jspecify.annotations.Nullable;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Compares some file groups before a range with the same groups after it, and gives one row for each key that differs.
 */
public final class NetChangeReader
        implements RowSource
{
    private final NodeMemory.Lease lease;
    private final RowSource differences;

    /**
     * @param scan says what to read. Its change is any of {@code groups}
     */
    public NetChangeReader(SliceReaders readers, Storage storage, ChangeScan scan, List<SliceChange> groups, ReadOptions options, ReadMetrics metrics)
    {
        String table = scan.table().location().toString();
        this.lease = readers.memory().newLease();
        SliceDiff.SideOpener sides = (side, columns, predicate) -> new Concatenation(groups.stream()
                .flatMap(group -> (side == RowComparison.Side.BEFORE ? group.before() : group.after()).stream())
                .iterator(), version -> readers.open(storage, new SliceScan(scan.table(), version.visible(), version.slice(), SlicePart.WHOLE, columns, predicate, TupleDomain.all()), options, metrics));
        long budget = lease.reserveBudget(options.budgetFor(groups.stream().flatMap(group -> group.slices().stream()).toList()));
        SpillStore spill = readers.spillSpace().newStore(table, bytes -> metrics.add(Counter.SPILLED_BYTES, bytes));
        metrics.add(Counter.SLICES_COMPARED, groups.size());
        try {
            this.differences = new SliceDiff(scan, sides, Optional.empty(), false, table, options, budget, spill);
        }
        catch (RuntimeException e) {
            lease.close();
            throw e;
        }
    }

    @Override
    public @Nullable SourcePage nextPage()
    {
        return differences.nextPage();
    }

    @Override
    public boolean isFinished()
    {
        return differences.isFinished();
    }

    @Override
    public CompletableFuture<?> blocked()
    {
        return differences.blocked();
    }

    @Override
    public long retainedBytes()
    {
        return differences.retainedBytes();
    }

    @Override
    public void close()
    {
        try (lease) {
            differences.close();
        }
    }

    /**
     * The rows of some slices, of which one is open at a time.
     */
    private static final class Concatenation
            implements RowSource
    {
        private final Iterator<Version> remaining;
        private final Function<Version, RowSource> open;
        private @Nullable RowSource rows;

        Concatenation(Iterator<Version> slices, Function<Version, RowSource> open)
        {
            this.remaining = slices;
            this.open = open;
        }

        @Override
        public @Nullable SourcePage nextPage()
        {
            if (rows != null && rows.isFinished()) {
                close();
            }
            if (rows == null && remaining.hasNext()) {
                rows = open.apply(remaining.next());
            }
            return rows == null ? null : rows.nextPage();
        }

        @Override
        public boolean isFinished()
        {
            return rows == null && !remaining.hasNext();
        }

        @Override
        public CompletableFuture<?> blocked()
        {
            return rows == null ? NOT_BLOCKED : rows.blocked();
        }

        @Override
        public long retainedBytes()
        {
            return rows == null ? 0 : rows.retainedBytes();
        }

        @Override
        public void close()
        {
            try (RowSource _ = rows) {
                rows = null;
            }
        }
    }
}
