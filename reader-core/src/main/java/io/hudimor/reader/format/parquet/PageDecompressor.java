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
package io.hudimor.reader.format.parquet;

import io.airlift.compress.v3.deflate.DeflateNativeDecompressor;
import io.airlift.slice.Slice;
import io.trino.parquet.ParquetCompressionUtils;
import io.trino.parquet.ParquetDataSourceId;
import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.zip.CRC32;

import static com.google.common.base.Preconditions.checkArgument;
import static io.airlift.slice.Slices.wrappedBuffer;

/**
 * Decompresses Parquet pages. Gzip, which is Hudi's default, goes to libdeflate, which is much faster at it than the JDK.
 */
final class PageDecompressor
{
    // A plain gzip header has the magic, the method, and no optional fields.
    private static final int PLAIN_HEADER = 0x0008_8B1F;
    private static final int HEADER_BYTES = 10;
    private static final int TRAILER_BYTES = 8;

    private final ParquetDataSourceId file;
    private final @Nullable DeflateNativeDecompressor inflater = DeflateNativeDecompressor.isEnabled() ? new DeflateNativeDecompressor() : null;
    private byte[] buffer = {};

    PageDecompressor(ParquetDataSourceId file)
    {
        this.file = file;
    }

    /**
     * Returns the page's content, which is valid until the next call.
     */
    Slice decompress(CompressionCodec codec, Slice page, int size)
    {
        int length = page.length() - HEADER_BYTES - TRAILER_BYTES;
        // A page can also be several gzip members. The size in its trailer is then only that of the last one.
        if (codec == CompressionCodec.GZIP && inflater != null && length > 0 && page.getInt(0) == PLAIN_HEADER && page.getInt(page.length() - Integer.BYTES) == size) {
            if (buffer.length < size) {
                buffer = new byte[size + size / 8];
            }
            int inflated = inflater.decompress(page.byteArray(), page.byteArrayOffset() + HEADER_BYTES, length, buffer, 0, size);
            CRC32 checksum = new CRC32();
            checksum.update(buffer, 0, inflated);
            checkArgument(inflated == size && (int) checksum.getValue() == page.getInt(HEADER_BYTES + length), "a page does not match its checksum");
            return wrappedBuffer(buffer, 0, size);
        }
        try {
            return ParquetCompressionUtils.decompress(file, codec, page, size);
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
