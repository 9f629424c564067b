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

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Iterators;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.parquet.DiskRange;
import io.trino.parquet.ParquetDataSource;
import io.trino.parquet.ParquetReaderOptions;
import io.trino.parquet.PrimitiveField;
import io.trino.parquet.metadata.ColumnChunkMetadata;
import io.trino.parquet.reader.ChunkedInputStream;
import io.trino.parquet.reader.ColumnReader;
import io.trino.parquet.reader.ColumnReaderFactory;
import io.trino.parquet.reader.PageReader;
import io.trino.parquet.reader.ParquetColumnChunkIterator;
import io.trino.spi.connector.SourcePage;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.joda.time.DateTimeZone;
import org.jspecify.annotations.Nullable;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;

import static com.google.common.collect.Iterables.getOnlyElement;
import static io.trino.memory.context.AggregatedMemoryContext.newSimpleAggregatedMemoryContext;
import static io.trino.parquet.ParquetReaderUtils.isOnlyDictionaryEncodingPages;
import static java.util.Objects.requireNonNull;

/**
 * The record keys of whole row groups, read beside the other columns. Gzip is Hudi's default, keys compress badly,
 * and a merge by key reads them all, so inflating them would be most of its work. Trino still decodes the values.
 */
final class GzipKeyColumn
{
    private final PrimitiveField field;
    private final Iterator<ColumnChunkMetadata> chunks;
    private final Optional<String> createdBy;
    private final ParquetDataSource source;
    private final ParquetReaderOptions options;
    private final GzipPages pages;

    private AggregatedMemoryContext memory = newSimpleAggregatedMemoryContext();
    private @Nullable ColumnReader reader;
    private long rowsLeft;

    GzipKeyColumn(PrimitiveField field, List<ColumnChunkMetadata> chunks, Optional<String> createdBy, ParquetDataSource source, ParquetReaderOptions options)
    {
        this.field = field;
        this.chunks = chunks.iterator();
        this.createdBy = createdBy;
        this.source = source;
        this.options = options;
        this.pages = new GzipPages(source.getId());
    }

    static boolean canRead(ColumnChunkMetadata chunk)
    {
        return chunk.getCodec() == CompressionCodecName.GZIP && chunk.getEncodingStats() != null && !chunk.getEncodingStats().usesV2Pages() && GzipPages.isAvailable();
    }

    /**
     * @param others the next rows of the other columns, which never span row groups
     */
    SourcePage prependTo(SourcePage others)
    {
        if (rowsLeft == 0) {
            open(chunks.next());
        }
        int count = others.getPositionCount();
        rowsLeft -= count;
        ColumnReader keys = requireNonNull(reader);
        keys.prepareNextRead(count);
        return new LibraryPage(
                source.getId().toString(),
                1 + others.getChannelCount(),
                count,
                channel -> channel == 0 ? keys.readPrimitive().getBlock() : others.getBlock(channel - 1));
    }

    private void open(ColumnChunkMetadata chunk)
    {
        memory = newSimpleAggregatedMemoryContext();
        ChunkedInputStream input = getOnlyElement(source.planRead(ImmutableListMultimap.of(field, new DiskRange(chunk.getStartingPos(), chunk.getTotalSize())), memory).values());
        ParquetColumnChunkIterator compressed = new ParquetColumnChunkIterator(
                source.getId(),
                createdBy,
                field.getDescriptor(),
                chunk,
                input,
                null,
                Optional.empty(),
                options.getMaxPageReadSize().toBytes());
        reader = new ColumnReaderFactory(DateTimeZone.UTC, options).create(field, memory);
        reader.setPageReader(
                new PageReader(
                        source.getId(),
                        CompressionCodec.UNCOMPRESSED,
                        Iterators.transform(compressed, pages::inflate),
                        isOnlyDictionaryEncodingPages(chunk),
                        chunk.getStatistics() != null && chunk.getStatistics().getNumNulls() == 0,
                        Optional.empty(),
                        chunk.getRowGroupOrdinal(),
                        chunk.getColumnOrdinal()),
                Optional.empty());
        rowsLeft = chunk.getValueCount();
    }

    long retainedBytes()
    {
        return memory.getBytes();
    }
}
