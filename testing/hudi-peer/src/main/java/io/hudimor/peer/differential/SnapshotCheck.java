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
import io.hudimor.peer.history.Dice;
import io.hudimor.peer.row.Row;

import java.util.List;
import java.util.Map;

/**
 * Every column of every row, merged in memory and merged on disk.
 */
final class SnapshotCheck
        implements Check
{
    // A cached merge would not spill
    static final Map<String, String> SPILLING = ImmutableMap.of("merge_memory_budget", "1B", "merge_cache_enabled", "false");

    @Override
    public List<Expectation> expectations(String table, Versions versions, Dice dice)
    {
        String sql = "SELECT * FROM " + table;
        List<Row> rows = versions.latest().rows();
        return ImmutableList.of(new Expectation(sql, ImmutableMap.of(), rows), new Expectation(sql, SPILLING, rows));
    }
}
