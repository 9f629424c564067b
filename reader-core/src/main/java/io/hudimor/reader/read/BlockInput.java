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
import io.hudimor.reader.log.DeleteEntries;
import io.hudimor.reader.log.LogBlock;
import io.hudimor.reader.schema.ScanColumn;
import io.trino.spi.Page;
import io.trino.spi.predicate.TupleDomain;
import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The records or the deletes of one log block, from the log or from the last merge of its slice. Those from the log are kept for the next merge.
 */
final class BlockInput
        implements AutoCloseable
{
    private static final int DELETE_BATCH = 4096;

    private final LogBlock block;
    private final InputCache.Recording recording;
    private final Optional<DecodedInputs.Content> known;
    private final BatchReader rows;
    private final Supplier<@Nullable DeleteEntries> deletes;
    private final int rowCount;
    private final List<Page> pages = new ArrayList<>();
    private final List<DeleteEntries> batches = new ArrayList<>();

    /**
     * @param pruning must allow all rows if the recording collects
     */
    BlockInput(LogBlock block, Supplier<OpenBlock> open, TupleDomain<ScanColumn> pruning, InputCache.Recording recording)
    {
        this.block = block;
        this.recording = recording;
        this.known = recording.knownBlock(block);
        switch (known.isPresent() ? known.get() : open.get()) {
            case DecodedInputs.Rows decoded -> {
                rows = decoded.read();
                deletes = () -> null;
                rowCount = decoded.count();
            }
            case OpenBlock.Records opened -> {
                rows = opened.read(pruning);
                deletes = () -> null;
                rowCount = opened.stored().rowCount();
            }
            case DecodedInputs.Deletes decoded -> {
                Iterator<DeleteEntries> remaining = decoded.batches().iterator();
                rows = () -> null;
                deletes = () -> remaining.hasNext() ? remaining.next() : null;
                rowCount = 0;
            }
            case OpenBlock.DeleteBlock opened -> {
                rows = () -> null;
                deletes = () -> opened.decoder().next(DELETE_BATCH);
                rowCount = 0;
            }
            default -> throw new IllegalStateException("A block has rows or deletes");
        }
    }

    int rowCount()
    {
        return rowCount;
    }

    @Nullable
    RowBatch nextRows()
    {
        RowBatch batch = rows.next();
        if (batch != null && known.isEmpty() && recording.isCollecting()) {
            Page page = RowBatch.loadToKeep(batch.page());
            if (recording.reserve(page.getRetainedSizeInBytes())) {
                pages.add(page);
            }
        }
        return batch;
    }

    @Nullable
    DeleteEntries nextDeletes()
    {
        DeleteEntries entries = deletes.get();
        if (entries != null && known.isEmpty() && recording.isCollecting() && recording.reserve(entries.retainedBytes())) {
            batches.add(entries);
        }
        return entries;
    }

    /**
     * Must be called only when all has been read.
     */
    void keep()
    {
        if (known.isPresent()) {
            recording.addBlock(block, known.get());
        }
        else if (recording.isCollecting()) {
            recording.addBlock(block, block.kind() == LogBlock.Kind.DELETES ? new DecodedInputs.Deletes(batches) : new DecodedInputs.Rows(pages, rowCount));
        }
    }

    long retainedBytes()
    {
        return rows.retainedBytes();
    }

    @Override
    public void close()
    {
        rows.close();
    }
}
