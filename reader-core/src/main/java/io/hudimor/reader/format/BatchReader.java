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

import com.google.common.collect.ImmutableMap;
import io.trino.spi.connector.SourcePage;
import org.jspecify.annotations.Nullable;

import java.util.Map;
import java.util.function.UnaryOperator;

public interface BatchReader
        extends AutoCloseable
{
    /**
     * Returns the next batch, or null at the end. A column of the previous batch can no longer be loaded.
     */
    @Nullable
    RowBatch next();

    default long retainedBytes()
    {
        return 0;
    }

    /**
     * Returns the counters of the file's format, by the names that Trino's own readers give them.
     */
    default Map<String, Long> formatCounts()
    {
        return ImmutableMap.of();
    }

    @Override
    default void close() {}

    /**
     * Returns the same rows with other columns.
     */
    default BatchReader mapping(UnaryOperator<SourcePage> columns)
    {
        BatchReader reader = this;
        return new BatchReader()
        {
            @Override
            public @Nullable RowBatch next()
            {
                RowBatch batch = reader.next();
                return batch == null ? null : batch.withPage(columns.apply(batch.page()));
            }

            @Override
            public long retainedBytes()
            {
                return reader.retainedBytes();
            }

            @Override
            public Map<String, Long> formatCounts()
            {
                return reader.formatCounts();
            }

            @Override
            public void close()
            {
                reader.close();
            }
        };
    }
}
