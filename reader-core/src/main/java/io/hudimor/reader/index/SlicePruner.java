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
package io.hudimor.reader.index;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import io.hudimor.reader.index.PlanMetrics.Counter;
import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.storage.Storage;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static com.google.common.util.concurrent.MoreExecutors.directExecutor;
import static io.hudimor.reader.schema.TrinoTypes.trinoType;

/**
 * Drops the partitions and slices of the latest snapshot in which indexes prove that no row matches.
 * It never drops one file of a slice, as a log that does not match can overwrite a row that does. Thread-safe.
 */
public final class SlicePruner
{
    private final Optional<IndexTrust> trust;
    private final TableLayout table;
    private final ActiveWrites writes;
    private final ScanFilter filter;
    private final Function<Set<String>, List<FileSlice>> slicesOf;
    private final PlanMetrics metrics;
    private final Map<ScanColumn, Domain> withStats;
    private final Optional<KeyLocator> locator;
    private final Optional<BucketPruner> buckets;

    /**
     * @param metadata is empty if only buckets may prune
     * @param filter must have a predicate that some row could match
     * @param slicesOf gives all the latest slices of some partitions
     */
    public SlicePruner(
            Storage storage,
            Optional<MetadataTable> metadata,
            TableLayout table,
            ActiveWrites writes,
            ScanFilter filter,
            Function<Set<String>, List<FileSlice>> slicesOf,
            PlanMetrics metrics)
    {
        this(BucketPruner.of(storage, directExecutor(), table, ImmutableMap.of(), filter), metadata, table, writes, filter, slicesOf, metrics);
    }

    public SlicePruner(
            Optional<BucketPruner> buckets,
            Optional<MetadataTable> metadata,
            TableLayout table,
            ActiveWrites writes,
            ScanFilter filter,
            Function<Set<String>, List<FileSlice>> slicesOf,
            PlanMetrics metrics)
    {
        this.trust = metadata.map(indexes -> new IndexTrust(indexes, table, writes, filter.withLogs()));
        this.table = table;
        this.writes = writes;
        this.filter = filter;
        this.metrics = metrics;
        this.slicesOf = slicesOf;
        this.withStats = domainsWithStats(table, filter);
        this.locator = trust.map(rules -> new KeyLocator(rules, filter, slicesOf));
        this.buckets = buckets;
    }

    public List<String> prunePartitions(List<String> partitions)
    {
        if (withStats.isEmpty() || trust.isEmpty() || !trust.get().trusts(PartitionStats.NAME)) {
            return partitions;
        }
        Set<String> excluded = new PartitionStats(trust.get().metadata(), writes, slicesOf).excluded(withStats, partitions);
        List<String> kept = partitions.stream().filter(partition -> !excluded.contains(partition)).collect(toImmutableList());
        metrics.add(Counter.PARTITIONS_PRUNED_BY_STATS, partitions.size() - kept.size());
        return kept;
    }

    /**
     * @param all must have every slice of each of its partitions
     */
    public List<PlannedSlice> prune(List<FileSlice> all)
    {
        List<FileSlice> slices = new ArrayList<>(all);
        buckets.ifPresent(pruner -> drop(slices, Counter.SLICES_PRUNED_BY_BUCKET, pruner.lacksKeys(all)));
        if (locator.isEmpty() || slices.isEmpty()) {
            return slices.stream().map(slice -> new PlannedSlice(slice, false)).collect(toImmutableList());
        }
        KeyLocator keys = locator.get();
        Predicate<FileSlice> notInRecordIndex = keys.lacksKeys(all);
        drop(slices, Counter.SLICES_PRUNED_BY_RECORD_INDEX, slice -> notInRecordIndex.test(slice) && writes.logsAddNoKeys(slice));
        drop(slices, Counter.SLICES_PRUNED_BY_SECONDARY_INDEX, slice -> keys.lacksValues(slice) && writes.logsAddNoKeys(slice));
        dropByStats(slices, SliceStats.COLUMN_STATS, withStats, Counter.SLICES_PRUNED_BY_COLUMN_STATS);
        filter.lowerCase().forEach((column, texts) -> dropByLowerCase(slices, column, texts));

        Set<FileGroupId> notInFilter = ruledOutByBloomFilters(keys, slices);
        drop(slices, Counter.SLICES_PRUNED_BY_BLOOM_FILTER, slice -> slice.logs().isEmpty() && notInFilter.contains(FileGroupId.of(slice)));

        List<PlannedSlice> planned = slices.stream()
                .map(slice -> new PlannedSlice(slice, slice.base().isPresent() && (notInRecordIndex.test(slice) || notInFilter.contains(FileGroupId.of(slice)))))
                .collect(toImmutableList());
        metrics.add(Counter.SLICES_PROBED, planned.stream().filter(PlannedSlice::baseLacksKeys).count());
        return planned;
    }

    /**
     * Drops the slices, of any version of the table, whose files' statistics rule out the filter.
     */
    public List<FileSlice> pruneByStatistics(List<FileSlice> all)
    {
        List<FileSlice> slices = new ArrayList<>(all);
        dropByStats(slices, SliceStats.COLUMN_STATS, withStats, Counter.SLICES_PRUNED_BY_COLUMN_STATS);
        return slices;
    }

    /**
     * Returns the values that a column can hold in each of these slices, by the statistics of their files.
     */
    public Function<FileSlice, Domain> possibleValues(List<FileSlice> slices, ScanColumn column)
    {
        Optional<SliceStats> stats = prunesByStats(table, column)
                ? read(SliceStats.COLUMN_STATS, index -> new SliceStats(index, writes, ImmutableSet.of(column), slices))
                : Optional.empty();
        return slice -> stats.map(found -> found.possibleValues(slice, column)).orElseGet(() -> Domain.all(trinoType(column.type())));
    }

    static Map<ScanColumn, Domain> domainsWithStats(TableLayout table, ScanFilter filter)
    {
        TupleDomain<ScanColumn> predicate = filter.keysFollowFields() ? RecordKeys.narrow(table, filter.predicate()) : filter.predicate();
        return predicate.filter((column, _) -> prunesByStats(table, column)).getDomains().orElse(ImmutableMap.of());
    }

    private static boolean prunesByStats(TableLayout table, ScanColumn column)
    {
        return IndexTrust.hasTrustedStats(table, column) && !table.partitions().isSpelledByFolders(column);
    }

    private Set<FileGroupId> ruledOutByBloomFilters(KeyLocator keys, List<FileSlice> slices)
    {
        if (keys.keys().isEmpty() || keys.knowsEveryKey() || slices.isEmpty()) {
            return ImmutableSet.of();
        }
        return read(BloomIndex.NAME, index -> BloomIndex.lacking(index, slices, keys.keys().get())).orElse(ImmutableSet.of());
    }

    private void dropByLowerCase(List<FileSlice> slices, ScanColumn column, Set<String> texts)
    {
        trust.orElseThrow().metadata().definitions(LowerCaseIndex.PREFIX).stream()
                .filter(definition -> LowerCaseIndex.isOne(definition) && definition.isOn(column) && prunesByStats(table, column))
                .forEach(definition -> dropByStats(slices, definition.name(), ImmutableMap.of(column, LowerCaseIndex.indexedValues(texts)), Counter.SLICES_PRUNED_BY_EXPRESSION_INDEX));
    }

    private void dropByStats(List<FileSlice> slices, String name, Map<ScanColumn, Domain> wanted, Counter counter)
    {
        Map<ScanColumn, Domain> domains = ImmutableMap.copyOf(wanted);
        if (domains.isEmpty() || slices.isEmpty()) {
            return;
        }
        read(name, index -> {
            SliceStats stats = new SliceStats(index, writes, domains.keySet(), slices);
            return slices.stream()
                    .filter(slice -> domains.entrySet().stream().anyMatch(domain -> !stats.possibleValues(slice, domain.getKey()).overlaps(domain.getValue())))
                    .map(FileGroupId::of)
                    .collect(toImmutableSet());
        }).ifPresent(excluded -> drop(slices, counter, slice -> excluded.contains(FileGroupId.of(slice))));
    }

    private void drop(List<FileSlice> slices, Counter counter, Predicate<FileSlice> excluded)
    {
        int before = slices.size();
        slices.removeIf(excluded);
        metrics.add(counter, before - slices.size());
    }

    private <T> Optional<T> read(String name, Function<Index, T> reader)
    {
        if (trust.isEmpty() || !trust.get().trusts(name)) {
            return Optional.empty();
        }
        return trust.get().metadata().read(name, reader);
    }
}
