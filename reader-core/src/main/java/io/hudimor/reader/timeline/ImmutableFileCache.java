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
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.UncheckedExecutionException;
import io.airlift.units.DataSize;
import io.hudimor.reader.storage.ListedFile;
import io.trino.cache.EvictableCacheBuilder;
import io.trino.filesystem.Location;

import java.util.function.Supplier;
import java.util.function.ToLongFunction;

import static com.google.common.base.Throwables.throwIfUnchecked;
import static io.trino.cache.CacheUtils.uncheckedCacheGet;
import static java.util.Objects.requireNonNullElse;

/**
 * Keeps what was parsed from files that never change. A table written anew at the same path does not hit old
 * entries, as a file is known by its length and modification time too.
 */
public final class ImmutableFileCache
{
    private static final int ENTRY_OVERHEAD = 512;

    private final Cache<Identity, Weighed> cache;

    private record Identity(Class<?> kind, Location folder, ListedFile file) {}

    private record Weighed(Object value, long bytes) {}

    public ImmutableFileCache(DataSize maximumSize)
    {
        cache = EvictableCacheBuilder.newBuilder()
                .maximumWeight(maximumSize.toBytes())
                .weigher((Identity _, Weighed entry) -> Ints.saturatedCast(ENTRY_OVERHEAD + entry.bytes()))
                .shareNothingWhenDisabled()
                .recordStats()
                .build();
    }

    public <T> T get(Class<T> kind, Location folder, ListedFile file, Supplier<T> loader, ToLongFunction<T> weigher)
    {
        try {
            return kind.cast(uncheckedCacheGet(cache, new Identity(kind, folder, file), () -> {
                T value = loader.get();
                return new Weighed(value, weigher.applyAsLong(value));
            }).value());
        }
        catch (UncheckedExecutionException e) {
            throwIfUnchecked(requireNonNullElse(e.getCause(), e));
            throw e;
        }
    }

    boolean contains(Class<?> kind, Location folder, ListedFile file)
    {
        return cache.asMap().containsKey(new Identity(kind, folder, file));
    }

    public CacheStats stats()
    {
        return cache.stats();
    }
}
