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

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.function.ObjLongConsumer;

/**
 * What the read of one slice did. Of a slice in several parts, the first part counts the merge.
 */
public final class ReadMetrics
{
    public enum Counter
    {
        LOG_FILES,
        LOG_BLOCKS,
        LOG_BYTES,
        LOG_RECORDS,
        /**
         * This counts the log records that were read, and that a predicate on the key kept out of the merge.
         */
        LOG_RECORDS_OF_OTHER_KEYS,
        ROLLED_BACK_BLOCKS,
        CORRUPT_BLOCKS,
        INSERTS,
        UPDATES,
        DELETES,
        SLICES_WITHOUT_LOGS,
        SLICES_MERGED_BY_KEY,
        SLICES_MERGED_BY_POSITION,
        MERGE_CACHE_HITS,
        MERGES_EXTENDED,
        LOG_ROW_CACHE_HITS,
        SPILLED_BYTES,
        /**
         * This is the most memory that the merge held at once.
         */
        PEAK_MERGE_BYTES,
        SLICES_COMPARED,
        CHANGE_LOG_FILES,
    }

    public enum Phase
    {
        FETCH_LOGS,
        FOLD_LOGS,
        RESOLVE_BASE,
        READ,
    }

    private final AtomicLongArray counts = new AtomicLongArray(Counter.values().length);
    private final AtomicLongArray nanos = new AtomicLongArray(Phase.values().length);

    private final Map<String, Long> formatCounts = new ConcurrentHashMap<>();

    public void forEachFormatCount(ObjLongConsumer<String> consumer)
    {
        formatCounts.forEach(consumer::accept);
    }

    void addFormatCounts(Map<String, Long> counted)
    {
        counted.forEach((name, count) -> formatCounts.merge(name, count, Long::sum));
    }

    public long count(Counter counter)
    {
        return counts.get(counter.ordinal());
    }

    public long nanos(Phase phase)
    {
        return nanos.get(phase.ordinal());
    }

    public void add(Counter counter, long count)
    {
        counts.addAndGet(counter.ordinal(), count);
    }

    /**
     * Returns the time now.
     */
    long addTimeSince(Phase phase, long startNanos)
    {
        long now = System.nanoTime();
        nanos.addAndGet(phase.ordinal(), now - startNanos);
        return now;
    }
}
