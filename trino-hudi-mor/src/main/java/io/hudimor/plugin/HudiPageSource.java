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

import com.google.common.collect.ImmutableMap;
import io.airlift.units.Duration;
import io.hudimor.reader.scan.TaskReader;
import io.trino.plugin.base.metrics.DurationTiming;
import io.trino.plugin.base.metrics.LongCount;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.metrics.Metric;
import io.trino.spi.metrics.Metrics;
import org.jspecify.annotations.Nullable;

import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

final class HudiPageSource
        implements ConnectorPageSource
{
    private final TaskReader reader;
    private final UnaryOperator<SourcePage> toColumns;
    private final MemoryContext memory;

    HudiPageSource(TaskReader reader, UnaryOperator<SourcePage> toColumns, MemoryContext memory)
    {
        this.toColumns = toColumns;
        this.reader = reader;
        this.memory = memory;
    }

    @Override
    public @Nullable SourcePage getNextSourcePage()
    {
        // Files are first opened here, and the clients of storage find their classes through the thread.
        try (ThreadContextClassLoader _ = new ThreadContextClassLoader(getClass().getClassLoader())) {
            SourcePage page = reader.nextPage();
            memory.setBytes(reader.retainedBytes());
            return page == null ? null : toColumns.apply(page);
        }
    }

    @Override
    public boolean isFinished()
    {
        return reader.isFinished();
    }

    @Override
    public CompletableFuture<?> isBlocked()
    {
        return reader.blocked();
    }

    @Override
    public long getCompletedBytes()
    {
        return reader.bytesRead();
    }

    @Override
    public long getReadTimeNanos()
    {
        return reader.readNanos();
    }

    @Override
    public Metrics getMetrics()
    {
        ImmutableMap.Builder<String, Metric<?>> metrics = ImmutableMap.builder();
        reader.forEachCount((name, count) -> metrics.put(name, new LongCount(count)));
        reader.forEachTime((name, nanos) -> metrics.put(name, new DurationTiming(new Duration(nanos, NANOSECONDS))));
        return new Metrics(metrics.buildOrThrow());
    }

    @Override
    public void close()
    {
        reader.close();
        memory.setBytes(0);
    }
}
