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

import io.hudimor.reader.changes.CommitChangeReader;
import io.hudimor.reader.storage.Storage;
import io.trino.spi.connector.SourcePage;
import org.jspecify.annotations.Nullable;

import java.util.concurrent.CompletableFuture;

/**
 * @deprecated Use {@link CommitChangeReader}, to which this released name delegates.
 */
@Deprecated
public final class ChangeReader
        implements RowSource
{
    private final CommitChangeReader delegate;

    public ChangeReader(SliceReaders readers, Storage storage, ChangeScan scan, ReadOptions options)
    {
        delegate = new CommitChangeReader(readers, storage, scan, options);
    }

    @Override
    public @Nullable SourcePage nextPage()
    {
        return delegate.nextPage();
    }

    @Override
    public boolean isFinished()
    {
        return delegate.isFinished();
    }

    @Override
    public CompletableFuture<?> blocked()
    {
        return delegate.blocked();
    }

    @Override
    public long retainedBytes()
    {
        return delegate.retainedBytes();
    }

    public ReadMetrics metrics()
    {
        return delegate.metrics();
    }

    @Override
    public void close()
    {
        delegate.close();
    }
}
