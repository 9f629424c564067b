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
package io.hudimor.reader.read;

import com.google.common.collect.ImmutableMap;
import io.hudimor.reader.read.ReadMetrics.Counter;
import io.hudimor.reader.timeline.VisibleInstants;
import io.trino.spi.block.Block;
import org.jspecify.annotations.Nullable;

import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Finds out whether the logs of a slice mention any of some record keys, even in a delete. It decodes only keys, and leaves the base file unopened.
 */
final class LogKeyProbe
        implements AutoCloseable
{
    enum Answer
    {
        NOT_YET_KNOWN,
        MENTIONED,
        NOT_MENTIONED,
    }

    private final SliceFiles files;
    private final VisibleInstants visible;
    private final RowFilter keys;
    private final LogLoader loader;

    private @Nullable LogKeyReader reader;
    private Map<Counter, Long> logCounts = ImmutableMap.of();
    private long otherKeyCount;

    LogKeyProbe(SliceFiles files, VisibleInstants visible, RowFilter keys, LogLoader loader)
    {
        this.files = files;
        this.visible = visible;
        this.keys = keys;
        this.loader = loader;
    }

    CompletableFuture<?> blocked()
    {
        return loader.blocked();
    }

    /**
     * Looks at one batch of keys.
     */
    Answer step()
    {
        if (!loader.isLoaded()) {
            return Answer.NOT_YET_KNOWN;
        }
        if (reader == null) {
            AdmittedLogs admitted = loader.admit(visible);
            logCounts = admitted.counts();
            reader = new LogKeyReader(files, loader.logs(), admitted.blocks(), keys.predicate());
        }
        if (reader.isFinished()) {
            return Answer.NOT_MENTIONED;
        }
        Block batch = reader.next();
        if (batch != null) {
            if (keys.positionsOfRecordKeys(batch).length > 0) {
                return Answer.MENTIONED;
            }
            otherKeyCount += batch.getPositionCount();
        }
        return Answer.NOT_YET_KNOWN;
    }

    /**
     * Adds what the probe read to the metrics of a slice that is then not merged.
     */
    void report(ReadMetrics metrics)
    {
        logCounts.forEach(metrics::add);
        metrics.add(Counter.LOG_RECORDS, otherKeyCount);
        metrics.add(Counter.LOG_RECORDS_OF_OTHER_KEYS, otherKeyCount);
    }

    long retainedBytes()
    {
        return loader.logs().retainedBytes() + (reader == null ? 0 : reader.retainedBytes());
    }

    @Override
    public void close()
    {
        try (loader; LogKeyReader _ = reader) {
            reader = null;
        }
    }
}
