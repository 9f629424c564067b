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
package io.hudimor.reader.index;

import io.hudimor.reader.schema.ScanColumn;
import io.trino.spi.Page;
import org.jspecify.annotations.Nullable;

import java.util.List;

/**
 * How the records of one kind of index are decoded, and how those of one key become a value.
 */
interface Payload<T>
{
    /**
     * Of {@link MetadataRecords#SCHEMA}.
     */
    List<ScanColumn> columns();

    /**
     * Whether a record adds to the older ones. Otherwise only the newest is folded.
     */
    default boolean accumulates()
    {
        return false;
    }

    /**
     * Returns null for a tombstone. {@code older} may be changed and returned.
     *
     * @param page whose first channels are {@link #columns}
     */
    @Nullable
    T fold(@Nullable T older, Page page, int position);

    long retainedBytes(T value);
}
