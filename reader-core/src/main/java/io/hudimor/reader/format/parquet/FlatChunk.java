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

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.trino.parquet.DataPage;
import io.trino.parquet.DataPageV1;
import io.trino.parquet.DataPageV2;
import io.trino.parquet.DictionaryPage;
import io.trino.parquet.Page;
import io.trino.parquet.ParquetEncoding;
import io.trino.parquet.reader.SimpleSliceInputStream;
import io.trino.parquet.reader.decoders.RleBitPackingHybridDecoder;
import io.trino.spi.block.Bitmap;
import io.trino.spi.block.Block;
import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.Iterator;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static io.airlift.slice.SizeOf.sizeOf;
import static java.lang.Math.addExact;
import static java.lang.Math.min;
import static java.util.Objects.requireNonNull;

/**
 * Decodes chosen rows of one chunk of a top-level primitive column. A page that has none of them is not decompressed.
 */
final class FlatChunk
{
    private static final int MAX_SKIP = 8192;

    private final Iterator<Page> pages;
    private final CompressionCodec codec;
    private final PageDecompressor decompressor;
    private final ValueSink sink;
    private final boolean isOptional;
    private final boolean mayHaveNulls;
    private final boolean isVectorized;

    // These rows count from the start of the chunk.
    private int row;
    private int pageEndRow;
    private @Nullable RleBitPackingHybridDecoder levels;
    private @Nullable RleBitPackingHybridDecoder ids;
    private int[] decoded = {};
    private int[] picks = {};

    /**
     * @param mayHaveNulls is false if the footer counts no nulls, so that the levels need not be decoded
     */
    FlatChunk(Iterator<Page> pages, CompressionCodec codec, PageDecompressor decompressor, ValueSink sink, boolean isOptional, boolean mayHaveNulls, boolean isVectorized)
    {
        this.pages = pages;
        this.codec = codec;
        this.decompressor = decompressor;
        this.sink = sink;
        this.isOptional = isOptional;
        this.mayHaveNulls = isOptional && mayHaveNulls;
        this.isVectorized = isVectorized;
    }

    /**
     * Reads at least one row. Each call must ask for later rows than the one before.
     *
     * @param offsets from the first row, ascending; or null for rows that follow one another
     */
    Block read(int firstRow, int @Nullable [] offsets, int count)
    {
        // The dictionary comes before the first row, and must be read before the block is started.
        seek(firstRow + (offsets == null ? 0 : offsets[0]));
        sink.start(count);
        long[] valid = mayHaveNulls ? Bitmap.allocateWords(count, true) : null;
        int present = 0;
        for (int done = 0; done < count; ) {
            seek(firstRow + (offsets == null ? done : offsets[done]));
            int end = offsets == null ? min(count, pageEndRow - firstRow) : endOfPage(offsets, done, count, pageEndRow - firstRow);
            int rows = offsets == null ? end - done : offsets[end - 1] - offsets[done] + 1;
            reserve(rows);
            boolean isDense = rows == end - done;
            for (int index = done; offsets != null && !isDense && index < end; index++) {
                picks[index - done] = offsets[index] - offsets[done];
            }
            present += valid == null ? addValues(rows, isDense ? null : picks, end - done) : addWithNulls(rows, isDense, valid, done, end - done);
            row += rows;
            done = end;
        }
        return sink.finish(count, present == count ? null : valid);
    }

    long retainedBytes()
    {
        return sink.retainedBytes() + sizeOf(decoded) + sizeOf(picks);
    }

    private static int endOfPage(int[] offsets, int from, int count, int endOffset)
    {
        int found = Arrays.binarySearch(offsets, from, count, endOffset);
        return found >= 0 ? found : -found - 1;
    }

    /**
     * Turns picks among rows into picks among the values that are present, and returns how many were added.
     */
    private int addWithNulls(int rows, boolean isDense, long[] valid, int firstPosition, int count)
    {
        int values = readLevels(rows);
        if (values == rows) {
            return addValues(rows, isDense ? null : picks, count);
        }
        int picked = 0;
        int before = 0;
        int scanned = 0;
        for (int index = 0; index < count; index++) {
            for (int pick = isDense ? index : picks[index]; scanned < pick; scanned++) {
                before += decoded[scanned];
            }
            picks[picked] = before;
            picked += decoded[scanned];
            valid[(firstPosition + index) >>> 6] ^= (long) (1 - decoded[scanned]) << (firstPosition + index);
        }
        return addValues(values, isDense ? null : picks, picked);
    }

    private int addValues(int values, int @Nullable [] chosen, int count)
    {
        if (ids == null) {
            sink.addPlain(values, chosen, count);
            return count;
        }
        ids.read(decoded, 0, values);
        for (int index = 0; chosen != null && index < count; index++) {
            decoded[index] = decoded[chosen[index]];
        }
        sink.addIds(decoded, count);
        return count;
    }

    /**
     * Decodes a 1 for each row that has a value and a 0 for each null, and returns their sum.
     */
    private int readLevels(int rows)
    {
        requireNonNull(levels).read(decoded, 0, rows);
        int values = 0;
        int seen = 0;
        for (int index = 0; index < rows; index++) {
            values += decoded[index];
            seen |= decoded[index];
        }
        checkArgument((seen & ~1) == 0, "a page has a level that its column lacks");
        return values;
    }

    private void seek(int wanted)
    {
        checkState(wanted >= row, "rows must be read in order");
        while (wanted >= pageEndRow) {
            switch (pages.next()) {
                case DictionaryPage page -> {
                    checkArgument(pageEndRow == 0 && page.getDictionarySize() >= 0, "a dictionary page is out of place");
                    sink.openPlain(decompressor.decompress(codec, page.getSlice(), page.getUncompressedSize()));
                    sink.readDictionary(page.getDictionarySize());
                }
                case DataPage page -> {
                    checkArgument(page.getValueCount() >= 0, "a page has a negative number of values");
                    row = pageEndRow;
                    pageEndRow = addExact(row, page.getValueCount());
                    if (wanted < pageEndRow) {
                        open(page);
                    }
                }
                case null, default -> {}
            }
        }
        while (row < wanted) {
            int rows = min(wanted - row, MAX_SKIP);
            reserve(rows);
            int values = mayHaveNulls ? readLevels(rows) : rows;
            if (ids == null) {
                sink.skipPlain(values);
            }
            else {
                ids.skip(values);
            }
            row += rows;
        }
    }

    private void open(DataPage page)
    {
        if (page instanceof DataPageV2 second) {
            int size = second.getUncompressedSize() - second.getDefinitionLevels().length() - second.getRepetitionLevels().length();
            open(second.getDefinitionLevels(), second.getDataEncoding(), second.isCompressed() ? decompressor.decompress(codec, second.getSlice(), size) : second.getSlice());
            return;
        }
        DataPageV1 first = (DataPageV1) page;
        Slice content = decompressor.decompress(codec, first.getSlice(), first.getUncompressedSize());
        checkArgument(!isOptional || first.getDefinitionLevelEncoding() == ParquetEncoding.RLE, "a page marks its nulls in an obsolete encoding");
        Slice definitions = isOptional ? content.slice(Integer.BYTES, content.getInt(0)) : Slices.EMPTY_SLICE;
        int start = isOptional ? Integer.BYTES + definitions.length() : 0;
        open(definitions, first.getValueEncoding(), content.slice(start, content.length() - start));
    }

    private void open(Slice definitions, ParquetEncoding encoding, Slice values)
    {
        levels = mayHaveNulls ? decoder(1, definitions) : null;
        switch (encoding) {
            case PLAIN -> {
                ids = null;
                sink.openPlain(values);
            }
            // A page of nulls alone can lack even the width of its ids.
            case PLAIN_DICTIONARY, RLE_DICTIONARY -> ids = values.length() == 0 ? decoder(0, values) : decoder(values.getByte(0), values.slice(1, values.length() - 1));
            default -> throw new IllegalArgumentException("it has a kind of page that its footer does not list");
        }
    }

    private RleBitPackingHybridDecoder decoder(int bitWidth, Slice runs)
    {
        RleBitPackingHybridDecoder decoder = new RleBitPackingHybridDecoder(bitWidth, isVectorized);
        decoder.init(new SimpleSliceInputStream(runs));
        return decoder;
    }

    private void reserve(int rows)
    {
        if (decoded.length < rows) {
            decoded = new int[rows];
            picks = new int[rows];
        }
    }
}
