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
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.testing.HandmadeSlice;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

import static io.airlift.slice.Slices.utf8Slice;
import static io.hudimor.reader.read.UpdatedSlice.SCHEMA;
import static io.hudimor.reader.read.UpdatedSlice.VISIBLE;
import static io.hudimor.reader.testing.HandmadeLog.avroBlock;
import static io.hudimor.reader.testing.HandmadeLog.parquetBlock;
import static io.hudimor.reader.testing.HandmadeLog.rollbackBlock;
import static io.hudimor.reader.testing.HandmadeSlice.UNLIMITED;
import static io.hudimor.reader.testing.HandmadeSlice.cached;
import static io.hudimor.reader.testing.HandmadeSlice.completed;
import static io.hudimor.reader.testing.HandmadeSlice.newReaders;
import static io.hudimor.reader.testing.HandmadeSlice.options;
import static io.hudimor.reader.testing.HandmadeSlice.row;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * The cache saves reads, and never outlives what it was made from. The slices are handmade.
 */
final class TestMergeCache
{
    private final SliceReaders readers = newReaders(Path.of("unused"));
    private final HandmadeSlice slice = new HandmadeSlice(SCHEMA, ImmutableMap.of("hoodie.table.version", "6")).withBase(UpdatedSlice.rows(1, "base"), 1);
    private final List<String> reads = new ArrayList<>();

    @Test
    void testNewLogAndLogThatGrew()
    {
        slice.withLog(1, update("101", "one"));
        assertText("one", "101", "102", "103");
        slice.withLog(1, update("101", "one"), update("102", "two"));
        assertText("two", "101", "102", "103");
        slice.withLog(2, update("103", "three"));
        assertText("three", "101", "102", "103");
        slice.withLog(3, rollbackBlock("104", "103"));
        assertText("two", "101", "102", "103");
    }

    @Test
    void testSameFilesUnderAnotherTimeline()
    {
        slice.withLog(1, update("101", "one"), update("102", "two"));
        assertText("one", "101");
        assertText("two", "101", "102");
        assertText("one", "101");
        assertText("base");
    }

    @Test
    void testFilesWrittenAgainWithSameNameAndLength()
    {
        slice.withLog(1, update("101", "one"));
        assertText("one", "101");
        slice.withLog(1, update("101", "uno"));
        assertText("uno", "101");
        slice.withBase(ImmutableList.of(row(SCHEMA, "key1", 1L, "base")), 1);
        assertThat(slice.read(readers, slice.scan(completed("101")), cached())).hasSize(2);
    }

    @Test
    void testPredicateDoesNotPruneCachedRows()
    {
        slice.withLog(1, parquetBlock("101", SCHEMA, UpdatedSlice.rows(1, "one"), ImmutableMap.of()));
        TupleDomain<ScanColumn> predicate = TupleDomain.withColumnDomains(ImmutableMap.of(slice.column("text"), Domain.singleValue(VARCHAR, utf8Slice("two"))));
        slice.read(readers, slice.scan(VISIBLE, SlicePart.WHOLE, slice.dataColumns(), predicate, TupleDomain.all()), cached());
        assertText("one", "101");
    }

    @Test
    void testOnlyCachedReadsSkipLogs()
    {
        slice.withLog(1, update("101", "one")).beforeEachRead(reads::add);
        for (int round = 0; round < 2; round++) {
            slice.read(readers, slice.scan(VISIBLE), options(true, UNLIMITED, UNLIMITED, false));
            // A commit to other slices changes nothing here
            slice.read(readers, slice.scan(completed("101", "20" + round)), cached());
        }
        assertThat(reads).filteredOn(file -> file.contains(".log.")).hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void testRepeatedCountReadsNoLog(boolean partial)
    {
        HandmadeSlice updated = UpdatedSlice.of(8, partial);
        SliceScan count = updated.scan(VISIBLE, SlicePart.WHOLE, ImmutableList.of(), TupleDomain.all(), TupleDomain.all());
        assertThat(updated.read(readers, count, cached())).hasSize(8);
        updated.beforeEachRead(reads::add);
        assertThat(updated.read(readers, count, cached())).hasSize(8);
        assertThat(reads).noneMatch(file -> file.contains(".log."));
    }

    private void assertText(String expected, String... instants)
    {
        for (int round = 0; round < 2; round++) {
            assertThat(slice.read(readers, slice.scan(completed(instants)), cached())).containsExactly(ImmutableList.of(0L, expected));
        }
    }

    private static byte[] update(String instant, String text)
    {
        return avroBlock(instant, SCHEMA, UpdatedSlice.rows(1, text), ImmutableMap.of());
    }
}
