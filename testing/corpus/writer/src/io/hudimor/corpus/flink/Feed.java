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
package io.hudimor.corpus.flink;

import org.apache.flink.streaming.api.functions.source.SourceFunction;
import org.apache.flink.types.Row;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * The source of a streaming job. A row leaves the queue under the checkpoint lock, so a checkpoint taken once the queue is empty holds every row.
 */
public final class Feed
        implements SourceFunction<Row>
{
    // Flink runs a copy of the source, in this JVM.
    static final Queue<Row> ROWS = new ConcurrentLinkedQueue<>();

    private volatile boolean cancelled;

    @Override
    public void run(SourceContext<Row> context)
            throws InterruptedException
    {
        while (!cancelled) {
            synchronized (context.getCheckpointLock()) {
                for (Row row = ROWS.poll(); row != null; row = ROWS.poll()) {
                    context.collect(row);
                }
            }
            Thread.sleep(20);
        }
    }

    @Override
    public void cancel()
    {
        cancelled = true;
    }
}
