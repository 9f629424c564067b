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

import io.trino.spi.connector.SourcePage;
import org.jspecify.annotations.Nullable;

import java.util.concurrent.CompletableFuture;

/**
 * Rows that come in short steps. Each call does a bounded amount of work, and none waits for another thread.
 */
public interface RowSource
        extends AutoCloseable
{
    CompletableFuture<?> NOT_BLOCKED = CompletableFuture.completedFuture(null);

    /**
     * Returns null if there is no page just now. A page's columns can be loaded until the next call.
     */
    @Nullable
    SourcePage nextPage();

    boolean isFinished();

    /**
     * Returns a future that is done when {@link #nextPage} can make progress. It never fails, and cancelling it does no harm.
     */
    CompletableFuture<?> blocked();

    long retainedBytes();

    @Override
    void close();
}
