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
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Lists;
import io.hudimor.reader.log.LogBlock.Header;
import io.hudimor.reader.testing.HandmadeSlice;
import io.hudimor.reader.timeline.VisibleInstants;
import org.apache.avro.Schema;

import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;

import static io.hudimor.reader.testing.HandmadeLog.avroBlock;
import static io.hudimor.reader.testing.HandmadeSlice.completed;
import static io.hudimor.reader.testing.HandmadeSlice.row;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * A handmade slice whose every row is updated once, in one log of several blocks.
 */
final class UpdatedSlice
{
    static final Schema SCHEMA = HandmadeSlice.schema("id long", "text string");
    static final VisibleInstants VISIBLE = completed("101");

    private static final int BLOCKS = 4;

    private UpdatedSlice() {}

    /**
     * @param partial whether the updates are partial, so that rows have to be combined
     */
    static HandmadeSlice of(int rows, boolean partial)
    {
        Schema logged = partial ? HandmadeSlice.schema("text string") : SCHEMA;
        return new HandmadeSlice(SCHEMA, ImmutableMap.of())
                .withBase(rows(rows, "old"), rows / BLOCKS)
                .withLog(1, Lists.partition(rows(rows, "new"), rows / BLOCKS).stream()
                        .map(block -> avroBlock("101", logged, block, ImmutableMap.of(Header.IS_PARTIAL, Boolean.toString(partial))))
                        .toArray(byte[][]::new));
    }

    static List<Map<String, Object>> rows(int count, String text)
    {
        return LongStream.range(0, count).mapToObj(id -> row(SCHEMA, "key" + id, id, text)).toList();
    }

    static void assertUpdated(List<List<Object>> rows, int count)
    {
        assertThat(ImmutableMultiset.copyOf(rows)).isEqualTo(ImmutableMultiset.copyOf(LongStream.range(0, count).mapToObj(id -> ImmutableList.of(id, "new")).toList()));
    }
}
