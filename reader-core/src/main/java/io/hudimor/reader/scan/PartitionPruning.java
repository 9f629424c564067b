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
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import io.hudimor.reader.plan.HudiTable;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.table.FolderBounds;
import io.hudimor.reader.table.PartitionFilter;
import io.hudimor.reader.table.PartitionScheme;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.NullableValue;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.DateType;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.airlift.slice.Slices.utf8Slice;

/**
 * Turns the conditions of a scan into filters on its table's folders. Thread-safe.
 */
final class PartitionPruning
{
    private static final int MAX_DAYS = 34;
    private static final int MAX_COMBINATIONS = 256;
    private static final TableColumn PATH = VirtualColumn.PARTITION.column();

    private final HudiTable table;
    private final TableSchema schema;
    private final PartitionScheme scheme;
    private final Pruning pruning;

    PartitionPruning(HudiTable table, TableSchema schema, Pruning pruning)
    {
        this.table = table;
        this.schema = schema;
        this.scheme = schema.layout().partitions();
        this.pruning = pruning;
    }

    PartitionFilter filter(TupleDomain<TableColumn> conditions)
    {
        TupleDomain<ScanColumn> predicate = pruning.prunable(schema, conditions);
        PartitionFilter byValues = bounds(predicate.getDomains().orElse(ImmutableMap.of()).keySet()).filter(predicate);
        if (!pruning.byPartition()) {
            return byValues;
        }
        return PartitionFilter.allOf(ImmutableList.of(PartitionFilter.ofPaths(scheme, conditions.getDomain(PATH, PATH.type())), byValues));
    }

    /**
     * Returns empty if the condition has no column whose values a folder lists.
     */
    Optional<PartitionFilter> filter(RowCondition condition)
    {
        Set<TableColumn> listed = condition.columns().stream().filter(this::isListedByFolders).collect(toImmutableSet());
        if (listed.isEmpty()) {
            return Optional.empty();
        }
        Set<ScanColumn> stored = ImmutableSet.copyOf(schema.toScanColumns(ImmutableList.copyOf(listed)));
        FolderBounds bounds = bounds(stored);
        return Optional.of(PartitionFilter.of(
                partition -> mayPass(condition, listed, bounds.valuesIn(partition, stored), Domain.singleValue(PATH.type(), utf8Slice(partition))),
                folder -> mayPass(condition, listed, bounds.valuesBelow(folder), Domain.all(PATH.type())),
                bounds.levels(stored)));
    }

    /**
     * Says whether a comparison or a list of values of this column can rule partitions out.
     */
    boolean isBoundedByFolders(TableColumn column)
    {
        if (!pruning.byPartition() || !VirtualColumn.isStored(column)) {
            return pruning.byPartition() && column.equals(PATH);
        }
        if (!schema.isReadable(column)) {
            return false;
        }
        ScanColumn stored = ZonedTimestamps.toStored(schema.toScanColumn(column));
        return bounds(ImmutableSet.of(stored)).bounds(stored);
    }

    /**
     * Says whether any expression of this column can rule partitions out.
     */
    boolean isListedByFolders(TableColumn column)
    {
        return (column.type().equals(DateType.DATE) || (pruning.byPartition() && schema.followsFolders(column))) && isBoundedByFolders(column);
    }

    private FolderBounds bounds(Set<ScanColumn> columns)
    {
        return table.folderBounds(schema.layout(), pruning.byTimeFolder() ? columns : ImmutableSet.of());
    }

    private boolean mayPass(RowCondition condition, Set<TableColumn> columns, TupleDomain<ScanColumn> stored, Domain path)
    {
        List<Map<TableColumn, NullableValue>> combinations = ImmutableList.of(ImmutableMap.of());
        for (TableColumn column : columns) {
            List<NullableValue> values = list(column.equals(PATH) ? path : stored.getDomain(schema.toScanColumn(column), column.type()));
            if (!values.isEmpty() && combinations.size() * values.size() <= MAX_COMBINATIONS) {
                combinations = combinations.stream()
                        .flatMap(others -> values.stream().map(value -> ImmutableMap.<TableColumn, NullableValue>builder().putAll(others).put(column, value).buildOrThrow()))
                        .collect(toImmutableList());
            }
        }
        boolean hasFailed = false;
        for (Map<TableColumn, NullableValue> values : combinations) {
            RowCondition.Outcome outcome = values.isEmpty() ? RowCondition.Outcome.MAY_PASS : condition.test(values);
            if (outcome == RowCondition.Outcome.MAY_PASS) {
                return true;
            }
            hasFailed |= outcome == RowCondition.Outcome.FAILS;
        }
        // If every value raises an error, the partition is read so that the user sees it.
        return !hasFailed;
    }

    /**
     * Lists the dates of a folder that stands for a month or less.
     */
    private static Optional<Collection<Object>> days(ValueSet values)
    {
        Range span = values.getType().equals(DateType.DATE) && !values.isNone() ? values.getRanges().getSpan() : null;
        if (span == null || span.isLowUnbounded() || span.isHighUnbounded() || (long) span.getHighBoundedValue() - (long) span.getLowBoundedValue() > MAX_DAYS) {
            return Optional.empty();
        }
        return Optional.of(LongStream.rangeClosed((long) span.getLowBoundedValue(), (long) span.getHighBoundedValue()).<Object>mapToObj(Long::valueOf).filter(values::containsValue).toList());
    }

    /**
     * Returns no values if there are too many.
     */
    private static List<NullableValue> list(Domain domain)
    {
        ValueSet set = domain.getValues();
        Optional<Collection<Object>> listed = set.isDiscreteSet() ? Optional.of(set.getDiscreteSet()) : days(set);
        if (listed.isEmpty() && !set.isNone()) {
            return ImmutableList.of();
        }
        ImmutableList.Builder<NullableValue> values = ImmutableList.builder();
        listed.orElse(ImmutableList.of()).forEach(value -> values.add(NullableValue.of(domain.getType(), value)));
        if (domain.isNullAllowed()) {
            values.add(NullableValue.asNull(domain.getType()));
        }
        return values.build();
    }
}
