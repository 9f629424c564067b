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
package io.hudimor.reader.hfile;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheStats;
import com.google.common.primitives.Ints;
import io.airlift.units.DataSize;
import io.trino.cache.EvictableCacheBuilder;
import org.jspecify.annotations.Nullable;

import java.util.AbstractMap.SimpleEntry;

import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.SizeOf.instanceSize;
import static io.trino.cache.CacheUtils.uncheckedCacheGet;

/**
 * Decompressed blocks of HFiles, shared between queries and bounded in bytes.
 */
public final class HFileBlockCache
{
    // An evictable cache holds each key in two maps.
    private static final int ENTRY_SIZE = instanceSize(BlockKey.class) + 2 * instanceSize(SimpleEntry.class);
    private static final int SCAN_SHARE_DIVISOR = 4;

    private final long maximumBytes;
    private final Cache<BlockKey, Cacheable> blocks;

    public HFileBlockCache(DataSize maximumSize)
    {
        this.maximumBytes = maximumSize.toBytes();
        this.blocks = EvictableCacheBuilder.newBuilder()
                .maximumWeight(maximumBytes)
                .weigher(HFileBlockCache::weight)
                // The cache has one segment, as each of several would refuse a block larger than its share.
                .concurrencyLevel(1)
                .recordStats()
                .build();
    }

    public static HFileBlockCache disabled()
    {
        return new HFileBlockCache(DataSize.ofBytes(0));
    }

    /**
     * A miss is counted when a block is added, so blocks that a scan only passes through are not counted.
     */
    public CacheStats stats()
    {
        return blocks.stats();
    }

    /**
     * Returns how many bytes of data blocks one scan may add. The limit stops a wide scan from flushing the cache.
     */
    long scanAllowance()
    {
        return maximumBytes / SCAN_SHARE_DIVISOR;
    }

    @Nullable
    Cacheable find(String identity, long offset, BlockKind kind)
    {
        return blocks.getIfPresent(new BlockKey(identity, offset, kind));
    }

    // Blocks are loaded outside the cache, so that no query waits on, or fails with, the read of another.
    void keep(String identity, long offset, BlockKind kind, Cacheable block)
    {
        BlockKey key = new BlockKey(identity, offset, kind);
        if (weight(key, block) <= maximumBytes) {
            uncheckedCacheGet(blocks, key, () -> block);
        }
    }

    private static int weight(BlockKey key, Cacheable block)
    {
        return Ints.saturatedCast(ENTRY_SIZE + estimatedSizeOf(key.identity()) + block.retainedBytes());
    }

    private record BlockKey(String identity, long offset, BlockKind kind) {}
}
