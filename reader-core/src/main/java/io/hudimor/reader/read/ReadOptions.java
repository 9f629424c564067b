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

import io.airlift.units.DataSize;
import io.hudimor.reader.format.FormatOptions;
import io.hudimor.reader.slice.FileSlice;
import io.trino.spi.TrinoException;

import java.util.List;
import java.util.Optional;

import static io.hudimor.reader.error.HudiErrorCode.HUDI_EXCEEDED_MERGE_MEMORY;
import static java.lang.Math.min;

/**
 * How to read. Only {@code usesPositions} can change an answer, and only where a base file repeats a key.
 *
 * @param memoryBudget in bytes, past which a merge spills
 * @param memoryCeiling in bytes, past which it fails
 */
public record ReadOptions(FormatOptions formats, boolean usesPositions, long memoryBudget, long memoryCeiling, CachePolicy cachePolicy)
{
    private static final int MAX_EXPANSION = 16;
    private static final long MIN_ROW_BUDGET = 8 << 20;

    /**
     * @deprecated Pass a {@link CachePolicy}.
     */
    @Deprecated
    public ReadOptions(FormatOptions formats, boolean usesPositions, long memoryBudget, long memoryCeiling, Optional<String> privateTo)
    {
        this(formats, usesPositions, memoryBudget, memoryCeiling, privateTo.map(CachePolicy::withinQuery).orElse(CachePolicy.SHARED));
    }

    /**
     * @deprecated Use {@link #cachePolicy}.
     */
    @Deprecated
    public Optional<String> privateTo()
    {
        return cachePolicy.queryId();
    }

    /**
     * Returns the most bytes of logs to hold for one slice.
     */
    long fetchBudget()
    {
        return min(memoryBudget, memoryCeiling) / 2;
    }

    /**
     * Returns the budget worth reserving for decoded rows of these slices. Rows that were compressed even better spill.
     */
    public long budgetFor(List<FileSlice> slices)
    {
        return min(memoryBudget, MAX_EXPANSION * slices.stream().mapToLong(slice -> slice.baseBytes() + slice.logBytes()).sum() + MIN_ROW_BUDGET);
    }

    public void checkMemory(String file, long bytes)
    {
        if (bytes > memoryCeiling) {
            throw new TrinoException(HUDI_EXCEEDED_MERGE_MEMORY, "The merge of the file slice of %s needs more than %s of memory. Compact the table, or raise hudi.max-merge-memory"
                    .formatted(file, DataSize.succinctBytes(memoryCeiling)));
        }
    }
}
