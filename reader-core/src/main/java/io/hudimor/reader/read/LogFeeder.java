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

import io.hudimor.reader.format.BatchReader;
import io.hudimor.reader.format.RowBatch;
import io.hudimor.reader.log.DeleteBlockDecoder;
import io.hudimor.reader.log.DeleteEntries;
import io.hudimor.reader.log.LogBlock;
import io.hudimor.reader.log.RecordPositions;
import io.hudimor.reader.merge.ChangeEncoder;
import io.hudimor.reader.merge.Changes;
import io.hudimor.reader.merge.Merge;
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
    private static final int DELETE_BATCH = 4096;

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
    private final Merge merge;
    private final boolean byPosition;
    private final Projection records;

    private final int[] firstRecords;
    private final BitSet addressedRows = new BitSet();
    private long recordCount;
    private long otherKeyCount;

    private int index;
    private @Nullable BatchReader rows;
    private @Nullable DeleteBlockDecoder deletes;
    private RecordPositions.@Nullable Cursor positions;
    private int positionsLeft;

    LogFeeder(SliceFiles files, FetchedLogs logs, List<LogBlock> blocks, ChangeEncoder encoder, RowFilter keys, Merge merge, boolean byPosition)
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
    }

    Progress step()
    {
        if (index == blocks.size()) {
            return Progress.DONE;
        }
        LogBlock block = blocks.get(index);
        if (rows == null && deletes == null) {
            open(block);
        }
        RowBatch batch = rows == null ? null : rows.next();
        DeleteEntries entries = deletes == null ? null : deletes.next(DELETE_BATCH);
        int count = (batch == null ? 0 : batch.size()) + (entries == null ? 0 : entries.count());
        if (byPosition && (count > positionsLeft || (count == 0 && positionsLeft > 0))) {
            return Progress.INVALID_POSITIONS;
        }
        recordCount += count;
        if (batch != null) {
            add(count, block.holdsRows() ? ofRecords(block, batch) : ofDeleteFile(block, batch));
        }
        else if (entries != null) {
            add(count, keys.retainMatches(encoder.ofDeleteEntries(block.name(), entries, nextPositions(count)), entries.keys()));
        }
        else {
            close();
            index++;
        }
        return Progress.MORE;
    }

    private void open(LogBlock block)
    {
        if (byPosition) {
            positions = block.positions().orElseThrow().cursor();
            positionsLeft = block.positions().orElseThrow().count();
        }
        firstRecords[index + 1] = firstRecords[index];
        switch (OpenBlock.open(files, block, window.logOf(block), records.fields(), encoder.deleteFileColumns())) {
            case OpenBlock.DeleteBlock opened -> deletes = opened.decoder();
            case OpenBlock.Records opened when !block.holdsRows() -> rows = opened.read(TupleDomain.all());
            case OpenBlock.Records opened -> openRecords(block, opened);
        }
    }

    private void openRecords(LogBlock block, OpenBlock.Records opened)
    {
        long end = (long) firstRecords[index] + opened.stored().rowCount();
        if (end >= Integer.MAX_VALUE) {
            throw overLimit(block.name(), "the number of log records in the slice", end, Integer.MAX_VALUE - 1);
        }
        firstRecords[index + 1] = (int) end;
        if (block.isPartial()) {
            encoder.startPartialBlocks();
        }
        // The nth position belongs to the nth record, so no record may be skipped when merging by position.
        rows = opened.read(byPosition ? TupleDomain.all() : keys.predicate());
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
     * Returns the number of each block's first record, and after those the count of all. Deletes have no number.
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
        return addressedRows.size() / Byte.SIZE + sizeOf(firstRecords) + window.retainedBytes() + (rows == null ? 0 : rows.retainedBytes());
    }

    @Override
    public void close()
    {
        if (rows != null) {
            rows.close();
        }
        rows = null;
        deletes = null;
    }
}
