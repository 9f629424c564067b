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
import io.trino.parquet.ParquetReaderOptions;

/**
 * How one query wants its tasks read.
 *
 * @param usesPositions merges by row position where the logs record it
 * @param version6WrittenByHudi1 the user declares that tables of version 6 merge by the rules of Hudi 1.x
 * @param cachesMerges lets later queries reuse a merge; otherwise only the tasks of query {@code queryId} share it
 * @param mergeBudget what one merge may hold before it spills
 */
public record TaskOptions(
        Pruning pruning,
        boolean usesPositions,
        boolean version6WrittenByHudi1,
        boolean cachesMerges,
        String queryId,
        DataSize mergeBudget,
        ParquetReaderOptions parquet) {}
