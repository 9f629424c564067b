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
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.hudimor.reader.format.BatchReader;
import io.hudimor.reader.format.ColumnarFile;
import io.hudimor.reader.format.RowBatch;
import io.hudimor.reader.log.LogBlock;
import io.hudimor.reader.merge.MergeRule;
import io.hudimor.reader.schema.Projection;
import io.trino.spi.block.Block;
import org.jspecify.annotations.Nullable;

import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

import static io.airlift.slice.SizeOf.instanceSize;
import static io.hudimor.reader.schema.MetaColumns.RECORD_KEY_COLUMN;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * Finds the stored keys of the base rows and log records whose key fields match a filter. A merged row takes its values from
 * versions of its own key, so a merge of just these keys gives every matching row, whatever the keys were spelled from.
 */
final class KeySearch
        implements AutoCloseable
{
    // Past this many keys a whole merge costs little more, and it can be cached.
    private static final int MAX_KEYS = 10_000;
    private static final int MAX_KEY_BYTES = 1 << 20;
    private static final int KEY_OVERHEAD_BYTES = (int) Slices.allocate(1).getRetainedSize() + instanceSize(AbstractMap.SimpleEntry.class);

    private final RowFilter fields;
    private final Projection projection;
    private final Deque<Supplier<BatchReader>> sources = new ArrayDeque<>();
    private final BlockWindow window;
    private final Set<Slice> keys = new HashSet<>();
    private long keyBytes;
    private long logRecords;
    private @Nullable BatchReader reader;

    KeySearch(SliceFiles files, FetchedLogs logs, List<LogBlock> blocks, RowFilter keyFields)
    {
        boolean combinesVersions = files.table().mergeRule().fill() != MergeRule.Fill.NONE || blocks.stream().anyMatch(LogBlock::isPartial);
        this.fields = combinesVersions ? keyFields.withOneColumn() : keyFields;
        this.projection = Projection.of(files.table().schema(), fields.appendColumnsTo(ImmutableList.of(RECORD_KEY_COLUMN)));
        this.window = new BlockWindow(logs, blocks);
        files.base().ifPresent(base -> sources.add(() -> files.baseAs(projection.fields()).read(base.rowGroups(), fields.predicate())));
        blocks.stream().filter(LogBlock::holdsRows).forEach(block -> sources.add(() -> {
            ColumnarFile records = files.openBlock(block, window.logOf(block));
            logRecords += records.rowCount();
            return files.blockAs(block, records, projection.fields()).read(records.rowGroups(), fields.predicate());
        }));
    }

    /**
     * Reads one batch. Gives the keys to merge once they are known, which are all if too many match.
     */
    Optional<RowFilter> step()
    {
        if (reader == null) {
            if (sources.isEmpty()) {
                return Optional.of(RowFilter.ofStoredKeys(keys));
            }
            reader = sources.removeFirst().get();
        }
        RowBatch stored = reader.next();
        if (stored == null) {
            close();
            return Optional.empty();
        }
        RowBatch batch = stored.withPage(projection.toColumns().apply(stored.page()));
        fields.retainMatches(batch);
        return batch.size() == 0 || add(batch.page().getBlock(0)) ? Optional.empty() : Optional.of(RowFilter.ALL);
    }

    /**
     * Returns false if the search must give up. The whole merge then deals with a row that has no key.
     */
    private boolean add(Block found)
    {
        for (int position = 0; position < found.getPositionCount(); position++) {
            if (found.isNull(position) || keys.size() >= MAX_KEYS || keyBytes > MAX_KEY_BYTES) {
                return false;
            }
            Slice key = VARCHAR.getSlice(found, position).copy();
            keyBytes += keys.add(key) ? key.length() : 0;
        }
        return true;
    }

    long logRecords()
    {
        return logRecords;
    }

    long retainedBytes()
    {
        return keyBytes + (long) KEY_OVERHEAD_BYTES * keys.size() + window.retainedBytes() + (reader == null ? 0 : reader.retainedBytes());
    }

    @Override
    public void close()
    {
        if (reader != null) {
            reader.close();
            reader = null;
        }
    }
}
