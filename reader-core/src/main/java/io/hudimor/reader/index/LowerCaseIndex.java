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
package io.hudimor.reader.index;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import io.hudimor.reader.hfile.HFileReader;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * An expression index on {@code lower}, the one function whose results in Spark follow from those in Trino.
 */
final class LowerCaseIndex
{
    static final String PREFIX = "expr_index_";

    // Where Trino gives "i", Spark gives the first of these for a dotted capital I, and the second for a plain I in a Turkish locale.
    private static final List<String> OTHER_SPELLINGS_OF_I = ImmutableList.of("i\u0307", "\u0131");

    private LowerCaseIndex() {}

    static boolean isOne(IndexDefinition definition)
    {
        return definition.type().equals(SliceStats.COLUMN_STATS) && definition.function().equals("lower");
    }

    /**
     * Returns the values that Spark can have indexed for a row whose {@code lower} in Trino is one of these texts.
     */
    static Domain indexedValues(Set<String> texts)
    {
        List<Range> ranges = new ArrayList<>();
        for (String text : texts) {
            if (!CharMatcher.ascii().matchesAllOf(text)) {
                return Domain.all(VARCHAR);
            }
            ranges.add(Range.equal(VARCHAR, utf8Slice(text)));
            for (int index = text.indexOf('i'); index >= 0; index = text.indexOf('i', index + 1)) {
                for (String spelling : OTHER_SPELLINGS_OF_I) {
                    ranges.add(HFileReader.prefixRange(utf8Slice(text.substring(0, index) + spelling)));
                }
            }
        }
        return Domain.create(ValueSet.copyOfRanges(VARCHAR, ranges), false);
    }
}
