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
import io.hudimor.reader.format.TextCopier;
import io.trino.parquet.DataPageV1;
import io.trino.parquet.Page;
import io.trino.parquet.ParquetEncoding;
import io.trino.spi.block.Block;
import io.trino.spi.block.VariableWidthBlock;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Optional;
import java.util.function.Function;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static io.airlift.slice.SizeOf.sizeOf;
import static io.airlift.slice.Slices.wrappedBuffer;
import static java.lang.Math.addExact;
import static java.lang.Math.min;
import static java.lang.Math.toIntExact;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

/**
 * Decodes a Parquet column chunk of texts without nulls, in which each text follows its length.
 */
final class PlainTexts
{
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);

    private final Iterator<Page> pages;
    private final boolean hasDefinitionLevels;
    private final Function<DataPageV1, Slice> decompress;

    private byte[] data = {};
    private int position;
    private int limit;
    private long row;
    private long pageEndRow;

    /**
     * @param decompress may reuse its buffer
     */
    PlainTexts(Iterator<Page> pages, boolean hasDefinitionLevels, Function<DataPageV1, Slice> decompress)
    {
        this.pages = pages;
        this.hasDefinitionLevels = hasDefinitionLevels;
        this.decompress = decompress;
    }

    Block read(long firstRow, int count)
    {
        checkState(firstRow >= row, "rows must be read in order");
        int[] offsets = new int[count + 1];
        byte[] bytes = {};
        for (int done = 0; done < count; ) {
            seek(firstRow + done);
            int end = done + (int) min(count - done, pageEndRow - row);
            int from = position;
            for (int index = done; index < end; index++) {
                offsets[index + 1] = addExact(offsets[index], takeLength());
            }
            // A batch can span pages, and the guess at the rest saves a copy.
            if (offsets[end] > bytes.length - TextCopier.SLACK) {
                long rest = min((long) offsets[end] * (count - end) / end, limit);
                bytes = Arrays.copyOf(bytes, toIntExact(offsets[end] + rest + TextCopier.SLACK));
            }
            for (int index = done; index < end; index++) {
                int length = offsets[index + 1] - offsets[index];
                TextCopier.append(data, from + Integer.BYTES, bytes, offsets[index], length);
                from += Integer.BYTES + length;
            }
            row += end - done;
            done = end;
        }
        return new VariableWidthBlock(count, wrappedBuffer(bytes, 0, offsets[count]), offsets, Optional.empty());
    }

    private void seek(long wanted)
    {
        while (wanted >= pageEndRow) {
            if (!(pages.next() instanceof DataPageV1 page) || page.getValueEncoding() != ParquetEncoding.PLAIN || page.getValueCount() < 0) {
                throw new IllegalArgumentException("it has a kind of page that its footer does not list");
            }
            row = pageEndRow;
            pageEndRow += page.getValueCount();
            if (wanted < pageEndRow) {
                open(page);
            }
        }
        for (; row < wanted; row++) {
            takeLength();
        }
    }

    private void open(DataPageV1 page)
    {
        Slice content = decompress.apply(page);
        data = content.byteArray();
        position = content.byteArrayOffset();
        limit = position + content.length();
        if (hasDefinitionLevels) {
            checkArgument(page.getDefinitionLevelEncoding() == ParquetEncoding.RLE, "a page marks its nulls in an obsolete encoding");
            takeLength();
        }
    }

    /**
     * Moves past a length and that many bytes.
     */
    private int takeLength()
    {
        int length = position <= limit - Integer.BYTES ? (int) INTS.get(data, position) : -1;
        checkArgument(length >= 0 && length <= limit - position - Integer.BYTES, "a value runs past the end of its page");
        position += Integer.BYTES + length;
        return length;
    }

    long retainedBytes()
    {
        return sizeOf(data);
    }
}
