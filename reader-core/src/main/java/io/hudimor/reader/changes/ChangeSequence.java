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
package io.hudimor.reader.changes;

import com.google.common.collect.ImmutableList;
import io.hudimor.reader.read.HeldSlice;
import io.hudimor.reader.read.RowSource;
import io.hudimor.reader.schema.PageMapping;
import io.hudimor.reader.slice.SliceChange;
import io.trino.spi.connector.SourcePage;
import org.jspecify.annotations.Nullable;

import java.util.Iterator;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * Reads the changes of some commits to one file group, one commit after another.
 * Each row has the columns asked for, and then its change type and its commit's requested and completion times.
 */
public final class ChangeSequence
        implements RowSource
{
    private final Iterator<SliceChange> changes;
    private final Optional<HeldSlice> held;
    private final Function<SliceChange, RowSource> open;
    private @Nullable RowSource rows;
    private PageMapping withCommit = new PageMapping(ImmutableList.of());

    /**
     * @param held is closed with this reader
     */
    public ChangeSequence(Iterator<SliceChange> changes, Optional<HeldSlice> held, Function<SliceChange, RowSource> open)
    {
        this.changes = changes;
        this.held = held;
        this.open = open;
    }

    @Override
    public @Nullable SourcePage nextPage()
    {
        if (rows != null && rows.isFinished()) {
            rows.close();
            rows = null;
        }
        if (rows == null && changes.hasNext() && held.map(HeldSlice::prepare).orElse(true)) {
            SliceChange change = changes.next();
            rows = open.apply(change);
            withCommit = new PageMapping(ImmutableList.of(constant(change.commitTime()), constant(change.completionTime())));
        }
        SourcePage page = rows == null ? null : rows.nextPage();
        if (page == null) {
            return null;
        }
        Stream<PageMapping.Output> own = IntStream.range(0, page.getChannelCount()).mapToObj(PageMapping.Derived::new);
        return new PageMapping(Stream.concat(own, withCommit.outputs().stream()).collect(toImmutableList())).apply(page);
    }

    @Override
    public boolean isFinished()
    {
        return rows == null && !changes.hasNext();
    }

    @Override
    public CompletableFuture<?> blocked()
    {
        if (rows != null) {
            return rows.blocked();
        }
        CompletableFuture<?> loading = held.isPresent() && changes.hasNext() ? held.get().blocked() : NOT_BLOCKED;
        return loading.isDone() ? NOT_BLOCKED : loading.handle((_, _) -> true);
    }

    @Override
    public long retainedBytes()
    {
        return held.map(HeldSlice::retainedBytes).orElse(0L) + (rows == null ? 0 : rows.retainedBytes());
    }

    @Override
    public void close()
    {
        try (HeldSlice _ = held.orElse(null); RowSource _ = rows) {
            rows = null;
        }
    }

    private static PageMapping.Output constant(String text)
    {
        return new PageMapping.Constant(writeNativeValue(VARCHAR, utf8Slice(text)));
    }
}
