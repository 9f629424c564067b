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
package io.hudimor.reader.hfile;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

import static io.hudimor.reader.error.FileErrors.corrupt;
import static java.lang.Math.max;
import static java.util.Objects.requireNonNull;

/**
 * Finds, in file order, the data blocks that can hold a key in the ranges. Index blocks are read as they are reached.
 */
final class IndexWalk
{
    private final BlockSource source;
    private final KeyRanges ranges;
    private final boolean keepBlocks;
    private final Deque<Step> path = new ArrayDeque<>();
    // For each level of the index, this is the end offset of the last block that it pointed at.
    private final long[] ends;

    IndexWalk(BlockSource source, LoadOnOpenSection section, KeyRanges keys)
    {
        this.source = requireNonNull(source, "source is null");
        this.ranges = keys.widenedForSeeking();
        this.keepBlocks = !keys.isAll();
        this.ends = new long[section.trailer().indexLevels()];
        path.push(new Step(section.root(), null));
    }

    @Nullable
    BlockHandle next()
    {
        while (!path.isEmpty()) {
            Step step = path.element();
            int entry = nextEntry(step);
            if (entry < 0) {
                path.pop();
                continue;
            }
            step.position = entry + 1;

            BlockHandle handle = step.block.handle(entry);
            source.checkHandle(handle);
            int level = path.size();
            if (handle.offset() < ends[level - 1]) {
                throw corrupt(source.name(), "its HFile index lists the block at offset %s out of order".formatted(handle.offset()));
            }
            ends[level - 1] = handle.end();
            if (level == ends.length) {
                return handle;
            }
            BlockKind kind = level == ends.length - 1 ? BlockKind.LEAF_INDEX : BlockKind.INTERMEDIATE_INDEX;
            path.push(new Step(indexBlock(handle, kind), step.position < step.block.count() ? step.block.key(step.position) : step.limit));
        }
        return null;
    }

    private int nextEntry(Step step)
    {
        IndexBlock block = step.block;
        if (step.position == block.count()) {
            return -1;
        }
        if (ranges.isAll()) {
            return step.position;
        }
        byte[] low = ranges.lowOfFirstEndingAfter(block, step.position);
        if (low == null || (step.limit != null && Arrays.compareUnsigned(low, step.limit) >= 0)) {
            return -1;
        }
        int entry = block.firstAtLeast(step.position, low);
        if (entry < block.count() && block.compareKey(entry, low) == 0) {
            return entry;
        }
        return max(step.position, entry - 1);
    }

    private IndexBlock indexBlock(BlockHandle handle, BlockKind kind)
    {
        if (source.cached(handle, kind) instanceof IndexBlock cached) {
            return cached;
        }
        IndexBlock block = IndexBlock.parseNonRoot(source.name(), source.readPayload(handle, kind), handle.offset());
        if (keepBlocks) {
            source.keep(handle, kind, block);
        }
        return block;
    }

    private static final class Step
    {
        private final IndexBlock block;
        // All keys under the block are below this limit, if there is one.
        private final byte @Nullable [] limit;
        private int position;

        private Step(IndexBlock block, byte @Nullable [] limit)
        {
            this.block = block;
            this.limit = limit;
        }
    }
}
