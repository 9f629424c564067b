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

import io.hudimor.reader.finding.Finding;
import io.hudimor.reader.finding.FindingStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

import java.util.List;
import java.util.stream.Stream;

import static io.hudimor.plugin.flink.TestingContract.APPEND_ONLY;
import static io.hudimor.plugin.flink.TestingContract.COPY_ON_WRITE;
import static io.hudimor.plugin.flink.TestingContract.MERGE_ON_READ;
import static io.hudimor.reader.finding.FindingStatus.ADVISORY;
import static io.hudimor.reader.finding.FindingStatus.BLOCKED;
import static io.hudimor.reader.finding.FindingStatus.INCOMPLETE;
import static io.hudimor.reader.finding.FindingStatus.REVIEW_REQUIRED;
import static org.assertj.core.api.Assertions.assertThat;

final class TestSinkFindings
{
    private static final TestingContract KEYED_APPEND_ONLY = APPEND_ONLY
            .with("/identity", "{'mode': 'stable_key', 'record_key_fields': ['order_id'], 'record_key_option_fields': []}");

    // Codes are text here, so that renaming one fails a test
    private static final List<Case> CASES = List.of(
            // versions and surroundings
            new Case(COPY_ON_WRITE.with("/contract_schema", "4"), INCOMPLETE, "DESIGN_CONTRACT_INVALID"),
            new Case(COPY_ON_WRITE.without("/contract_schema"), INCOMPLETE, "DESIGN_CONTRACT_INVALID"),
            new Case(COPY_ON_WRITE.without("/hudi_version"), INCOMPLETE, "VERSION_REQUIRED"),
            new Case(COPY_ON_WRITE.without("/flink_version"), INCOMPLETE, "VERSION_REQUIRED"),
            new Case(COPY_ON_WRITE.with("/flink_version", "1.20"), INCOMPLETE, "DESIGN_CONTRACT_INVALID", "VERSION_REQUIRED"),
            new Case(COPY_ON_WRITE.with("/hudi_version", "'1.1.0'"), REVIEW_REQUIRED, "VERSION_UNVERIFIED"),
            new Case(COPY_ON_WRITE.with("/flink_version", "'1.200'"), REVIEW_REQUIRED, "VERSION_UNVERIFIED"),
            new Case(COPY_ON_WRITE.without("/baseline_id"), REVIEW_REQUIRED, "VERSION_UNVERIFIED"),
            new Case(COPY_ON_WRITE.with("/safety/table_lifecycle", "'existing'"), BLOCKED, "EXISTING_TABLE_DEFERRED"),
            new Case(COPY_ON_WRITE.with("/safety/table_lifecycle", "'NEW'"), INCOMPLETE, "TABLE_LIFECYCLE_REQUIRED"),
            new Case(COPY_ON_WRITE.with("/safety/writer_model", "'multi_writer'"), REVIEW_REQUIRED, "MULTI_WRITER_REVIEW"),
            new Case(COPY_ON_WRITE.without("/safety/writer_model"), REVIEW_REQUIRED, "WRITER_MODEL_UNRESOLVED"),
            new Case(COPY_ON_WRITE.with("/safety/external_catalog", "true"), REVIEW_REQUIRED, "EXTERNAL_CATALOG_REVIEW"),
            new Case(COPY_ON_WRITE.with("/safety/external_catalog", "'false'"), REVIEW_REQUIRED, "CATALOG_REQUIREMENT_UNRESOLVED", "DESIGN_CONTRACT_INVALID"),
            new Case(APPEND_ONLY.with("/safety/mutability", "'mutable'"), BLOCKED, "MUTABLE_COW_DEFERRED"),
            new Case(COPY_ON_WRITE.with("/safety/mutability", "'append_only'"), INCOMPLETE, "MUTABILITY_REQUIRED"),
            new Case(APPEND_ONLY.with("/safety/replay_behavior", "'must_collapse'"), BLOCKED, "REPLAY_IDEMPOTENCE_DEFERRED"),
            new Case(MERGE_ON_READ.with("/safety/replay_behavior", "'unknown'"), REVIEW_REQUIRED, "REPLAY_BEHAVIOR_UNRESOLVED"),

            // names and columns
            new Case(COPY_ON_WRITE.with("/table/name", "' '"), INCOMPLETE, "LOAD_BEARING_VALUE_REQUIRED"),
            new Case(COPY_ON_WRITE.with("/table/name", "'<table>'"), INCOMPLETE, "LOAD_BEARING_VALUE_REQUIRED"),
            new Case(COPY_ON_WRITE.with("/table/name", "'sales..orders'"), INCOMPLETE, "LOAD_BEARING_VALUE_REQUIRED"),
            new Case(COPY_ON_WRITE.with("/table/name", "'sales.Todo'"), INCOMPLETE, "LOAD_BEARING_VALUE_REQUIRED"),
            new Case(COPY_ON_WRITE.with("/table/path", "'s3://${BUCKET}/orders'"), INCOMPLETE, "LOAD_BEARING_VALUE_REQUIRED"),
            new Case(COPY_ON_WRITE.with("/table/name", "'a.b.c.d'"), INCOMPLETE, "DESIGN_CONTRACT_INVALID"),
            new Case(COPY_ON_WRITE.with("/table/name", "'two\\nlines'"), INCOMPLETE, "DESIGN_CONTRACT_INVALID"),
            new Case(COPY_ON_WRITE.withText("/table/name", "n".repeat(257)), INCOMPLETE, "DESIGN_CONTRACT_INVALID"),
            new Case(COPY_ON_WRITE.with("/table/name", "'order_changes'"), INCOMPLETE, "DESIGN_CONTRACT_INVALID"),
            new Case(APPEND_ONLY.with("/table/columns", "[]"), INCOMPLETE, "PHYSICAL_SCHEMA_REQUIRED"),
            new Case(COPY_ON_WRITE.without("/table/columns/2/name"), INCOMPLETE, "PHYSICAL_SCHEMA_REQUIRED"),
            new Case(COPY_ON_WRITE.without("/table/columns/2/type"), INCOMPLETE, "PHYSICAL_SCHEMA_REQUIRED"),
            new Case(COPY_ON_WRITE.without("/table/columns/2/nullable"), INCOMPLETE, "PHYSICAL_SCHEMA_REQUIRED"),
            new Case(COPY_ON_WRITE.with("/table/columns/2/name", "'region'"), INCOMPLETE, "DESIGN_CONTRACT_INVALID"),
            new Case(COPY_ON_WRITE.with("/table/columns/2/name", "'Region'"), INCOMPLETE, "DESIGN_CONTRACT_INVALID"),
            new Case(COPY_ON_WRITE.with("/table/columns/2/name", "'total-net'"), BLOCKED, "SCHEMA_FIELD_NAME_UNSUPPORTED"),
            new Case(COPY_ON_WRITE.with("/table/columns/2/name", "'2nd'"), BLOCKED, "SCHEMA_FIELD_NAME_UNSUPPORTED"),
            new Case(COPY_ON_WRITE.with("/table/columns/2/name", "'_Hoodie_Operation'"), BLOCKED, "HUDI_METADATA_FIELD_CONFLICT"),
            new Case(COPY_ON_WRITE.with("/table/columns/2/type", "'TIMESTAMP(7)'"), BLOCKED, "TEMPORAL_PRECISION_UNSUPPORTED"),
            new Case(COPY_ON_WRITE.with("/table/columns/2/type", "'TIME(99999999999999999999)'"), BLOCKED, "TEMPORAL_PRECISION_UNSUPPORTED"),
            new Case(COPY_ON_WRITE.with("/table/columns/2/type", "'ARRAY<INT>'"), REVIEW_REQUIRED, "SCHEMA_TYPE_UNVERIFIED"),
            new Case(MERGE_ON_READ.with("/table/columns/1/type", "'TEXT'"), BLOCKED, "PARTITION_FIELD_MISSING", "SCHEMA_TYPE_UNVERIFIED"),

            // partitions, keys and ordering
            new Case(COPY_ON_WRITE.with("/table/partition_fields", "['REGION']"), BLOCKED, "PARTITION_FIELD_MISSING"),
            new Case(COPY_ON_WRITE.with("/table/partition_fields", "['region', 'region']"), INCOMPLETE, "DESIGN_CONTRACT_INVALID"),
            new Case(COPY_ON_WRITE.with("/table/partition_fields_mutable", "true"), BLOCKED, "MUTABLE_PARTITION_EVOLUTION_UNSUPPORTED"),
            new Case(MERGE_ON_READ.withColumn(1, "type", "'VARBINARY(4)'"), BLOCKED, "BINARY_ROUTING_FIELD_UNSUPPORTED"),
            new Case(COPY_ON_WRITE.withColumn(0, "type", "'BYTES'"), BLOCKED, "BINARY_ROUTING_FIELD_UNSUPPORTED"),
            new Case(KEYED_APPEND_ONLY.with("/identity/record_key_fields", "[]"), INCOMPLETE, "PHYSICAL_SCHEMA_REQUIRED"),
            new Case(KEYED_APPEND_ONLY.with("/identity/record_key_fields", "['id']"), BLOCKED, "RECORD_KEY_FIELD_MISSING"),
            new Case(KEYED_APPEND_ONLY.with("/identity/record_key_fields", "['total']"), BLOCKED, "RECORD_KEY_NULLABLE"),
            new Case(KEYED_APPEND_ONLY.with("/identity/auto_key_accepted", "true"), INCOMPLETE, "DESIGN_CONTRACT_INVALID"),
            new Case(COPY_ON_WRITE.with("/identity/record_key_option_fields", "['order_id']"), BLOCKED, "PRIMARY_KEY_RECORD_KEY_CONFLICT"),
            new Case(APPEND_ONLY.with("/identity/record_key_fields", "['order_id']"), BLOCKED, "PRIMARY_KEY_RECORD_KEY_CONFLICT"),
            new Case(APPEND_ONLY.with("/identity/auto_key_accepted", "false"), BLOCKED, "AUTO_KEY_DECLINED"),
            new Case(APPEND_ONLY.without("/identity/auto_key_accepted"), INCOMPLETE, "AUTO_KEY_ACCEPTANCE_REQUIRED"),
            new Case(COPY_ON_WRITE.with("/identity/mode", "'auto_key'"), BLOCKED, "MUTABLE_AUTO_KEY_UNSUPPORTED", "PRIMARY_KEY_RECORD_KEY_CONFLICT"),
            new Case(COPY_ON_WRITE.with("/ordering/mode", "'commit_time'"), INCOMPLETE, "MUTABLE_ORDERING_FIELD_REQUIRED"),
            new Case(COPY_ON_WRITE.with("/ordering/fields", "['updated_at', 'order_id']"), INCOMPLETE, "MUTABLE_ORDERING_FIELD_REQUIRED"),
            new Case(COPY_ON_WRITE.with("/ordering/fields", "['seen']"), BLOCKED, "MUTABLE_ORDERING_FIELD_INVALID"),
            new Case(COPY_ON_WRITE.withColumn(3, "nullable", "true"), BLOCKED, "MUTABLE_ORDERING_FIELD_INVALID"),
            new Case(COPY_ON_WRITE.withColumn(3, "type", "'TIMESTAMP_LTZ(3)'"), BLOCKED, "MUTABLE_ORDERING_FIELD_INVALID"),
            new Case(COPY_ON_WRITE.withColumn(3, "name", "'no_precombine'").with("/ordering/fields", "['no_precombine']"), BLOCKED, "MUTABLE_ORDERING_FIELD_INVALID"),
            new Case(APPEND_ONLY.with("/ordering", "{'mode': 'event_time'}"), INCOMPLETE, "DESIGN_CONTRACT_INVALID"),

            // the source
            new Case(COPY_ON_WRITE.with("/source/table", "'TBD'"), INCOMPLETE, "SOURCE_CONTRACT_REQUIRED"),
            new Case(COPY_ON_WRITE.with("/source/changelog_mode", "'UNKNOWN'"), INCOMPLETE, "SOURCE_CONTRACT_REQUIRED"),
            new Case(COPY_ON_WRITE.with("/source/primary_key_fields", "[]"), INCOMPLETE, "SOURCE_CONTRACT_REQUIRED"),
            new Case(APPEND_ONLY.with("/source/columns", "[]"), BLOCKED, "SOURCE_CONTRACT_REQUIRED", "SOURCE_SCHEMA_MISMATCH"),
            new Case(APPEND_ONLY.with("/source/changelog_mode", "'UPSERT'"), BLOCKED, "SOURCE_CHANGELOG_NOT_APPEND_ONLY"),
            new Case(COPY_ON_WRITE.with("/source/changelog_mode", "'INSERT_ONLY'"), BLOCKED, "MUTABLE_SOURCE_CHANGELOG_UNSUPPORTED"),
            new Case(COPY_ON_WRITE.with("/source/columns/2/type", "'DECIMAL(12,3)'"), BLOCKED, "SOURCE_SCHEMA_MISMATCH"),
            new Case(COPY_ON_WRITE.with("/source/columns/2/nullable", "false"), BLOCKED, "SOURCE_SCHEMA_MISMATCH"),
            new Case(COPY_ON_WRITE.with("/source/columns/0/nullable", "true"), BLOCKED, "PRIMARY_KEY_RECORD_KEY_CONFLICT", "SOURCE_SCHEMA_MISMATCH"),
            new Case(COPY_ON_WRITE.with("/identity/record_key_fields", "['order_id', 'region']").with("/source/primary_key_fields", "['region', 'order_id']"), BLOCKED, "PRIMARY_KEY_RECORD_KEY_CONFLICT"),
            new Case(COPY_ON_WRITE.with("/source/delete_payload", "'KEY_ONLY'"), BLOCKED, "MUTABLE_DELETE_PAYLOAD_UNSUPPORTED"),
            new Case(COPY_ON_WRITE.with("/source/emits_deletes", "false"), INCOMPLETE, "DESIGN_CONTRACT_INVALID"),
            new Case(APPEND_ONLY.with("/source/emits_deletes", "false"), INCOMPLETE, "DESIGN_CONTRACT_INVALID"),

            // the write path
            new Case(APPEND_ONLY.with("/write/table_type", "'MERGE_ON_READ'"), BLOCKED, "MOR_APPEND_ONLY_UNSUPPORTED"),
            new Case(APPEND_ONLY.with("/write/operation", "'bulk_insert'"), BLOCKED, "PR2_WRITE_PATH_UNSUPPORTED"),
            new Case(APPEND_ONLY.with("/runtime/execution_mode", "'BATCH'"), BLOCKED, "PR2_WRITE_PATH_UNSUPPORTED"),
            new Case(COPY_ON_WRITE.with("/write/table_type", "'MERGE_ON_READ'"), BLOCKED, "PR3_WRITE_PATH_UNSUPPORTED"),
            new Case(COPY_ON_WRITE.without("/write/record_merge_mode"), BLOCKED, "PR3_WRITE_PATH_UNSUPPORTED"),
            new Case(MERGE_ON_READ.with("/write/changelog_enabled", "true"), BLOCKED, "PR4_WRITE_PATH_UNSUPPORTED"),
            new Case(APPEND_ONLY.with("/write/insert_cluster", "true"), BLOCKED, "APPEND_MODE_CLUSTERING_ENABLED"),
            new Case(COPY_ON_WRITE.with("/write/index/type", "'BUCKET'"), BLOCKED, "MUTABLE_INDEX_CONFIGURATION_UNSUPPORTED"),
            new Case(COPY_ON_WRITE.with("/write/index/global", "false"), BLOCKED, "MUTABLE_INDEX_CONFIGURATION_UNSUPPORTED"),
            new Case(COPY_ON_WRITE.with("/write/index/state_ttl_days", "1"), BLOCKED, "MUTABLE_INDEX_CONFIGURATION_UNSUPPORTED"),
            new Case(COPY_ON_WRITE.with("/write/index/bootstrap_enabled", "false"), BLOCKED, "MUTABLE_INDEX_BOOTSTRAP_REQUIRED"),

            // connector options
            new Case(COPY_ON_WRITE.withOption("write.tasks", "4"), REVIEW_REQUIRED, "OPTION_NOT_VERIFIED"),
            new Case(COPY_ON_WRITE.withOption("compaction.tasks", "4"), REVIEW_REQUIRED, "OPTION_NOT_VERIFIED"),
            new Case(COPY_ON_WRITE.withOption("path", "s3://lake/other"), INCOMPLETE, "DESIGN_CONTRACT_INVALID"),
            new Case(COPY_ON_WRITE.withOption("write.operation", "upsert"), INCOMPLETE, "DESIGN_CONTRACT_INVALID"),
            new Case(COPY_ON_WRITE.withOption("write.operation", "insert"), BLOCKED, "DESIGN_CONTRACT_INVALID", "PR3_WRITE_PATH_UNSUPPORTED"),
            new Case(MERGE_ON_READ.withOption("table.type", "COPY_ON_WRITE"), BLOCKED, "DESIGN_CONTRACT_INVALID", "PR4_WRITE_PATH_UNSUPPORTED"),
            new Case(COPY_ON_WRITE.withOption("hoodie.datasource.write.partitionpath.field", "region"), INCOMPLETE, "DESIGN_CONTRACT_INVALID"),
            new Case(COPY_ON_WRITE.withOption("hoodie.datasource.write.recordkey.field", "order_id"), BLOCKED, "DESIGN_CONTRACT_INVALID", "PRIMARY_KEY_RECORD_KEY_CONFLICT"),
            new Case(APPEND_ONLY.withOption("write.insert.cluster", "false"), INCOMPLETE, "DESIGN_CONTRACT_INVALID"),
            new Case(APPEND_ONLY.withOption("write.insert.cluster", "true"), BLOCKED, "DESIGN_CONTRACT_INVALID", "APPEND_MODE_CLUSTERING_ENABLED"),
            new Case(MERGE_ON_READ.withOption("clustering.tasks", "4"), BLOCKED, "MOR_CLUSTERING_UNSUPPORTED"),
            new Case(MERGE_ON_READ.withOption("compaction.target.io", "1024"), BLOCKED, "MOR_COMPACTION_TUNING_UNSUPPORTED"),

            // merge-on-read
            new Case(MERGE_ON_READ.with("/write/clustering/async_enabled", "true"), BLOCKED, "MOR_CLUSTERING_UNSUPPORTED"),
            new Case(MERGE_ON_READ.without("/table_services/compaction/owner"), INCOMPLETE, "MOR_COMPACTION_OWNER_REQUIRED"),
            new Case(MERGE_ON_READ.with("/table_services/compaction/owner", "'standalone_service'"), REVIEW_REQUIRED, "MULTI_WRITER_REVIEW"),
            new Case(MERGE_ON_READ.with("/table_services/compaction/owner", "'spark'"), REVIEW_REQUIRED, "WRITER_MODEL_UNRESOLVED"),
            new Case(MERGE_ON_READ.with("/table_services/compaction/delta_commits", "6"), BLOCKED, "MOR_COMPACTION_CONFIGURATION_UNSUPPORTED"),
            new Case(MERGE_ON_READ.with("/table_services/compaction/tasks", "4"), BLOCKED, "MOR_COMPACTION_TUNING_UNSUPPORTED"),
            new Case(MERGE_ON_READ.with("/read/query_modes", "['incremental']"), INCOMPLETE, "MOR_QUERY_REQUIREMENT_UNRESOLVED"),
            new Case(MERGE_ON_READ.with("/read/query_modes", "[]"), INCOMPLETE, "MOR_QUERY_REQUIREMENT_UNRESOLVED"),
            new Case(MERGE_ON_READ.with("/read/read_optimized_freshness", "'unknown'"), INCOMPLETE, "MOR_QUERY_REQUIREMENT_UNRESOLVED"),
            new Case(MERGE_ON_READ.with("/read/read_optimized_freshness", "'immediate'"), BLOCKED, "MOR_READ_OPTIMIZED_FRESHNESS_UNSUPPORTED"),
            new Case(MERGE_ON_READ.with("/read/query_modes", "['snapshot']"), INCOMPLETE, "DESIGN_CONTRACT_INVALID"),
            new Case(COPY_ON_WRITE.with("/read", "{}"), INCOMPLETE, "DESIGN_CONTRACT_INVALID"),

            // checkpoints
            new Case(COPY_ON_WRITE.with("/runtime/checkpointing_enabled", "false"), BLOCKED, "CHECKPOINTING_REQUIRED"),
            new Case(COPY_ON_WRITE.with("/runtime/checkpoint_interval_ms", "0"), INCOMPLETE, "CHECKPOINT_INTERVAL_REQUIRED"),
            new Case(COPY_ON_WRITE.with("/runtime/checkpoint_interval_ms", "1000.5"), INCOMPLETE, "CHECKPOINT_INTERVAL_REQUIRED", "DESIGN_CONTRACT_INVALID"),
            new Case(COPY_ON_WRITE.with("/runtime/checkpoint_interval_ms", "18446744073709581616"), INCOMPLETE, "CHECKPOINT_INTERVAL_REQUIRED", "DESIGN_CONTRACT_INVALID"),
            new Case(COPY_ON_WRITE.with("/runtime/checkpoint_interval_ms", "999"), BLOCKED, "CHECKPOINT_INTERVAL_UNSUPPORTED"),
            new Case(COPY_ON_WRITE.with("/runtime/target_commit_freshness_ms", "0"), INCOMPLETE, "DESIGN_CONTRACT_INVALID"));

    @ParameterizedTest
    @FieldSource("CASES")
    void testFindings(Case expected)
    {
        SinkVerdict verdict = expected.contract().validate();
        assertThat(verdict.findings())
                .filteredOn(finding -> finding.status() != ADVISORY)
                .extracting(Finding::code)
                .containsExactlyInAnyOrderElementsOf(expected.codes());
        assertThat(verdict.status()).isEqualTo(expected.status().name());
        assertThat(verdict.sql()).isEmpty();
    }

    @Test
    void testAdvisories()
    {
        assertAdvisory(APPEND_ONLY.validate(), "FLINK_AUTO_KEY_DURABILITY");
        assertAdvisory(KEYED_APPEND_ONLY.validate(), "FLINK_STABLE_KEY_NOT_IDEMPOTENT");
        assertThat(COPY_ON_WRITE.validate().findings()).isEmpty();
        assertThat(MERGE_ON_READ.validate().findings()).isEmpty();
    }

    @Test
    void testEveryCodeHasACase()
    {
        assertThat(CASES.stream().flatMap(expected -> expected.contract().validate().findings().stream()).map(Finding::code).distinct())
                .containsExactlyInAnyOrderElementsOf(Stream.of(SinkFindingCode.values()).map(SinkFindingCode::code).toList());
    }

    @Test
    void testAllChecksRun()
    {
        SinkVerdict verdict = COPY_ON_WRITE
                .without("/flink_version")
                .without("/hudi_version")
                .withOption("write.tasks", "4")
                .with("/runtime/checkpoint_interval_ms", "10")
                .validate();
        assertThat(verdict.status()).isEqualTo("BLOCKED");
        assertThat(verdict.findings()).containsExactly(
                new Finding("FLINK_CHECKPOINT_INTERVAL_UNSUPPORTED", BLOCKED, "runtime.checkpoint_interval_ms must be at least 1000"),
                new Finding("FLINK_OPTION_NOT_VERIFIED", REVIEW_REQUIRED, "write.connector_options.write.tasks is not validated: leave it out, and review it before adding it to the SQL"),
                new Finding("FLINK_VERSION_REQUIRED", INCOMPLETE, "hudi_version is required, and must be 1.2.0; flink_version is required"));
    }

    private static void assertAdvisory(SinkVerdict verdict, String code)
    {
        assertThat(verdict.status()).isEqualTo("CONFIG_VALIDATED");
        assertThat(verdict.findings()).singleElement().returns(code, Finding::code).returns(ADVISORY, Finding::status);
    }

    private record Case(TestingContract contract, FindingStatus status, List<String> codes)
    {
        Case(TestingContract contract, FindingStatus status, String... codes)
        {
            this(contract, status, Stream.of(codes).map(code -> "FLINK_" + code).toList());
        }
    }
}
