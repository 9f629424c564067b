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
package io.hudimor.reader.format;

import io.hudimor.reader.format.parquet.FooterCache;
import io.hudimor.reader.hfile.HFileBlockCache;
import io.hudimor.reader.storage.NodeMemory;
import io.trino.parquet.ParquetReaderOptions;
import io.trino.parquet.crypto.FileDecryptionProperties;

import java.util.Optional;
import java.util.concurrent.Executor;

/**
 * @param prefetch absent to read each column chunk only when it is needed
 * @param decryption absent to refuse encrypted Parquet files
 */
public record FormatOptions(ParquetReaderOptions parquet, HFileBlockCache hfileBlocks, FooterCache footers, Optional<Prefetch> prefetch, Optional<FileDecryptionProperties> decryption)
{
    public static final FormatOptions DEFAULT = new FormatOptions(ParquetReaderOptions.defaultOptions(), HFileBlockCache.disabled());

    public record Prefetch(Executor executor, NodeMemory.Allowance memory) {}

    public FormatOptions(ParquetReaderOptions parquet, HFileBlockCache hfileBlocks)
    {
        this(parquet, hfileBlocks, FooterCache.DISABLED, Optional.empty());
    }

    public FormatOptions(ParquetReaderOptions parquet, HFileBlockCache hfileBlocks, FooterCache footers, Optional<Prefetch> prefetch)
    {
        this(parquet, hfileBlocks, footers, prefetch, Optional.empty());
    }

    public FormatOptions decrypting(Optional<FileDecryptionProperties> keys)
    {
        return new FormatOptions(parquet, hfileBlocks, footers, prefetch, keys);
    }

    public FormatOptions prefetching(Executor executor, NodeMemory.Allowance memory)
    {
        return new FormatOptions(parquet, hfileBlocks, footers, Optional.of(new Prefetch(executor, memory)), decryption);
    }
}
