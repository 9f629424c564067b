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

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.RangeSet;
import com.google.common.io.ByteStreams;
import com.google.common.io.CountingInputStream;
import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.parquet.ChunkReader;
import io.trino.parquet.DiskRange;
import io.trino.parquet.ParquetDataSource;
import io.trino.parquet.ParquetDataSourceId;
import io.trino.parquet.reader.ChunkedInputStream;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

import java.io.IOException;
import java.io.InputStream;
import java.util.AbstractCollection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

import static com.google.common.base.Preconditions.checkArgument;
import static java.lang.Integer.reverseBytes;

/**
 * Presents LZ4_RAW pages, which Trino's reader lacks, as LZ4 pages. Those hold the same block behind a frame of two lengths.
 * Offsets stay those of the file, so page indexes still work.
 *
 * @param chunks the offsets of the bytes of the LZ4_RAW column chunks
 */
record Lz4RawSource(ParquetDataSource file, RangeSet<Long> chunks)
        implements ParquetDataSource
{
    private static final int FRAME_BYTES = 2 * Integer.BYTES;
    private static final int USUAL_HEADER_BYTES = 256;

    @Override
    public ParquetDataSourceId getId()
    {
        return file.getId();
    }

    @Override
    public long getReadBytes()
    {
        return file.getReadBytes();
    }

    @Override
    public long getReadTimeNanos()
    {
        return file.getReadTimeNanos();
    }

    @Override
    public long getEstimatedSize()
    {
        return file.getEstimatedSize();
    }

    @Override
    public Slice readTail(int length)
            throws IOException
    {
        return file.readTail(length);
    }

    /**
     * Trino reads from a chunk in this way only to test a predicate against its first page, the dictionary.
     */
    @Override
    public Slice readFully(long position, int length)
            throws IOException
    {
        Slice bytes = file.readFully(position, length);
        return chunks.contains(position) ? frameNextPage(bytes.getInput(), length) : bytes;
    }

    @Override
    public <K> Map<K, ChunkedInputStream> planRead(ListMultimap<K, DiskRange> diskRanges, AggregatedMemoryContext memoryContext)
    {
        ImmutableMap.Builder<K, ChunkedInputStream> streams = ImmutableMap.builder();
        file.planRead(diskRanges, memoryContext).forEach((key, stream) -> {
            List<DiskRange> ranges = diskRanges.get(key);
            streams.put(key, chunks.contains(ranges.getFirst().offset()) ? new ChunkedInputStream(new FramedPages(stream, ranges)) : stream);
        });
        return streams.buildOrThrow();
    }

    @Override
    public void close()
            throws IOException
    {
        file.close();
    }

    private static Slice frameNextPage(InputStream input, long available)
            throws IOException
    {
        PageHeader header = Util.readPageHeader(input);
        int size = header.getCompressed_page_size();
        // A version 2 page keeps its levels outside the compressed block.
        DataPageHeaderV2 version2 = header.getData_page_header_v2();
        int levels = version2 == null ? 0 : version2.getRepetition_levels_byte_length() + version2.getDefinition_levels_byte_length();
        checkArgument(levels >= 0 && levels <= size && size <= available, "a page does not fit in its column chunk");
        boolean hasBlock = size > levels && (version2 == null || version2.isIs_compressed());

        DynamicSliceOutput page = new DynamicSliceOutput(USUAL_HEADER_BYTES + size);
        Util.writePageHeader(header.setCompressed_page_size(hasBlock ? size + FRAME_BYTES : size), page);
        long copied = ByteStreams.limit(input, levels).transferTo(page);
        if (hasBlock) {
            page.writeInt(reverseBytes(header.getUncompressed_page_size() - levels));
            page.writeInt(reverseBytes(size - levels));
        }
        copied += ByteStreams.limit(input, size - levels).transferTo(page);
        checkArgument(copied == size, "a page does not fit in its column chunk");
        return page.slice();
    }

    /**
     * The pages in some ranges of one column chunk. They are framed one at a time, and can be iterated once.
     */
    private static final class FramedPages
            extends AbstractCollection<ChunkReader>
    {
        private final ChunkedInputStream stored;
        private final CountingInputStream input;
        private final long offset;
        private final long length;
        private boolean closed;

        FramedPages(ChunkedInputStream stored, List<DiskRange> ranges)
        {
            this.stored = stored;
            this.input = new CountingInputStream(stored);
            this.offset = ranges.getFirst().offset();
            this.length = ranges.stream().mapToLong(DiskRange::length).sum();
        }

        @Override
        public Iterator<ChunkReader> iterator()
        {
            return new Iterator<>()
            {
                @Override
                public boolean hasNext()
                {
                    return !isEmpty();
                }

                @Override
                public ChunkReader next()
                {
                    return new FramedPage();
                }
            };
        }

        @Override
        public boolean isEmpty()
        {
            return closed || input.getCount() == length;
        }

        @Override
        public int size()
        {
            throw new UnsupportedOperationException("The number of pages is not known before they are read");
        }

        private final class FramedPage
                implements ChunkReader
        {
            private boolean wasRead;

            @Override
            public long getDiskOffset()
            {
                return offset;
            }

            @Override
            public Slice read()
                    throws IOException
            {
                wasRead = true;
                return frameNextPage(input, length - input.getCount());
            }

            @Override
            public void free()
            {
                // Only a stream that is being closed frees a page unread.
                if (!wasRead || isEmpty()) {
                    closed = true;
                    stored.close();
                }
            }
        }
    }
}
