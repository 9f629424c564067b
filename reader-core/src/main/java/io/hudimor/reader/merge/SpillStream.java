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
package io.hudimor.reader.merge;

import it.unimi.dsi.fastutil.bytes.ByteArrays;
import it.unimi.dsi.fastutil.ints.IntArrayList;

import static io.airlift.slice.SizeOf.sizeOf;

/**
 * Entries that are gathered into chunks on disk. No entry is split between two chunks.
 */
final class SpillStream
{
    private static final int CHUNK_BYTES = 64 << 10;

    private final SpillStore store;
    private final IntArrayList chunks = new IntArrayList();
    private byte[] buffer = ByteArrays.EMPTY_ARRAY;
    private int used;
    private int chunksRead;

    SpillStream(SpillStore store)
    {
        this.store = store;
    }

    /**
     * Returns where in {@link #buffer} to write an entry.
     */
    int allocate(int length)
    {
        if (length > buffer.length - used) {
            if (length > CHUNK_BYTES - used) {
                flush();
            }
            buffer = ByteArrays.grow(buffer, used + length);
        }
        used += length;
        return used - length;
    }

    byte[] buffer()
    {
        return buffer;
    }

    void finishWriting()
    {
        flush();
        buffer = ByteArrays.EMPTY_ARRAY;
    }

    boolean hasNextChunk()
    {
        return chunksRead < chunks.size();
    }

    byte[] nextChunk()
    {
        chunksRead++;
        return store.get(chunks.getInt(chunksRead - 1));
    }

    long retainedBytes()
    {
        return sizeOf(buffer) + sizeOf(chunks.elements());
    }

    private void flush()
    {
        if (used > 0) {
            chunks.add(store.put(buffer, used));
            used = 0;
        }
    }
}
