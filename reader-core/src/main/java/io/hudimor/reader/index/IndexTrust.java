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

import io.hudimor.reader.merge.MergeRule;
import io.hudimor.reader.merge.MergeRules;
import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.table.TableProperties;
import io.trino.spi.TrinoException;

import java.util.Optional;

import static io.hudimor.reader.schema.MetaColumns.RECORD_KEY_COLUMN;

/**
 * The rules for when an index that can be read could still lose a row. Each objection gives its cause and the way out.
 *
 * @param withLogs is false for a scan of base files alone
 */
record IndexTrust(MetadataTable metadata, TableLayout table, ActiveWrites writes, boolean withLogs)
{
    /**
     * Says whether the statistics under a column's name describe the values that its rows show.
     * After a rename they may be another column's. The files of a bootstrapped table, and those that leave out partition columns, do not hold the values.
     */
    static boolean hasTrustedStats(TableLayout table, ScanColumn column)
    {
        TableProperties properties = table.properties();
        return ColumnStats.supports(column.type(), properties)
                && (table.descriptor().schemaHistory().isEmpty() || column.equals(RECORD_KEY_COLUMN))
                && properties.get("hoodie.bootstrap.base.path").isEmpty()
                && !(properties.dropsPartitionColumns() && table.partitions().isPartitionColumn(column));
    }

    /**
     * @param index is the name of an index, or the prefix that the names of one kind share
     */
    boolean trusts(String index)
    {
        return objection(index).isEmpty();
    }

    Optional<String> objection(String index)
    {
        if (index.equals(FilesIndex.NAME)) {
            return Optional.empty();
        }
        if (mergesLogs() && mergeRule().isEmpty()) {
            return Optional.of("the table's merge is unknown, and may compute values that no file holds. Use a built-in merge mode");
        }
        if (index.equals(RecordIndex.NAME)) {
            return objectionToRecordIndex();
        }
        if (index.startsWith(SecondaryIndex.PREFIX)) {
            return objectionToRecordIndex().or(this::objectionToSecondaryIndexes);
        }
        if (index.equals(PartitionStats.NAME)) {
            return objectionToPartitionStats();
        }
        return Optional.empty();
    }

    private Optional<String> objectionToPartitionStats()
    {
        // Hudi 1.0 takes each group's newest slice even if its write is pending. If that write is rolled back, the statistics miss the earlier slice.
        if (metadata.definitions(SliceStats.COLUMN_STATS).stream().noneMatch(definition -> definition.version().equals("V2"))) {
            return Optional.of("Hudi 1.0 may have written it, and left files out. Drop the column statistics, and rebuild them on table version 9");
        }
        if (writes.overtookPendingWrite()) {
            return Optional.of("a write has completed beside a pending one, and may have left files out. Finish the pending write, or roll it back");
        }
        return Optional.empty();
    }

    private Optional<String> objectionToRecordIndex()
    {
        if (writes.mayRepeatKeys()) {
            return Optional.of("an insert on the active timeline may have put a key in a second file group. Write with upserts");
        }
        if (!withLogs && table.properties().isMergeOnRead()) {
            return Optional.of("base files alone can show a key that logs have since moved to another group. Read the snapshot");
        }
        return Optional.empty();
    }

    private Optional<String> objectionToSecondaryIndexes()
    {
        // When Hudi writes a log, it updates only one of several secondary indexes.
        // It also indexes the incoming value, which is not the row's if the merge fills the column from an older version.
        boolean faulty = mergesLogs() && (
                metadata.declaredIndexes().stream().filter(name -> name.startsWith(SecondaryIndex.PREFIX)).count() > 1
                        || mergeRule().orElseThrow().fill() != MergeRule.Fill.NONE);
        if (faulty || table.descriptor().schemaHistory().isPresent()) {
            return Optional.of("Hudi does not keep it right beside another secondary index, partial updates or schema-on-read. Drop all secondary indexes, as any may be stale, before you create a new one");
        }
        if (!metadata.has(RecordIndex.NAME)) {
            return Optional.of("it gives keys, and there is no usable record index to find them by. Build one");
        }
        return Optional.empty();
    }

    private boolean mergesLogs()
    {
        return withLogs && table.properties().isMergeOnRead();
    }

    private Optional<MergeRule> mergeRule()
    {
        try {
            return Optional.of(MergeRules.of(table.location().toString(), table.properties()));
        }
        catch (TrinoException _) {
            return Optional.empty();
        }
    }
}
