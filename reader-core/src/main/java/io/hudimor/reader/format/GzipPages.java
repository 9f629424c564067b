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
package io.hudimor.reader.format;

import io.airlift.compress.v3.deflate.DeflateNativeDecompressor;
import io.airlift.slice.Slice;
import io.trino.parquet.DataPageV1;
import io.trino.parquet.DictionaryPage;
import io.trino.parquet.Page;
import io.trino.parquet.ParquetCompressionUtils;
import io.trino.parquet.ParquetDataSourceId;
import org.apache.parquet.format.CompressionCodec;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.zip.CRC32;

import static com.google.common.base.Preconditions.checkArgument;
import static io.airlift.slice.Slices.wrappedBuffer;

/**
 * Inflates Parquet pages with libdeflate, which is much faster at it than the JDK.
 */
final class GzipPages
{
    // The magic, the method, and no optional fields
    private static final int PLAIN_HEADER = 0x0008_8B1F;
    private static final int HEADER_BYTES = 10;
    private static final int TRAILER_BYTES = 8;

    private final ParquetDataSourceId file;
    private final DeflateNativeDecompressor decompressor = new DeflateNativeDecompressor();

    GzipPages(ParquetDataSourceId file)
    {
        this.file = file;
    }

    static boolean isAvailable()
    {
        return DeflateNativeDecompressor.isEnabled();
    }

    Page inflate(Page page)
    {
        int size = page.getUncompressedSize();
        return switch (page) {
            case DictionaryPage words -> new DictionaryPage(inflate(words.getSlice(), size), words.getDictionarySize(), words.getEncoding());
            case DataPageV1 data -> new DataPageV1(
                    inflate(data.getSlice(), size),
                    data.getValueCount(),
                    size,
                    data.getFirstRowIndex(),
                    data.getRepetitionLevelEncoding(),
                    data.getDefinitionLevelEncoding(),
                    data.getValueEncoding(),
                    data.getPageIndex());
            default -> throw new IllegalArgumentException("it has a kind of page that its footer does not list");
        };
    }

    private Slice inflate(Slice gzip, int size)
    {
        int length = gzip.length() - HEADER_BYTES - TRAILER_BYTES;
        // A page can also be several gzip members, which the last one's size gives away
        if (length > 0 && gzip.getInt(0) == PLAIN_HEADER && gzip.getInt(gzip.length() - Integer.BYTES) == size) {
            byte[] inflated = new byte[size];
            CRC32 checksum = new CRC32();
            checksum.update(inflated, 0, decompressor.decompress(gzip.byteArray(), gzip.byteArrayOffset() + HEADER_BYTES, length, inflated, 0, size));
            checkArgument((int) checksum.getValue() == gzip.getInt(HEADER_BYTES + length), "a page does not match its checksum");
            return wrappedBuffer(inflated);
        }
        try {
            return ParquetCompressionUtils.decompress(file, CompressionCodec.GZIP, gzip, size);
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
