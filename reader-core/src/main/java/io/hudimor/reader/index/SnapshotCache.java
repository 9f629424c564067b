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

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheStats;
import com.google.common.primitives.Ints;
import io.airlift.slice.SizeOf;
import io.airlift.slice.Slice;
import io.airlift.units.DataSize;
import io.hudimor.reader.storage.FileBytes;
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.table.TableProperties;
import io.hudimor.reader.timeline.Timeline;
import io.hudimor.reader.timeline.TimelineInstant;
import io.trino.cache.SafeCaches;
import io.trino.filesystem.Location;
import org.jspecify.annotations.Nullable;

import java.util.AbstractMap.SimpleEntry;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.SizeOf.instanceSize;
import static java.lang.Math.min;

/**
 * Keeps what was learnt from a table's indexes for as long as the table's properties and timeline stay the same.
 * Any new instant starts a new scope, so a query always sees the latest commit. The logs and small base files of the indexes outlive a scope,
 * so that only the new ones are fetched after a commit. Thread-safe.
 */
public final class SnapshotCache
{
    private static final int ENTRY_SIZE = instanceSize(SimpleEntry.class) + instanceSize(ScopedKey.class) + instanceSize(Weighed.class);
    private static final int INSTANT_SIZE = instanceSize(TimelineInstant.class) + instanceSize(ListedFile.class);
    private static final int MAX_KEPT_LOG_BYTES = 16 << 20;
    // A larger base file is read block by block, through the cache of HFile blocks.
    private static final int MAX_KEPT_BASE_FILE_BYTES = 256 << 10;
    private static final int MIN_FILES_THAT_FIT = 8;

    private final long maximumBytes;
    private final Cache<Object, Weighed> cache;

    private record TableState(Location table, TableProperties properties, List<TimelineInstant> instants)
    {
        long retainedBytes()
        {
            return estimatedSizeOf(properties.values(), SizeOf::estimatedSizeOf, SizeOf::estimatedSizeOf)
                    + estimatedSizeOf(instants, instant -> INSTANT_SIZE
                    + estimatedSizeOf(instant.time())
                    + estimatedSizeOf(instant.action())
                    + estimatedSizeOf(instant.rangeTime())
                    + estimatedSizeOf(instant.file().path()));
        }
    }

    private record ScopedKey(Object token, Object key) {}

    private record FileKey(String identity) {}

    private record Weighed(Object value, long bytes) {}

    public SnapshotCache(DataSize maximumSize)
    {
        maximumBytes = maximumSize.toBytes();
        // The cache has one segment, as each of several would refuse an entry larger than its share.
        cache = SafeCaches.buildNonEvictableCache(CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .maximumWeight(maximumSize.toBytes())
                .weigher((Object _, Weighed entry) -> Ints.saturatedCast(ENTRY_SIZE + entry.bytes()))
                .recordStats());
    }

    Scope scope(Location table, TableProperties properties, Timeline timeline)
    {
        TableState state = new TableState(table, properties, timeline.instants());
        Weighed token = cache.getIfPresent(state);
        return new Scope(state, token == null ? newToken(state) : token.value());
    }

    public CacheStats stats()
    {
        return cache.stats();
    }

    /**
     * Returns the same file, which is read through this cache if it is small enough to keep.
     */
    FileBytes keeping(FileBytes file)
    {
        long limit = min(maximumBytes / MIN_FILES_THAT_FIT, file.name().endsWith(".hfile") ? MAX_KEPT_BASE_FILE_BYTES : MAX_KEPT_LOG_BYTES);
        return file.length() < limit ? new CachedFile(file, this) : file;
    }

    Slice content(FileBytes file)
    {
        FileKey key = new FileKey(file.identity());
        Weighed entry = cache.getIfPresent(key);
        if (entry == null) {
            entry = new Weighed(Storage.readWhole(file), file.length() + estimatedSizeOf(key.identity()));
            cache.put(key, entry);
        }
        return (Slice) entry.value();
    }

    private Object newToken(TableState state)
    {
        Object token = new Object();
        cache.put(state, new Weighed(token, state.retainedBytes()));
        return token;
    }

    /**
     * The entries of one state of one table. Equal keys must stand for values of the same type.
     */
    public final class Scope
    {
        private final TableState state;
        // Cache keys hold this token in place of the state, which is costly to compare.
        private final Object token;

        private Scope(TableState state, Object token)
        {
            this.state = state;
            this.token = token;
        }

        public boolean isEnabled()
        {
            return maximumBytes > 0;
        }

        /**
         * Returns the cached value, or loads it. The load takes no lock, so that no query waits on, or fails with, the read of another.
         */
        public <T> T get(Object key, Supplier<T> loader, ToLongFunction<T> weigher)
        {
            T value = find(key);
            if (value == null) {
                value = loader.get();
                put(key, value, weigher.applyAsLong(value));
            }
            return value;
        }

        @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
        <T> @Nullable T find(Object key)
        {
            Weighed entry = cache.getIfPresent(new ScopedKey(token, key));
            return entry == null ? null : (T) entry.value();
        }

        void put(Object key, Object value, long bytes)
        {
            cache.put(new ScopedKey(token, key), new Weighed(value, bytes));
        }

        /**
         * Hides this scope's entries from later queries.
         */
        void forget()
        {
            newToken(state);
        }
    }
}
