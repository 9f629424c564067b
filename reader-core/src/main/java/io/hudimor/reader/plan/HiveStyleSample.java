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

import com.google.common.collect.ImmutableList;
import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.table.TableDescriptor;
import io.hudimor.reader.table.TableProperties;
import io.hudimor.reader.timeline.TimelineInstant;
import io.trino.spi.block.Block;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;

/**
 * Finds out whether a table has Hive-style folders where it does not record that. Otherwise a text column could hold the whole name,
 * {@code dt=2024-01-10}, and no filter with a lower bound would prune.
 */
final class HiveStyleSample
{
    private record Verdict(Optional<Boolean> isHiveStyle) {}

    private HiveStyleSample() {}

    static TableDescriptor correct(HudiTable table, TableDescriptor descriptor)
    {
        TableProperties properties = descriptor.properties();
        if (properties.flag(TableProperties.HIVE_STYLE) || properties.partitionFields().isEmpty() || properties.dropsPartitionColumns()) {
            return descriptor;
        }
        TableLayout layout = TableLayout.of(descriptor);
        List<ScanColumn> texts = properties.partitionFields().stream()
                .flatMap(field -> layout.schema().column(field).stream())
                .filter(column -> column.type() == HudiType.Scalar.STRING && layout.partitions().isSpelledByFolders(column))
                .collect(toImmutableList());
        if (texts.isEmpty()) {
            return descriptor;
        }
        for (TimelineInstant write : table.timeline().completedWrites().reversed()) {
            Optional<Boolean> verdict = table.cache().get(Verdict.class, table.timeline().folder(), write.file(), () -> judge(table, layout, texts.getFirst(), write), _ -> 0).isHiveStyle();
            if (verdict.isPresent()) {
                return verdict.get() ? descriptor.withProperty(TableProperties.HIVE_STYLE, "true") : descriptor;
            }
        }
        return descriptor;
    }

    private static Verdict judge(HudiTable table, TableLayout layout, ScanColumn column, TimelineInstant write)
    {
        String prefix = (column.dottedPath() + "=").toLowerCase(ENGLISH);
        for (WrittenSample file : WrittenSample.smallest(table, write)) {
            if (!("/" + file.partition().toLowerCase(ENGLISH)).contains("/" + prefix)) {
                return new Verdict(Optional.of(false));
            }
            Block values = file.firstRows(table, layout, ImmutableList.of(column)).map(rows -> rows.getBlock(0)).orElse(null);
            if (values != null) {
                return new Verdict(Optional.of(IntStream.range(0, values.getPositionCount())
                        .noneMatch(position -> !values.isNull(position) && VARCHAR.getSlice(values, position).toStringUtf8().toLowerCase(ENGLISH).startsWith(prefix))));
            }
        }
        return new Verdict(Optional.empty());
    }
}
