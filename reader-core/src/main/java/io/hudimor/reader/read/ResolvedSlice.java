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

import io.airlift.slice.SizeOf;
import io.hudimor.reader.log.LogBlock;
import io.hudimor.reader.merge.Resolution;
import io.hudimor.reader.read.ReadMetrics.Counter;
import io.hudimor.reader.timeline.VisibleInstants;

import java.util.BitSet;
import java.util.List;
import java.util.Map;

import static io.airlift.slice.SizeOf.estimatedSizeOf;

/**
 * All that is kept of a merge, and all that reading its rows needs besides the files. Immutable.
 *
 * @param visibility whether each instant in the logs was visible
 * @param keys outside which the resolution says nothing
 */
record ResolvedSlice(Resolution resolution, List<NumberedBlock> blocks, Map<String, Boolean> visibility, RowFilter keys, Map<Counter, Long> counts)
{
    /**
     * A block of rows, which are the slice's log records from {@code firstRecord} up to {@code endRecord}.
     */
    record NumberedBlock(LogBlock block, int firstRecord, int endRecord)
    {
        int countAmong(BitSet records)
        {
            return records.get(firstRecord, endRecord).cardinality();
        }
    }

    /**
     * Returns whether the merge is still right. A log of table version 6 can hold a block whose commit completed, or was undone, after the merge.
     */
    boolean holdsFor(VisibleInstants visible)
    {
        return visibility.entrySet().stream().allMatch(instant -> visible.contains(instant.getKey()) == instant.getValue());
    }

    long retainedBytes()
    {
        return resolution.retainedBytes() + blocks.stream().mapToLong(block -> block.block().retainedBytes()).sum() + estimatedSizeOf(visibility, SizeOf::estimatedSizeOf, _ -> 0);
    }
}
