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
import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.Ints;
import io.airlift.slice.SizeOf;
import io.airlift.units.DataSize;
import io.hudimor.reader.format.RowBatch;
import io.hudimor.reader.log.LogBlock;
import io.hudimor.reader.merge.MergeRule;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.table.TableDescriptor;
import io.hudimor.reader.timeline.VisibleInstants;
import io.trino.cache.SafeCaches;
import io.trino.spi.Page;
import io.trino.spi.connector.SourcePage;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.PrimitiveIterator;
import java.util.Set;

import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.SizeOf.instanceSize;

/**
 * A worker's resolved slices, and the live log rows of some of them. No query owns this memory.
 */
final class MergeCache
{
    private static final int ENTRY_SIZE = instanceSize(Key.class) + instanceSize(Entry.class) + instanceSize(TableDescriptor.class) + instanceSize(MergeRule.class);
    // One projection of one slice may take only this share of the cache.
    private static final int MIN_ROW_ENTRIES = 8;

    private final Cache<Object, Entry> cache;
    private final long maxRowBytes;

    /**
     * With the instants that {@link ResolvedSlice#holdsFor} checks, everything that decides a merge.
     * The descriptor has the schema and the properties, and the slice has each file's name, length and, if storage was listed, time.
     */
    record Key(TableDescriptor table, MergeRule rule, FileSlice slice, Optional<Set<String>> commitTimes, boolean usesPositions, CachePolicy policy)
    {
        long retainedBytes()
        {
            return ENTRY_SIZE
                    + estimatedSizeOf(table.schema())
                    + estimatedSizeOf(table.properties().values(), SizeOf::estimatedSizeOf, SizeOf::estimatedSizeOf)
                    + slice.retainedBytes()
                    + estimatedSizeOf(commitTimes.orElse(ImmutableSet.of()), SizeOf::estimatedSizeOf);
        }
    }

    private record RowsKey(TableDescriptor table, String partition, ListedFile log, long offset, List<Field> fields) {}

    /**
     * @param records the numbers in their block of the rows
     */
    private record Entry(Optional<ResolvedSlice> slice, List<Page> rows, BitSet records, long bytes) {}

    MergeCache(DataSize maximumSize)
    {
        // The cache has one segment, as each of several would refuse an entry larger than its share.
        cache = SafeCaches.buildNonEvictableCache(CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .maximumWeight(maximumSize.toBytes())
                .weigher((Object _, Entry entry) -> Ints.saturatedCast(entry.bytes()))
                .recordStats());
        maxRowBytes = maximumSize.toBytes() / MIN_ROW_ENTRIES;
    }

    Optional<ResolvedSlice> get(Key key, VisibleInstants visible)
    {
        return Optional.ofNullable(cache.getIfPresent(key)).flatMap(Entry::slice).filter(slice -> slice.holdsFor(visible));
    }

    void put(Key key, ResolvedSlice slice)
    {
        cache.put(key, new Entry(Optional.of(slice), ImmutableList.of(), new BitSet(), key.retainedBytes() + slice.retainedBytes()));
    }

    Rows rows(SliceFiles files, List<Field> fields)
    {
        return new Rows(files, fields);
    }

    CacheStats stats()
    {
        return cache.stats();
    }

    /**
     * The place of one projection of a slice's live log rows. They are kept by block, as a commit only takes rows away from the earlier blocks.
     */
    final class Rows
    {
        private final SliceFiles files;
        private final List<Field> fields;
        private final List<Page> collected = new ArrayList<>();
        private long collectedBytes;
        private long publishedBytes;

        private Rows(SliceFiles files, List<Field> fields)
        {
            this.files = files;
            this.fields = fields;
        }

        /**
         * @param live the numbers in the block of the wanted rows
         */
        Optional<Stage> get(LogBlock block, BitSet live)
        {
            Entry entry = cache.getIfPresent(key(block));
            if (entry == null) {
                return Optional.empty();
            }
            Stage all = Stage.ofPages(entry.rows());
            if (live.equals(entry.records())) {
                return Optional.of(all);
            }
            BitSet missing = (BitSet) live.clone();
            missing.andNot(entry.records());
            if (!missing.isEmpty()) {
                return Optional.empty();
            }
            PrimitiveIterator.OfInt records = entry.records().stream().iterator();
            return Optional.of(new Stage(Stage.READY, all.open(), batch -> batch.retain(batch.positionsWhere(_ -> live.get(records.nextInt())))));
        }

        /**
         * Loads all the page's columns, unless the rows have proved too many to keep.
         */
        void collect(SourcePage rows)
        {
            if (hasRoom()) {
                Page page = RowBatch.loadToKeep(rows);
                collected.add(page);
                collectedBytes += page.getRetainedSizeInBytes();
            }
            if (!hasRoom()) {
                collected.clear();
            }
        }

        /**
         * Keeps the rows that have been collected since the last call.
         */
        void publish(LogBlock block, BitSet live)
        {
            if (hasRoom()) {
                long bytes = ENTRY_SIZE + estimatedSizeOf(block.name()) + live.size() / Byte.SIZE + collectedBytes;
                cache.put(key(block), new Entry(Optional.empty(), ImmutableList.copyOf(collected), live, bytes + estimatedSizeOf(files.table().descriptor().schema())));
                publishedBytes += collectedBytes;
                collectedBytes = 0;
                collected.clear();
            }
        }

        long retainedBytes()
        {
            return collected.isEmpty() ? 0 : collectedBytes;
        }

        private boolean hasRoom()
        {
            return publishedBytes + collectedBytes <= maxRowBytes;
        }

        private RowsKey key(LogBlock block)
        {
            return new RowsKey(files.table().descriptor(), files.slice().partition(), files.slice().logs().get(block.file()).file(), block.contentOffset(), fields);
        }
    }
}
