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
import io.hudimor.reader.format.ColumnarFile;
import io.hudimor.reader.format.ColumnarFile.RowGroup;
import io.hudimor.reader.format.RowBatch;
import io.hudimor.reader.log.LogBlock;
import io.hudimor.reader.merge.MergeRule;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.PageMapping;
import io.hudimor.reader.schema.Projection;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.slice.LogFile;
import io.hudimor.reader.table.PartitionScheme;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.TupleDomain;

import java.util.List;
import java.util.function.Consumer;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * What one part of a slice owns, and the fields that are read from it.
 */
final class PartLayout
{
    private final SliceFiles files;
    private final SlicePart part;
    private final Projection projection;
    private final RowFilter commits;
    private final RowFilter returned;
    private final PageMapping toAllColumns;
    private final PageMapping toShownValues;
    private final TupleDomain<ScanColumn> narrowingPredicate;
    private final TupleDomain<ScanColumn> predicate;
    // This holds where each log starts, with the slice's files laid end to end, and then where the last one ends.
    private final long[] logOffsets;

    PartLayout(SliceFiles files, SliceScan scan)
    {
        this.files = files;
        this.part = scan.part();
        this.commits = RowFilter.ofCommits(scan.commitTimes());
        this.returned = commits.and(RowFilter.ofUnretractedRows(scan.table()));
        PartitionScheme partitions = scan.table().partitions();
        this.toShownValues = partitions.toShownValues(scan.slice().partition(), scan.columns());
        // A row whose stored value fails a condition can still show its folder's, which passes.
        this.narrowingPredicate = scan.predicate().filter((column, _) -> !partitions.isSpelledByFolders(column));
        this.predicate = narrowingPredicate
                .intersect(scan.pruningPredicate().filter((column, _) -> !partitions.isSpelledByFolders(column)))
                .intersect(commits.predicate());
        // Files are pruned, and HFiles sought, only by columns that are read.
        List<ScanColumn> columns = returned.appendColumnsTo(RowFilter.ofKeys(scan.table(), narrowingPredicate).appendColumnsTo(scan.columns()));
        List<LogFile> logs = scan.slice().logs();
        boolean fillsByValue = !logs.isEmpty() && scan.table().mergeRule().fill() != MergeRule.Fill.NONE;
        Projection all = fillsByValue ? Projection.ofWholeColumns(scan.table().schema(), columns) : Projection.of(scan.table().schema(), columns);
        this.toAllColumns = all.toColumns();
        this.projection = new Projection(all.fields(), new PageMapping(all.toColumns().outputs().subList(0, scan.columns().size())));

        this.logOffsets = new long[logs.size() + 1];
        logOffsets[0] = scan.slice().baseBytes();
        for (int index = 0; index < logs.size(); index++) {
            logOffsets[index + 1] = logOffsets[index] + logs.get(index).file().length();
        }
    }

    SliceFiles files()
    {
        return files;
    }

    SlicePart part()
    {
        return part;
    }

    List<Field> fields()
    {
        return projection.fields();
    }

    TupleDomain<ScanColumn> predicate()
    {
        return predicate;
    }

    /**
     * Returns the part of {@link #predicate} that may narrow the merge.
     */
    TupleDomain<ScanColumn> narrowingPredicate()
    {
        return narrowingPredicate;
    }

    RowFilter commits()
    {
        return commits;
    }

    void retainReturned(RowBatch fields)
    {
        if (!returned.isAll()) {
            returned.retainMatches(fields.withPage(toAllColumns.apply(fields.page())));
        }
    }

    SourcePage toColumns(SourcePage fields)
    {
        return toShownValues.apply(projection.toColumns().apply(fields));
    }

    List<RowGroup> ownedRowGroups()
    {
        return files.base().map(ColumnarFile::rowGroups).orElse(ImmutableList.of()).stream()
                .filter(group -> part.owns(group.offset(), logOffsets[logOffsets.length - 1]))
                .collect(toImmutableList());
    }

    boolean owns(LogBlock block)
    {
        return part.owns(logOffsets[block.file()] + block.contentOffset(), logOffsets[logOffsets.length - 1]);
    }

    List<Stage> baseStages(List<RowGroup> rowGroups, TupleDomain<ScanColumn> pruning, Consumer<RowBatch> sift)
    {
        if (rowGroups.isEmpty()) {
            return ImmutableList.of();
        }
        return ImmutableList.of(new Stage(Stage.READY, () -> files.baseAs(fields()).read(rowGroups, pruning), sift));
    }
}
