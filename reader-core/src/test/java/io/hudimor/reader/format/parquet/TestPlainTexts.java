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

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Bytes;
import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceOutput;
import io.trino.parquet.DataPageV1;
import io.trino.parquet.Page;
import io.trino.parquet.ParquetDataSourceId;
import io.trino.spi.block.Block;
import org.apache.parquet.format.CompressionCodec;
import org.junit.jupiter.api.Test;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.zip.GZIPOutputStream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.airlift.slice.Slices.wrappedBuffer;
import static io.trino.parquet.ParquetEncoding.PLAIN;
import static io.trino.parquet.ParquetEncoding.RLE;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.lang.Math.min;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * On handmade pages. The corpus has those of Hudi's writers.
 */
final class TestPlainTexts
{
    @Test
    void testBatchesAcrossPagesWithSomePassedOver()
            throws IOException
    {
        for (int seed = 0; seed < 300; seed++) {
            Random random = new Random(seed);
            boolean levels = random.nextBoolean();
            CompressionCodec codec = random.nextBoolean() ? CompressionCodec.GZIP : CompressionCodec.UNCOMPRESSED;
            List<Slice> expected = new ArrayList<>();
            List<Page> pages = new ArrayList<>();
            for (int page = random.nextInt(1, 8); page > 0; page--) {
                int first = expected.size();
                int longest = random.nextInt(1, 70);
                for (int row = random.nextInt(40); row > 0; row--) {
                    byte[] text = new byte[random.nextInt(longest)];
                    random.nextBytes(text);
                    expected.add(wrappedBuffer(text));
                }
                pages.add(page(expected.subList(first, expected.size()), expected.size() - first, levels, codec));
            }

            PlainTexts texts = texts(pages, levels, codec);
            for (int first = 0; first < expected.size(); ) {
                int count = min(random.nextInt(1, 60), expected.size() - first);
                if (random.nextInt(4) > 0) {
                    Block block = texts.read(first, count);
                    assertThat(block.getPositionCount()).isEqualTo(count);
                    for (int position = 0; position < count; position++) {
                        assertThat(VARCHAR.getSlice(block, position)).as("seed %s", seed).isEqualTo(expected.get(first + position));
                    }
                }
                first += count;
            }
        }
    }

    @Test
    void testPageWithFewerTextsThanItCounts()
            throws IOException
    {
        // The first page leaves its texts in the buffer
        List<Slice> two = ImmutableList.of(utf8Slice("a"), utf8Slice("b"));
        List<Page> pages = ImmutableList.of(page(two, 2, true, CompressionCodec.GZIP), page(two.subList(0, 1), 2, true, CompressionCodec.GZIP));
        assertThatThrownBy(() -> texts(pages, true, CompressionCodec.GZIP).read(0, 4)).hasMessage("a value runs past the end of its page");
    }

    @Test
    void testGzipMembersAndChecksum()
            throws IOException
    {
        PageDecompressor decompressor = new PageDecompressor(new ParquetDataSourceId("handmade"));
        byte[] member = gzip(utf8Slice("abc").getBytes());
        assertThat(decompressor.decompress(CompressionCodec.GZIP, wrappedBuffer(Bytes.concat(member, member)), 6)).isEqualTo(utf8Slice("abcabc"));

        member[member.length - 8] ^= 1;
        assertThatThrownBy(() -> decompressor.decompress(CompressionCodec.GZIP, wrappedBuffer(member), 3)).hasMessageMatching(".*(checksum|Corrupt GZIP trailer)");
    }

    private static byte[] gzip(byte[] content)
            throws IOException
    {
        ByteArrayOutputStream stored = new ByteArrayOutputStream();
        try (OutputStream output = new GZIPOutputStream(stored)) {
            output.write(content);
        }
        return stored.toByteArray();
    }

    private static PlainTexts texts(List<Page> pages, boolean levels, CompressionCodec codec)
    {
        PageDecompressor decompressor = new PageDecompressor(new ParquetDataSourceId("handmade"));
        return new PlainTexts(pages.iterator(), levels, page -> decompressor.decompress(codec, page.getSlice(), page.getUncompressedSize()));
    }

    private static Page page(List<Slice> texts, int count, boolean levels, CompressionCodec codec)
            throws IOException
    {
        SliceOutput content = new DynamicSliceOutput(0);
        if (levels) {
            content.appendInt(2).appendByte(count << 1).appendByte(1);
        }
        texts.forEach(text -> content.appendInt(text.length()).appendBytes(text));
        byte[] stored = codec == CompressionCodec.GZIP ? gzip(content.slice().getBytes()) : content.slice().getBytes();
        return new DataPageV1(wrappedBuffer(stored), count, content.size(), OptionalLong.empty(), RLE, RLE, PLAIN, 0);
    }
}
