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

import com.google.common.collect.ImmutableMap;
import io.hudimor.reader.log.Admission;
import io.hudimor.reader.log.LogBlock;
import io.hudimor.reader.log.ScannedLog;
import io.hudimor.reader.merge.MergeRules;
import io.hudimor.reader.read.ReadMetrics.Counter;
import io.hudimor.reader.timeline.VisibleInstants;

import java.util.List;
import java.util.Map;

/**
 * The log blocks that count for a slice, and the way in which they are matched with its base rows.
 * A scan and a {@link SliceCheck} both decide that here, so that they cannot disagree.
 */
final class AdmittedLogs
{
    private final SliceFiles files;
    private final Admission admission;

    AdmittedLogs(SliceFiles files, List<ScannedLog> logs, VisibleInstants visible)
    {
        this.files = files;
        this.admission = Admission.of(logs, visible, files.table().properties().namesLogsByCommit());
        if (blocks().stream().anyMatch(block -> block.isPartial() || block.kind() == LogBlock.Kind.NATIVE_DELETES) && files.table().mergeRule().runsUserClass()) {
            throw MergeRules.refusal(files.table().location().toString(), "a merge class of its own beside partial updates or native delete files");
        }
    }

    /**
     * Returns the blocks in the order in which they apply.
     */
    List<LogBlock> blocks()
    {
        return admission.blocks();
    }

    Map<String, Boolean> visibility()
    {
        return admission.visibility();
    }

    /**
     * Returns whether records are matched with base rows by position, and not by key. Asking opens the base file.
     */
    boolean haveUsablePositions()
    {
        return admission.hasPositions(files.baseRows());
    }

    boolean havePartialUpdates()
    {
        return blocks().stream().anyMatch(LogBlock::isPartial);
    }

    Map<Counter, Long> counts()
    {
        return ImmutableMap.of(
                Counter.LOG_FILES, (long) files.slice().logs().size(),
                Counter.LOG_BYTES, files.slice().logBytes(),
                Counter.LOG_BLOCKS, (long) blocks().size(),
                Counter.ROLLED_BACK_BLOCKS, (long) admission.rolledBackBlocks(),
                Counter.CORRUPT_BLOCKS, (long) admission.tornBlocks());
    }

    long retainedBytes()
    {
        return blocks().stream().mapToLong(LogBlock::retainedBytes).sum();
    }
}
