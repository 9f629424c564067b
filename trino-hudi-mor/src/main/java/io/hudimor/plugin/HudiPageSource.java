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
import com.google.common.collect.Maps;
import io.airlift.units.Duration;
import io.hudimor.reader.read.ReadMetrics;
import io.hudimor.reader.read.ReadMetrics.Counter;
import io.hudimor.reader.read.ReadMetrics.Phase;
import io.hudimor.reader.read.RowSource;
import io.hudimor.reader.schema.PageMapping;
import io.hudimor.reader.storage.Storage;
import io.trino.plugin.base.metrics.DurationTiming;
import io.trino.plugin.base.metrics.LongCount;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.MemoryContext;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.metrics.Metric;
import io.trino.spi.metrics.Metrics;
import org.jspecify.annotations.Nullable;

import java.util.EnumSet;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

import static com.google.common.base.CaseFormat.LOWER_CAMEL;
import static com.google.common.base.CaseFormat.UPPER_UNDERSCORE;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

final class HudiPageSource
        implements ConnectorPageSource
{
    // The engine asks for the metrics after every page
    private static final Map<Counter, String> COUNTER_NAMES = Maps.toMap(EnumSet.allOf(Counter.class), counter -> UPPER_UNDERSCORE.to(LOWER_CAMEL, counter.name()));
    private static final Map<Phase, String> PHASE_NAMES = Maps.toMap(EnumSet.allOf(Phase.class), phase -> UPPER_UNDERSCORE.to(LOWER_CAMEL, phase.name()) + "Time");

    private final RowSource reader;
    private final ReadMetrics readMetrics;
    private final PageMapping toColumns;
    private final Storage storage;
    private final MemoryContext memory;
    private final long limit;
    private long rows;

    HudiPageSource(RowSource reader, ReadMetrics readMetrics, PageMapping toColumns, Storage storage, MemoryContext memory, long limit)
    {
        this.reader = reader;
        this.readMetrics = readMetrics;
        this.toColumns = toColumns;
        this.storage = storage;
        this.memory = memory;
        this.limit = limit;
    }

    @Override
    public @Nullable SourcePage getNextSourcePage()
    {
        // Files are first opened here, and the clients of storage find their classes through the thread
        try (ThreadContextClassLoader _ = new ThreadContextClassLoader(getClass().getClassLoader())) {
            SourcePage page = reader.nextPage();
            rows += page == null ? 0 : page.getPositionCount();
            memory.setBytes(reader.retainedBytes());
            return page == null ? null : toColumns.apply(page);
        }
    }

    @Override
    public boolean isFinished()
    {
        return rows >= limit || reader.isFinished();
    }

    @Override
    public CompletableFuture<?> isBlocked()
    {
        return reader.blocked();
    }

    @Override
    public long getCompletedBytes()
    {
        return storage.bytesRead();
    }

    @Override
    public long getReadTimeNanos()
    {
        return storage.readNanos();
    }

    @Override
    public Metrics getMetrics()
    {
        ImmutableMap.Builder<String, Metric<?>> metrics = ImmutableMap.builderWithExpectedSize(COUNTER_NAMES.size() + PHASE_NAMES.size());
        COUNTER_NAMES.forEach((counter, name) -> metrics.put(name, new LongCount(readMetrics.count(counter))));
        PHASE_NAMES.forEach((phase, name) -> metrics.put(name, new DurationTiming(new Duration(readMetrics.nanos(phase), NANOSECONDS))));
        return new Metrics(metrics.buildOrThrow());
    }

    @Override
    public void close()
    {
        reader.close();
        memory.setBytes(0);
    }
}
