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

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import io.hudimor.reader.merge.RowComparison.Difference;
import io.hudimor.reader.merge.RowComparison.Side;
import io.trino.spi.Page;
import io.trino.spi.PageBuilder;
import io.trino.spi.type.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.lang.Math.max;
import static org.assertj.core.api.Assertions.assertThat;

final class TestRowComparison
{
    private static final List<Type> TYPES = ImmutableList.of(BIGINT, VARCHAR, BIGINT);
    private static final int[] KEY = {0};
    // The last column stands for the file name
    private static final int[] COMPARED = {0, 1};
    private static final long AMPLE = 1 << 30;

    @TempDir
    Path folder;

    private long peakBytes;
    private final AtomicLong spilledBytes = new AtomicLong();

    private record Row(long key, String value) {}

    @Test
    void testRandomBagsAgainstModel()
            throws IOException
    {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            int keys = 1 + random.nextInt(300);
            Supplier<Row> anyRow = () -> new Row(random.nextInt(keys), random.nextInt(5) == 0 ? null : "v" + random.nextInt(3));
            List<Row> before = Stream.generate(anyRow).limit(random.nextInt(200)).toList();
            List<Row> after = new ArrayList<>(before);
            after.removeIf(_ -> random.nextInt(4) == 0);
            Stream.generate(anyRow).limit(random.nextInt(60)).forEach(row -> after.add(random.nextInt(after.size() + 1), row));
            if (random.nextInt(4) == 0) {
                Collections.shuffle(after, random);
            }

            ListMultimap<ChangeType, Row> changes = compare(before, after, () -> 1 + random.nextInt(40), seed % 50 == 0 ? 1 : AMPLE);

            Multiset<Row> removed = Multisets.difference(ImmutableMultiset.copyOf(before), ImmutableMultiset.copyOf(after));
            Multiset<Row> added = Multisets.difference(ImmutableMultiset.copyOf(after), ImmutableMultiset.copyOf(before));
            assertThat(Iterables.concat(changes.get(ChangeType.DELETE), changes.get(ChangeType.UPDATE_PREIMAGE))).as("seed %s", seed).containsExactlyInAnyOrderElementsOf(removed);
            assertThat(Iterables.concat(changes.get(ChangeType.INSERT), changes.get(ChangeType.UPDATE_POSTIMAGE))).as("seed %s", seed).containsExactlyInAnyOrderElementsOf(added);
            assertThat(keysOf(changes.get(ChangeType.UPDATE_PREIMAGE))).as("seed %s", seed)
                    .isEqualTo(keysOf(changes.get(ChangeType.UPDATE_POSTIMAGE)))
                    .isEqualTo(Multisets.intersection(keysOf(removed), keysOf(added)));
        }
        assertThat(spilledBytes.get()).isPositive();
        try (Stream<Path> left = Files.list(folder)) {
            assertThat(left).isEmpty();
        }
    }

    @Test
    void testUnchangedRowsAreNotKept()
    {
        List<Row> before = LongStream.range(0, 100_000).mapToObj(key -> new Row(key, "a value that is not changed")).toList();
        List<Row> after = Stream.concat(before.stream().filter(row -> row.key() % 1000 != 0), Stream.of(new Row(0, "changed"))).toList();

        ListMultimap<ChangeType, Row> changes = compare(before, after, () -> 1000, AMPLE);

        assertThat(changes.get(ChangeType.DELETE)).hasSize(99);
        assertThat(changes.get(ChangeType.UPDATE_POSTIMAGE)).containsExactly(new Row(0, "changed"));
        assertThat(peakBytes).isLessThan(500_000);
    }

    private ListMultimap<ChangeType, Row> compare(List<Row> before, List<Row> after, IntSupplier pageSize, long budgetBytes)
    {
        List<Iterator<Row>> sides = ImmutableList.of(before.iterator(), after.iterator());
        ListMultimap<ChangeType, Row> changes = ArrayListMultimap.create();
        try (RowComparison comparison = new RowComparison(TYPES, COMPARED, KEY, budgetBytes, new SpillSpace(folder).newStore("table", spilledBytes::addAndGet))) {
            while (comparison.wanted().isPresent()) {
                Side side = comparison.wanted().orElseThrow();
                if (sides.get(side.ordinal()).hasNext()) {
                    comparison.add(side, page(Iterators.limit(sides.get(side.ordinal()), pageSize.getAsInt()), side));
                }
                else {
                    comparison.finish(side);
                }
                peakBytes = max(peakBytes, comparison.retainedBytes());
            }
            while (!comparison.isFinished()) {
                Difference difference = comparison.next();
                for (int row = 0; difference != null && row < difference.rows().getPositionCount(); row++) {
                    Page rows = difference.rows();
                    changes.put(difference.type(), new Row(BIGINT.getLong(rows.getBlock(0), row), (String) VARCHAR.getObjectValue(rows.getBlock(1), row)));
                }
            }
        }
        return changes;
    }

    private static Page page(Iterator<Row> rows, Side side)
    {
        PageBuilder page = new PageBuilder(TYPES);
        rows.forEachRemaining(row -> {
            page.declarePosition();
            BIGINT.writeLong(page.getBlockBuilder(0), row.key());
            writeNativeValue(VARCHAR, page.getBlockBuilder(1), row.value() == null ? null : utf8Slice(row.value()));
            BIGINT.writeLong(page.getBlockBuilder(2), side.ordinal());
        });
        return page.build();
    }

    private static Multiset<Long> keysOf(Collection<Row> rows)
    {
        return ImmutableMultiset.copyOf(Iterables.transform(rows, Row::key));
    }
}
