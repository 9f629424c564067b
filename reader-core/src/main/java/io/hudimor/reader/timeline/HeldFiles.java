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

import com.google.common.collect.ImmutableList;
import io.hudimor.reader.storage.ListedFile;
import io.trino.filesystem.Location;

import java.lang.ref.SoftReference;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

import static java.util.Objects.requireNonNull;

/**
 * Keeps what one transaction has parsed from timeline files, so that the transaction reads each file once even if the shared cache evicts it. Thread-safe.
 */
public final class HeldFiles
{
    private final ImmutableFileCache cache;
    // The references are soft because listing a schema's columns reads a commit of every table, and those need not all fit the heap.
    private final Map<Identity, SoftReference<Object>> parsed = new ConcurrentHashMap<>();
    private final IdentityHashMap<Object, Long> held = new IdentityHashMap<>();
    private boolean counts;

    private record Identity(Class<?> kind, Location folder, List<ListedFile> files) {}

    private HeldFiles(ImmutableFileCache cache, boolean counts)
    {
        this.cache = requireNonNull(cache, "cache is null");
        this.counts = counts;
    }

    /**
     * Returns an instance whose held values count against the node's limit until {@link #release} is called.
     */
    public static HeldFiles counted(ImmutableFileCache cache)
    {
        return new HeldFiles(cache, true);
    }

    /**
     * Returns an instance that counts nothing, for a caller that has no point at which to call {@link #release}.
     */
    public static HeldFiles uncounted(ImmutableFileCache cache)
    {
        return new HeldFiles(cache, false);
    }

    public ImmutableFileCache cache()
    {
        return cache;
    }

    /**
     * @param files every file that the value is derived from
     */
    public <T> T get(Class<T> kind, Location folder, List<ListedFile> files, Supplier<T> loader, ToLongFunction<T> weigher)
    {
        Identity identity = new Identity(kind, folder, files);
        SoftReference<Object> known = parsed.get(identity);
        Object value = known == null ? null : known.get();
        if (value == null) {
            value = cache.get(kind, folder, files, loader, weigher);
            parsed.put(identity, new SoftReference<>(value));
        }
        return kind.cast(value);
    }

    /**
     * Keeps a value until the transaction ends. Fails if the queries on this node hold too much already.
     */
    public synchronized void hold(Location timeline, Object value, long bytes)
    {
        if (counts && !held.containsKey(value)) {
            cache.memory().hold(timeline, value, bytes);
            held.put(value, bytes);
        }
    }

    /**
     * Releases all held values. The tasks of a cancelled query can run on for a moment, so values held after this call are not counted.
     */
    public synchronized void release()
    {
        counts = false;
        held.forEach(cache.memory()::release);
        held.clear();
        parsed.clear();
    }

    boolean contains(Class<?> kind, Location folder, ListedFile file)
    {
        return parsed.containsKey(new Identity(kind, folder, ImmutableList.of(file))) || cache.contains(kind, folder, file);
    }
}
