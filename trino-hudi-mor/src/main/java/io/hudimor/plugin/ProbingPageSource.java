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

import com.google.common.collect.ImmutableList;
import io.hudimor.reader.read.ReadMetrics.Counter;
import io.hudimor.reader.read.SliceReader;
import io.hudimor.reader.schema.PageMapping;
import io.hudimor.reader.storage.Storage;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.metrics.Metrics;
import org.jspecify.annotations.Nullable;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

import static io.hudimor.reader.error.HudiErrorCode.HUDI_UNSUPPORTED_MERGE;

/**
 * Reads a slice whose base file, by an index, has none of the wanted keys. It first decodes only the keys of the logs.
 * If they mention one, even in a delete, the whole slice is merged, since the index may be wrong about the base file.
 */
final class ProbingPageSource
        implements ConnectorPageSource
{
    private final SliceReader probe;
    private final Supplier<HudiPageSource> wholeSlice;

    private HudiPageSource current;
    private boolean probing = true;

    /**
     * @param probe reads no column from the logs alone, under a predicate on the record key
     */
    ProbingPageSource(SliceReader probe, Storage storage, MemoryContext memory, Supplier<HudiPageSource> wholeSlice)
    {
        this.probe = probe;
        this.wholeSlice = wholeSlice;
        this.current = new HudiPageSource(probe, probe.metrics(), new PageMapping(ImmutableList.of()), storage, memory, Long.MAX_VALUE);
    }

    @Override
    public @Nullable SourcePage getNextSourcePage()
    {
        if (!probing) {
            return current.getNextSourcePage();
        }
        if (probeFindsKey()) {
            probing = false;
            close();
            current = wholeSlice.get();
        }
        return null;
    }

    private boolean probeFindsKey()
    {
        try {
            current.getNextSourcePage();
            return probe.metrics().count(Counter.LOG_RECORDS) > probe.metrics().count(Counter.LOG_RECORDS_OF_OTHER_KEYS);
        }
        catch (TrinoException e) {
            // A partial update cannot be merged without its base row. Any other cause of this error comes up again
            if (e.getErrorCode().equals(HUDI_UNSUPPORTED_MERGE.toErrorCode())) {
                return true;
            }
            throw e;
        }
    }

    @Override
    public boolean isFinished()
    {
        return current.isFinished();
    }

    @Override
    public CompletableFuture<?> isBlocked()
    {
        return current.isBlocked();
    }

    @Override
    public long getCompletedBytes()
    {
        return current.getCompletedBytes();
    }

    @Override
    public long getReadTimeNanos()
    {
        return current.getReadTimeNanos();
    }

    @Override
    public Metrics getMetrics()
    {
        return current.getMetrics();
    }

    @Override
    public void close()
    {
        current.close();
    }
}
