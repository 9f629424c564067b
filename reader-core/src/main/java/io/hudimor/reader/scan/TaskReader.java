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
package io.hudimor.reader.scan;

import com.google.common.collect.Maps;
import io.hudimor.reader.format.RowBatch;
import io.hudimor.reader.read.ReadMetrics;
import io.hudimor.reader.read.ReadMetrics.Counter;
import io.hudimor.reader.read.ReadMetrics.Phase;
import io.hudimor.reader.read.RowSource;
import io.hudimor.reader.schema.DomainFilter;
import io.hudimor.reader.schema.PageMapping;
import io.hudimor.reader.storage.Storage;
import io.trino.spi.connector.SourcePage;
import org.jspecify.annotations.Nullable;

import java.util.EnumSet;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.ObjLongConsumer;

import static com.google.common.base.CaseFormat.LOWER_CAMEL;
import static com.google.common.base.CaseFormat.UPPER_UNDERSCORE;

/**
 * The pages of one task. They come in short steps: each call does a bounded amount of work, and none waits for another thread.
 */
public final class TaskReader
        implements AutoCloseable
{
    // The names are made once, as Trino asks for the metrics after every page.
    private static final Map<Counter, String> COUNTER_NAMES = Maps.toMap(EnumSet.allOf(Counter.class), counter -> UPPER_UNDERSCORE.to(LOWER_CAMEL, counter.name()));
    private static final Map<Phase, String> PHASE_NAMES = Maps.toMap(EnumSet.allOf(Phase.class), phase -> UPPER_UNDERSCORE.to(LOWER_CAMEL, phase.name()) + "Time");

    private final RowSource rows;
    private final ReadMetrics metrics;
    private final Map<Integer, DomainFilter> conditions;
    private final PageMapping toColumns;
    private final Storage storage;
    private long remainingRows;

    record Source(RowSource rows, ReadMetrics metrics) {}

    /**
     * @param conditions what rows must meet, by the channel of the source's pages
     */
    TaskReader(Source source, Map<Integer, DomainFilter> conditions, PageMapping toColumns, Storage storage, long limit)
    {
        this.conditions = conditions;
        this.rows = source.rows();
        this.metrics = source.metrics();
        this.toColumns = toColumns;
        this.storage = storage;
        this.remainingRows = limit;
    }

    /**
     * Returns null if there is no page just now. A page's columns can be loaded until the next call.
     */
    public @Nullable SourcePage nextPage()
    {
        SourcePage page = rows.nextPage();
        if (page == null) {
            return null;
        }
        RowBatch batch = new RowBatch(page, 0);
        conditions.forEach((channel, condition) -> batch.retainMatches(channel, condition));
        remainingRows -= batch.size();
        return batch.size() == 0 ? null : toColumns.apply(page);
    }

    public boolean isFinished()
    {
        return remainingRows <= 0 || rows.isFinished();
    }

    /**
     * Returns a future that is done when {@link #nextPage} can make progress. It never fails, and cancelling it does no harm.
     */
    public CompletableFuture<?> blocked()
    {
        return rows.blocked();
    }

    public long retainedBytes()
    {
        return rows.retainedBytes();
    }

    public long bytesRead()
    {
        return storage.bytesRead();
    }

    public long readNanos()
    {
        return storage.readNanos();
    }

    /**
     * Gives each counter, by the name that the monitoring page lists.
     */
    public void forEachCount(ObjLongConsumer<String> consumer)
    {
        COUNTER_NAMES.forEach((counter, name) -> consumer.accept(name, metrics.count(counter)));
        metrics.forEachFormatCount(consumer);
    }

    /**
     * Gives the nanoseconds spent in each phase, by the name that the monitoring page lists.
     */
    public void forEachTime(ObjLongConsumer<String> consumer)
    {
        PHASE_NAMES.forEach((phase, name) -> consumer.accept(name, metrics.nanos(phase)));
    }

    @Override
    public void close()
    {
        rows.close();
    }
}
