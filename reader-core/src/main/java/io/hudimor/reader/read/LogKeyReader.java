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
import io.hudimor.reader.format.BatchReader;
import io.hudimor.reader.format.RowBatch;
import io.hudimor.reader.log.DeleteBlockDecoder;
import io.hudimor.reader.log.DeleteEntries;
import io.hudimor.reader.log.LogBlock;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.MetaColumns;
import io.hudimor.reader.schema.ScanColumn;
import io.trino.spi.block.Block;
import io.trino.spi.predicate.TupleDomain;
import org.jspecify.annotations.Nullable;

import java.util.Iterator;
import java.util.List;

import static io.hudimor.reader.schema.MetaColumns.RECORD_KEY_COLUMN;

/**
 * Reads the stored record keys of some log blocks, those of deletes included, one batch at a time.
 */
final class LogKeyReader
        implements AutoCloseable
{
    private static final int DELETE_BATCH = 4096;
    private static final List<ScanColumn> KEY_COLUMN = ImmutableList.of(RECORD_KEY_COLUMN);
    private static final List<Field> KEY_FIELD = ImmutableList.of(new Field(MetaColumns.RECORD_KEY, RECORD_KEY_COLUMN.type()));

    private final SliceFiles files;
    private final BlockWindow window;
    private final Iterator<LogBlock> blocks;
    private final TupleDomain<ScanColumn> pruning;

    private @Nullable BatchReader records;
    private @Nullable DeleteBlockDecoder deletes;

    /**
     * @param pruning lets blocks that have an index or statistics pass over other keys
     */
    LogKeyReader(SliceFiles files, FetchedLogs logs, List<LogBlock> blocks, TupleDomain<ScanColumn> pruning)
    {
        this.files = files;
        this.window = new BlockWindow(logs, blocks);
        this.blocks = blocks.iterator();
        this.pruning = pruning;
    }

    boolean isFinished()
    {
        return records == null && deletes == null && !blocks.hasNext();
    }

    /**
     * Returns null at the end of each block.
     */
    @Nullable
    Block next()
    {
        if (records == null && deletes == null) {
            LogBlock block = blocks.next();
            switch (OpenBlock.open(files, block, window.logOf(block), KEY_FIELD, KEY_COLUMN)) {
                case OpenBlock.Records opened -> records = opened.read(pruning);
                case OpenBlock.DeleteBlock opened -> deletes = opened.decoder();
            }
        }
        RowBatch batch = records == null ? null : records.next();
        if (batch != null) {
            return batch.page().getBlock(0);
        }
        DeleteEntries entries = deletes == null ? null : deletes.next(DELETE_BATCH);
        if (entries != null) {
            return entries.keys();
        }
        close();
        return null;
    }

    long retainedBytes()
    {
        return window.retainedBytes() + (records == null ? 0 : records.retainedBytes());
    }

    @Override
    public void close()
    {
        if (records != null) {
            records.close();
        }
        records = null;
        deletes = null;
    }
}
