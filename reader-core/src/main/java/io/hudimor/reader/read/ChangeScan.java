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

import com.google.common.collect.ImmutableList;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.slice.SliceChange;
import io.trino.spi.predicate.TupleDomain;

import java.util.List;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * What to read of the changes that one write made to one file group. Rows come with the columns asked for, and then their change type as text.
 *
 * @param part must be the whole where the change has two slices
 * @param tableColumns every top-level column that can be read, in the types that {@code columns} have
 * @param predicate only saves work: changes that do not match it can be returned too, even false ones, and the caller must drop them
 */
public record ChangeScan(TableLayout table, SliceChange change, SlicePart part, List<ScanColumn> tableColumns, List<ScanColumn> columns, TupleDomain<ScanColumn> predicate)
{
    public ChangeScan
    {
        checkArgument(part.count() == 1 || change.slices().size() == 1, "two slices cannot be compared in parts");
        tableColumns = ImmutableList.copyOf(tableColumns);
        columns = ImmutableList.copyOf(columns);
    }
}
