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

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableList;
import io.hudimor.reader.timeline.TimelineInstant;

import java.util.Arrays;
import java.util.List;

/**
 * The rows that a commit says it inserted, updated and deleted.
 */
public record WriteCounts(long inserts, long updates, long deletes)
{
    private static final List<String> NAMES = ImmutableList.of("numInserts", "numUpdateWrites", "numDeletes");

    /**
     * Reads the commit's file again, as planning keeps no such counts.
     */
    public static WriteCounts of(HudiTable table, TimelineInstant write)
    {
        return table.parse(write, commit -> {
            long[] sums = new long[NAMES.size()];
            commit.forEachField((name, partitions) -> {
                if (name.equals("partitionToWriteStats")) {
                    partitions.forEachField((_, files) -> files.forEachItem(file -> {
                        JsonNode counts = file.fields(NAMES::contains);
                        Arrays.setAll(sums, index -> sums[index] + counts.path(NAMES.get(index)).asLong());
                    }));
                }
            });
            return new WriteCounts(sums[0], sums[1], sums[2]);
        });
    }
}
