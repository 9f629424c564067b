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

import io.airlift.slice.Slice;
import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.Deque;

import static io.airlift.slice.Slices.EMPTY_SLICE;
import static io.hudimor.reader.error.FileErrors.corrupt;
import static java.util.Objects.requireNonNull;

/**
 * One pass over the entries whose keys were asked for. Not thread-safe.
 */
public final class HFileScanner
{
    private static final int MAX_READ_SIZE = 8 << 20;
    // Reading across a gap this small is cheaper than another request.
    private static final int MAX_GAP = 16 << 10;

    private final BlockSource source;
    private final KeyRanges keys;
    private final IndexWalk walk;
    private final long expectedEntries;

    // These blocks are in the buffer, and are still to be decoded.
    private final Deque<BlockHandle> fetched = new ArrayDeque<>();
    private Slice buffer = EMPTY_SLICE;
    private long bufferOffset;
    // The walk has already returned this block, but it could not join the last request.
    private @Nullable Candidate deferred;

    private long cacheAllowance;
    private long entriesSeen;

    HFileScanner(BlockSource source, LoadOnOpenSection section, KeyRanges keys)
    {
        this.source = requireNonNull(source, "source is null");
        this.keys = requireNonNull(keys, "keys is null");
        this.walk = new IndexWalk(source, section, keys);
        this.expectedEntries = section.trailer().entryCount();
        this.cacheAllowance = keys.isAll() ? 0 : source.cache().scanAllowance();
    }

    /**
     * Returns the matching entries of the next data block that has any, in file order, or null at the end.
     */
    @Nullable
    public HFileEntries next()
    {
        for (DataBlock block = nextBlock(); block != null; block = nextBlock()) {
            entriesSeen += block.count();
            HFileEntries entries = block.select(keys);
            if (entries != null) {
                return entries;
            }
        }
        if (keys.isAll() && entriesSeen != expectedEntries) {
            throw corrupt(source.name(), "it holds %s entries where its HFile trailer counts %s".formatted(entriesSeen, expectedEntries));
        }
        return null;
    }

    @Nullable
    private DataBlock nextBlock()
    {
        if (fetched.isEmpty()) {
            buffer = EMPTY_SLICE;
            Candidate first = deferred == null ? nextCandidate() : deferred;
            deferred = null;
            if (first == null) {
                return null;
            }
            if (first.cached() != null) {
                return first.cached();
            }
            fetchFrom(first.handle());
        }

        BlockHandle handle = fetched.remove();
        Slice stored = buffer.slice((int) (handle.offset() - bufferOffset), handle.size());
        DataBlock block = new DataBlock(source.name(), source.decoder().payload(stored, handle.offset(), BlockKind.DATA), handle.offset());
        if (block.retainedBytes() <= cacheAllowance) {
            cacheAllowance -= block.retainedBytes();
            source.keep(handle, BlockKind.DATA, block);
        }
        return block;
    }

    private void fetchFrom(BlockHandle first)
    {
        fetched.add(first);
        long end = first.end();
        for (Candidate next = nextCandidate(); next != null; next = nextCandidate()) {
            BlockHandle handle = next.handle();
            if (next.cached() != null || handle.offset() - end > MAX_GAP || handle.end() - first.offset() > MAX_READ_SIZE) {
                deferred = next;
                break;
            }
            fetched.add(handle);
            end = handle.end();
        }
        bufferOffset = first.offset();
        buffer = source.bytes().read(bufferOffset, (int) (end - bufferOffset));
    }

    @Nullable
    private Candidate nextCandidate()
    {
        BlockHandle handle = walk.next();
        return handle == null ? null : new Candidate(handle, (DataBlock) source.cached(handle, BlockKind.DATA));
    }

    private record Candidate(BlockHandle handle, @Nullable DataBlock cached) {}
}
