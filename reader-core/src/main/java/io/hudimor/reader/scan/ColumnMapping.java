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
package io.hudimor.reader.scan;

import com.google.common.collect.ImmutableList;
import io.hudimor.reader.schema.PageMapping;
import io.trino.spi.block.Block;
import io.trino.spi.connector.SourcePage;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Builds pages of a caller's own columns from the pages of a task. Columns stay lazy.
 */
public final class ColumnMapping
{
    private final List<TableColumn> read = new ArrayList<>();
    private final List<PageMapping.Output> outputs = new ArrayList<>();

    public void add(TableColumn column)
    {
        outputs.add(new PageMapping.Derived(channelOf(column)));
    }

    public void add(TableColumn column, UnaryOperator<Block> conversion)
    {
        outputs.add(new PageMapping.Derived(channelOf(column), conversion));
    }

    public void addConstant(Block value)
    {
        outputs.add(new PageMapping.Constant(value));
    }

    /**
     * Returns the columns that the task must read.
     */
    public List<TableColumn> readColumns()
    {
        return ImmutableList.copyOf(read);
    }

    public UnaryOperator<SourcePage> build()
    {
        return new PageMapping(ImmutableList.copyOf(outputs))::apply;
    }

    private int channelOf(TableColumn column)
    {
        read.add(column);
        return read.size() - 1;
    }
}
