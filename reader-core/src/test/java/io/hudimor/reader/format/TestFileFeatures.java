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

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import io.airlift.slice.Slice;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.HudiType.ListOf;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.MetaColumns;
import io.hudimor.reader.storage.FileBytes;
import io.trino.parquet.crypto.DecryptionKeyRetriever;
import io.trino.parquet.crypto.FileDecryptionProperties;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.VariantType;
import io.trino.spi.variant.Variant;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_CORRUPT_FILE;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_EXCEEDED_LIMIT;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_UNSUPPORTED_FILE;
import static io.hudimor.reader.testing.Refusals.assertRefused;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * An intact file is read or refused as unsupported, and never called damaged.
 */
final class TestFileFeatures
{
    private static final Field NUMBER = new Field("n", Scalar.LONG);
    private static final Field WORD = new Field("word", Scalar.STRING);
    private static final HandmadeFile LZ4_RAW = HandmadeFile.named("lz4-raw-v1.parquet");

    @ParameterizedTest
    @ValueSource(strings = {"lz4-raw-v1.parquet", "lz4-raw-v2.parquet"})
    void testLz4Raw(String name)
    {
        HandmadeFile file = HandmadeFile.named(name);
        assertThat(file.read(new Field(MetaColumns.RECORD_KEY, Scalar.STRING))).isEqualTo(IntStream.range(0, 1000).mapToObj(n -> "key" + n).toList());
        assertThat(file.read(NUMBER)).isEqualTo(IntStream.range(0, 1000).mapToObj(n -> n < 900 ? Integer.toString(n) : "null").toList());
        assertThat(file.read(new Field("pair", new ListOf(Scalar.INT)))).isEqualTo(IntStream.range(0, 1000).mapToObj(n -> n < 900 ? "[%s, null]".formatted(n) : "null").toList());
        // The column index leaves one page, and only the dictionary rules out the second row group
        assertThat(file.read(NUMBER, Range.equal(BIGINT, 250L))).isEqualTo(IntStream.range(200, 300).mapToObj(Integer::toString).toList());
        assertThat(file.read(WORD, Range.equal(VARCHAR, utf8Slice("m")))).isEqualTo(Collections.nCopies(250, "m"));
        // A condition that allows nulls is not tested row by row, so the whole first row group is left
        assertThat(file.read(WORD, Domain.singleValue(VARCHAR, utf8Slice("m"), true))).isEqualTo(IntStream.range(0, 500).mapToObj(n -> n % 2 == 1 ? "m" : n % 3 == 0 ? "a" : "z").toList());
    }

    @Test
    void testLz4RawReaderClosesEarly()
    {
        BatchReader reader = LZ4_RAW.as(NUMBER).readAll();
        assertThat(BIGINT.getLong(requireNonNull(reader.next()).page().getBlock(0), 0)).isZero();
        long whileOpen = reader.retainedBytes();
        reader.close();
        assertThat(reader.retainedBytes()).isLessThan(whileOpen);
    }

    @ParameterizedTest
    @ValueSource(ints = {17, 110})
    void testLargeFooter(int megabytes)
    {
        assertThat(LZ4_RAW.withMetadata("org.apache.hudi.bloomfilter", "A".repeat(megabytes << 20)).open().rowCount()).isEqualTo(1000);
    }

    @Test
    void testFooterLengthIsCheckedBeforeItIsRead()
    {
        Slice tail = LZ4_RAW.bytes().copy();
        tail.setInt(tail.length() - 8, 257 << 20);
        assertRefused(HUDI_CORRUPT_FILE, new HandmadeFile("short.parquet", tail)::open, "does not fit");

        FileBytes large = new FileBytes()
        {
            @Override
            public String name()
            {
                return "large.parquet";
            }

            @Override
            public long length()
            {
                return 300 << 20;
            }

            @Override
            public void read(long position, byte[] buffer, int offset, int length)
            {
                tail.getBytes(tail.length() - 8, buffer, offset + length - 8, 8);
            }

            @Override
            public boolean isInMemory()
            {
                return false;
            }
        };
        assertRefused(HUDI_EXCEEDED_LIMIT, () -> FileFormat.PARQUET.open(large, FormatOptions.DEFAULT), "large.parquet", "footer", "268435456");
    }

    @ParameterizedTest
    @CsvSource({"encrypted-footer.parquet, encryption", "plaintext-footer.parquet, encryption", "lzo.orc, LZO codec"})
    void testUnsupported(String name, String feature)
    {
        assertRefused(HUDI_UNSUPPORTED_FILE, HandmadeFile.named(name)::open, name, feature);
    }

    @ParameterizedTest
    @ValueSource(strings = {"encrypted-footer.parquet", "plaintext-footer.parquet"})
    void testEncryption(String name)
    {
        assertThat(decrypt(name, "not a secret key")).containsExactly("0");
        assertRefused(HUDI_UNSUPPORTED_FILE, () -> decrypt(name, "some other key !"), name, "cannot be decrypted");
    }

    private static List<String> decrypt(String name, String key)
    {
        DecryptionKeyRetriever keys = new DecryptionKeyRetriever()
        {
            @Override
            public Optional<byte[]> getColumnKey(ColumnPath column, Optional<byte[]> keyMetadata)
            {
                return getFooterKey(keyMetadata);
            }

            @Override
            public Optional<byte[]> getFooterKey(Optional<byte[]> keyMetadata)
            {
                return Optional.of(key.getBytes(UTF_8));
            }
        };
        FormatOptions options = FormatOptions.DEFAULT.decrypting(Optional.of(FileDecryptionProperties.builder().withKeyRetriever(keys).build()));
        ColumnarFile file = FileFormat.PARQUET.open(FileBytes.inMemory(name, HandmadeFile.named(name).bytes()), options);
        Field number = new Field("n", Scalar.INT);
        return HandmadeFile.values(number, file.read(ImmutableList.of(number), file.rowGroups(), TupleDomain.all()));
    }

    @Test
    void testShreddedVariants()
    {
        BlockBuilder all = VariantType.VARIANT.createBlockBuilder(null, 0);
        try (BatchReader reader = HandmadeFile.named("shredded.parquet").as(new Field("event", Scalar.VARIANT)).readAll()) {
            for (RowBatch batch = reader.next(); batch != null; batch = reader.next()) {
                all.appendBlockRange(batch.page().getBlock(0), 0, batch.size());
            }
        }
        Block events = all.build();
        assertThat(IntStream.range(0, 6).mapToObj(position -> ((Variant) VariantType.VARIANT.getObject(events, position)).toObject())).containsExactly(
                ImmutableMap.of("id", 1L, "price", new BigDecimal("-1.50"), "day", LocalDate.of(2024, 1, 5), "tags", Arrays.asList("a", null, true)),
                ImmutableMap.of("id", "n/a", "extra", true),
                Maps.asMap(ImmutableSet.of("price", "tags"), name -> name.equals("tags") ? ImmutableList.of() : null),
                ImmutableMap.of(),
                "n/a",
                null);
        assertThat(IntStream.range(0, events.getPositionCount()).filter(events::isNull)).containsExactly(6);
    }

    @Test
    void testUnsupportedParquetCodecs()
    {
        HandmadeFile brotli = LZ4_RAW.withFooter(footer -> footer.getRow_groups().getLast().getColumns().getLast().getMeta_data().setCodec(CompressionCodec.BROTLI));
        assertRefused(HUDI_UNSUPPORTED_FILE, brotli::open, "BROTLI");

        // The two files differ only in the codec's number
        Slice bytes = LZ4_RAW.withFooter(_ -> {}).bytes();
        int codec = IntStream.range(0, bytes.length()).filter(index -> bytes.getByte(index) != brotli.bytes().getByte(index)).findFirst().orElseThrow();
        bytes.setByte(codec, 100);
        assertRefused(HUDI_UNSUPPORTED_FILE, new HandmadeFile("future.parquet", bytes)::open, "unknown codec");
    }
}
