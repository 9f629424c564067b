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
import io.hudimor.peer.row.Row;
import org.apache.hudi.common.model.HoodieRecord;

import java.util.List;

import static java.util.Objects.requireNonNull;

/**
 * @param instant requested time of the last completed commit
 * @param completionInstant completion time of that commit; before table version 8, the time its file was written
 */
public record Snapshot(String instant, String completionInstant, List<Row> rows)
{
    public Snapshot
    {
        requireNonNull(instant, "instant is null");
        requireNonNull(completionInstant, "completionInstant is null");
        rows = ImmutableList.copyOf(rows);
    }

    public boolean hasRepeatedKeys()
    {
        return rows.stream().map(row -> row.get(HoodieRecord.RECORD_KEY_METADATA_FIELD)).distinct().count() < rows.size();
    }
}
