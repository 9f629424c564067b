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

import com.google.common.collect.ImmutableSet;
import io.airlift.slice.Slices;
import io.hudimor.reader.merge.MergeRule.DeleteMarker;
import io.hudimor.reader.merge.MergeRule.Deletes;
import io.hudimor.reader.merge.MergeRule.PreCombine;
import io.hudimor.reader.schema.DomainFilter;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.MetaColumns;
import io.hudimor.reader.schema.ScalarConversions;
import io.hudimor.reader.schema.ScanColumn;
import io.trino.spi.block.Block;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.BooleanType;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;

/**
 * The columns by which a log record can mark itself as a delete.
 */
final class DeleteMarkers
{
    private final List<ScanColumn> columns = new ArrayList<>();
    private final List<Test> tests = new ArrayList<>();
    private final boolean latestRecordDeletes;
    private final Test retraction = isOneOf(ImmutableSet.of("-U"));

    private interface Test
    {
        boolean isDelete(Block block, int position);
    }

    DeleteMarkers(String table, MergeRule rule, HudiType.Struct schema)
    {
        // Where Hudi 0.x combines log records, the result has the operation of the latest. Its compactor drops a D, but keeps a -U.
        latestRecordDeletes = rule.preCombine().filter(PreCombine::fills).isPresent();
        if (rule.runsUserClass()) {
            return;
        }
        schema.column(MetaColumns.IS_DELETED)
                .filter(column -> column.type() == Scalar.BOOLEAN && rule.deletes() != Deletes.ONLY_ENTRIES)
                .ifPresent(column -> add(column, BooleanType.BOOLEAN::getBoolean));
        // Only data files reveal this column, so it is asked for whether or not the table shows it.
        add(MetaColumns.text(MetaColumns.OPERATION), isOneOf(ImmutableSet.of("D", "-U")));
        rule.deleteMarker().ifPresent(marker -> schema.column(marker.field()).ifPresent(column -> add(column, matches(table, marker, column))));
    }

    List<ScanColumn> columns()
    {
        return columns;
    }

    void flag(List<Block> blocks, int[] flags)
    {
        for (int index = 0; index < blocks.size(); index++) {
            Block block = blocks.get(index);
            if (block instanceof RunLengthEncodedBlock && block.isNull(0)) {
                continue;
            }
            Test test = tests.get(index);
            boolean isOperation = columns.get(index).dottedPath().equals(MetaColumns.OPERATION);
            for (int position = 0; position < flags.length; position++) {
                if (!block.isNull(position) && test.isDelete(block, position)) {
                    boolean deletedLast = latestRecordDeletes && !(isOperation && retraction.isDelete(block, position));
                    flags[position] |= VersionFlags.DELETE | (deletedLast ? VersionFlags.DELETED_LAST : 0);
                }
            }
        }
    }

    private void add(ScanColumn column, Test test)
    {
        columns.add(column);
        tests.add(test);
    }

    private static Test matches(String table, DeleteMarker marker, ScanColumn column)
    {
        String value = marker.value();
        if (column.type() == Scalar.STRING) {
            return isOneOf(marker.ignoresCase() ? ImmutableSet.of(value.toLowerCase(ENGLISH), value.toUpperCase(ENGLISH)) : ImmutableSet.of(value));
        }
        ScalarConversions.ValueText text = ScalarConversions.text(column.type())
                .orElseThrow(() -> MergeRules.refusal(table, "a delete marker on %s, of type %s".formatted(column.dottedPath(), column.type())));
        return (block, position) -> text.of(block, position).equals(value);
    }

    private static Test isOneOf(Set<String> values)
    {
        return new DomainFilter(Domain.multipleValues(VARCHAR, values.stream().map(Slices::utf8Slice).collect(toImmutableList())))::matches;
    }
}
