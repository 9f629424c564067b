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

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.airlift.slice.SizeOf;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.hudimor.reader.hfile.FieldInput.ProtobufField;
import io.hudimor.reader.storage.FileBytes;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.Slices.utf8Slice;
import static io.airlift.slice.Slices.wrappedBuffer;
import static io.hudimor.reader.error.FileErrors.corrupt;
import static io.hudimor.reader.error.FileErrors.overLimit;
import static io.hudimor.reader.error.FileErrors.unsupported;

/**
 * The part of an HFile that every read needs: the trailer, and the root index, meta index and file info before it.
 */
record LoadOnOpenSection(Trailer trailer, IndexBlock root, Map<String, Slice> fileInfo)
        implements Cacheable
{
    private static final int MAX_SIZE = 256 << 20;
    private static final int MAX_FILE_INFO_SIZE = 16 << 20;
    private static final Slice FILE_INFO_MAGIC = utf8Slice("PBUF");

    static LoadOnOpenSection read(FileBytes bytes)
    {
        String file = bytes.name();
        long trailerOffset = bytes.length() - Trailer.SIZE;
        if (trailerOffset < 0) {
            throw corrupt(file, "its %s bytes are too few for an HFile".formatted(bytes.length()));
        }
        Trailer trailer = Trailer.parse(file, bytes.read(trailerOffset, Trailer.SIZE));
        long offset = trailer.loadOnOpenOffset();
        if (offset >= trailerOffset) {
            throw corrupt(file, "its HFile trailer points outside the file");
        }
        if (trailerOffset - offset > MAX_SIZE) {
            throw overLimit(file, "the size of the HFile root index and file info", trailerOffset - offset, MAX_SIZE);
        }

        BlockDecoder decoder = new BlockDecoder(file, trailer.gzip());
        Slice rest = bytes.read(offset, (int) (trailerOffset - offset));
        List<byte[]> payloads = new ArrayList<>();
        for (BlockKind kind : ImmutableList.of(BlockKind.ROOT_INDEX, BlockKind.ROOT_INDEX, BlockKind.FILE_INFO)) {
            int size = decoder.storedSize(rest, offset);
            payloads.add(decoder.payload(rest.slice(0, size), offset, kind));
            rest = rest.slice(size, rest.length() - size);
            offset += size;
        }
        if (trailer.rootEntries() == 0 && trailer.entryCount() > 0) {
            throw corrupt(file, "it counts %s entries but has no HFile data block".formatted(trailer.entryCount()));
        }
        return new LoadOnOpenSection(trailer, IndexBlock.parseRoot(file, payloads.getFirst(), trailer), parseFileInfo(file, payloads.getLast()));
    }

    @Override
    public long retainedBytes()
    {
        return root.retainedBytes() + estimatedSizeOf(fileInfo, SizeOf::estimatedSizeOf, Slice::getRetainedSize);
    }

    private static Map<String, Slice> parseFileInfo(String file, byte[] payload)
    {
        if (payload.length > MAX_FILE_INFO_SIZE) {
            throw overLimit(file, "the size of the HFile file info", payload.length, MAX_FILE_INFO_SIZE);
        }
        FieldInput input = new FieldInput(file, "file info", wrappedBuffer(payload));
        input.check(input.readSlice(FILE_INFO_MAGIC.length()).equals(FILE_INFO_MAGIC));
        ImmutableMap.Builder<String, Slice> builder = ImmutableMap.builder();
        for (ProtobufField entry : input.readMessage()) {
            List<ProtobufField> pair = input.fieldsOf(entry.bytes());
            input.check(pair.size() == 2 && pair.getFirst().id() == 1 && pair.getLast().id() == 2);
            builder.put(pair.getFirst().bytes().toStringUtf8(), pair.getLast().bytes().copy());
        }
        Map<String, Slice> fileInfo = builder.buildKeepingLast();

        // Sequence numbers and cell tags change the layout of entries. Hudi writes neither.
        Slice sequenceNumber = fileInfo.get("MAX_MEMSTORE_TS_KEY");
        if (sequenceNumber != null && !sequenceNumber.equals(Slices.allocate(Long.BYTES))) {
            throw unsupported(file, "HBase sequence numbers");
        }
        if (fileInfo.containsKey("hfile.MAX_TAGS_LEN")) {
            throw unsupported(file, "HBase cell tags");
        }
        return fileInfo;
    }
}
