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
package io.hudimor.reader.log;

import io.hudimor.reader.storage.FileBytes;
import org.jspecify.annotations.Nullable;

import static com.google.common.base.Preconditions.checkArgument;
import static io.hudimor.reader.error.FileErrors.overLimit;
import static io.hudimor.reader.error.FileErrors.unsupported;
import static java.lang.Math.clamp;
import static java.lang.Math.min;

/**
 * Decodes the content of a delete block: an int version, an int length, and the payload.
 */
public final class DeleteBlockDecoder
{
    private static final int MAX_BATCH_ENTRIES = 65_536;

    private final DeleteInput input;
    private final DeletePayload payload;
    private boolean finished;

    public DeleteBlockDecoder(FileBytes content)
    {
        DeleteInput stream = new DeleteInput(content);
        long version = stream.readBigEndian(Integer.BYTES);
        long length = stream.readBigEndian(Integer.BYTES);
        stream.check(length == stream.remaining(), "a length that differs from its size");
        if (version == 3) {
            input = stream;
            payload = new AvroDeletePayload(input);
        }
        else if (version == 1 || version == 2) {
            if (length > KryoInput.MAX_SIZE) {
                throw overLimit(content.name(), "the size of a delete block written before Hudi 0.14", length, KryoInput.MAX_SIZE);
            }
            // Kryo refers back to earlier objects, so the whole payload must stay in memory.
            input = new DeleteInput(FileBytes.inMemory(content.name(), stream.readRest()));
            payload = new KryoDeletePayload(input, version == 2);
        }
        else {
            throw unsupported(content.name(), "delete block version " + version);
        }
    }

    /**
     * Returns between one and {@code maxEntries} entries, or null at the end.
     */
    @Nullable
    public DeleteEntries next(int maxEntries)
    {
        checkArgument(maxEntries > 0, "maxEntries must be positive");
        if (finished) {
            return null;
        }
        DeleteEntriesBuilder entries = new DeleteEntriesBuilder(clamp(input.remaining(), 1, min(maxEntries, MAX_BATCH_ENTRIES)));
        while (!entries.isFull()) {
            if (!payload.readEntry(entries)) {
                input.check(input.remaining() == 0, "bytes after its last entry");
                finished = true;
                break;
            }
        }
        return entries.isEmpty() ? null : entries.build();
    }
}
