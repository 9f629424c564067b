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

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ImmutableSet;
import io.hudimor.reader.format.LibraryPage;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.parquet.DiskRange;
import io.trino.parquet.ParquetDataSource;
import io.trino.parquet.ParquetReaderOptions;
import io.trino.parquet.metadata.ColumnChunkMetadata;
import io.trino.parquet.reader.ChunkedInputStream;
import io.trino.parquet.reader.ParquetColumnChunkIterator;
import io.trino.spi.connector.SourcePage;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.EncodingStats;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;

import static com.google.common.collect.Iterables.getOnlyElement;
import static io.trino.memory.context.AggregatedMemoryContext.newSimpleAggregatedMemoryContext;
import static java.util.Objects.requireNonNull;

/**
 * The record keys of whole row groups, read beside the other columns. A merge by key reads them all, and Trino's reader
 * would make that most of its work. Only the layout that Hudi's writers give unique keys is read here.
 */
final class KeyColumn
{
    private final ColumnDescriptor column;
    private final Iterator<ColumnChunkMetadata> chunks;
    private final Optional<String> createdBy;
    private final ParquetDataSource source;
    private final ParquetReaderOptions options;

    private AggregatedMemoryContext memory = newSimpleAggregatedMemoryContext();
    private @Nullable PlainTexts texts;
    private long nextRow;
    private long chunkRows;

    KeyColumn(ColumnDescriptor column, List<ColumnChunkMetadata> chunks, Optional<String> createdBy, ParquetDataSource source, ParquetReaderOptions options)
    {
        this.column = column;
        this.chunks = chunks.iterator();
        this.createdBy = createdBy;
        this.source = source;
        this.options = options;
    }

    static boolean canRead(ColumnChunkMetadata chunk)
    {
        EncodingStats pages = chunk.getEncodingStats();
        return chunk.getPrimitiveType().getPrimitiveTypeName() == PrimitiveTypeName.BINARY &&
                pages != null && !pages.usesV2Pages() && !pages.hasDictionaryPages() && pages.getDataEncodings().equals(ImmutableSet.of(Encoding.PLAIN)) &&
                chunk.getStatistics() != null && chunk.getStatistics().getNumNulls() == 0;
    }

    /**
     * @param others the next rows of the other columns, which never span row groups
     */
    SourcePage prependTo(SourcePage others)
    {
        if (nextRow == chunkRows) {
            open(chunks.next());
        }
        PlainTexts keys = requireNonNull(texts);
        long first = nextRow;
        int count = others.getPositionCount();
        nextRow += count;
        return new LibraryPage(
                source.getId().toString(),
                1 + others.getChannelCount(),
                count,
                channel -> channel == 0 ? keys.read(first, count) : others.getBlock(channel - 1));
    }

    private void open(ColumnChunkMetadata chunk)
    {
        memory = newSimpleAggregatedMemoryContext();
        ChunkedInputStream input = getOnlyElement(source.planRead(ImmutableListMultimap.of(column, new DiskRange(chunk.getStartingPos(), chunk.getTotalSize())), memory).values());
        PageDecompressor decompressor = new PageDecompressor(source.getId());
        texts = new PlainTexts(
                new ParquetColumnChunkIterator(source.getId(), createdBy, column, chunk, input, null, Optional.empty(), options.getMaxPageReadSize().toBytes()),
                column.getMaxDefinitionLevel() > 0,
                page -> decompressor.decompress(chunk.getCodec().getParquetCompressionCodec(), page.getSlice(), page.getUncompressedSize()));
        nextRow = 0;
        chunkRows = chunk.getValueCount();
    }

    long retainedBytes()
    {
        return memory.getBytes() + (texts == null ? 0 : texts.retainedBytes());
    }
}
