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

import io.hudimor.reader.changes.CommitChangeReader;
import io.hudimor.reader.index.RecordKeys;
import io.hudimor.reader.read.ChangeScan;
import io.hudimor.reader.read.ReadOptions;
import io.hudimor.reader.read.SliceReader;
import io.hudimor.reader.read.SliceReaders;
import io.hudimor.reader.read.SliceScan;
import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.table.PartitionFilter;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.spi.predicate.TupleDomain;

import java.util.List;
import java.util.Optional;
import java.util.Set;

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

    TaskOpener(SliceReaders readers, TrinoFileSystem fileSystem, Scan scan, TaskOptions taskOptions, ReadOptions options)
    {
        this.readers = readers;
        this.fileSystem = fileSystem;
        this.storage = new Storage(fileSystem);
        this.scan = scan;
        this.schema = scan.schema();
        this.layout = taskOptions.version6WrittenByHudi1() ? scan.layout().withVersion6WrittenByHudi1() : scan.layout();
        this.pruning = taskOptions.pruning();
        this.options = options;
    }

    /**
     * Returns empty if the filters rule out every row of the task.
     */
    Optional<TaskReader> open(ScanTask task, List<TableColumn> columns, TupleDomain<TableColumn> dynamicFilter)
    {
        Filters filters = filters(dynamicFilter);
        TaskConstants constants = TaskConstants.of(fileSystem, layout.location(), task);
        if (!new PartitionFilter(layout.partitions(), filters.pruning()).test(task.slices().getFirst().partition()) || !constants.mayMatch(scan.filter())) {
            return Optional.empty();
        }
        List<ScanColumn> stored = schema.toScanColumns(columns);
        TaskReader.Source source = switch (task) {
            case SliceTask rows -> openSlice(rows, stored, filters);
            case ChangeTask changes -> openChange(changes, stored, filters);
        };
        return Optional.of(new TaskReader(source, constants.toColumns(columns), storage, scan.limit().orElse(Long.MAX_VALUE)));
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
        Optional<Set<String>> commitTimes = scan.range().map(_ -> scan.visible().completed());
        SliceScan slice = new SliceScan(layout, scan.visible(), task.slice(), task.part(), columns, narrowing, filters.pruning(), commitTimes);
        SliceReader reader = task.baseLacksKeys() ? readers.openIfLogsMentionKeys(storage, slice, options) : readers.open(storage, slice, options);
        return new TaskReader.Source(reader, reader.metrics());
    }

    private TaskReader.Source openChange(ChangeTask task, List<ScanColumn> columns, Filters filters)
    {
        ChangeScan change = new ChangeScan(layout, task.change(), task.part(), schema.readableColumns(), columns, filters.narrowing());
        CommitChangeReader reader = new CommitChangeReader(readers, storage, change, options);
        return new TaskReader.Source(reader, reader.metrics());
    }
}
