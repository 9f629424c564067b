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
package io.hudimor.peer.differential;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.hudimor.peer.history.Dice;
import io.hudimor.peer.row.Row;
import io.hudimor.peer.table.Snapshot;

import java.util.List;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Every earlier version reads as its snapshot did, with the columns and types of that time.
 */
final class TimeTravelCheck
        implements Check
{
    @Override
    public List<Expectation> expectations(String table, Versions versions, Dice dice)
    {
        return versions.standing().stream()
                .map(version -> expectation(table, version).orRefusal(versions.mayBeCleaned(version), "The earliest instant still readable"))
                .collect(toImmutableList());
    }

    private static Expectation expectation(String table, Snapshot version)
    {
        // A compaction that was pending then has since moved rows to other files
        List<String> columns = version.columnsSharedWith(version);
        return new Expectation("SELECT * FROM %s FOR VERSION AS OF '%s'".formatted(table, version.instant()), ImmutableMap.of(), ImmutableList.copyOf(version.project(columns)))
                .after(rows -> Lists.transform(rows, row -> new Row(Maps.filterKeys(row.values(), name -> !name.equals("_hoodie_file_name")))));
    }
}
