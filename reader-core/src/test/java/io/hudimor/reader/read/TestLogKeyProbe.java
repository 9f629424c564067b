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
import io.airlift.slice.Slices;
import io.hudimor.reader.testing.HandmadeSlice;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import org.junit.jupiter.api.Test;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

import static io.hudimor.reader.read.UpdatedSlice.SCHEMA;
import static io.hudimor.reader.read.UpdatedSlice.VISIBLE;
import static io.hudimor.reader.testing.HandmadeLog.avroBlock;
import static io.hudimor.reader.testing.HandmadeSlice.cached;
import static io.hudimor.reader.testing.HandmadeSlice.finish;
import static io.hudimor.reader.testing.HandmadeSlice.newReaders;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * A slice whose base file is said to lack the wanted keys is merged only if its logs mention one. The slices are handmade.
 */
final class TestLogKeyProbe
{
    private final HandmadeSlice slice = new HandmadeSlice(SCHEMA, ImmutableMap.of()).withBase(UpdatedSlice.rows(4, "base"), 4);
    private final List<String> reads = new ArrayList<>();

    @Test
    void testOtherKeysLeaveTheBaseFileUnopened()
    {
        slice.withLog(1, avroBlock("101", SCHEMA, UpdatedSlice.rows(2, "new"), ImmutableMap.of()), avroBlock("102", SCHEMA, UpdatedSlice.rows(4, "uncommitted"), ImmutableMap.of()));
        assertThat(read(slice, "key3")).isEmpty();
        assertThat(reads).hasSize(1).allMatch(file -> file.contains(".log."));
    }

    @Test
    void testMentionedKeyMergesTheWholeSlice()
    {
        slice.withLog(1, avroBlock("101", SCHEMA, UpdatedSlice.rows(2, "new"), ImmutableMap.of()));
        assertThat(read(slice, "key1", "key3")).contains(ImmutableList.of(1L, "new"), ImmutableList.of(3L, "base")).doesNotContain(ImmutableList.of(1L, "base"));
    }

    @Test
    void testPartialUpdateMeetsItsBaseRow()
    {
        assertThat(read(UpdatedSlice.of(8, true), "key5")).contains(ImmutableList.of(5L, "new"));
    }

    private List<List<Object>> read(HandmadeSlice source, String... keys)
    {
        source.beforeEachRead(reads::add);
        Domain wanted = Domain.multipleValues(VARCHAR, Stream.of(keys).map(Slices::utf8Slice).toList());
        SliceScan scan = source.scan(VISIBLE, SlicePart.WHOLE, source.dataColumns(), TupleDomain.withColumnDomains(ImmutableMap.of(source.column(HandmadeSlice.KEY), wanted)), TupleDomain.all());
        try (SliceReader reader = newReaders(Path.of("unused")).openIfLogsMentionKeys(source.storage(), scan, cached())) {
            return finish(reader, scan.columns());
        }
    }
}
