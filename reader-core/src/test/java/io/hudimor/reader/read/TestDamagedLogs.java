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
package io.hudimor.reader.read;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import io.hudimor.reader.log.LogBlock.Header;
import io.hudimor.reader.schema.AvroSchemas;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.testing.CorpusLogBlock;
import io.hudimor.reader.testing.HandmadeLog;
import io.hudimor.reader.testing.HandmadeLog.Delete;
import io.hudimor.reader.testing.HandmadeSlice;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.TupleDomain;
import org.apache.avro.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.hudimor.reader.error.HudiErrorCode.HUDI_CORRUPT_FILE;
import static io.hudimor.reader.schema.TrinoTypes.opaquePart;
import static io.hudimor.reader.testing.HandmadeLog.avroBlock;
import static io.hudimor.reader.testing.HandmadeLog.deleteBlock;
import static io.hudimor.reader.testing.HandmadeLog.rollbackBlock;
import static io.hudimor.reader.testing.HandmadeSlice.BASE_INSTANT;
import static io.hudimor.reader.testing.HandmadeSlice.cached;
import static io.hudimor.reader.testing.HandmadeSlice.completed;
import static io.hudimor.reader.testing.HandmadeSlice.newReaders;
import static io.hudimor.reader.testing.HandmadeSlice.row;
import static io.hudimor.reader.testing.Mutations.assertFailsCleanly;
import static io.hudimor.reader.testing.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Seeded damage to logs, read by the whole slice reader. Logs have no checksum, so damage can also give other rows.
 */
final class TestDamagedLogs
{
    private static final int ROUNDS = Integer.getInteger("hudimor.mutations", 1500);
    private static final Schema SCHEMA = HandmadeSlice.schema("ts long", "text string");

    @Test
    void testFraming()
    {
        List<Map<String, Object>> rows = ImmutableList.of(row(SCHEMA, "a", 1L, "first"), row(SCHEMA, "b", 2L, null));
        Map<Header, String> positions = HandmadeLog.positions(BASE_INSTANT, ImmutableList.of(0, 1));
        byte[] log = Bytes.concat(
                avroBlock("101", SCHEMA, rows, positions),
                deleteBlock("102", ImmutableList.of(new Delete("a", 3L), new Delete("b", 0)), positions),
                rollbackBlock("109", "102"),
                deleteBlock("103", ImmutableList.of(new Delete("c", 3L)), ImmutableMap.of(Header.COMPACTED_BLOCK_TIMES, "102")));
        HandmadeSlice slice = new HandmadeSlice(SCHEMA, ImmutableMap.of("hoodie.table.ordering.fields", "ts")).withBase(rows, 2);
        assertThat(assertFailsCleanly(log, 1, ROUNDS, bytes -> slice.withLog(1, bytes).read("101", "102", "103"))).isPositive();
    }

    @ParameterizedTest
    @ValueSource(strings = {"v9_types", "v9_avro_types", "v9_nested_row_writer"})
    void testAvroRecords(String table)
            throws IOException
    {
        CorpusLogBlock block = CorpusLogBlock.ofType(CorpusLogBlock.AVRO_TYPE, ImmutableList.of(table)).stream()
                .filter(candidate -> !candidate.file().contains(".hoodie"))
                .findFirst()
                .orElseThrow();
        String json = block.header().get(Header.SCHEMA.ordinal()).toStringUtf8();
        HandmadeSlice slice = new HandmadeSlice(AvroSchemas.parse(table, json).schema(), ImmutableMap.of());
        List<ScanColumn> columns = slice.dataColumns().stream().filter(column -> opaquePart(column.type()).isEmpty()).toList();
        int refused = assertFailsCleanly(block.content().getBytes(), 1, ROUNDS, bytes -> {
            slice.withLog(1, HandmadeLog.block(HandmadeLog.AVRO, "101", ImmutableMap.of(Header.SCHEMA, json), bytes));
            load(slice, slice.scan(completed("101"), SlicePart.WHOLE, columns, TupleDomain.all(), TupleDomain.all()));
        });
        assertThat(refused).isPositive();
    }

    @Test
    void testWrongRecordCount()
    {
        for (int count : new int[] {-1, 0, 1, 3, Integer.MAX_VALUE}) {
            byte[] content = Bytes.concat(Ints.toByteArray(3), Ints.toByteArray(count), new byte[] {0, 0, 0, 5, 2, 2, 'a', 0, 0, 0, 0, 0, 5, 2, 2, 'b', 0, 0});
            byte[] block = HandmadeLog.block(HandmadeLog.AVRO, "101", ImmutableMap.of(Header.SCHEMA, SCHEMA.toString()), content);
            assertRefused(HUDI_CORRUPT_FILE, () -> new HandmadeSlice(SCHEMA, ImmutableMap.of()).withLog(1, block).read("101"), ".log.1");
        }
    }

    private static void load(HandmadeSlice slice, SliceScan scan)
    {
        try (SliceReader reader = newReaders(Path.of("unused")).open(slice.storage(), scan, cached())) {
            while (!reader.isFinished()) {
                Optional.ofNullable(reader.nextPage()).ifPresent(SourcePage::getPage);
            }
        }
    }
}
