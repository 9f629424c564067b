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
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Bytes;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.airlift.units.DataSize;
import io.hudimor.reader.format.BatchReader;
import io.hudimor.reader.format.ColumnarFile;
import io.hudimor.reader.format.FormatOptions;
import io.hudimor.reader.format.RowBatch;
import io.hudimor.reader.hfile.HFileBlockCache;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.storage.FileBytes;
import io.trino.parquet.Column;
import io.trino.parquet.ParquetDataSource;
import io.trino.parquet.ParquetDataSourceId;
import io.trino.parquet.ParquetReaderOptions;
import io.trino.parquet.ParquetTypeUtils;
import io.trino.parquet.metadata.BlockMetadata;
import io.trino.parquet.metadata.ParquetMetadata;
import io.trino.parquet.metadata.PrunedBlockMetadata;
import io.trino.parquet.reader.MetadataReader;
import io.trino.parquet.reader.ParquetReader;
import io.trino.parquet.reader.RowGroupInfo;
import io.trino.parquet.writer.ParquetSchemaConverter;
import io.trino.parquet.writer.ParquetWriter;
import io.trino.parquet.writer.ParquetWriterOptions;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.BooleanType;
import io.trino.spi.type.DateType;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.RealType;
import io.trino.spi.type.Type;
import io.trino.spi.type.VarbinaryType;
import io.trino.spi.type.VarcharType;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.schema.MessageType;
import org.joda.time.DateTimeZone;
import org.junit.jupiter.api.Test;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.airlift.slice.Slices.wrappedBuffer;
import static io.trino.memory.context.AggregatedMemoryContext.newSimpleAggregatedMemoryContext;
import static io.trino.parquet.ParquetTypeUtils.constructField;
import static io.trino.parquet.ParquetTypeUtils.getColumnIO;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.DecimalType.createDecimalType;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.lang.Math.floorMod;
import static java.lang.Math.min;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/**
 * Compares the connector's own decoding with Trino's, on random files from Trino's writer. The corpus has the files of Hudi's writers.
 */
final class TestFlatColumn
{
    private static final List<Type> TYPES = ImmutableList.of(
            BIGINT, INTEGER, DateType.DATE, DoubleType.DOUBLE, REAL, VARCHAR, VARBINARY, BooleanType.BOOLEAN, createDecimalType(7, 2), createDecimalType(12, 2), createDecimalType(18, 0));
    private static final List<CompressionCodec> CODECS =
            ImmutableList.of(CompressionCodec.GZIP, CompressionCodec.ZSTD, CompressionCodec.SNAPPY, CompressionCodec.UNCOMPRESSED);

    @Test
    void testRandomFilesSelectionsAndFilters()
            throws IOException
    {
        for (int seed = 0; seed < 150; seed++) {
            Random random = new Random(seed);
            List<Type> types = Stream.generate(() -> pick(random, TYPES)).limit(random.nextInt(1, 5)).toList();
            Slice content = write(random, types, pick(random, CODECS));
            List<List<Object>> expected = readWithTrino(content, types);

            ParquetReaderOptions options = ParquetReaderOptions.builder().withMaxReadBlockRowCount(random.nextInt(1, 700)).withVectorizedDecodingEnabled(random.nextBoolean()).build();
            ColumnarFile file = ParquetFile.open(FileBytes.inMemory("seed " + seed, content), new FormatOptions(options, HFileBlockCache.disabled()));
            Domain wanted = domain(random, types.getFirst(), expected);
            Field first = file.type().fields().getFirst();
            BitSet returned = new BitSet();
            try (BatchReader reader = file.read(file.type().fields(), file.rowGroups(), TupleDomain.withColumnDomains(ImmutableMap.of(new ScanColumn(first.name(), first.type()), wanted)))) {
                for (RowBatch batch = reader.next(); batch != null; batch = reader.next()) {
                    IntStream.range(0, batch.size()).map(batch::row).forEach(returned::set);
                    assertSomeColumns(random, batch, types, expected, seed);
                }
            }
            assertThat(IntStream.range(0, expected.size()).filter(row -> !returned.get(row) && wanted.includesNullableValue(expected.get(row).getFirst()))).as("seed %s", seed).isEmpty();
        }
    }

    @Test
    void testDamagedPages()
            throws IOException
    {
        int refused = 0;
        for (int seed = 0; seed < 400; seed++) {
            Random random = new Random(seed);
            Slice content = write(random, ImmutableList.of(pick(random, TYPES)), pick(random, CODECS));
            int pagesEnd = content.length() - content.getInt(content.length() - 8) - 8;
            content.setByte(random.nextInt(4, random.nextBoolean() ? min(60, pagesEnd) : pagesEnd), random.nextInt());
            try (BatchReader reader = readAll(content)) {
                for (RowBatch batch = reader.next(); batch != null; batch = reader.next()) {
                    batch.page().getBlock(0).copyRegion(0, batch.size());
                }
            }
            catch (TrinoException e) {
                assertThat(e).hasMessageContaining("damaged.parquet");
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(100);
    }

    @Test
    void testGzipMembersAndChecksum()
            throws IOException
    {
        PageDecompressor decompressor = new PageDecompressor(new ParquetDataSourceId("handmade"));
        ByteArrayOutputStream stored = new ByteArrayOutputStream();
        try (OutputStream output = new GZIPOutputStream(stored)) {
            output.write(utf8Slice("abc").getBytes());
        }
        byte[] member = stored.toByteArray();
        assertThat(decompressor.decompress(CompressionCodec.GZIP, wrappedBuffer(Bytes.concat(member, member)), 6)).isEqualTo(utf8Slice("abcabc"));
        member[member.length - 8] ^= 1;
        assertThatThrownBy(() -> decompressor.decompress(CompressionCodec.GZIP, wrappedBuffer(member), 3)).hasMessageMatching(".*(checksum|Corrupt GZIP trailer)");
    }

    @Test
    void testPageWithFewerValuesThanItCounts()
    {
        for (ValueSink sink : ImmutableList.of(new TextSink(false), new IntSink(), new LongSink(LongSink.Layout.BIG_ENDIAN, 3))) {
            // The bytes behind the page stand for what an earlier page left in the buffer.
            sink.openPlain(Slices.allocate(64).slice(0, 5));
            sink.start(2);
            assertThatThrownBy(() -> sink.addPlain(2, null, 2)).hasMessage("a value runs past the end of its page");
        }
    }

    private static BatchReader readAll(Slice content)
    {
        ColumnarFile file = ParquetFile.open(FileBytes.inMemory("damaged.parquet", content), FormatOptions.DEFAULT);
        return file.read(file.type().fields(), file.rowGroups(), TupleDomain.all());
    }

    /**
     * Drops random rows between the loads of columns, and leaves some columns unloaded.
     */
    private static void assertSomeColumns(Random random, RowBatch batch, List<Type> types, List<List<Object>> expected, int seed)
    {
        for (int step = random.nextInt(2 * types.size()); step > 0; step--) {
            double share = pick(random, ImmutableList.of(1.0, 1.0, 0.9, 0.3, 0.01));
            batch.retain(batch.positionsWhere(_ -> random.nextDouble() < share));
            int channel = random.nextInt(types.size());
            Block block = batch.page().getBlock(channel);
            assertThat(IntStream.range(0, block.getPositionCount()).mapToObj(position -> readNativeValue(types.get(channel), block, position)).toList())
                    .as("seed %s", seed)
                    .isEqualTo(IntStream.range(0, batch.size()).mapToObj(position -> expected.get(batch.row(position)).get(channel)).toList());
        }
    }

    private static Domain domain(Random random, Type type, List<List<Object>> rows)
    {
        Object value = pick(random, rows).getFirst();
        if (value == null || random.nextInt(3) == 0 || type.equals(VARBINARY)) {
            return Domain.all(type);
        }
        return Domain.create(ValueSet.ofRanges(pick(random, ImmutableList.of(Range.equal(type, value), Range.lessThanOrEqual(type, value), Range.greaterThanOrEqual(type, value)))), random.nextInt(5) == 0);
    }

    private static Slice write(Random random, List<Type> types, CompressionCodec codec)
            throws IOException
    {
        int rows = random.nextInt(1, 3000);
        ParquetSchemaConverter schema = new ParquetSchemaConverter(types, IntStream.range(0, types.size()).mapToObj(index -> "c" + index).toList(), random.nextBoolean(), false);
        ParquetWriterOptions options = ParquetWriterOptions.builder()
                .setMaxRowGroupRowCount(random.nextInt(200, 3000))
                .setMaxPageValueCount(random.nextInt(20, 500))
                .setBatchSize(20)
                .setMaxPageSize(DataSize.ofBytes(random.nextInt(300, 20_000)))
                .build();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ParquetWriter writer = new ParquetWriter(bytes, schema.getMessageType(), schema.getPrimitiveTypes(), options, codec, "test", Optional.of(DateTimeZone.UTC), Optional.empty())) {
            writer.write(new Page(rows, types.stream().map(type -> column(random, type, rows)).toArray(Block[]::new)));
        }
        return wrappedBuffer(bytes.toByteArray());
    }

    private static Block column(Random random, Type type, int rows)
    {
        double nulls = pick(random, ImmutableList.of(0.0, 0.0, 0.001, 0.3, 0.99, 1.0));
        // The values get more varied halfway, so that a writer gives up its dictionary inside a chunk.
        List<Integer> distinct = ImmutableList.of(pick(random, ImmutableList.of(1, 5, 1_000_000)), pick(random, ImmutableList.of(1, 5, 1_000_000)));
        BlockBuilder values = type.createBlockBuilder(null, rows);
        for (int row = 0; row < rows; row++) {
            long number = random.nextInt(distinct.get(2 * row / rows)) - 2;
            Object value = switch (type) {
                case VarcharType _, VarbinaryType _ -> utf8Slice(Long.toString(number).repeat((int) floorMod(number, 12)));
                case DoubleType _ -> number / 3.0;
                case RealType _ -> (long) Float.floatToIntBits(number / 3f);
                case BooleanType _ -> number % 2 == 0;
                default -> number;
            };
            writeNativeValue(type, values, random.nextDouble() < nulls ? null : value);
        }
        return values.build();
    }

    private static List<List<Object>> readWithTrino(Slice content, List<Type> types)
            throws IOException
    {
        ParquetReaderOptions options = ParquetReaderOptions.defaultOptions();
        ParquetDataSource source = new ParquetSource("expected", content.length(), () -> FileBytes.inMemory("expected", content), options);
        ParquetMetadata footer = MetadataReader.readFooter(source, Optional.empty());
        MessageType schema = footer.getFileMetaData().getSchema();
        MessageColumnIO stored = getColumnIO(schema, schema);
        List<Column> columns = IntStream.range(0, types.size()).mapToObj(index -> new Column("c" + index, constructField(types.get(index), stored.getChild(index)).orElseThrow())).toList();
        List<RowGroupInfo> groups = new ArrayList<>();
        for (BlockMetadata block : footer.getBlocks()) {
            groups.add(new RowGroupInfo(PrunedBlockMetadata.createPrunedColumnsMetadata(block, source.getId(), ParquetTypeUtils.getDescriptors(schema, schema)), block.fileRowCountOffset(), Optional.empty()));
        }
        List<List<Object>> rows = new ArrayList<>();
        try (ParquetReader reader = new ParquetReader(
                Optional.empty(), columns, false, groups, source, DateTimeZone.UTC, newSimpleAggregatedMemoryContext(), options, RuntimeException::new, Optional.empty(), Optional.empty(), Optional.empty())) {
            for (SourcePage next = reader.nextPage(); next != null; next = reader.nextPage()) {
                Page page = next.getPage();
                IntStream.range(0, page.getPositionCount()).forEach(position ->
                        rows.add(IntStream.range(0, types.size()).mapToObj(channel -> readNativeValue(types.get(channel), page.getBlock(channel), position)).toList()));
            }
        }
        return rows;
    }

    private static <T> T pick(Random random, List<T> choices)
    {
        return choices.get(random.nextInt(choices.size()));
    }
}
