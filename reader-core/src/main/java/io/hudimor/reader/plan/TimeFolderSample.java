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
package io.hudimor.reader.plan;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.table.TimeFolders;
import io.hudimor.reader.table.TimeFolders.Sample;
import io.hudimor.reader.timeline.TimelineInstant;
import io.trino.spi.block.Block;
import io.trino.spi.type.Type;

import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.SizeOf.instanceSize;
import static io.hudimor.reader.schema.TrinoTypes.trinoType;

/**
 * Learns from the files of the latest writes how a table's folders follow from a time column.
 */
final class TimeFolderSample
{
    private static final int MAX_WRITES = 8;
    private static final int SAMPLE_SIZE = instanceSize(Sample.class);

    private record Samples(ListMultimap<ScanColumn, Sample> byColumn) {}

    private TimeFolderSample() {}

    /**
     * Returns empty if no reading of the folders fits the stored values.
     */
    static Optional<TimeFolders> fit(HudiTable table, TableLayout layout, ScanColumn column)
    {
        List<Sample> samples = new ArrayList<>();
        for (TimelineInstant write : Iterables.limit(table.timeline().completedWrites().reversed(), MAX_WRITES)) {
            samples.addAll(table.cache().get(Samples.class, table.timeline().folder(), write.file(), () -> sample(table, layout, write), TimeFolderSample::retainedBytes).byColumn().get(column));
            Optional<TimeFolders> fitting = TimeFolders.fitting(layout.properties(), layout.partitions(), column, samples);
            if (fitting.isPresent()) {
                return fitting;
            }
        }
        return Optional.empty();
    }

    private static Samples sample(HudiTable table, TableLayout layout, TimelineInstant write)
    {
        List<ScanColumn> columns = layout.partitions().fields().stream()
                .flatMap(field -> layout.schema().column(field).stream())
                .filter(column -> TimeFolders.mayBound(layout.partitions(), column))
                .collect(toImmutableList());
        ImmutableListMultimap.Builder<ScanColumn, Sample> samples = ImmutableListMultimap.builder();
        for (WrittenSample file : WrittenSample.smallest(table, write)) {
            file.firstRows(table, layout, columns).ifPresent(rows -> {
                for (int channel = 0; channel < columns.size(); channel++) {
                    Block block = rows.getBlock(channel);
                    Type type = trinoType(columns.get(channel).type());
                    LongSummaryStatistics values = IntStream.range(0, block.getPositionCount())
                            .filter(position -> !block.isNull(position))
                            .mapToLong(position -> type.getLong(block, position))
                            .summaryStatistics();
                    if (values.getCount() > 0) {
                        samples.put(columns.get(channel), new Sample(file.partition(), values.getMin(), values.getMax()));
                    }
                }
            });
        }
        return new Samples(samples.build());
    }

    private static long retainedBytes(Samples samples)
    {
        return samples.byColumn().values().stream().mapToLong(sample -> SAMPLE_SIZE + estimatedSizeOf(sample.partition())).sum();
    }
}
