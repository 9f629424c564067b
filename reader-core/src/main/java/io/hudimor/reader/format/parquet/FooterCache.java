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
package io.hudimor.reader.format.parquet;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheStats;
import com.google.common.primitives.Ints;
import io.airlift.units.DataSize;
import io.hudimor.reader.storage.FileBytes;
import io.trino.cache.SafeCaches;

import java.util.Optional;

import static io.airlift.slice.SizeOf.estimatedSizeOf;

/**
 * The footers of Parquet files, without Hudi's bloom filter, which is most of their size. Thread-safe.
 */
public final class FooterCache
{
    public static final FooterCache DISABLED = new FooterCache(DataSize.ofBytes(0));

    private final Cache<String, ParquetFooter> footers;

    public FooterCache(DataSize maximumSize)
    {
        // The cache has one segment, as each of several would refuse an entry larger than its share.
        footers = SafeCaches.buildNonEvictableCache(CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .maximumWeight(maximumSize.toBytes())
                .weigher((String identity, ParquetFooter footer) -> Ints.saturatedCast(estimatedSizeOf(identity) + footer.retainedBytes()))
                .recordStats());
    }

    public CacheStats stats()
    {
        return footers.stats();
    }

    Optional<ParquetFooter> find(FileBytes file)
    {
        return Optional.ofNullable(footers.getIfPresent(file.identity()));
    }

    void keep(FileBytes file, ParquetFooter footer)
    {
        footers.put(file.identity(), footer);
    }
}
