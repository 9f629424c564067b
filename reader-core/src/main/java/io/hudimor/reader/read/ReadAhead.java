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

import io.hudimor.reader.format.BatchReader;
import io.hudimor.reader.format.RowBatch;
import io.hudimor.reader.storage.NodeMemory;
import io.trino.spi.connector.SourcePage;
import org.jspecify.annotations.Nullable;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/**
 * Lets the splits that wait for a merge decode its next batches. One thread at a time takes batches, and another may help.
 * Whoever uses the source holds this object's lock, until the batch is decoded and in its place.
 */
final class ReadAhead
        implements BatchReader
{
    private final BatchReader source;
    private final long maxBytes;
    private final NodeMemory.Lease lease;
    private final AtomicBoolean hasHelper = new AtomicBoolean();
    private final Queue<RowBatch> decoded = new ConcurrentLinkedQueue<>();
    private final AtomicLong decodedBytes = new AtomicLong();
    private volatile long sourceBytes;
    private volatile boolean hasEnded;
    private volatile boolean lacksMemory;
    private boolean hasFailed;

    /**
     * Says that another thread lost a batch. Its failure may be its own query's, such as a cancellation, so the merge must start again.
     */
    static final class LostBatchException
            extends RuntimeException {}

    ReadAhead(BatchReader source, long maxBytes, NodeMemory.Lease lease)
    {
        this.source = source;
        this.maxBytes = maxBytes;
        this.lease = lease;
    }

    boolean wantsHelper()
    {
        return !hasHelper.get() && hasRoom();
    }

    /**
     * Decodes batches until the caller has something else to do. Returns at once if another thread is helping.
     */
    void helpUntil(BooleanSupplier isDone)
    {
        if (!hasHelper.compareAndSet(false, true)) {
            return;
        }
        try {
            while (hasRoom() && !isDone.getAsBoolean()) {
                decodeAhead();
            }
        }
        finally {
            hasHelper.set(false);
        }
    }

    private boolean hasRoom()
    {
        return !hasEnded && !lacksMemory && decodedBytes.get() < maxBytes;
    }

    private synchronized void decodeAhead()
    {
        RowBatch batch = hasEnded ? null : decode();
        if (batch != null) {
            lacksMemory = !lease.allowsMerge(decodedBytes.addAndGet(batch.page().getRetainedSizeInBytes()));
            decoded.add(batch);
        }
    }

    @Override
    public @Nullable RowBatch next()
    {
        if (decoded.isEmpty()) {
            synchronized (this) {
                if (decoded.isEmpty()) {
                    return decode();
                }
            }
        }
        RowBatch batch = decoded.remove();
        decodedBytes.addAndGet(-batch.page().getRetainedSizeInBytes());
        return batch;
    }

    private @Nullable RowBatch decode()
    {
        if (hasFailed) {
            throw new LostBatchException();
        }
        if (hasEnded) {
            return null;
        }
        try {
            RowBatch batch = source.next();
            hasEnded = batch == null;
            RowBatch loaded = batch == null ? null : batch.withPage(SourcePage.create(RowBatch.loadToKeep(batch.page())));
            sourceBytes = source.retainedBytes();
            return loaded;
        }
        catch (RuntimeException | Error e) {
            hasFailed = true;
            hasEnded = true;
            throw e;
        }
    }

    @Override
    public long retainedBytes()
    {
        return sourceBytes + decodedBytes.get();
    }

    @Override
    public synchronized void close()
    {
        try (lease; source) {
            hasEnded = true;
            decoded.clear();
        }
    }
}
