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
import io.hudimor.reader.merge.MergeRule;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.table.TableDescriptor;
import io.hudimor.reader.timeline.VisibleInstants;
import io.trino.cache.SafeCaches;
import io.trino.spi.Page;
import io.trino.spi.connector.SourcePage;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

    private record RowsKey(Key merge, Map<String, Boolean> visibility, SlicePart part, List<Field> fields) {}

    private record Entry(Optional<ResolvedSlice> slice, List<Page> rows, long bytes) {}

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
        cache.put(key, new Entry(Optional.of(slice), ImmutableList.of(), key.retainedBytes() + slice.retainedBytes()));
    }

    Rows rows(Key key, ResolvedSlice slice, SlicePart part, List<Field> fields)
    {
        return new Rows(new RowsKey(key, slice.visibility(), part, fields));
    }

    CacheStats stats()
    {
        return cache.stats();
    }

    /**
     * The place of the live log rows of one part of a slice, under one projection.
     */
    final class Rows
    {
        private final RowsKey key;
        private final List<Page> collected = new ArrayList<>();
        private long bytes;

        private Rows(RowsKey key)
        {
            this.key = key;
        }

        Optional<List<Page>> get()
        {
            return Optional.ofNullable(cache.getIfPresent(key)).map(Entry::rows);
        }

        /**
         * Loads all the page's columns, unless the rows have proved too many to keep.
         */
        void collect(SourcePage rows)
        {
            if (bytes <= maxRowBytes) {
                Page page = rows.getPage();
                collected.add(page);
                bytes += page.getRetainedSizeInBytes();
            }
            if (bytes > maxRowBytes) {
                collected.clear();
            }
        }

        void publish()
        {
            if (bytes <= maxRowBytes) {
                cache.put(key, new Entry(Optional.empty(), ImmutableList.copyOf(collected), key.merge().retainedBytes() + bytes));
            }
        }

        long retainedBytes()
        {
            return collected.isEmpty() ? 0 : bytes;
        }
    }
}
