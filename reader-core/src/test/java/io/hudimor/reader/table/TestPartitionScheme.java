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
package io.hudimor.reader.table;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.ScalarConversions;
import io.hudimor.reader.schema.ScanColumn;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;

import static io.airlift.slice.Slices.utf8Slice;
import static io.hudimor.reader.schema.TrinoTypes.trinoType;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Arrays.asList;
import static org.assertj.core.api.Assertions.assertThat;

final class TestPartitionScheme
{
    private static final String HIVE_STYLE = "hoodie.datasource.write.hive_style_partitioning";
    private static final HudiType.Struct SCHEMA = new HudiType.Struct(ImmutableList.of(
            new Field("a", Scalar.STRING),
            new Field("b", Scalar.STRING),
            new Field("n", Scalar.INT),
            new Field("day", Scalar.DATE)));

    @ParameterizedTest
    @CsvSource(nullValues = "null", textBlock =
            """
            a,   open,                       open,         open
            a,   open,                       paid,         open
            a,   open,                       null,         open
            a,   a=open,                     paid,         open
            a,   __HIVE_DEFAULT_PARTITION__, paid,         null
            a,   __HIVE_DEFAULT_PARTITION__, '',           ''
            a,   a%2Fb,                      a/b,          a/b
            a,   a=S%C3%A3o+Paulo,           São Paulo,    São Paulo
            a,   a+b,                        a+b,          a+b
            a,   100%,                       other,        100%
            a,   docs,                       docs/,        docs/
            a,   docs,                       /docs,        /docs
            a,   docs,                       docs/other,   docs
            a,   http:/host/x,               http://host/x/, http://host/x/
            a,   2024/01/05,                 2024-01-05,   2024-01-05
            a,   2024/01/05,                 2024/01/05,   2024/01/05
            day, 2024/01/05,                 2024-01-06,   2024-01-05
            day, 20240105,                   2024-01-05,   2024-01-05
            day, 19700102,                   null,         null
            day, 19723,                      2024-01-01,   2024-01-01
            n,   007,                        8,            7
            """)
    void testShownValue(String field, String partition, String stored, String shown)
    {
        Object value = shown(scheme(field, false), partition, field, stored);
        assertThat(value == null ? null : value.toString()).isEqualTo(shown);
    }

    @Test
    void testDerivedFoldersLeaveValuesAlone()
    {
        PartitionScheme scheme = scheme("a:TIMESTAMP", false);
        assertThat(shown(scheme, "20240105", "a", "2024-01-05 10:00")).isEqualTo("2024-01-05 10:00");
        assertThat(filter(scheme, "a", Range.equal(VARCHAR, utf8Slice("2024-01-05 10:00")))).accepts("20240105");
    }

    @Test
    void testRangesOfTextPrune()
    {
        for (boolean hiveStyle : new boolean[] {true, false}) {
            String prefix = hiveStyle ? "a=" : "";
            assertThat(filter(scheme("a", hiveStyle), "a", Range.greaterThanOrEqual(VARCHAR, utf8Slice("2024-01-10")))).accepts(prefix + "2024-01-10").rejects(prefix + "2024-01-09");
            assertThat(filter(scheme("a", hiveStyle), "a", Range.lessThan(VARCHAR, utf8Slice("2024-01-10")))).accepts(prefix + "2024-01-09").rejects(prefix + "2024-01-10");
        }
    }

    @Test
    void testLevelsPruneOnTheWayDown()
    {
        PartitionFilter filter = filter(scheme("a,b,n", true), "b", Range.equal(VARCHAR, utf8Slice("x/y")));
        assertThat((Predicate<String>) filter::mayMatchBelow).accepts("", "a=1", "a=1/2", "a=1/b=x", "a=1/2/b=x/y/n=3").rejects("a=1/b=z", "a=1/2/b=z/y");
        assertThat(filter).accepts("a=1/2/b=x/y/n=3").rejects("a=1/b=x/n=3");
    }

    /**
     * Whatever a row stores, and however its path is made up, no folder on the way to it is pruned by the value that it shows.
     */
    @Test
    void testPruningKeepsEveryShownValue()
    {
        List<String> pieces = ImmutableList.of("x", "y", "x-y", "7", "2024", "01", "2024-01-05", "19700101", "x%2Fy", "default", "__HIVE_DEFAULT_PARTITION__");
        Map<String, List<String>> values = ImmutableMap.of("n", asList("7", "1", null), "day", asList("2024-01-05", "1970-01-01", null));
        List<String> texts = asList("x", "y", "x/", "/x", "x//y", "x/y", "x-y", "y/7", "2024-01", "2024/01", "", null);
        Random random = new Random(1);
        for (int trial = 0; trial < 20_000; trial++) {
            List<String> fields = new ArrayList<>(ImmutableList.of("a", "b", "n", "day"));
            Collections.shuffle(fields, random);
            fields = fields.subList(0, random.nextInt(1, 4));
            boolean named = random.nextBoolean();
            List<String> levels = new ArrayList<>();
            for (String field : fields) {
                for (int level = 0; level == 0 || random.nextInt(4) == 0; level++) {
                    levels.add((named && level == 0 ? field + "=" : "") + pieces.get(random.nextInt(pieces.size())));
                }
            }
            PartitionScheme scheme = scheme(String.join(",", fields), named && random.nextBoolean());
            String field = fields.get(random.nextInt(fields.size()));
            List<String> stored = values.getOrDefault(field, texts);
            ScanColumn column = SCHEMA.column(field).orElseThrow();
            Object shown = readNativeValue(trinoType(column.type()), show(scheme, String.join("/", levels), column, stored.get(random.nextInt(stored.size()))), 0);
            Domain wanted = shown == null ? Domain.onlyNull(trinoType(column.type())) : Domain.singleValue(trinoType(column.type()), shown);
            PartitionFilter filter = PartitionFilter.of(scheme, TupleDomain.withColumnDomains(ImmutableMap.of(column, wanted)));
            assertThat(filter).as("trial %s", trial).accepts(String.join("/", levels));
            for (int depth = 0; depth <= levels.size(); depth++) {
                assertThat(filter.mayMatchBelow(String.join("/", levels.subList(0, depth)))).as("trial %s: %s in %s of %s", trial, field, levels, fields).isTrue();
            }
        }
    }

    private static PartitionScheme scheme(String fields, boolean hiveStyle)
    {
        Map<String, String> properties = ImmutableMap.of("hoodie.table.partition.fields", fields, "hoodie.table.keygenerator.type", "COMPLEX", HIVE_STYLE, Boolean.toString(hiveStyle));
        return new PartitionScheme(new TableProperties(properties), SCHEMA);
    }

    private static PartitionFilter filter(PartitionScheme scheme, String field, Range range)
    {
        return PartitionFilter.of(scheme, TupleDomain.withColumnDomains(ImmutableMap.of(SCHEMA.column(field).orElseThrow(), Domain.create(ValueSet.ofRanges(range), false))));
    }

    private static Object shown(PartitionScheme scheme, String partition, String field, String stored)
    {
        ScanColumn column = SCHEMA.column(field).orElseThrow();
        return trinoType(column.type()).getObjectValue(show(scheme, partition, column, stored), 0);
    }

    private static Block show(PartitionScheme scheme, String partition, ScanColumn column, String stored)
    {
        BlockBuilder block = trinoType(column.type()).createBlockBuilder(null, 1);
        if (stored == null) {
            block.appendNull();
        }
        else {
            ScalarConversions.parse(column.type(), stored, block);
        }
        return scheme.toShownValues(partition, ImmutableList.of(column)).apply(SourcePage.create(new Page(block.build()))).getBlock(0);
    }
}
