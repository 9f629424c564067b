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

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Streams;
import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.schema.DomainFilter;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.table.TableDescriptor;
import io.hudimor.reader.table.TableProperties;
import io.hudimor.reader.timeline.TimelineInstant;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.predicate.Domain;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.hudimor.reader.schema.TrinoTypes.trinoType;
import static java.util.Locale.ENGLISH;
import static java.util.stream.Collectors.joining;

/**
 * Checks a sample of stored values against their folders. Flink can record a simple or complex key generator and write with the timestamp one,
 * so the table's properties do not show whether its folders spell the values of a partition column.
 */
final class PartitionSample
{
    private static final String PARTITION_FIELDS = "hoodie.table.partition.fields";

    private final HudiTable table;
    private final TableLayout layout;
    private final List<ScanColumn> columns;

    /**
     * @param spelledByName for each column of which a value was seen, whether the folders spelled all its values
     */
    private record Verdicts(Map<String, Boolean> spelledByName) {}

    private PartitionSample(HudiTable table, TableLayout layout)
    {
        this.table = table;
        this.layout = layout;
        this.columns = layout.partitions().fields().stream()
                .flatMap(field -> layout.schema().column(field).stream())
                .filter(layout.partitions()::isSpelledByFolders)
                .collect(toImmutableList());
    }

    /**
     * Returns the descriptor with {@code :TIMESTAMP} added to each partition field that folders are not seen to spell. Hudi uses the same mark.
     */
    static TableDescriptor correct(HudiTable table, TableDescriptor descriptor)
    {
        TableProperties properties = descriptor.properties();
        // Spark refuses to write with another generator than the recorded one, and never records an Avro one.
        boolean mayBeFlink = Stream.of("class", "type")
                .flatMap(kind -> properties.get("hoodie.table.keygenerator." + kind).stream())
                .anyMatch(generator -> generator.toUpperCase(ENGLISH).contains("AVRO"));
        if (!mayBeFlink || properties.dropsPartitionColumns()) {
            return descriptor;
        }
        Set<String> derived = new PartitionSample(table, TableLayout.of(descriptor)).derivedColumns();
        if (derived.isEmpty()) {
            return descriptor;
        }
        String entries = Streams.zip(properties.partitionFields().stream(), properties.list(PARTITION_FIELDS).stream(), (field, entry) ->
                derived.stream().anyMatch(field::equalsIgnoreCase) ? field + ":TIMESTAMP" : entry).collect(joining(","));
        return descriptor.withProperty(PARTITION_FIELDS, entries);
    }

    private Set<String> derivedColumns()
    {
        Map<String, Boolean> spelled = new HashMap<>();
        for (TimelineInstant write : table.timeline().completedWrites().reversed()) {
            if (columns.stream().allMatch(column -> spelled.containsKey(column.dottedPath()))) {
                break;
            }
            table.cache().get(Verdicts.class, table.timeline().folder(), write.file(), () -> sample(write), _ -> 0).spelledByName().forEach(spelled::putIfAbsent);
        }
        return columns.stream().map(ScanColumn::dottedPath).filter(name -> !spelled.getOrDefault(name, false)).collect(toImmutableSet());
    }

    private Verdicts sample(TimelineInstant write)
    {
        Map<String, Boolean> spelled = new HashMap<>();
        for (WrittenSample file : WrittenSample.smallest(table, write)) {
            if (spelled.size() < columns.size()) {
                file.firstRows(table, layout, columns).ifPresent(rows -> judge(file.partition(), rows).forEach((column, verdict) -> spelled.merge(column, verdict, Boolean::logicalAnd)));
            }
        }
        return new Verdicts(ImmutableMap.copyOf(spelled));
    }

    private Map<String, Boolean> judge(String partition, Page rows)
    {
        Map<String, Boolean> spelled = new HashMap<>();
        Map<ScanColumn, Domain> spellings = layout.partitions().possibleValues(partition).getDomains().orElseThrow();
        for (int channel = 0; channel < columns.size(); channel++) {
            ScanColumn column = columns.get(channel);
            Block values = rows.getBlock(channel);
            // A null is no evidence, because every generator puts nulls in a folder of their own.
            int[] present = IntStream.range(0, rows.getPositionCount()).filter(position -> !values.isNull(position)).toArray();
            if (present.length > 0) {
                // If the folder's name is no value of the type, its rows show their stored values either way.
                DomainFilter isSpelled = new DomainFilter(spellings.getOrDefault(column, Domain.all(trinoType(column.type()))));
                spelled.put(column.dottedPath(), Arrays.stream(present).allMatch(position -> isSpelled.matches(values, position)));
            }
        }
        return spelled;
    }
}
