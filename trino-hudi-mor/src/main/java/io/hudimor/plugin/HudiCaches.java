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
package io.hudimor.plugin;

import com.google.common.cache.CacheStats;
import com.google.inject.Inject;
import io.hudimor.reader.scan.HudiReader;
import org.weakref.jmx.Managed;
import org.weakref.jmx.Nested;

import java.util.function.Supplier;

/**
 * The hit rates of a catalog's caches on one node, for JMX.
 */
public final class HudiCaches
{
    private final HitRate metadata;
    private final HitRate index;
    private final HitRate hfileBlock;
    private final HitRate merge;
    private final HitRate mergeInput;
    private final HitRate footer;

    @Inject
    HudiCaches(HudiReader reader)
    {
        metadata = new HitRate(() -> reader.cacheStats(HudiReader.CacheKind.METADATA));
        index = new HitRate(() -> reader.cacheStats(HudiReader.CacheKind.INDEX));
        hfileBlock = new HitRate(() -> reader.cacheStats(HudiReader.CacheKind.HFILE_BLOCK));
        merge = new HitRate(() -> reader.cacheStats(HudiReader.CacheKind.MERGE));
        mergeInput = new HitRate(() -> reader.cacheStats(HudiReader.CacheKind.MERGE_INPUT));
        footer = new HitRate(() -> reader.cacheStats(HudiReader.CacheKind.FOOTER));
    }

    @Managed
    @Nested
    public HitRate getMetadata()
    {
        return metadata;
    }

    @Managed
    @Nested
    public HitRate getIndex()
    {
        return index;
    }

    @Managed
    @Nested
    public HitRate getHfileBlock()
    {
        return hfileBlock;
    }

    @Managed
    @Nested
    public HitRate getMerge()
    {
        return merge;
    }

    @Managed
    @Nested
    public HitRate getMergeInput()
    {
        return mergeInput;
    }

    @Managed
    @Nested
    public HitRate getFooter()
    {
        return footer;
    }

    public static final class HitRate
    {
        private final Supplier<CacheStats> stats;

        private HitRate(Supplier<CacheStats> stats)
        {
            this.stats = stats;
        }

        @Managed
        public double getHitRate()
        {
            return stats.get().hitRate();
        }

        @Managed
        public long getRequestCount()
        {
            return stats.get().requestCount();
        }

        @Managed
        public long getEvictionCount()
        {
            return stats.get().evictionCount();
        }
    }
}
