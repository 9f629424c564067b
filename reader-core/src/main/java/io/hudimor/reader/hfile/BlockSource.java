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

import io.hudimor.reader.storage.FileBytes;
import org.jspecify.annotations.Nullable;

import static io.hudimor.reader.error.FileErrors.overLimit;
import static io.hudimor.reader.hfile.BlockDecoder.MAX_BLOCK_SIZE;

/**
 * Reads the blocks of one file from storage, and finds and keeps them in the cache.
 */
record BlockSource(FileBytes bytes, BlockDecoder decoder, HFileBlockCache cache, String identity)
{
    String name()
    {
        return bytes.name();
    }

    void checkHandle(BlockHandle handle)
    {
        bytes.checkRange(handle.offset(), handle.size());
        if (handle.size() > MAX_BLOCK_SIZE) {
            throw overLimit(name(), "the size of an HFile block", handle.size(), MAX_BLOCK_SIZE);
        }
    }

    byte[] readPayload(BlockHandle handle, BlockKind kind)
    {
        checkHandle(handle);
        return decoder.payload(bytes.read(handle.offset(), handle.size()), handle.offset(), kind);
    }

    @Nullable
    Cacheable cached(BlockHandle handle, BlockKind kind)
    {
        return cache.find(identity, handle.offset(), kind);
    }

    void keep(BlockHandle handle, BlockKind kind, Cacheable block)
    {
        cache.keep(identity, handle.offset(), kind, block);
    }
}
