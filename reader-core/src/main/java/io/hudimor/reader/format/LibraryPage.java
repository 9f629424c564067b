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
package io.hudimor.reader.format;

import io.hudimor.reader.schema.LazyPage;
import io.trino.spi.block.Block;
import io.trino.spi.connector.SourcePage;
import org.jspecify.annotations.Nullable;

import static io.hudimor.reader.error.FileErrors.undecodable;

/**
 * A page of Trino's Parquet or ORC reader, whose failures name the file.
 */
public final class LibraryPage
        extends LazyPage
{
    private final String file;
    private final SourcePage source;
    private int @Nullable [] selected;

    public LibraryPage(String file, SourcePage source)
    {
        super(source.getChannelCount(), source.getPositionCount());
        this.file = file;
        this.source = source;
    }

    @Override
    protected Block load(int channel)
    {
        try {
            Block block = source.getBlock(channel);
            return selected == null ? block : select(block, selected);
        }
        catch (RuntimeException e) {
            throw undecodable(file, e);
        }
    }

    @Override
    protected void narrow(int[] positions)
    {
        selected = selected == null ? positions : RowBatch.select(selected, positions);
    }
}
