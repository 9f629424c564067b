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
import io.trino.spi.Page;
import io.trino.spi.connector.SourcePage;
import org.jspecify.annotations.Nullable;

import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * One run of a slice's rows. Stages are opened one after another.
 *
 * @param ready done when opening no longer waits for a fetch
 * @param sift drops the rows of a batch that are not to be returned
 */
record Stage(CompletableFuture<?> ready, Supplier<BatchReader> open, Consumer<RowBatch> sift)
{
    static final CompletableFuture<?> READY = RowSource.NOT_BLOCKED;

    /**
     * @param pages gives null at the end
     */
    static Stage ofPages(Supplier<@Nullable Page> pages)
    {
        BatchReader reader = () -> {
            Page page = pages.get();
            return page == null ? null : new RowBatch(SourcePage.create(page), 0);
        };
        return new Stage(READY, () -> reader, _ -> {});
    }

    static Stage ofPages(List<Page> pages)
    {
        Iterator<Page> remaining = pages.iterator();
        return ofPages(() -> remaining.hasNext() ? remaining.next() : null);
    }

    static Stage ofAction(Runnable action)
    {
        return ofPages(() -> {
            action.run();
            return null;
        });
    }
}
