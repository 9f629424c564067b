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
package io.hudimor.reader.merge;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.hudimor.reader.merge.VersionOrder.Wins;
import io.hudimor.reader.table.TableProperties;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.List;
import java.util.function.IntFunction;

import static io.hudimor.reader.merge.VersionFlags.DELETE;
import static io.hudimor.reader.merge.VersionFlags.ENTRY;
import static io.hudimor.reader.merge.VersionFlags.NATURAL;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

final class TestVersionOrder
{
    // A row, a row marked as deleted, the same with no ordering value, an entry of a delete block, and a natural entry
    private static final List<Integer> KINDS = ImmutableList.of(0, DELETE, DELETE | NATURAL, DELETE | ENTRY, DELETE | ENTRY | NATURAL);

    /**
     * The columns after the payload are what is held: the base row, and then each of the kinds. A cell has a sign for each kind that
     * comes in: it wins always (Y), never (N), if higher (>), unless lower (+) or unless higher (-).
     */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                                            8 | OverwriteWithLatestAvroPayload       | YYYYY | YYYYY | YYYYY | YYYYY | YYYYY | YYYYY
                                            8 | HoodieAvroPayload                    | YYYYY | YYYYY | YYYYY | YYYYY | YYYYY | YYYYY
                                            8 | DefaultHoodieRecordPayload           | ++Y+Y | ++Y+Y | ++Y+Y | YYYNY | ++Y+Y | YYYNY
                                            8 | PartialUpdateAvroPayload             | +YYYY | +YYYY | +YYYY | YYYYY | +YYYY | YYYYY
                                            8 | FirstValueAvroPayload                | >+Y+Y | >+Y+Y | ++Y+Y | YYYNY | ++Y+Y | YYYNY
                                            8 | ReverseOrderHoodieRecordPayload      | --Y-Y | --Y-Y | --Y-Y | YYYYY | YYYNN | YYYNN
                                            6 | OverwriteWithLatestAvroPayload       | YYYYY | ++++Y | ++++Y | ++++Y | YYYYY | YYYYY
                                            6 | AWSDmsAvroPayload                    | YYYYY | ++++Y | ++++Y | ++++Y | YYYYY | YYYYY
                                            6 | HoodieAvroPayload                    | YYYYY | YYY+Y | YYY+Y | YYY+Y | YYYYY | YYYYY
                                            6 | DefaultHoodieRecordPayload           | +++YY | ++++Y | ++++Y | ++++Y | YYYYY | YYYYY
                                            6 | EventTimeAvroPayload                 | +++YY | ++++Y | ++++Y | ++++Y | YYYYY | YYYYY
                                            6 | PartialUpdateAvroPayload             | +++YY | ++++Y | ++++Y | ++++Y | YYYYY | YYYYY
                                            6 | FirstValueAvroPayload                | >>>YY | >>>+Y | >>>+Y | >>>+Y | YYYYY | YYYYY
                                            6 | debezium.PostgresDebeziumAvroPayload | +++YY | ++++Y | ++++Y | ++++Y | YYYYY | YYYYY
                                            6 | debezium.MySqlDebeziumAvroPayload    | >>>YY | ++++Y | ++++Y | ++++Y | YYYYY | YYYYY
                                            """)
    void testTruthTable(String version, String payload, String base, String row, String marked, String markedNatural, String entry, String naturalEntry)
    {
        VersionOrder order = new VersionOrder(MergeRules.of("table", new TableProperties(ImmutableMap.of(
                "hoodie.table.version", version,
                "hoodie.table.precombine.field", "ts",
                "hoodie.compaction.payload.class", "org.apache.hudi.common.model." + payload))));
        assertThat(signs(order::overBaseRow)).isEqualTo(base);
        assertThat(KINDS.stream().map(held -> signs(incoming -> order.overRecord(incoming, held)))).containsExactly(row, marked, markedNatural, entry, naturalEntry);
    }

    @ParameterizedTest
    @CsvSource({
            "ALWAYS, true, true, true, true, true, true",
            "NEVER, false, false, false, false, false, false",
            "IF_HIGHER, false, false, true, false, false, true",
            "UNLESS_LOWER, false, true, true, false, true, true",
            "UNLESS_HIGHER, true, true, false, true, true, true",
    })
    void testValues(Wins wins, boolean lower, boolean tied, boolean higher, boolean laterNull, boolean bothNull, boolean earlierNull)
    {
        assertThat(ImmutableList.of(wins.given(-1), wins.given(0), wins.given(1), wins.given(true, false), wins.given(true, true), wins.given(false, true)))
                .containsExactly(lower, tied, higher, laterNull, bothNull, earlierNull);
    }

    private static String signs(IntFunction<Wins> byIncoming)
    {
        return KINDS.stream()
                .map(incoming -> switch (byIncoming.apply(incoming)) {
                    case ALWAYS -> "Y";
                    case NEVER -> "N";
                    case IF_HIGHER -> ">";
                    case UNLESS_LOWER -> "+";
                    case UNLESS_HIGHER -> "-";
                })
                .collect(joining());
    }
}
