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

import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import java.util.zip.GZIPInputStream;

import static io.hudimor.reader.error.FileErrors.corrupt;
import static io.hudimor.reader.error.FileErrors.overLimit;
import static io.hudimor.reader.error.FileErrors.unsupported;
import static java.lang.Math.ceilDiv;
import static java.lang.Math.min;

/**
 * Checks the header and checksums of a stored block, and decompresses its payload.
 */
record BlockDecoder(String file, boolean gzip)
{
    static final int HEADER_SIZE = 33;
    static final int MAX_BLOCK_SIZE = 512 << 20;

    private static final int STORED_SIZE_OFFSET = 8;
    private static final int PAYLOAD_SIZE_OFFSET = 12;
    private static final int CHECKSUM_TYPE_OFFSET = 24;
    private static final int CHUNK_SIZE_OFFSET = 25;
    private static final int PAYLOAD_END_OFFSET = 29;

    private static final int MIN_GZIP_SIZE = 18;
    private static final int MAX_DEFLATE_RATIO = 1032;
    private static final int INFLATE_BUFFER_SIZE = 16 << 10;

    /**
     * Returns the stored size of the block that {@code bytes} starts with.
     */
    int storedSize(Slice bytes, long offset)
    {
        check(bytes.length() >= HEADER_SIZE, offset, "is cut short");
        int afterHeader = bigEndianInt(bytes, STORED_SIZE_OFFSET);
        check(afterHeader >= 0 && afterHeader <= bytes.length() - HEADER_SIZE, offset, "is cut short");
        return HEADER_SIZE + afterHeader;
    }

    byte[] payload(Slice block, long offset, BlockKind kind)
    {
        check(storedSize(block, offset) == block.length(), offset, "has another size than its index entry");
        long magic = Long.reverseBytes(block.getLong(0));
        if (magic == BlockKind.ENCODED_DATA.magic()) {
            throw unsupported(file, "HFile data block encoding");
        }
        check(magic == kind.magic(), offset, "is not of the expected kind");

        int payloadEnd = bigEndianInt(block, PAYLOAD_END_OFFSET);
        check(payloadEnd >= HEADER_SIZE && payloadEnd <= block.length(), offset, "has an impossible size");
        verifyChecksums(block, offset, payloadEnd);

        Slice stored = block.slice(HEADER_SIZE, payloadEnd - HEADER_SIZE);
        int size = bigEndianInt(block, PAYLOAD_SIZE_OFFSET);
        if (gzip) {
            return inflate(stored, size, offset);
        }
        check(size == stored.length(), offset, "has an impossible size");
        return stored.getBytes();
    }

    private void verifyChecksums(Slice block, long offset, int payloadEnd)
    {
        byte type = block.getByte(CHECKSUM_TYPE_OFFSET);
        if (type == 0) {
            return;
        }
        check(type == 1 || type == 2, offset, "has an unknown checksum type");
        int chunkSize = bigEndianInt(block, CHUNK_SIZE_OFFSET);
        check(chunkSize > 0, offset, "has an impossible checksum size");
        int chunks = ceilDiv(payloadEnd, chunkSize);
        check((long) chunks * Integer.BYTES == block.length() - payloadEnd, offset, "has the wrong number of checksums");

        Checksum checksum = type == 1 ? new CRC32() : new CRC32C();
        for (int chunk = 0; chunk < chunks; chunk++) {
            int start = chunk * chunkSize;
            checksum.reset();
            checksum.update(block.byteArray(), block.byteArrayOffset() + start, min(chunkSize, payloadEnd - start));
            check((int) checksum.getValue() == bigEndianInt(block, payloadEnd + chunk * Integer.BYTES), offset, "fails its checksum");
        }
    }

    private byte[] inflate(Slice stored, int size, long offset)
    {
        // A gzip stream ends with its uncompressed size.
        check(stored.length() >= MIN_GZIP_SIZE && stored.getInt(stored.length() - Integer.BYTES) == size, offset, "has an impossible size");
        check(size >= 0 && size <= (long) stored.length() * MAX_DEFLATE_RATIO, offset, "has an impossible size");
        if (size > MAX_BLOCK_SIZE) {
            throw overLimit(file, "the uncompressed size of an HFile block", size, MAX_BLOCK_SIZE);
        }
        byte[] payload = new byte[size];
        try (InputStream input = new GZIPInputStream(stored.getInput(), min(stored.length(), INFLATE_BUFFER_SIZE))) {
            // Reading past the end makes the stream verify its own checksum.
            check(input.readNBytes(payload, 0, size) == size && input.read() < 0, offset, "decompresses to the wrong size");
        }
        catch (IOException e) {
            throw corrupt(file, "the HFile block at offset %s cannot be decompressed (%s)".formatted(offset, e.getMessage()));
        }
        return payload;
    }

    private void check(boolean condition, long offset, String problem)
    {
        if (!condition) {
            throw corrupt(file, "the HFile block at offset %s %s".formatted(offset, problem));
        }
    }

    private static int bigEndianInt(Slice bytes, int offset)
    {
        return Integer.reverseBytes(bytes.getInt(offset));
    }
}
