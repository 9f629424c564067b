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
package io.hudimor.reader.scan;

import io.airlift.units.DataSize;
import io.trino.parquet.crypto.FileDecryptionProperties;

import java.nio.file.Path;
import java.util.Optional;

/**
 * The settings of a {@link HudiReader}, which no query can change.
 *
 * @param usersShareRows false if storage tells users apart, so that none may be served rows that were read for another
 */
public record ReaderOptions(CacheSizes cacheSizes, MergeLimits mergeLimits, Path spillPath, boolean usersShareRows, MergeClasses mergeClasses, Optional<FileDecryptionProperties> decryption)
{
    public record CacheSizes(DataSize metadata, DataSize indexes, DataSize hfileBlocks, DataSize merges, DataSize mergeInputs, DataSize footers) {}

    /**
     * @param node what the merges of all queries on the node may hold before they wait, stream and spill
     * @param indexBudget what one merge of a metadata table may hold before it spills
     * @param ceiling what any one merge may hold before its query fails
     */
    public record MergeLimits(DataSize node, DataSize indexBudget, DataSize ceiling) {}
}
