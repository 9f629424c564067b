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
package io.hudimor.reader.timeline;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheStats;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.MapMaker;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.UncheckedExecutionException;
import io.airlift.units.DataSize;
import io.hudimor.reader.storage.ListedFile;
import io.trino.cache.EvictableCacheBuilder;
import io.trino.filesystem.Location;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

import static com.google.common.base.Throwables.throwIfUnchecked;
import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.SizeOf.instanceSize;
import static io.trino.cache.CacheUtils.uncheckedCacheGet;
import static java.util.Objects.requireNonNullElse;

/**
 * Keeps what was parsed from files that never change. A table that is recreated at the same path does not hit old
 * entries, because the key includes each file's length and modification time.
 */
public final class ImmutableFileCache
{
    private static final int ENTRY_INSTANCE_SIZE = instanceSize(Identity.class) + instanceSize(Location.class) + instanceSize(Weighed.class);
    private static final int LISTED_FILE_INSTANCE_SIZE = instanceSize(ListedFile.class);

    private final Cache<Identity, Weighed> cache;
    // This weak map lets queries on a table that is too large for the cache still share one copy of its commits.
    private final Optional<Map<Identity, Object>> stillInUse;
    private final PlanningMemory memory;

    private record Identity(Class<?> kind, Location folder, List<ListedFile> files) {}

    private record Weighed(Object value, long bytes) {}

    public ImmutableFileCache(DataSize maximumSize)
    {
        this(maximumSize, PlanningMemory.NODE);
    }

    ImmutableFileCache(DataSize maximumSize, PlanningMemory memory)
    {
        this.memory = memory;
        this.stillInUse = maximumSize.toBytes() == 0 ? Optional.empty() : Optional.of(new MapMaker().weakValues().makeMap());
        this.cache = EvictableCacheBuilder.newBuilder()
                .maximumWeight(maximumSize.toBytes())
                .weigher((Identity key, Weighed entry) -> Ints.saturatedCast(retainedBytes(key) + entry.bytes()))
                // Segments would divide the size between them, and turn large entries away.
                .concurrencyLevel(1)
                .shareNothingWhenDisabled()
                .recordStats()
                .build();
    }

    public <T> T get(Class<T> kind, Location folder, ListedFile file, Supplier<T> loader, ToLongFunction<T> weigher)
    {
        return get(kind, folder, ImmutableList.of(file), loader, weigher);
    }

    <T> T get(Class<T> kind, Location folder, List<ListedFile> files, Supplier<T> loader, ToLongFunction<T> weigher)
    {
        Identity identity = new Identity(kind, folder, files);
        try {
            return kind.cast(uncheckedCacheGet(cache, identity, () -> {
                T value = findOrLoad(kind, identity, loader);
                return new Weighed(value, weigher.applyAsLong(value));
            }).value());
        }
        catch (UncheckedExecutionException e) {
            throwIfUnchecked(requireNonNullElse(e.getCause(), e));
            throw e;
        }
    }

    private <T> T findOrLoad(Class<T> kind, Identity identity, Supplier<T> loader)
    {
        if (stillInUse.isEmpty()) {
            return loader.get();
        }
        Object known = stillInUse.get().get(identity);
        if (known != null) {
            return kind.cast(known);
        }
        T value = loader.get();
        stillInUse.get().put(identity, value);
        return value;
    }

    private static long retainedBytes(Identity identity)
    {
        // A location keeps its text twice: whole, and divided into parts.
        return ENTRY_INSTANCE_SIZE
                + 2 * estimatedSizeOf(identity.folder().toString())
                + estimatedSizeOf(identity.files(), file -> LISTED_FILE_INSTANCE_SIZE + estimatedSizeOf(file.path()));
    }

    public PlanningMemory memory()
    {
        return memory;
    }

    boolean contains(Class<?> kind, Location folder, ListedFile file)
    {
        return cache.asMap().containsKey(new Identity(kind, folder, ImmutableList.of(file)));
    }

    public CacheStats stats()
    {
        return cache.stats();
    }
}
