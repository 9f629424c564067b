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
package io.hudimor.plugin.flink;

import com.google.common.collect.ImmutableSet;

import java.util.List;
import java.util.Set;

import static io.hudimor.plugin.flink.SinkFindingCode.DESIGN_CONTRACT_INVALID;
import static io.hudimor.plugin.flink.SinkFindingCode.MOR_QUERY_REQUIREMENT_UNRESOLVED;
import static io.hudimor.plugin.flink.SinkFindingCode.MOR_READ_OPTIMIZED_FRESHNESS_UNSUPPORTED;

/**
 * Checks what the readers of a merge-on-read table expect of it.
 */
final class ReadRules
{
    private static final String READ_OPTIMIZED = "read_optimized";
    private static final Set<String> QUERY_MODES = ImmutableSet.of("snapshot", READ_OPTIMIZED);

    private ReadRules() {}

    static void check(ContractObject read)
    {
        Field<List<String>> modes = read.names("query_modes");
        Field<String> freshness = read.text("read_optimized_freshness");

        boolean resolved = modes.matches(names -> !names.isEmpty() && QUERY_MODES.containsAll(names));
        if (!resolved) {
            modes.report(MOR_QUERY_REQUIREMENT_UNRESOLVED, "must list snapshot, read_optimized or both");
        }
        if (modes.matches(names -> names.contains(READ_OPTIMIZED))) {
            freshness.exclude("unknown", MOR_QUERY_REQUIREMENT_UNRESOLVED, "read-optimized queries see changes only after_compaction: confirm that this will do")
                    .expect(MOR_QUERY_REQUIREMENT_UNRESOLVED, MOR_READ_OPTIMIZED_FRESHNESS_UNSUPPORTED, "after_compaction");
        }
        else if (resolved) {
            freshness.expect(DESIGN_CONTRACT_INVALID, "NOT_APPLICABLE");
        }
    }
}
