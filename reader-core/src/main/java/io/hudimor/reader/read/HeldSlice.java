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
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.hudimor.reader.format.ColumnarFile;
import io.hudimor.reader.log.LogBlock;
import io.hudimor.reader.log.ScannedLog;
import io.hudimor.reader.schema.MetaColumns;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.storage.NodeMemory;
import io.hudimor.reader.timeline.VisibleInstants;
import io.trino.spi.block.Block;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import org.jspecify.annotations.Nullable;

import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.airlift.slice.SizeOf.instanceSize;
import static io.hudimor.reader.schema.MetaColumns.RECORD_KEY_COLUMN;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.lang.Math.max;
import static java.lang.Math.min;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

/**
 * A slice that is read many times, as it was before and after each of a run of commits that only added log blocks.
 * Its logs are fetched once, and the base rows that the run touches are decoded once. A commit then costs about as much as its own keys.
 */
public final class HeldSlice
        implements AutoCloseable
{
    // Past this many keys, comparing whole slices costs little more.
    private static final int MAX_KEYS = 100_000;
    private static final int KEY_OVERHEAD_BYTES = (int) Slices.allocate(1).getRetainedSize() + instanceSize(AbstractMap.SimpleEntry.class) + instanceSize(Range.class);
    private static final int MAX_EXPANSION = 16;

    private final SliceReaders readers;
    private final SliceFiles stored;
    private final ReadOptions options;
    private final LogLoader loader;
    private final NodeMemory.Lease lease;
    private final VisibleInstants first;
    private final VisibleInstants last;

    // These are the keys of each block, as far as the run touches them. A block that is absent has not been read.
    private final Map<String, Set<Slice>> keysByBlock = new HashMap<>();
    private final Map<Slice, Slice> touched = new HashMap<>();
    private final Deque<LogBlock> unread = new ArrayDeque<>();
    private Set<String> earlierBlocks = ImmutableSet.of();
    private @Nullable LogKeyReader keyReader;
    private @Nullable SliceFiles files;
    private @Nullable TouchedRows baseRows;
    private List<ScannedLog> scans = ImmutableList.of();
    private boolean knowsKeys = true;
    private long keyBytes;
    private long budget;

    HeldSlice(SliceReaders readers, SliceFiles stored, VisibleInstants first, VisibleInstants last, ReadOptions options, Executor executor)
    {
        this.readers = readers;
        this.stored = stored;
        this.options = options;
        this.loader = new LogLoader(stored, options, readers.memory(), executor);
        this.lease = readers.memory().newLease();
        this.first = first;
        this.last = last;
    }

    public CompletableFuture<?> blocked()
    {
        return loader.blocked();
    }

    /**
     * Reads one batch of keys, and returns whether the slice is ready to be opened.
     */
    public boolean prepare()
    {
        if (!loader.isLoaded()) {
            return false;
        }
        if (files == null) {
            start();
        }
        if (!unread.isEmpty()) {
            readKeys(unread.getFirst());
        }
        return unread.isEmpty();
    }

    /**
     * Returns the only keys whose rows can differ between two versions, or empty if any can.
     */
    public Optional<Domain> changedKeys(VisibleInstants before, VisibleInstants after)
    {
        AdmittedLogs older = new AdmittedLogs(stored, scans, before);
        AdmittedLogs newer = new AdmittedLogs(stored, scans, after);
        List<String> olderBlocks = Lists.transform(older.blocks(), HeldSlice::idOf);
        List<String> newerBlocks = Lists.transform(newer.blocks(), HeldSlice::idOf);
        if (!knowsKeys || Collections.indexOfSubList(newerBlocks, olderBlocks) != 0 || !newerBlocks.stream().allMatch(keysByBlock::containsKey)) {
            return Optional.empty();
        }
        // A block without positions, or a first partial one, changes how the earlier blocks merge too.
        if (!olderBlocks.isEmpty() && (older.haveUsablePositions() != newer.haveUsablePositions() || older.havePartialUpdates() != newer.havePartialUpdates())) {
            return Optional.empty();
        }
        List<String> added = newerBlocks.subList(olderBlocks.size(), newerBlocks.size());
        if (added.stream().anyMatch(earlierBlocks::contains)) {
            return Optional.empty();
        }
        return Optional.of(Domain.create(ValueSet.copyOf(VARCHAR, added.stream().flatMap(block -> requireNonNull(keysByBlock.get(block)).stream()).toList()), false));
    }

    /**
     * Opens a version of the slice.
     *
     * @param keys from {@link #changedKeys}. Rows of other keys can be returned too, even stale ones, and the caller must drop them
     */
    public RowSource open(SliceScan scan, Optional<Domain> keys, ReadMetrics metrics)
    {
        SliceFiles held = requireNonNull(files);
        if (keys.isEmpty()) {
            return readers.open(held, scan, options, metrics);
        }
        Set<Object> wanted = keys.get().isNone() ? ImmutableSet.of() : ImmutableSet.copyOf(keys.get().getValues().getDiscreteSet());
        SliceFiles narrowed = held.narrowedTo(touchedBase(), block -> block.isPartial() || !Collections.disjoint(wanted, requireNonNull(keysByBlock.get(idOf(block)))));
        TupleDomain<ScanColumn> predicate = scan.predicate().intersect(TupleDomain.withColumnDomains(ImmutableMap.of(RECORD_KEY_COLUMN, keys.get())));
        return readers.open(
                narrowed,
                new SliceScan(scan.table(), scan.visible(), scan.slice(), scan.part(), scan.columns(), predicate, TupleDomain.all()),
                new ReadOptions(options.formats(), options.usesPositions(), options.memoryBudget(), options.memoryCeiling(), CachePolicy.NONE),
                metrics);
    }

    public long retainedBytes()
    {
        return loader.logs().retainedBytes() + keyBytes + (keyReader == null ? 0 : keyReader.retainedBytes()) + (baseRows == null ? 0 : baseRows.decodedBytes());
    }

    @Override
    public void close()
    {
        try (loader; lease; LogKeyReader _ = keyReader) {
            if (baseRows != null) {
                baseRows.close();
            }
        }
    }

    private void start()
    {
        scans = loader.scannedLogs();
        files = stored.withLogs(IntStream.range(0, scans.size()).mapToObj(loader.logs()::get).collect(toImmutableList()), scans);
        budget = lease.reserveBudget(options.budgetFor(ImmutableList.of(stored.slice())) / 2);
        // The numbers of an HFile's rows depend on the keys sought.
        knowsKeys = stored.base().map(base -> base.hasFixedRowNumbers() && base.type().field(MetaColumns.RECORD_KEY).isPresent()).orElse(true);
        if (knowsKeys) {
            earlierBlocks = new AdmittedLogs(stored, scans, first).blocks().stream().map(HeldSlice::idOf).collect(toImmutableSet());
            // The run's own blocks come first, as they say which keys of the earlier ones matter.
            new AdmittedLogs(stored, scans, last).blocks().stream().sorted(comparing(block -> earlierBlocks.contains(idOf(block)))).forEach(unread::add);
        }
    }

    private void readKeys(LogBlock block)
    {
        if (keyReader == null) {
            keyReader = new LogKeyReader(stored, loader.logs(), ImmutableList.of(block), TupleDomain.all());
        }
        Set<Slice> keys = keysByBlock.computeIfAbsent(idOf(block), _ -> new HashSet<>());
        boolean isEarlier = earlierBlocks.contains(idOf(block));
        Block batch = keyReader.next();
        for (int position = 0; batch != null && position < batch.getPositionCount() && knowsKeys; position++) {
            // A record without a key is left to the merge, which refuses it unless it has a position.
            Slice key = batch.isNull(position) ? Slices.EMPTY_SLICE : VARCHAR.getSlice(batch, position);
            Slice known = touched.get(key);
            if (known == null && !isEarlier) {
                known = key.copy();
                touched.put(known, known);
            }
            if (known != null && keys.add(known)) {
                keyBytes += KEY_OVERHEAD_BYTES + known.length();
            }
            knowsKeys = key.length() > 0 && touched.size() <= MAX_KEYS && keyBytes <= budget / 2;
        }
        if (batch == null || !knowsKeys) {
            keyReader.close();
            keyReader = null;
            unread.removeFirst();
        }
        if (!knowsKeys) {
            unread.clear();
            keysByBlock.clear();
            touched.clear();
            keyBytes = 0;
        }
    }

    private Optional<ColumnarFile> touchedBase()
    {
        ColumnarFile base = stored.base().orElse(null);
        if (baseRows == null && base != null && (double) MAX_EXPANSION * base.length() * min(touched.size(), base.rowCount()) / max(1, base.rowCount()) <= budget / 2.0) {
            baseRows = new TouchedRows(base, RowFilter.ofStoredKeys(touched.keySet()));
        }
        return Optional.ofNullable(baseRows == null ? base : baseRows);
    }

    private static String idOf(LogBlock block)
    {
        return block.file() + ":" + block.contentOffset();
    }
}
