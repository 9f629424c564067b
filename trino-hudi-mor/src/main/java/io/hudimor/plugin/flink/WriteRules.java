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

import com.google.common.collect.ImmutableMap;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

import static io.hudimor.plugin.flink.ContractSchema.MUTABLE_MERGE_ON_READ;
import static io.hudimor.plugin.flink.SinkFindingCode.APPEND_MODE_CLUSTERING_ENABLED;
import static io.hudimor.plugin.flink.SinkFindingCode.DESIGN_CONTRACT_INVALID;
import static io.hudimor.plugin.flink.SinkFindingCode.MOR_APPEND_ONLY_UNSUPPORTED;
import static io.hudimor.plugin.flink.SinkFindingCode.MOR_CLUSTERING_UNSUPPORTED;
import static io.hudimor.plugin.flink.SinkFindingCode.MOR_COMPACTION_CONFIGURATION_UNSUPPORTED;
import static io.hudimor.plugin.flink.SinkFindingCode.MOR_COMPACTION_OWNER_REQUIRED;
import static io.hudimor.plugin.flink.SinkFindingCode.MOR_COMPACTION_TUNING_UNSUPPORTED;
import static io.hudimor.plugin.flink.SinkFindingCode.MULTI_WRITER_REVIEW;
import static io.hudimor.plugin.flink.SinkFindingCode.MUTABLE_INDEX_BOOTSTRAP_REQUIRED;
import static io.hudimor.plugin.flink.SinkFindingCode.MUTABLE_INDEX_CONFIGURATION_UNSUPPORTED;
import static io.hudimor.plugin.flink.SinkFindingCode.OPTION_NOT_VERIFIED;
import static io.hudimor.plugin.flink.SinkFindingCode.PRIMARY_KEY_RECORD_KEY_CONFLICT;
import static io.hudimor.plugin.flink.SinkFindingCode.WRITER_MODEL_UNRESOLVED;
import static java.util.Objects.requireNonNull;

/**
 * Checks how the sink writes, and collects the connector options that say so: an option is rendered from the very value
 * that its field is checked against.
 */
final class WriteRules
{
    private static final String TABLE_TYPE = "table.type";
    private static final String OPERATION = "write.operation";
    private static final String INSERT_CLUSTER = "write.insert.cluster";
    private static final String RECORD_KEY = "hoodie.datasource.write.recordkey.field";
    private static final String PARTITION_PATH = "hoodie.datasource.write.partitionpath.field";
    private static final String ORDERING_FIELDS = "ordering.fields";

    private static final Map<String, String> COMPACTION_TUNING_OPTIONS = ImmutableMap.of(
            "tasks", "compaction.tasks",
            "delta_seconds", "compaction.delta_seconds",
            "target_io_mb", "compaction.target.io",
            "timeout_seconds", "compaction.timeout.seconds");
    private static final String NO_TUNING = "must be left out: only Hudi's default tuning of compaction is validated";

    private final ContractSchema schema;
    private final Map<String, String> options = new LinkedHashMap<>();

    private WriteRules(ContractSchema schema)
    {
        this.schema = requireNonNull(schema, "schema is null");
    }

    /**
     * Returns the connector options, in the order in which they are rendered.
     */
    static Map<String, String> check(ContractObject contract, ContractSchema schema, String path, Optional<String> orderingField)
    {
        return new WriteRules(schema).checkAll(contract, path, orderingField);
    }

    private Map<String, String> checkAll(ContractObject contract, String path, Optional<String> orderingField)
    {
        ContractObject write = contract.object("write");
        checkTableType(write.text("table_type"));
        checkOperation(write.text("operation"));
        options.put("connector", "hudi");
        options.put("path", path);
        options.put(TABLE_TYPE, schema.tableType());
        options.put(OPERATION, schema.operation());

        if (schema.mutable()) {
            options.put(ORDERING_FIELDS, orderingField.orElse(""));
            checkUpserts(write);
        }
        else {
            Field<Boolean> insertCluster = write.flag("insert_cluster")
                    .exclude(true, APPEND_MODE_CLUSTERING_ENABLED, "merging small files takes the sink out of append mode");
            pin(INSERT_CLUSTER, insertCluster, false, DESIGN_CONTRACT_INVALID);
        }
        if (schema == MUTABLE_MERGE_ON_READ) {
            checkCompaction(contract.object("table_services").object("compaction"));
            checkClustering(write.object("clustering"));
        }

        write.any("connector_options").required(DESIGN_CONTRACT_INVALID);
        ContractObject extraOptions = write.object("connector_options");
        extraOptions.fieldNames().forEach(name -> checkExtraOption(name, extraOptions.text(name)));
        return ImmutableMap.copyOf(options);
    }

    private void checkTableType(Field<String> tableType)
    {
        if (!schema.mutable()) {
            tableType.exclude("MERGE_ON_READ", MOR_APPEND_ONLY_UNSUPPORTED, "an append-only table must be COPY_ON_WRITE");
        }
        tableType.expect(DESIGN_CONTRACT_INVALID, schema.unsupportedWritePath(), schema.tableType());
    }

    private void checkOperation(Field<String> operation)
    {
        operation.expect(DESIGN_CONTRACT_INVALID, schema.unsupportedWritePath(), schema.operation());
    }

    private void checkUpserts(ContractObject write)
    {
        ContractObject index = write.object("index");
        pin("hoodie.write.record.merge.mode", write.text("record_merge_mode"), "EVENT_TIME_ORDERING", schema.unsupportedWritePath());
        pin("index.type", index.text("type"), "FLINK_STATE", MUTABLE_INDEX_CONFIGURATION_UNSUPPORTED);
        pin("index.global.enabled", index.flag("global"), true, MUTABLE_INDEX_CONFIGURATION_UNSUPPORTED);
        pin("index.state.ttl", index.integer("state_ttl_days"), 0L, MUTABLE_INDEX_CONFIGURATION_UNSUPPORTED);
        pin("index.bootstrap.enabled", index.flag("bootstrap_enabled"), true, MUTABLE_INDEX_BOOTSTRAP_REQUIRED);
        pin("changelog.enabled", write.flag("changelog_enabled"), false, schema.unsupportedWritePath());
    }

    private void checkCompaction(ContractObject compaction)
    {
        compaction.text("owner")
                .exclude("standalone_service", MULTI_WRITER_REVIEW, "a separate compactor is a second writer, which is not validated")
                .expect(MOR_COMPACTION_OWNER_REQUIRED, WRITER_MODEL_UNRESOLVED, "flink_writer");

        SinkFindingCode unsupported = MOR_COMPACTION_CONFIGURATION_UNSUPPORTED;
        compaction.text("mode").expect(unsupported, "async");
        pin("compaction.schedule.enabled", compaction.flag("schedule_enabled"), true, unsupported);
        pin("compaction.async.enabled", compaction.flag("async_enabled"), true, unsupported);
        pin("compaction.operation.execute.async.enabled", compaction.flag("operation_execute_async_enabled"), true, unsupported);
        pin("compaction.trigger.strategy", compaction.text("trigger_strategy"), "num_commits", unsupported);
        pin("compaction.delta_commits", compaction.integer("delta_commits"), 5L, unsupported);

        for (String name : compaction.fieldNames()) {
            if (COMPACTION_TUNING_OPTIONS.containsKey(name)) {
                compaction.any(name).report(MOR_COMPACTION_TUNING_UNSUPPORTED, NO_TUNING);
            }
        }
    }

    private void checkClustering(ContractObject clustering)
    {
        pin("clustering.schedule.enabled", clustering.flag("schedule_enabled"), false, MOR_CLUSTERING_UNSUPPORTED);
        pin("clustering.async.enabled", clustering.flag("async_enabled"), false, MOR_CLUSTERING_UNSUPPORTED);
    }

    private <T> void pin(String option, Field<T> field, T value, SinkFindingCode ifOff)
    {
        field.expect(ifOff, value);
        options.put(option, value.toString());
    }

    // Every extra option gets a finding, so none is ever rendered.
    private void checkExtraOption(String name, Field<String> option)
    {
        boolean reserved = options.containsKey(name) || name.equals(RECORD_KEY) || name.equals(PARTITION_PATH);
        if (reserved) {
            option.report(DESIGN_CONTRACT_INVALID, "must be left out: the contract's own fields decide it");
        }

        if (name.equals(TABLE_TYPE)) {
            checkTableType(option);
        }
        else if (name.equals(OPERATION)) {
            checkOperation(option);
        }
        else if (name.equals(RECORD_KEY)) {
            option.report(PRIMARY_KEY_RECORD_KEY_CONFLICT, "must be left out: the key is declared once, as the primary key");
        }
        else if (!schema.mutable() && name.equals(INSERT_CLUSTER)) {
            option.expect(APPEND_MODE_CLUSTERING_ENABLED, "false");
        }
        else if (schema == MUTABLE_MERGE_ON_READ && name.startsWith("clustering.")) {
            option.report(MOR_CLUSTERING_UNSUPPORTED, "must be left out: clustering beside compaction is not validated");
        }
        else if (schema == MUTABLE_MERGE_ON_READ && COMPACTION_TUNING_OPTIONS.containsValue(name)) {
            option.report(MOR_COMPACTION_TUNING_UNSUPPORTED, NO_TUNING);
        }
        else if (!reserved) {
            option.report(OPTION_NOT_VERIFIED, "is not validated: leave it out, and review it before adding it to the SQL");
        }
    }
}
