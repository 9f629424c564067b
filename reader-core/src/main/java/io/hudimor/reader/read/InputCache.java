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

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheStats;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.primitives.Ints;
import io.airlift.units.DataSize;
import io.hudimor.reader.format.RowBatch;
import io.hudimor.reader.log.LogBlock;
import io.hudimor.reader.log.ScannedLog;
import io.hudimor.reader.merge.MergeRule;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.slice.BaseFile;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.table.TableDescriptor;
import io.trino.cache.SafeCaches;
import io.trino.spi.Page;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static java.util.Objects.requireNonNull;

/**
 * A worker's {@link DecodedInputs}, one for each base file or log-only file group. No query owns this memory.
 */
final class InputCache
{
    // This share of the memory is for the inputs that running merges are collecting.
    private static final int RECORDING_SHARE = 4;

    private final Cache<Key, Entry> cache;
    private final long maxRecordingBytes;
    private final AtomicLong recordingBytes = new AtomicLong();

    private record Key(TableDescriptor table, MergeRule rule, String partition, String fileId, Optional<BaseFile> base, boolean usesPositions) {}

    private record Entry(DecodedInputs inputs, long bytes) {}

    InputCache(DataSize maximumSize)
    {
        maxRecordingBytes = maximumSize.toBytes() / RECORDING_SHARE;
        // The cache has one segment, as each of several would refuse an entry larger than its share.
        cache = SafeCaches.buildNonEvictableCache(CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .maximumWeight(maximumSize.toBytes() - maxRecordingBytes)
                .weigher((Key _, Entry entry) -> Ints.saturatedCast(entry.bytes()))
                .recordStats());
    }

    Recording start(SliceFiles files, boolean usesPositions)
    {
        Key key = new Key(files.table().descriptor(), files.table().mergeRule(), files.slice().partition(), files.slice().fileId(), files.slice().base(), usesPositions);
        Entry earlier = cache.getIfPresent(key);
        return new Recording(files.slice(), Optional.of(key), earlier == null ? DecodedInputs.NONE : earlier.inputs());
    }

    /**
     * Returns a recording that has nothing and keeps nothing.
     */
    Recording none(SliceFiles files)
    {
        return new Recording(files.slice(), Optional.empty(), DecodedInputs.NONE);
    }

    CacheStats stats()
    {
        return cache.stats();
    }

    /**
     * Gives one merge the inputs of the slice's last merge, and collects its own. Once memory is short, it collects no more.
     */
    final class Recording
            implements AutoCloseable
    {
        private final FileSlice slice;
        private final Optional<Key> key;
        private final DecodedInputs earlier;
        private final Map<LogBlock, DecodedInputs.Content> blocks = new IdentityHashMap<>();
        private final List<Page> basePages;
        private List<Field> recordFields;
        private int baseRows;
        private long bytes;
        private boolean isFull;

        private Recording(FileSlice slice, Optional<Key> key, DecodedInputs earlier)
        {
            this.slice = slice;
            this.key = key;
            this.earlier = earlier;
            this.recordFields = earlier.recordFields();
            this.basePages = new ArrayList<>(earlier.baseRows().pages());
            this.baseRows = earlier.baseRows().count();
            this.isFull = key.isEmpty();
        }

        Optional<ScannedLog> knownLog(int index)
        {
            return earlier.log(slice, index).map(DecodedInputs.Log::scan);
        }

        /**
         * Starts a pass over the logs, which decodes these fields of each data block.
         */
        void startLogs(List<Field> fields)
        {
            recordFields = fields;
            blocks.clear();
        }

        Optional<DecodedInputs.Content> knownBlock(LogBlock block)
        {
            return earlier.log(slice, block.file()).filter(_ -> recordFields.equals(earlier.recordFields())).map(log -> log.blocks().get(block.contentOffset()));
        }

        Optional<DecodedInputs.Outcome> knownOutcome()
        {
            return earlier.outcome();
        }

        DecodedInputs.Rows knownBaseRows()
        {
            return earlier.baseRows();
        }

        boolean isCollecting()
        {
            return !isFull;
        }

        /**
         * Returns whether something of this size may be kept.
         */
        boolean reserve(long more)
        {
            if (!isFull && recordingBytes.addAndGet(more) > maxRecordingBytes) {
                recordingBytes.addAndGet(-more);
                isFull = true;
            }
            bytes += isFull ? 0 : more;
            return !isFull;
        }

        void addBlock(LogBlock block, DecodedInputs.Content content)
        {
            blocks.put(block, content);
        }

        void addBaseRows(RowBatch batch)
        {
            if (!isFull && batch.row(0) == baseRows) {
                Page page = RowBatch.loadToKeep(batch.page());
                if (reserve(page.getRetainedSizeInBytes())) {
                    basePages.add(page);
                    baseRows += batch.size();
                }
            }
        }

        void publish(List<ScannedLog> logs, DecodedInputs.Outcome outcome)
        {
            if (key.isEmpty()) {
                return;
            }
            ListMultimap<Integer, LogBlock> byLog = Multimaps.index(outcome.blocks(), LogBlock::file);
            ImmutableMap.Builder<Integer, DecodedInputs.Log> decoded = ImmutableMap.builder();
            for (int index = 0; index < logs.size(); index++) {
                if (blocks.keySet().containsAll(byLog.get(index))) {
                    decoded.put(index, new DecodedInputs.Log(logs.get(index), byLog.get(index).stream().collect(toImmutableMap(LogBlock::contentOffset, block -> requireNonNull(blocks.get(block))))));
                }
            }
            DecodedInputs inputs = new DecodedInputs(
                    recordFields,
                    decoded.buildOrThrow(),
                    new DecodedInputs.Rows(ImmutableList.copyOf(basePages), baseRows),
                    Optional.of(outcome).filter(_ -> blocks.keySet().containsAll(outcome.blocks())));
            cache.put(key.get(), new Entry(inputs, estimatedSizeOf(key.get().table().schema()) + slice.retainedBytes() + inputs.retainedBytes()));
        }

        @Override
        public void close()
        {
            recordingBytes.addAndGet(-bytes);
            bytes = 0;
            isFull = true;
            blocks.clear();
            basePages.clear();
        }
    }
}
