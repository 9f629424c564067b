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
 * Decodes the records of one kind of index, and folds the records of each key into that key's value.
 */
interface EntryDecoder<T>
{
    /**
     * Returns the columns of {@link MetadataRecords#SCHEMA} that the decoder reads.
     */
    List<ScanColumn> columns();

    /**
     * Says whether a record adds to the older records of its key. If not, only the newest record is folded.
     */
    default boolean accumulates()
    {
        return false;
    }

    /**
     * Returns the key's value after one more record, or null if that record is a tombstone. It may change and return {@code older}.
     *
     * @param page has {@link #columns} as its first channels
     */
    @Nullable
    T fold(@Nullable T older, Page page, int position);

    long retainedBytes(T value);
}
