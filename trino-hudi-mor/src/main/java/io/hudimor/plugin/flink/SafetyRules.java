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

import java.util.regex.Pattern;

import static io.hudimor.plugin.flink.SinkFindingCode.CATALOG_REQUIREMENT_UNRESOLVED;
import static io.hudimor.plugin.flink.SinkFindingCode.EXISTING_TABLE_DEFERRED;
import static io.hudimor.plugin.flink.SinkFindingCode.EXTERNAL_CATALOG_REVIEW;
import static io.hudimor.plugin.flink.SinkFindingCode.MULTI_WRITER_REVIEW;
import static io.hudimor.plugin.flink.SinkFindingCode.MUTABILITY_REQUIRED;
import static io.hudimor.plugin.flink.SinkFindingCode.MUTABLE_COW_DEFERRED;
import static io.hudimor.plugin.flink.SinkFindingCode.REPLAY_BEHAVIOR_UNRESOLVED;
import static io.hudimor.plugin.flink.SinkFindingCode.REPLAY_IDEMPOTENCE_DEFERRED;
import static io.hudimor.plugin.flink.SinkFindingCode.TABLE_LIFECYCLE_REQUIRED;
import static io.hudimor.plugin.flink.SinkFindingCode.VERSION_REQUIRED;
import static io.hudimor.plugin.flink.SinkFindingCode.VERSION_UNVERIFIED;
import static io.hudimor.plugin.flink.SinkFindingCode.WRITER_MODEL_UNRESOLVED;

/**
 * Checks the versions, and what the contract promises about the table's surroundings.
 */
final class SafetyRules
{
    private static final Pattern FLINK_VERSION = Pattern.compile("1\\.20(\\.(x|\\d+))?");

    private SafetyRules() {}

    static void checkVersions(ContractObject contract)
    {
        contract.text("baseline_id").expect(VERSION_UNVERIFIED, "hudi-1.2.0-flink-1.20");
        contract.text("hudi_version").expect(VERSION_REQUIRED, VERSION_UNVERIFIED, "1.2.0");

        Field<String> flinkVersion = contract.text("flink_version");
        flinkVersion.required(VERSION_REQUIRED);
        if (flinkVersion.matches(FLINK_VERSION.asMatchPredicate().negate())) {
            flinkVersion.report(VERSION_UNVERIFIED, "must be 1.20, 1.20.x or a release such as 1.20.1");
        }
    }

    static void checkOwnership(ContractObject safety)
    {
        safety.text("table_lifecycle")
                .exclude("existing", EXISTING_TABLE_DEFERRED, "only the design of a new table can be validated")
                .expect(TABLE_LIFECYCLE_REQUIRED, "new");
        safety.text("writer_model")
                .exclude("multi_writer", MULTI_WRITER_REVIEW, "several writers need concurrency control, which is not validated")
                .expect(WRITER_MODEL_UNRESOLVED, "single_writer");
        safety.flag("external_catalog")
                .exclude(true, EXTERNAL_CATALOG_REVIEW, "synchronizing with a catalog is not validated")
                .expect(CATALOG_REQUIREMENT_UNRESOLVED, false);
    }

    static void checkMutability(ContractObject safety, ContractSchema schema)
    {
        Field<String> mutability = safety.text("mutability");
        Field<String> replay = safety.text("replay_behavior");
        if (schema.mutable()) {
            mutability.expect(MUTABILITY_REQUIRED, "mutable");
            replay.expect(REPLAY_BEHAVIOR_UNRESOLVED, "must_collapse", "cannot_occur", "duplicates_acceptable");
            return;
        }
        mutability.exclude("mutable", MUTABLE_COW_DEFERRED, "updates and deletes need contract_schema 2 or 3")
                .expect(MUTABILITY_REQUIRED, "append_only");
        replay.exclude("must_collapse", REPLAY_IDEMPOTENCE_DEFERRED, "inserts keep replayed rows: use contract_schema 2 or 3")
                .expect(REPLAY_BEHAVIOR_UNRESOLVED, "cannot_occur", "duplicates_acceptable");
    }
}
