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

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Multiset;
import io.airlift.slice.Slice;
import io.hudimor.reader.error.HudiErrorCode;
import io.hudimor.reader.format.ColumnarFile.RowGroup;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.HudiType.Struct;
import io.hudimor.reader.schema.MetaColumns;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.testing.CorpusFiles;
import io.hudimor.reader.testing.HandmadeSlice;
import io.trino.spi.TrinoException;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.airlift.slice.Slices.wrappedBuffer;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_UNSUPPORTED_FILE;
import static io.hudimor.reader.schema.TrinoTypes.opaquePart;
import static io.hudimor.reader.testing.Refusals.assertRefused;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.lang.Math.min;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * The corpus has the Lance files that Hudi wrote. These handmade ones, from {@code files/write_files.py}, have what those lack.
 */
final class TestLanceFile
{
    private static final HandmadeFile PAGES = HandmadeFile.named("pages.lance");
    private static final int ROWS = 300;

    @Test
    void testAnyRangeOfRows()
    {
        Map<String, IntFunction<Object>> columns = ImmutableMap.of(
                "n", n -> n % 7 == 0 || (n >= 100 && n < 200) ? null : n,
                "flag", n -> n % 5 == 0 ? null : n % 3 == 0,
                "text", n -> n % 11 == 0 ? null : "t".repeat(n % 4) + n,
                "lists", n -> n % 6 == 0 ? null : IntStream.range(0, n % 4).mapToObj(copies -> Collections.nCopies(copies, n)).toList(),
                "pair", n -> ImmutableList.of(n, -n),
                "vector", n -> n % 9 == 0 ? null : ImmutableList.of((float) n, 0.5f));
        ColumnarFile file = PAGES.open();
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            int first = round == 0 ? 0 : random.nextInt(ROWS);
            RowGroup rows = new RowGroup(0, first, round == 0 ? ROWS : random.nextInt(1, ROWS - first + 1), 0);
            columns.forEach((name, value) -> assertThat(read(file, file.type().field(name).orElseThrow(), ImmutableList.of(rows), TupleDomain.all()))
                    .as("%s in %s", name, rows)
                    .isEqualTo(IntStream.range(rows.firstRow(), rows.endRow()).mapToObj(n -> String.valueOf(value.apply(n))).toList()));
        }
    }

    @Test
    void testOneFieldOfStruct()
    {
        assertThat(PAGES.read(new Field("pair", new Struct(ImmutableList.of(new Field("right", Scalar.STRING)))))).startsWith("[0]", "[-1]").hasSize(ROWS);
    }

    @Test
    void testKeyRangeAndBloomFilter()
    {
        ColumnarFile file = written("v9_lance_types").open();
        Field key = new Field(MetaColumns.RECORD_KEY, Scalar.STRING);
        Function<Range, List<String>> keys = range -> read(file, key, file.rowGroups(), TupleDomain.withColumnDomains(ImmutableMap.of(HandmadeFile.column(key), Domain.create(ValueSet.ofRanges(range), false))));
        assertThat(keys.apply(Range.equal(VARCHAR, utf8Slice("99")))).contains("99");
        assertThat(keys.apply(Range.greaterThanOrEqual(VARCHAR, utf8Slice("99")))).contains("99");
        assertThat(keys.apply(Range.greaterThan(VARCHAR, utf8Slice("99")))).isEmpty();
        assertThat(keys.apply(Range.equal(VARCHAR, utf8Slice("500")))).isEmpty();
    }

    @Test
    void testNativeLogs()
    {
        HandmadeSlice slice = new HandmadeSlice(HandmadeSlice.schema("n long"), ImmutableMap.of("hoodie.table.version", "10", "hoodie.record.merge.mode", "COMMIT_TIME_ORDERING"))
                .withBase("lance", HandmadeFile.named("base.lance").bytes().getBytes())
                .withLog("group_0-0-0_101_1.log.lance", HandmadeFile.named("native-data.lance").bytes().getBytes())
                .withLog("group_0-0-0_102_1.deletes.lance", HandmadeFile.named("native-deletes.lance").bytes().getBytes());
        assertThat(slice.read("101")).containsExactlyInAnyOrder("[1]", "[20]", "[3]", "[40]");
        assertThat(slice.read("101", "102")).containsExactlyInAnyOrder("[1]", "[20]", "[40]");
    }

    @Test
    void testRefusals()
    {
        assertRefused(HUDI_UNSUPPORTED_FILE, HandmadeFile.named("version-2.1.lance")::open, "version 2.1 of the Lance format");
        assertRefused(HUDI_UNSUPPORTED_FILE, () -> HandmadeFile.named("compressed.lance").read(new Field("text", Scalar.STRING)), "compressed with zstd");
        assertRefused(HUDI_UNSUPPORTED_FILE, new HandmadeFile("base.vortex", PAGES.bytes())::open, "the Vortex format");
    }

    @Test
    void testDamageGivesRowsOrOurError()
    {
        Random random = new Random(2);
        Multiset<String> outcomes = HashMultiset.create();
        for (HandmadeFile intact : ImmutableList.of(PAGES, written("v9_lance_types"), written("v9_lance_vector_blob"))) {
            int length = intact.bytes().length();
            for (int round = 0; round < Integer.getInteger("hudimor.mutations", 1_500); round++) {
                Slice bytes = intact.bytes().copy();
                for (int changes = random.nextInt(1, 4); changes > 0; changes--) {
                    // Most of what can mislead a reader is near the end.
                    bytes.setByte(length - 1 - random.nextInt(random.nextBoolean() ? length : min(length, 4_000)), random.nextBoolean() ? random.nextInt(256) : -1);
                }
                try {
                    ColumnarFile file = new HandmadeFile(intact.name(), bytes).open();
                    file.type().fields().stream().filter(field -> opaquePart(field.type()).isEmpty()).forEach(field -> loadAll(file, field));
                    outcomes.add("read");
                }
                catch (TrinoException e) {
                    assertThat(e).hasMessageContaining(intact.name());
                    outcomes.add(HudiErrorCode.of(e).orElseThrow().name());
                }
            }
        }
        assertThat(outcomes).contains("read", "HUDI_CORRUPT_FILE", "HUDI_UNSUPPORTED_FILE");
    }

    private static HandmadeFile written(String table)
    {
        Path file = CorpusFiles.filesUnder(CorpusFiles.copy(table, CorpusFiles.temporaryFolder())).stream().filter(path -> path.toString().endsWith(".lance")).findFirst().orElseThrow();
        try {
            return new HandmadeFile(table + ".lance", wrappedBuffer(Files.readAllBytes(file)));
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void loadAll(ColumnarFile file, Field field)
    {
        try (BatchReader reader = file.read(ImmutableList.of(field), file.rowGroups(), TupleDomain.all())) {
            for (RowBatch batch = reader.next(); batch != null; batch = reader.next()) {
                assertThat(batch.page().getBlock(0).copyRegion(0, batch.size()).getPositionCount()).isEqualTo(batch.size());
            }
        }
    }

    private static List<String> read(ColumnarFile file, Field field, List<RowGroup> rows, TupleDomain<ScanColumn> predicate)
    {
        return HandmadeFile.values(field, file.read(ImmutableList.of(field), rows, predicate));
    }
}
