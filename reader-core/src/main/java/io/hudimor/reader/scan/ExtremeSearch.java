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

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import io.airlift.slice.Slice;
import io.hudimor.reader.format.ColumnarFile;
import io.hudimor.reader.index.PlannedSlice;
import io.hudimor.reader.index.SlicePruner;
import io.hudimor.reader.plan.PlanningBatch;
import io.hudimor.reader.plan.SnapshotPlanner;
import io.hudimor.reader.read.SlicePart;
import io.hudimor.reader.schema.FileProjection;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.storage.ParallelReads;
import io.hudimor.reader.table.PartitionScheme;
import io.trino.spi.block.Block;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.NullableValue;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.concurrent.MoreFutures.getFutureValue;
import static io.hudimor.reader.schema.TrinoTypes.trinoType;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.lang.Math.clamp;
import static java.lang.Math.min;
import static java.util.Comparator.comparing;

/**
 * Finds the lowest or highest value of a column without a scan. Folders and statistics bound each slice, and slices are opened in order of their bounds
 * until none is left that could beat the best value. The search gives up as soon as it would cost more than a small scan.
 */
final class ExtremeSearch
{
    private static final int MAX_BATCHES = 5_000;
    private static final int MAX_PLANNED_SLICES = 100_000;
    private static final int MAX_OPENED_SLICES = 256;
    private static final long MAX_BYTES_OF_READ_SLICES = 128 << 20;

    private final Executor executor;
    private final Scan scan;
    private final TableSchema schema;
    private final TaskOpener opener;
    private int openedSlices;
    private long readBytes;

    private record Candidate(FileSlice slice, ValueSet values) {}

    ExtremeSearch(Executor executor, Scan scan, TaskOpener opener)
    {
        this.executor = executor;
        this.scan = scan;
        this.schema = scan.schema();
        this.opener = opener;
    }

    /**
     * Returns one value for each extreme, or empty if a scan must find them.
     */
    Optional<List<NullableValue>> find(SnapshotPlanner planner, List<Extreme> extremes)
    {
        if (scan.limit().isPresent() || !scan.filter().equals(scan.enforcedFilter()) || !extremes.stream().map(Extreme::column).allMatch(this::isSupported)) {
            return Optional.empty();
        }
        List<PlanningBatch<PlannedSlice>> batches = planner.previewBatches();
        if (batches.size() > MAX_BATCHES) {
            return Optional.empty();
        }
        List<FileSlice> slices = new ArrayList<>();
        for (List<PlanningBatch<PlannedSlice>> some : Lists.partition(batches, MAX_OPENED_SLICES)) {
            ParallelReads.readAll(executor, some, PlanningBatch::plan).forEach(planned -> slices.addAll(Lists.transform(planned, PlannedSlice::slice)));
            if (slices.size() > MAX_PLANNED_SLICES) {
                return Optional.empty();
            }
        }
        SlicePruner statistics = planner.statistics();
        List<NullableValue> found = new ArrayList<>();
        for (Extreme extreme : extremes) {
            Optional<NullableValue> value = find(extreme, candidates(schema.toScanColumn(extreme.column()), slices, statistics));
            if (value.isEmpty()) {
                return Optional.empty();
            }
            found.add(value.get());
        }
        return Optional.of(found);
    }

    private boolean isSupported(TableColumn column)
    {
        if (!VirtualColumn.isStored(column) || !schema.isReadable(column)) {
            return false;
        }
        HudiType type = schema.toScanColumn(column).type();
        return FileProjection.scale(type, type).isPresent() || (type == HudiType.Scalar.STRING && schema.followsFolders(column));
    }

    private List<Candidate> candidates(ScanColumn column, List<FileSlice> slices, SlicePruner statistics)
    {
        Function<FileSlice, Domain> byStatistics = statistics.possibleValues(slices, column);
        PartitionScheme partitions = schema.layout().partitions();
        return slices.stream()
                .map(slice -> new Candidate(slice, partitions.possibleValues(slice.partition(), column::equals)
                        .getDomain(column, trinoType(column.type()))
                        .intersect(byStatistics.apply(slice))
                        .getValues()))
                .filter(candidate -> !candidate.values().isNone())
                .collect(toImmutableList());
    }

    private Optional<NullableValue> find(Extreme extreme, List<Candidate> candidates)
    {
        Type type = extreme.column().type();
        Comparator<Object> order = order(extreme);
        List<Candidate> remaining = new ArrayList<>(candidates);
        remaining.sort(comparing(candidate -> bound(extreme, candidate).orElse(null), Comparator.nullsFirst(order.reversed())));

        Optional<Object> best = Optional.empty();
        for (int roundSize = 1; !remaining.isEmpty(); roundSize *= 2) {
            // Every slice that has no bound must be opened, so those go together.
            int unbounded = (int) remaining.stream().takeWhile(candidate -> bound(extreme, candidate).isEmpty()).count();
            List<Candidate> round = remaining.subList(0, clamp(roundSize, unbounded, remaining.size()));
            Optional<List<Object>> values = open(extreme, Lists.transform(round, Candidate::slice));
            if (values.isEmpty()) {
                return Optional.empty();
            }
            round.clear();
            best = Stream.concat(best.stream(), values.get().stream()).max(order);
            best.map(value -> ValueSet.ofRanges(extreme.isHighest() ? Range.greaterThan(type, value) : Range.lessThan(type, value)))
                    .ifPresent(better -> remaining.removeIf(candidate -> !candidate.values().overlaps(better)));
        }
        return Optional.of(new NullableValue(type, best.orElse(null)));
    }

    /**
     * Returns the best value of each slice that has one, or empty if that is beyond the budget.
     */
    private Optional<List<Object>> open(Extreme extreme, List<FileSlice> slices)
    {
        openedSlices += slices.size();
        if (openedSlices > MAX_OPENED_SLICES || !canRead(slices.stream().filter(slice -> !slice.logs().isEmpty()).toList())) {
            return Optional.empty();
        }
        List<Optional<ColumnarFile.Bounds>> footers = ParallelReads.readAll(executor, slices, slice -> opener.exactBounds(slice, extreme.column()));
        List<FileSlice> unsettled = IntStream.range(0, slices.size()).filter(index -> footers.get(index).isEmpty()).mapToObj(slices::get).toList();
        // The value of a partition column comes from the folder or the footer, however large the file is.
        if (!schema.followsFolders(extreme.column()) && !canRead(unsettled.stream().filter(slice -> slice.logs().isEmpty()).toList())) {
            return Optional.empty();
        }
        List<Object> values = new ArrayList<>();
        footers.forEach(footer -> footer.ifPresent(bounds -> values.add(extreme.isHighest() ? bounds.maximum() : bounds.minimum())));
        ParallelReads.readAll(executor, unsettled, slice -> read(extreme, slice)).forEach(value -> value.ifPresent(values::add));
        return Optional.of(values);
    }

    private boolean canRead(List<FileSlice> slices)
    {
        readBytes += slices.stream().mapToLong(slice -> slice.baseBytes() + slice.logBytes()).sum();
        return readBytes <= MAX_BYTES_OF_READ_SLICES;
    }

    private Optional<Object> read(Extreme extreme, FileSlice slice)
    {
        Optional<TaskReader> opened = opener.open(new SliceTask(slice, SlicePart.WHOLE, false), ImmutableList.of(extreme.column()), TupleDomain.all());
        if (opened.isEmpty()) {
            return Optional.empty();
        }
        Optional<Object> best = Optional.empty();
        try (TaskReader reader = opened.get()) {
            while (!reader.isFinished()) {
                getFutureValue(reader.blocked());
                SourcePage page = reader.nextPage();
                if (page != null) {
                    best = Stream.concat(best.stream(), bestIn(extreme, page.getBlock(0)).stream()).max(order(extreme));
                }
            }
        }
        return best;
    }

    private static Optional<Object> bestIn(Extreme extreme, Block block)
    {
        Type type = extreme.column().type();
        IntStream present = IntStream.range(0, block instanceof RunLengthEncodedBlock ? min(1, block.getPositionCount()) : block.getPositionCount())
                .filter(position -> !block.isNull(position));
        if (type.equals(VARCHAR)) {
            return present.<Object>mapToObj(position -> VARCHAR.getSlice(block, position).copy()).max(order(extreme));
        }
        LongStream values = present.mapToLong(position -> type.getLong(block, position));
        OptionalLong best = extreme.isHighest() ? values.max() : values.min();
        return best.isPresent() ? Optional.of(best.getAsLong()) : Optional.empty();
    }

    private static Optional<Object> bound(Extreme extreme, Candidate candidate)
    {
        Range span = candidate.values().getRanges().getSpan();
        return extreme.isHighest() ? span.getHighValue() : span.getLowValue();
    }

    /**
     * Returns the order in which the better of two values is the greater.
     */
    private static Comparator<Object> order(Extreme extreme)
    {
        Comparator<Object> ascending = extreme.column().type().equals(VARCHAR) ? comparing(Slice.class::cast) : comparing(Long.class::cast);
        return extreme.isHighest() ? ascending : ascending.reversed();
    }
}
