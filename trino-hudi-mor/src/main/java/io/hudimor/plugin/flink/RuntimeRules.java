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

import static io.hudimor.plugin.flink.SinkFindingCode.CHECKPOINTING_REQUIRED;
import static io.hudimor.plugin.flink.SinkFindingCode.CHECKPOINT_INTERVAL_REQUIRED;
import static io.hudimor.plugin.flink.SinkFindingCode.CHECKPOINT_INTERVAL_UNSUPPORTED;
import static io.hudimor.plugin.flink.SinkFindingCode.DESIGN_CONTRACT_INVALID;

final class RuntimeRules
{
    private static final long MIN_CHECKPOINT_MILLIS = 1000;

    private RuntimeRules() {}

    static void checkExecutionMode(ContractObject runtime, ContractSchema schema)
    {
        runtime.text("execution_mode").expect(DESIGN_CONTRACT_INVALID, schema.unsupportedWritePath(), "STREAMING");
    }

    /**
     * Returns the interval in milliseconds.
     */
    static long checkCheckpoints(ContractObject runtime)
    {
        runtime.flag("checkpointing_enabled")
                .exclude(false, CHECKPOINTING_REQUIRED, "a streaming sink commits only at checkpoints")
                .expect(DESIGN_CONTRACT_INVALID, true);

        Field<Long> freshness = runtime.integer("target_commit_freshness_ms");
        if (freshness.matches(millis -> millis <= 0)) {
            freshness.report(DESIGN_CONTRACT_INVALID, "must be a positive integer");
        }

        Field<Long> interval = runtime.integer("checkpoint_interval_ms");
        long millis = interval.value().orElse(0L);
        if (millis <= 0) {
            interval.report(CHECKPOINT_INTERVAL_REQUIRED, "must be a positive integer");
        }
        else if (millis < MIN_CHECKPOINT_MILLIS) {
            interval.report(CHECKPOINT_INTERVAL_UNSUPPORTED, "must be at least " + MIN_CHECKPOINT_MILLIS);
        }
        return millis;
    }
}
