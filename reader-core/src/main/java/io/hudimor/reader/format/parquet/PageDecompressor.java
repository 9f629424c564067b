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

import com.google.common.base.Suppliers;
import io.airlift.compress.v3.Decompressor;
import io.airlift.compress.v3.deflate.DeflateNativeDecompressor;
import io.airlift.compress.v3.snappy.SnappyDecompressor;
import io.airlift.compress.v3.zstd.ZstdDecompressor;
import io.airlift.slice.Slice;
import io.hudimor.reader.format.TextCopier;
import io.trino.parquet.ParquetCompressionUtils;
import io.trino.parquet.ParquetDataSourceId;
import org.apache.parquet.format.CompressionCodec;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Supplier;
import java.util.zip.CRC32;

import static com.google.common.base.Preconditions.checkArgument;
import static io.airlift.slice.SizeOf.sizeOf;
import static io.airlift.slice.Slices.wrappedBuffer;

/**
 * Decompresses the pages of one column into one buffer. Gzip, which is Hudi's default, goes to libdeflate, which is much faster at it than the JDK.
 */
final class PageDecompressor
{
    // A plain gzip header has the magic, the method, and no optional fields.
    private static final int PLAIN_HEADER = 0x0008_8B1F;
    private static final int HEADER_BYTES = 10;
    private static final int TRAILER_BYTES = 8;

    private final ParquetDataSourceId file;
    private final Supplier<Decompressor> inflater = Suppliers.memoize(DeflateNativeDecompressor::new);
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
        checkArgument(size >= 0, "a page has a negative size");
        if (codec == CompressionCodec.GZIP && DeflateNativeDecompressor.isEnabled() && isOnePlainMember(page, size)) {
            Slice content = decompress(inflater.get(), page.slice(HEADER_BYTES, page.length() - HEADER_BYTES - TRAILER_BYTES), size);
            CRC32 checksum = new CRC32();
            checksum.update(buffer, 0, size);
            checkArgument((int) checksum.getValue() == page.getInt(page.length() - TRAILER_BYTES), "a page does not match its checksum");
            return content;
        }
        if (page.length() > 0 && (codec == CompressionCodec.ZSTD || codec == CompressionCodec.SNAPPY)) {
            return decompress(codec == CompressionCodec.ZSTD ? ZstdDecompressor.create() : SnappyDecompressor.create(), page, size);
        }
        try {
            return ParquetCompressionUtils.decompress(file, codec, page, size);
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    long retainedBytes()
    {
        return sizeOf(buffer);
    }

    /**
     * A page can also be several gzip members. The size in its trailer is then only that of the last one.
     */
    private static boolean isOnePlainMember(Slice page, int size)
    {
        return page.length() > HEADER_BYTES + TRAILER_BYTES && page.getInt(0) == PLAIN_HEADER && page.getInt(page.length() - Integer.BYTES) == size;
    }

    private Slice decompress(Decompressor decompressor, Slice compressed, int size)
    {
        // The room at the end lets short texts be copied in whole words.
        if (buffer.length < size + TextCopier.SLACK) {
            buffer = new byte[size + size / 16 + TextCopier.SLACK];
        }
        int length = decompressor.decompress(compressed.byteArray(), compressed.byteArrayOffset(), compressed.length(), buffer, 0, buffer.length);
        checkArgument(length == size, "a page does not have the size that its header says");
        return wrappedBuffer(buffer, 0, size);
    }
}
