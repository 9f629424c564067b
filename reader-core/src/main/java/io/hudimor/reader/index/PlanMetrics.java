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

import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Counts what the planning of one scan did. Thread-safe.
 */
public final class PlanMetrics
{
    public enum Counter
    {
        /**
         * The table has a metadata table, but some or all files had to be found without it.
         */
        METADATA_TABLE_FALLBACKS,
        /**
         * Indexes that could not be read, and so pruned nothing.
         */
        INDEX_FAILURES,
        PARTITIONS_FROM_METADATA_TABLE,
        PARTITIONS_PRUNED_BY_STATS,
        SLICES_PRUNED_BY_BUCKET,
        SLICES_PRUNED_BY_RECORD_INDEX,
        SLICES_PRUNED_BY_SECONDARY_INDEX,
        SLICES_PRUNED_BY_COLUMN_STATS,
        SLICES_PRUNED_BY_EXPRESSION_INDEX,
        SLICES_PRUNED_BY_BLOOM_FILTER,
        /**
         * Slices whose base file is opened only if their logs mention a wanted key.
         */
        SLICES_PROBED,
        /**
         * A folder that is not listed counts once, however many partitions lie below it.
         */
        PARTITIONS_PRUNED_BY_FOLDER,
        PARTITIONS_KEPT,
        SLICES_KEPT,
        /**
         * These splits had been planned when a join's filter ruled them out.
         */
        SPLITS_PRUNED_BY_DYNAMIC_FILTER,
    }

    private final AtomicLongArray counts = new AtomicLongArray(Counter.values().length);

    public long count(Counter counter)
    {
        return counts.get(counter.ordinal());
    }

    public void add(Counter counter, long count)
    {
        counts.addAndGet(counter.ordinal(), count);
    }
}
