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
import com.google.common.collect.ImmutableSet;
import io.trino.parquet.Column;
import io.trino.parquet.DiskRange;
import io.trino.parquet.ParquetDataSourceId;
import io.trino.parquet.ParquetReaderOptions;
import io.trino.parquet.ParquetReaderUtils;
import io.trino.parquet.PrimitiveField;
import io.trino.parquet.metadata.ColumnChunkMetadata;
import io.trino.parquet.reader.ChunkedInputStream;
import io.trino.parquet.reader.ParquetColumnChunkIterator;
import io.trino.parquet.reader.RowGroupInfo;
import io.trino.spi.block.Block;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.type.Type;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

import static com.google.common.base.Preconditions.checkArgument;
import static io.airlift.slice.Slices.wrappedBuffer;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.lang.Math.max;
import static java.lang.Math.toIntExact;
import static java.util.Objects.requireNonNull;

/**
 * A top-level primitive column in some row groups, which the connector decodes itself. Unlike Trino's reader, it decodes only the rows that are
 * still selected, and reads nothing of a chunk whose statistics show that it has one value.
 */
final class FlatColumn
{
    @SuppressWarnings("deprecation") // Hudi's writers use the encodings of Parquet 1.
    private static final Set<Encoding> ENCODINGS = ImmutableSet.of(Encoding.PLAIN, Encoding.PLAIN_DICTIONARY, Encoding.RLE_DICTIONARY, Encoding.RLE, Encoding.BIT_PACKED);

    private final PrimitiveField field;
    private final List<Chunk> chunks;
    private final Optional<String> createdBy;
    private final ParquetDataSourceId file;
    private final ParquetReaderOptions options;
    private final PageDecompressor decompressor;
    private Map<DiskRange, ChunkedInputStream> inputs = ImmutableMap.of();
    private int index;
    private @Nullable FlatChunk open;

    private record Chunk(ColumnChunkMetadata metadata, int firstRow, int endRow, Optional<Block> onlyValue)
    {
        DiskRange range()
        {
            return new DiskRange(metadata.getStartingPos(), metadata.getTotalSize());
        }
    }

    private FlatColumn(PrimitiveField field, List<Chunk> chunks, Optional<String> createdBy, ParquetDataSourceId file, ParquetReaderOptions options)
    {
        this.field = field;
        this.chunks = chunks;
        this.createdBy = createdBy;
        this.file = file;
        this.options = options;
        this.decompressor = new PageDecompressor(file);
    }

    /**
     * Returns empty for a column whose type or encodings only Trino's reader decodes.
     */
    static Optional<FlatColumn> of(Column column, List<RowGroupInfo> rowGroups, Optional<String> createdBy, ParquetDataSourceId file, ParquetReaderOptions options)
            throws IOException
    {
        if (!(column.field() instanceof PrimitiveField field)
                || field.getDescriptor().getMaxRepetitionLevel() > 0
                || ValueSink.of(field.getDescriptor().getPrimitiveType(), field.getType(), false).isEmpty()) {
            return Optional.empty();
        }
        List<Chunk> chunks = new ArrayList<>();
        for (RowGroupInfo group : rowGroups) {
            ColumnChunkMetadata chunk = group.prunedBlockMetadata().getColumnChunkMetaData(field.getDescriptor());
            checkArgument(chunk.getValueCount() == group.prunedBlockMetadata().getRowCount(), "a column has more or fewer values than its row group has rows");
            if (!ENCODINGS.containsAll(chunk.getEncodings()) || mixesTextsWithIds(chunk)) {
                return Optional.empty();
            }
            Optional<Block> onlyValue = options.isIgnoreStatistics() ? Optional.empty() : onlyValue(chunk, field.getType());
            chunks.add(new Chunk(chunk, toIntExact(group.fileRowOffset()), toIntExact(group.fileRowOffset() + chunk.getValueCount()), onlyValue));
        }
        return Optional.of(new FlatColumn(field, chunks, createdBy, file, options));
    }

    /**
     * Returns the bytes that the column reads. They must be planned together with those of other columns, and passed to {@link #readFrom}.
     */
    Stream<DiskRange> ranges()
    {
        return chunks.stream().filter(chunk -> chunk.onlyValue().isEmpty()).map(Chunk::range);
    }

    void readFrom(Map<DiskRange, ChunkedInputStream> planned)
    {
        inputs = planned;
    }

    /**
     * Returns about how many bytes a decoded row takes, in the row group where it takes the most.
     */
    double bytesPerRow()
    {
        return chunks.stream().mapToDouble(chunk -> (double) chunk.metadata().getTotalUncompressedSize() / max(1, chunk.metadata().getValueCount())).max().orElse(0) + Long.BYTES;
    }

    /**
     * Frees the chunks that end before a row of the file.
     */
    void advanceTo(int row)
    {
        for (; index < chunks.size() && row >= chunks.get(index).endRow(); index++) {
            Optional.ofNullable(inputs.get(chunks.get(index).range())).ifPresent(ChunkedInputStream::close);
            open = null;
        }
    }

    /**
     * Reads rows of the chunk that the column has advanced to.
     *
     * @param offsets from the first row, ascending; or null for rows that follow one another
     */
    Block read(int firstRow, int @Nullable [] offsets, int count)
    {
        Chunk chunk = chunks.get(index);
        if (count == 0 || chunk.onlyValue().isPresent()) {
            return RunLengthEncodedBlock.create(chunk.onlyValue().orElseGet(field.getType()::createNullBlock), count);
        }
        if (open == null) {
            open = open(chunk);
        }
        return open.read(firstRow - chunk.firstRow(), offsets, count);
    }

    long retainedBytes()
    {
        return decompressor.retainedBytes() + (open == null ? 0 : open.retainedBytes());
    }

    private FlatChunk open(Chunk chunk)
    {
        ColumnChunkMetadata metadata = chunk.metadata();
        ColumnDescriptor column = field.getDescriptor();
        return new FlatChunk(
                new ParquetColumnChunkIterator(file, createdBy, column, metadata, requireNonNull(inputs.get(chunk.range())), null, Optional.empty(), options.getMaxPageReadSize().toBytes()),
                metadata.getCodec().getParquetCompressionCodec(),
                decompressor,
                ValueSink.of(column.getPrimitiveType(), field.getType(), ParquetReaderUtils.isOnlyDictionaryEncodingPages(metadata)).orElseThrow(),
                column.getMaxDefinitionLevel() > 0,
                metadata.getStatistics() == null || metadata.getStatistics().getNumNulls() != 0,
                options.isVectorizedDecodingEnabled());
    }

    /**
     * The ids of such a chunk would have to be expanded to texts, and its size says nothing of theirs. Trino's reader adapts its batches to them.
     */
    private static boolean mixesTextsWithIds(ColumnChunkMetadata chunk)
    {
        return chunk.getType() == PrimitiveTypeName.BINARY && chunk.getEncodings().stream().anyMatch(Encoding::usesDictionary) && !ParquetReaderUtils.isOnlyDictionaryEncodingPages(chunk);
    }

    /**
     * Equal bounds prove the value, even of a text: a writer that shortens bounds makes them differ. Those of floats leave out NaN, and prove nothing.
     */
    private static Optional<Block> onlyValue(ColumnChunkMetadata chunk, Type type)
    {
        Statistics<?> statistics = chunk.getStatistics();
        if (statistics == null || !statistics.hasNonNullValue() || statistics.getNumNulls() != 0 || !statistics.genericGetMin().equals(statistics.genericGetMax())) {
            return Optional.empty();
        }
        return switch (statistics.genericGetMin()) {
            case Integer value -> Optional.of(writeNativeValue(type, (long) value));
            case Long value -> Optional.of(writeNativeValue(type, value));
            case Binary value when type.equals(VARCHAR) -> Optional.of(writeNativeValue(type, wrappedBuffer(value.getBytes())));
            default -> Optional.empty();
        };
    }
}
