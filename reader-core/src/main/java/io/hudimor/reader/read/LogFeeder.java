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

import io.hudimor.reader.format.RowBatch;
import io.hudimor.reader.log.DeleteEntries;
import io.hudimor.reader.log.LogBlock;
import io.hudimor.reader.log.RecordPositions;
import io.hudimor.reader.merge.ChangeEncoder;
import io.hudimor.reader.merge.Changes;
import io.hudimor.reader.merge.MergeSink;
import io.hudimor.reader.schema.Projection;
import io.trino.spi.predicate.TupleDomain;
import org.jspecify.annotations.Nullable;

import java.util.BitSet;
import java.util.List;
import java.util.Optional;

import static io.airlift.slice.SizeOf.sizeOf;
import static io.hudimor.reader.error.FileErrors.overLimit;

/**
 * Feeds the admitted blocks of a slice to its merge, one batch at a time, and numbers their records.
 */
final class LogFeeder
        implements AutoCloseable
{
    enum Progress
    {
        MORE,
        DONE,
        /**
         * A block has more or fewer positions than records, so the merge must start again by key.
         */
        INVALID_POSITIONS,
    }

    private final SliceFiles files;
    private final BlockWindow window;
    private final List<LogBlock> blocks;
    private final ChangeEncoder encoder;
    private final RowFilter keys;
    private final MergeSink merge;
    private final InputCache.Recording recording;
    private final boolean byPosition;
    private final Projection records;

    private final int[] firstRecords;
    private final BitSet addressedRows = new BitSet();
    private long recordCount;
    private long otherKeyCount;

    private int index;
    private @Nullable BlockInput input;
    private RecordPositions.@Nullable Cursor positions;
    private int positionsLeft;

    LogFeeder(SliceFiles files, FetchedLogs logs, List<LogBlock> blocks, ChangeEncoder encoder, RowFilter keys, MergeSink merge, boolean byPosition, InputCache.Recording recording)
    {
        this.files = files;
        this.window = new BlockWindow(logs, blocks);
        this.blocks = blocks;
        this.encoder = encoder;
        this.keys = keys.forLogs();
        this.merge = merge;
        this.byPosition = byPosition;
        this.records = Projection.of(files.table().schema(), keys.appendColumnsTo(encoder.recordColumns()));
        this.firstRecords = new int[blocks.size() + 1];
        this.recording = recording;
        recording.startLogs(records.fields());
    }

    Progress step()
    {
        if (index == blocks.size()) {
            return Progress.DONE;
        }
        LogBlock block = blocks.get(index);
        if (input == null) {
            input = open(block);
        }
        RowBatch batch = input.nextRows();
        DeleteEntries entries = input.nextDeletes();
        int count = (batch == null ? 0 : batch.size()) + (entries == null ? 0 : entries.count());
        if (byPosition && (count > positionsLeft || (count == 0 && positionsLeft > 0))) {
            return Progress.INVALID_POSITIONS;
        }
        recordCount += count;
        if (batch != null) {
            add(count, block.holdsRows() ? ofRecords(block, batch) : ofDeleteFile(block, batch));
        }
        else if (entries != null) {
            add(count, keys.retainMatches(ofDeleteEntries(block, entries), entries.keys()));
        }
        else {
            input.keep();
            close();
            index++;
        }
        return Progress.MORE;
    }

    private BlockInput open(LogBlock block)
    {
        if (byPosition) {
            positions = block.positions().orElseThrow().cursor();
            positionsLeft = block.positions().orElseThrow().count();
        }
        firstRecords[index + 1] = firstRecords[index];
        if (block.holdsRows() && block.isPartial()) {
            encoder.startPartialBlocks();
        }
        // The nth position belongs to the nth record, so no record may be skipped when merging by position.
        BlockInput opened = new BlockInput(
                block,
                () -> OpenBlock.open(files, block, window.logOf(block), records.fields(), encoder.deleteFileColumns()),
                byPosition || !block.holdsRows() ? TupleDomain.all() : keys.predicate(),
                recording);
        number(block, block.holdsRows() ? opened.rowCount() : 0);
        return opened;
    }

    private void number(LogBlock block, int count)
    {
        long end = (long) firstRecords[index + 1] + count;
        if (end >= Integer.MAX_VALUE) {
            throw overLimit(block.name(), "the number of log records in the slice", end, Integer.MAX_VALUE - 1);
        }
        firstRecords[index + 1] = (int) end;
    }

    private Changes ofDeleteEntries(LogBlock block, DeleteEntries entries)
    {
        if (!encoder.runsUserClass()) {
            return encoder.ofDeleteEntries(block.name(), entries, nextPositions(entries.count()));
        }
        int first = firstRecords[index + 1];
        number(block, entries.count());
        return encoder.ofDeleteEntriesAsRecords(block.name(), entries, first, nextPositions(entries.count()));
    }

    private Changes ofRecords(LogBlock block, RowBatch stored)
    {
        RowBatch batch = stored.withPage(records.toColumns().apply(stored.page()));
        int firstRow = batch.row(0);
        long[] addressed = nextPositions(batch.size());
        keys.retainMatches(batch);
        int[] numbers = new int[batch.size()];
        for (int position = 0; position < numbers.length; position++) {
            numbers[position] = firstRecords[index] + batch.row(position);
            if (addressed != null) {
                addressed[position] = addressed[batch.row(position) - firstRow];
            }
        }
        return encoder.ofRecords(block.name(), batch.page(), numbers, addressed, block.isPartial());
    }

    private Changes ofDeleteFile(LogBlock block, RowBatch batch)
    {
        return keys.retainMatches(encoder.ofDeleteFile(block.name(), batch.page(), nextPositions(batch.size())), batch.page().getBlock(0));
    }

    private long @Nullable [] nextPositions(int count)
    {
        if (positions == null) {
            return null;
        }
        int[] next = new int[count];
        positions.next(next, count);
        positionsLeft -= count;
        long[] addressed = new long[count];
        for (int position = 0; position < count; position++) {
            addressed[position] = next[position];
        }
        return addressed;
    }

    private void add(int read, Changes changes)
    {
        otherKeyCount += read - changes.count();
        if (byPosition) {
            changes.markPositions(addressedRows);
        }
        merge.addLogRecords(changes);
    }

    /**
     * Returns the number of each block's first record, and after those the count of all. Deletes have no number, unless a user's class merges them.
     */
    int[] firstRecords()
    {
        return firstRecords;
    }

    /**
     * Returns the base rows that have a record, when merging by position.
     */
    Optional<BitSet> addressedRows()
    {
        return byPosition ? Optional.of(addressedRows) : Optional.empty();
    }

    long recordCount()
    {
        return recordCount;
    }

    long otherKeyCount()
    {
        return otherKeyCount;
    }

    long retainedBytes()
    {
        return addressedRows.size() / Byte.SIZE + sizeOf(firstRecords) + window.retainedBytes() + (input == null ? 0 : input.retainedBytes());
    }

    @Override
    public void close()
    {
        if (input != null) {
            input.close();
        }
        input = null;
    }
}
