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

import com.google.common.collect.Iterators;
import io.hudimor.reader.changes.ChangeSequence;
import io.hudimor.reader.changes.CommitChangeReader;
import io.hudimor.reader.changes.NetChangeReader;
import io.hudimor.reader.custom.UserClasses;
import io.hudimor.reader.format.ColumnarFile;
import io.hudimor.reader.index.RecordKeys;
import io.hudimor.reader.read.ChangeScan;
import io.hudimor.reader.read.HeldSlice;
import io.hudimor.reader.read.ReadMetrics;
import io.hudimor.reader.read.ReadOptions;
import io.hudimor.reader.read.RowSource;
import io.hudimor.reader.read.SliceFiles;
import io.hudimor.reader.read.SliceReader;
import io.hudimor.reader.read.SliceReaders;
import io.hudimor.reader.read.SliceScan;
import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.schema.DomainFilter;
import io.hudimor.reader.schema.MetaColumns;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.slice.SliceChange;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.table.PartitionFilter;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * Turns a task, and the columns and filters of its query, into the reader that gives its rows.
 */
final class TaskOpener
{
    private final SliceReaders readers;
    private final TrinoFileSystem fileSystem;
    private final Storage storage;
    private final Scan scan;
    private final TableSchema schema;
    private final TableLayout layout;
    private final Pruning pruning;
    private final ReadOptions options;

    /**
     * @param pruning passes over partitions, row groups and pages
     * @param narrowing also keeps other keys out of the merge
     */
    private record Filters(TupleDomain<ScanColumn> pruning, TupleDomain<ScanColumn> narrowing) {}

    TaskOpener(SliceReaders readers, UserClasses userClasses, TrinoFileSystem fileSystem, Scan scan, TaskOptions taskOptions, ReadOptions options)
    {
        this.readers = readers;
        this.fileSystem = fileSystem;
        this.storage = new Storage(fileSystem);
        this.scan = scan;
        this.schema = scan.schema();
        TableLayout table = scan.layout().running(userClasses);
        this.layout = taskOptions.version6WrittenByHudi1() ? table.withVersion6WrittenByHudi1() : table;
        this.pruning = taskOptions.pruning();
        this.options = options;
    }

    /**
     * Returns empty if the filters rule out every row of the task.
     */
    Optional<TaskReader> open(ScanTask task, List<TableColumn> columns, TupleDomain<TableColumn> dynamicFilter)
    {
        Filters filters = filters(dynamicFilter);
        FileSlice slice = task.slices().getFirst();
        TaskConstants constants = new TaskConstants(fileSystem, layout.location(), slice, scan.snapshotTime());
        if (!PartitionFilter.of(layout.partitions(), filters.pruning()).test(slice.partition()) || !constants.mayMatch(scan.filter())) {
            return Optional.empty();
        }
        Map<TableColumn, Domain> unsettled = unsettledConditions(slice);
        List<TableColumn> read = Stream.concat(columns.stream(), unsettled.keySet().stream()).filter(VirtualColumn::isStored).distinct().collect(toImmutableList());
        Map<Integer, DomainFilter> conditions = unsettled.entrySet().stream()
                .collect(toImmutableMap(condition -> read.indexOf(condition.getKey()), condition -> new DomainFilter(condition.getValue())));
        List<ScanColumn> stored = schema.toScanColumns(read);
        TaskReader.Source source = switch (task) {
            case SliceTask rows -> openSlice(rows, stored, filters);
            case ChangeTask changes -> openChange(changes, stored, filters);
            case NetChangeTask changes -> openNetChanges(changes, stored, filters);
        };
        return Optional.of(new TaskReader(source, conditions, constants.toColumns(read, columns), storage, scan.limit().orElse(Long.MAX_VALUE)));
    }

    /**
     * Returns the lowest and highest value that a slice's rows show in a column, if its footer proves them.
     */
    Optional<ColumnarFile.Bounds> exactBounds(FileSlice slice, TableColumn column)
    {
        boolean isWholeFile = slice.logs().isEmpty() && layout.schema().field(MetaColumns.OPERATION).isEmpty();
        if (!isWholeFile || schema.followsFolders(column) || !new TaskConstants(fileSystem, layout.location(), slice, Optional.empty()).mayMatch(scan.filter()) || !unsettledConditions(slice).isEmpty()) {
            return Optional.empty();
        }
        return new SliceFiles(storage, layout, slice, options.formats()).baseBounds(schema.toScanColumn(column));
    }

    /**
     * Returns the enforced conditions that a row of the slice could fail, for all that its folder says.
     */
    private Map<TableColumn, Domain> unsettledConditions(FileSlice slice)
    {
        return scan.enforcedFilter()
                .filter((column, wanted) -> {
                    if (!VirtualColumn.isStored(column)) {
                        return false;
                    }
                    ScanColumn stored = schema.toScanColumn(column);
                    return !wanted.contains(layout.partitions().possibleValues(slice.partition(), stored::equals).getDomain(stored, column.type()));
                })
                .getDomains()
                .orElseThrow();
    }

    private Filters filters(TupleDomain<TableColumn> dynamicFilter)
    {
        TupleDomain<ScanColumn> written = pruning.prunable(schema, scan.filter());
        // A task that stops at a limit must not count rows that a join would drop.
        TupleDomain<ScanColumn> dynamic = scan.limit().isPresent() ? TupleDomain.all() : pruning.prunable(schema, dynamicFilter);
        // When a join filters the record key by a list of values, only those keys are merged.
        // A range is ignored, since it usually covers every key and a narrowed merge is not cached.
        TupleDomain<ScanColumn> listed = dynamic.filter((_, domain) -> domain.isNullableDiscreteSet());
        return new Filters(written.intersect(dynamic), pruning.narrowing(layout, written.intersect(listed)));
    }

    private TaskReader.Source openSlice(SliceTask task, List<ScanColumn> columns, Filters filters)
    {
        TupleDomain<ScanColumn> narrowing = pruning.keysFollowFields() ? RecordKeys.narrow(layout, filters.narrowing()) : filters.narrowing();
        Optional<Set<String>> commitTimes = scan.range().filter(range -> range.kind() == RangeRead.Kind.INCREMENTAL).map(_ -> scan.visible().completed());
        SliceScan slice = new SliceScan(layout, scan.visible(), task.slice(), task.part(), columns, narrowing, filters.pruning(), commitTimes);
        SliceReader reader = task.baseLacksKeys() ? readers.openIfLogsMentionKeys(storage, slice, options) : readers.open(storage, slice, options);
        return new TaskReader.Source(reader, reader.metrics());
    }

    private TaskReader.Source openChange(ChangeTask task, List<ScanColumn> columns, Filters filters)
    {
        Iterator<SliceChange> changes = Iterators.filter(task.changes().iterator(), change ->
                allows(VirtualColumn.COMMIT_INSTANT, change.commitTime()) && allows(VirtualColumn.COMPLETION_INSTANT, change.completionTime()));
        SliceChange whole = task.change();
        Optional<HeldSlice> held = task.run().isEmpty() || !changes.hasNext()
                ? Optional.empty()
                : Optional.of(readers.hold(storage, layout, task.slices().getFirst(), whole.before().orElseThrow().visible(), whole.after().orElseThrow().visible(), options));
        ReadMetrics metrics = new ReadMetrics();
        RowSource rows = new ChangeSequence(changes, held, change -> new CommitChangeReader(
                readers,
                storage,
                new ChangeScan(layout, change, task.part(), schema.readableColumns(), columns, filters.narrowing()),
                options,
                held,
                metrics));
        return new TaskReader.Source(rows, metrics);
    }

    private TaskReader.Source openNetChanges(NetChangeTask task, List<ScanColumn> columns, Filters filters)
    {
        ReadMetrics metrics = new ReadMetrics();
        RowSource rows = new ChangeSequence(task.groups().subList(0, 1).iterator(), Optional.empty(), change -> new NetChangeReader(
                readers,
                storage,
                new ChangeScan(layout, change, task.part(), schema.readableColumns(), columns, filters.narrowing()),
                task.groups(),
                options,
                metrics));
        return new TaskReader.Source(rows, metrics);
    }

    private boolean allows(VirtualColumn column, String value)
    {
        return scan.filter().getDomain(column.column(), VARCHAR).includesNullableValue(utf8Slice(value));
    }
}
