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
package io.hudimor.reader.schema;

import com.google.common.collect.ImmutableList;
import io.hudimor.reader.schema.HudiType.Struct;
import io.trino.spi.block.Block;

import java.util.ArrayList;
import java.util.List;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.block.RowBlock.getRowFieldsFromBlock;

/**
 * The top-level fields to read for some columns, each once, and the way from those fields to the columns.
 */
public record Projection(List<Field> fields, PageMapping toColumns)
{
    /**
     * Structs hold only the fields that the columns reach.
     */
    public static Projection of(Struct table, List<ScanColumn> columns)
    {
        Struct read = new Struct(ImmutableList.of());
        for (ScanColumn column : columns) {
            read = include(read, table, column.path(), column.type());
        }
        Struct fields = read;
        return new Projection(fields.fields(), new PageMapping(columns.stream().map(column -> select(fields, column.path())).collect(toImmutableList())));
    }

    /**
     * Returns a projection whose first fields are the whole of each column that is reached into.
     */
    public static Projection ofWholeColumns(Struct table, List<ScanColumn> columns)
    {
        List<ScanColumn> parents = columns.stream()
                .filter(column -> column.path().size() > 1)
                .map(column -> table.column(column.path().subList(0, 1)).orElseThrow())
                .filter(parent -> TrinoTypes.opaquePart(parent.type()).isEmpty())
                .collect(toImmutableList());
        Projection all = of(table, ImmutableList.<ScanColumn>builder().addAll(parents).addAll(columns).build());
        List<PageMapping.Output> outputs = all.toColumns().outputs();
        return new Projection(all.fields(), new PageMapping(outputs.subList(parents.size(), outputs.size())));
    }

    private static Struct include(Struct read, Struct table, List<String> path, HudiType leaf)
    {
        Field declared = table.field(path.getFirst()).orElseGet(() -> new Field(path.getFirst(), leaf));
        int index = read.indexOf(declared.name());
        HudiType type = leaf;
        if (path.size() > 1) {
            Struct inner = index < 0 ? new Struct(ImmutableList.of()) : (Struct) read.fields().get(index).type();
            type = include(inner, (Struct) declared.type(), path.subList(1, path.size()), leaf);
        }
        List<Field> fields = new ArrayList<>(read.fields());
        if (index < 0) {
            fields.add(declared.withType(type));
        }
        else {
            fields.set(index, declared.withType(type));
        }
        return new Struct(fields);
    }

    private static PageMapping.Output select(Struct fields, List<String> path)
    {
        int[] indexes = new int[path.size()];
        HudiType type = fields;
        for (int level = 0; level < indexes.length; level++) {
            Struct struct = (Struct) type;
            indexes[level] = struct.indexOf(path.get(level));
            type = struct.fields().get(indexes[level]).type();
        }
        if (indexes.length == 1) {
            return new PageMapping.Derived(indexes[0]);
        }
        return new PageMapping.Derived(indexes[0], block -> {
            Block field = block;
            for (int level = 1; level < indexes.length; level++) {
                field = getRowFieldsFromBlock(field).get(indexes[level]);
            }
            return field;
        });
    }
}
