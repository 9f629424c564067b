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
import com.google.common.collect.ImmutableMap;
import io.hudimor.reader.format.BatchReader;
import io.hudimor.reader.format.RowBatch;
import io.hudimor.reader.log.DeleteEntries;
import io.hudimor.reader.log.LogBlock;
import io.hudimor.reader.log.ScannedLog;
import io.hudimor.reader.merge.Resolution;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.slice.FileSlice;
import io.trino.spi.Page;
import io.trino.spi.connector.SourcePage;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

import static java.lang.Math.min;

/**
 * What a merge decoded of a slice's files: the headers of its logs, and the key and ordering columns of its rows. Immutable.
 * <p>
 * After a commit, the next merge fetches and decodes only the new logs. If it admits the same blocks and a few more, it extends the earlier outcome.
 * Otherwise, as after a rollback or a log compaction, it folds all records afresh from memory.
 *
 * @param recordFields the fields that were decoded of each data block
 */
record DecodedInputs(List<Field> recordFields, Map<Integer, Log> logs, Rows baseRows, Optional<Outcome> outcome)
{
    static final DecodedInputs NONE = new DecodedInputs(ImmutableList.of(), ImmutableMap.of(), Rows.NONE, Optional.empty());

    /**
     * @param records the number of records and deletes in the blocks
     */
    record Outcome(List<LogBlock> blocks, boolean byPosition, boolean hasPartialUpdates, long records, Resolution resolution)
    {
        /**
         * Says whether a merge of these blocks can extend this one, and would gain by it.
         */
        boolean isExtendedBy(List<LogBlock> later, boolean laterByPosition, boolean laterHasPartialUpdates, long maxNewBytes)
        {
            // A block without positions, or a first partial one, changes how the earlier blocks merge too.
            if (byPosition != laterByPosition || hasPartialUpdates != laterHasPartialUpdates || resolution.combinations().size() > 0 || later.size() < blocks.size()) {
                return false;
            }
            // Only a log that is still the same file gives the very same blocks.
            return IntStream.range(0, blocks.size()).allMatch(index -> blocks.get(index) == later.get(index))
                    && bytesOf(later.subList(blocks.size(), later.size())) <= min(maxNewBytes, bytesOf(blocks) / 2);
        }

        private static long bytesOf(List<LogBlock> blocks)
        {
            return blocks.stream().mapToLong(LogBlock::contentLength).sum();
        }
    }

    /**
     * A log whose admitted blocks were all decoded.
     *
     * @param blocks by the offset of their content
     */
    record Log(ScannedLog scan, Map<Long, Content> blocks) {}

    sealed interface Content
    {
        long retainedBytes();
    }

    /**
     * The first rows of a file.
     */
    record Rows(List<Page> pages, int count)
            implements Content
    {
        static final Rows NONE = new Rows(ImmutableList.of(), 0);

        BatchReader read()
        {
            Iterator<Page> remaining = pages.iterator();
            int[] row = {0};
            return () -> {
                if (!remaining.hasNext()) {
                    return null;
                }
                RowBatch batch = new RowBatch(SourcePage.create(remaining.next()), row[0]);
                row[0] += batch.size();
                return batch;
            };
        }

        @Override
        public long retainedBytes()
        {
            return pages.stream().mapToLong(Page::getRetainedSizeInBytes).sum();
        }
    }

    record Deletes(List<DeleteEntries> batches)
            implements Content
    {
        @Override
        public long retainedBytes()
        {
            return batches.stream().mapToLong(DeleteEntries::retainedBytes).sum();
        }
    }

    /**
     * Returns a log of a slice, if it is still the same file at the same place.
     */
    Optional<Log> log(FileSlice slice, int index)
    {
        return Optional.ofNullable(logs.get(index)).filter(log -> log.scan().file().equals(slice.logs().get(index)));
    }

    long retainedBytes()
    {
        long bytes = baseRows.retainedBytes() + outcome.map(last -> last.resolution().retainedBytes()).orElse(0L);
        for (Log log : logs.values()) {
            bytes += log.scan().blocks().stream().mapToLong(LogBlock::retainedBytes).sum() + log.blocks().values().stream().mapToLong(Content::retainedBytes).sum();
        }
        return bytes;
    }
}
