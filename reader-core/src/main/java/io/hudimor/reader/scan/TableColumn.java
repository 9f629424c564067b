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
import io.trino.spi.type.RowType;
import io.trino.spi.type.Type;

import java.util.List;

/**
 * A column, a field inside nested rows, or a {@link VirtualColumn}.
 *
 * @param path the names as the table spells them
 */
public record TableColumn(List<String> path, Type type)
{
    public TableColumn
    {
        path = ImmutableList.copyOf(path);
    }

    public String name()
    {
        return String.join(".", path);
    }

    /**
     * Returns one field of this column, which must be a row.
     */
    public TableColumn field(int index)
    {
        RowType.Field field = ((RowType) type).getFields().get(index);
        return new TableColumn(ImmutableList.<String>builder().addAll(path).add(field.getName().orElseThrow()).build(), field.getType());
    }

    @Override
    public String toString()
    {
        return name() + ":" + type.getDisplayName();
    }
}
