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
package io.hudimor.peer.table;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import io.hudimor.peer.row.Row;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.schema.HoodieSchema;

import java.util.List;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

/**
 * @param instant requested time of the last completed commit
 * @param checkpoint where a range of changes goes on from: the last completion time, or before table version 8 the last requested time
 */
public record Snapshot(String instant, String checkpoint, HoodieSchema schema, List<Row> rows)
{
    public Snapshot
    {
        requireNonNull(instant, "instant is null");
        requireNonNull(checkpoint, "checkpoint is null");
        requireNonNull(schema, "schema is null");
        rows = ImmutableList.copyOf(rows);
    }

    public boolean hasRepeatedKeys()
    {
        return rows.stream().map(row -> row.get(HoodieRecord.RECORD_KEY_METADATA_FIELD)).distinct().count() < rows.size();
    }

    /**
     * The columns that have one type in both snapshots, without the file name, which table services change.
     */
    public List<String> columnsSharedWith(Snapshot other)
    {
        return schema.getFields().stream()
                .filter(field -> other.schema.getField(field.name()).map(same -> same.schema().toString().equals(field.schema().toString())).orElse(false))
                .map(field -> field.name())
                .filter(name -> !name.equals(HoodieRecord.FILENAME_METADATA_FIELD))
                .collect(toImmutableList());
    }

    public Multiset<Row> project(List<String> columns)
    {
        return ImmutableMultiset.copyOf(Lists.transform(rows, row -> row.project(columns)));
    }

    public boolean hasSameRows(Snapshot other)
    {
        List<String> columns = columnsSharedWith(other);
        return project(columns).equals(other.project(columns));
    }
}
