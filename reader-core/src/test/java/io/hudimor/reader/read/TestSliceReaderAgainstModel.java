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

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import io.airlift.units.DataSize;
import io.hudimor.reader.merge.SpillSpace;
import io.hudimor.reader.read.ReadMetrics.Counter;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.testing.HandmadeSlice;
import io.hudimor.reader.timeline.VisibleInstants;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.Type;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.util.concurrent.MoreExecutors.directExecutor;
import static io.airlift.slice.Slices.utf8Slice;
import static io.hudimor.reader.schema.TrinoTypes.trinoType;
import static io.hudimor.reader.testing.HandmadeSlice.KEY;
import static io.hudimor.reader.testing.HandmadeSlice.UNLIMITED;
import static java.util.stream.Collectors.toCollection;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Random handmade slices, read in random ways, give the model's rows. The system property {@code hudimor.histories} asks for more of them.
 */
final class TestSliceReaderAgainstModel
{
    private static final int HISTORIES = Integer.getInteger("hudimor.histories", 40);
    private static final int READS = 6;

    @TempDir
    private Path spillPath;

    private record Filter(TupleDomain<ScanColumn> predicate, Optional<String> column, Set<Object> values)
    {
        boolean matches(Function<String, Object> row)
        {
            return column.isEmpty() || values.contains(row.apply(column.get()));
        }
    }

    @ParameterizedTest
    @EnumSource
    void testRule(ModelRule rule)
    {
        assertHistories(rule, false);
    }

    @ParameterizedTest
    @EnumSource(names = {"OVERWRITE_PAYLOAD", "DEFAULT_PAYLOAD", "EVENT_TIME_PAYLOAD", "NO_PAYLOAD", "AVRO_PAYLOAD", "NON_DEFAULTS", "PARTIAL_UPDATE", "DMS", "MYSQL", "POSTGRES", "FIRST_VALUE"})
    void testRuleOfHudi0(ModelRule rule)
    {
        assertHistories(rule, true);
    }

    /**
     * The logs of a history arrive one by one, with their rollbacks and log compactions. Small caches make some merges keep only a part of their inputs.
     */
    @ParameterizedTest
    @EnumSource
    void testExtendedMergeEqualsFreshOne(ModelRule rule)
    {
        int extendedMerges = 0;
        for (int index = 0; index < HISTORIES; index++) {
            long seed = rule.name().hashCode() * 200_000L + index;
            Random random = new Random(seed);
            RandomHistory history = new RandomHistory(random, rule, false);
            HandmadeSlice slice = history.slice();
            SliceReaders extending = new SliceReaders(directExecutor(), new SpillSpace(spillPath), DataSize.ofBytes(random.nextBoolean() ? 16 << 20 : random.nextInt(1 << 16)));
            SliceScan all = slice.scan(history.visible());
            for (int logs = 1; logs <= all.slice().logs().size(); logs++) {
                VisibleInstants visible = random.nextInt(4) == 0 ? history.visible().upTo(Integer.toString(random.nextInt(100, 108))) : history.visible();
                FileSlice files = new FileSlice("", "group", all.slice().base(), all.slice().logs().subList(0, logs));
                SliceScan scan = new SliceScan(all.table(), visible, files, SlicePart.WHOLE, all.columns(), TupleDomain.all(), TupleDomain.all());
                try (SliceReader fresh = HandmadeSlice.newReaders(spillPath).open(slice.storage(), scan, HandmadeSlice.cached());
                        SliceReader extended = extending.open(slice.storage(), scan, HandmadeSlice.cached())) {
                    assertThat(HandmadeSlice.finish(extended, scan.columns())).as("seed %s, %s logs", seed, logs).containsExactlyInAnyOrderElementsOf(HandmadeSlice.finish(fresh, scan.columns()));
                    for (Counter counter : ImmutableList.of(Counter.INSERTS, Counter.UPDATES, Counter.DELETES)) {
                        assertThat(extended.metrics().count(counter)).as("seed %s, %s logs", seed, logs).isEqualTo(fresh.metrics().count(counter));
                    }
                    extendedMerges += (int) extended.metrics().count(Counter.MERGES_EXTENDED);
                }
            }
        }
        assertThat(extendedMerges).isPositive();
    }

    private void assertHistories(ModelRule rule, boolean byHudi0)
    {
        Multiset<Counter> paths = EnumMultiset.create(Counter.class);
        for (int index = 0; index < HISTORIES; index++) {
            long seed = rule.name().hashCode() * 100_000L + index;
            Random random = new Random(seed);
            RandomHistory history = new RandomHistory(random, rule, byHudi0);
            SliceReaders readers = HandmadeSlice.newReaders(spillPath);
            for (int read = 0; read < READS; read++) {
                try {
                    // Opening RocksDB costs more than all else
                    assertOneRead(random, history, readers, read == 0 && index % 5 == 0, paths);
                }
                catch (RuntimeException | AssertionError e) {
                    throw new AssertionError("Rule %s, seed %s, read %s".formatted(rule, seed, read), e);
                }
            }
        }
        assertThat(paths).contains(Counter.SLICES_MERGED_BY_KEY, Counter.SLICES_MERGED_BY_POSITION, Counter.SPILLED_BYTES, Counter.MERGE_CACHE_HITS, Counter.LOG_RECORDS_OF_OTHER_KEYS);
        assertThat(spillPath).isEmptyDirectory();
    }

    private static void assertOneRead(Random random, RandomHistory history, SliceReaders readers, boolean spills, Multiset<Counter> paths)
    {
        HandmadeSlice slice = history.slice();
        VisibleInstants visible = random.nextInt(4) == 0 ? history.visible().upTo(Integer.toString(random.nextInt(100, 108))) : history.visible();
        boolean usesPositions = random.nextInt(5) > 0;
        ReadOptions options = HandmadeSlice.options(usesPositions, spills ? 1L << random.nextInt(13) : UNLIMITED, UNLIMITED, random.nextInt(4) > 0);
        List<Map<String, Object>> all = history.expectedRows(visible, usesPositions);
        Filter filter = randomFilter(random, history, all);
        int omitted = random.nextInt(4);
        List<ScanColumn> columns = new ArrayList<>(Stream.concat(Stream.of(slice.column(KEY)), slice.dataColumns().stream())
                .filter(column -> random.nextInt(3) >= omitted || filter.column().equals(Optional.of(column.dottedPath())))
                .toList());
        Collections.shuffle(columns, random);
        List<String> names = Lists.transform(columns, ScanColumn::dottedPath);

        int partCount = random.nextBoolean() ? 1 : random.nextInt(2, 5);
        TupleDomain<ScanColumn> predicate = random.nextInt(4) == 0 ? TupleDomain.all() : filter.predicate();
        List<SliceReader> running = IntStream.range(0, partCount)
                .mapToObj(part -> readers.open(slice.storage(), slice.scan(visible, new SlicePart(part, partCount), columns, predicate, filter.predicate()), options))
                .collect(toCollection(ArrayList::new));
        ReadMetrics firstPart = running.getFirst().metrics();
        List<List<Object>> rows = new ArrayList<>();
        while (!running.isEmpty()) {
            SliceReader reader = running.get(random.nextInt(running.size()));
            HandmadeSlice.step(reader, columns, rows);
            if (reader.isFinished()) {
                Stream.of(Counter.values()).filter(counter -> reader.metrics().count(counter) > 0).forEach(paths::add);
                reader.close();
                running.remove(reader);
            }
        }

        assertThat(rows.stream().filter(row -> filter.matches(column -> row.get(names.indexOf(column)))).map(List::toString).sorted().toList())
                .as("columns %s of %s parts where %s", names, partCount, filter)
                .isEqualTo(all.stream().filter(row -> filter.matches(row::get)).map(row -> Lists.transform(names, row::get).toString()).sorted().toList());
        if (firstPart.count(Counter.SLICES_MERGED_BY_POSITION) + firstPart.count(Counter.SLICES_MERGED_BY_KEY) == 0) {
            // Only a search for key fields that finds nothing spares the merge
            assertThat(filter.column()).contains("id");
            assertThat(rows).isEmpty();
            return;
        }
        assertThat(firstPart.count(Counter.SLICES_MERGED_BY_POSITION)).isEqualTo(history.mergesByPosition(visible, usesPositions) ? 1 : 0);
    }

    private static Filter randomFilter(Random random, RandomHistory history, List<Map<String, Object>> rows)
    {
        List<Long> ids = random.longs(random.nextInt(1, 5), 0, history.keyCount()).boxed().toList();
        return switch (random.nextInt(6)) {
            case 0 -> filter(history, KEY, Lists.transform(ids, RandomHistory::key));
            case 1 -> filter(history, "id", ids);
            case 2 -> filter(history, "a", rows.isEmpty() ? ImmutableList.of("") : Lists.transform(ids, id -> rows.get((int) (id % rows.size())).get("a")));
            default -> new Filter(TupleDomain.all(), Optional.empty(), ImmutableSet.of());
        };
    }

    private static Filter filter(RandomHistory history, String name, List<?> values)
    {
        ScanColumn column = history.slice().column(name);
        Type type = trinoType(column.type());
        Domain domain = Domain.union(values.stream()
                .map(value -> value == null ? Domain.onlyNull(type) : Domain.singleValue(type, value instanceof String text ? utf8Slice(text) : value))
                .toList());
        return new Filter(TupleDomain.withColumnDomains(ImmutableMap.of(column, domain)), Optional.of(name), new HashSet<>(values));
    }
}
