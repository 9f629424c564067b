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

import com.google.common.collect.ImmutableList;
import io.hudimor.reader.finding.Findings;

import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.hudimor.plugin.flink.ContractSchema.MUTABLE_MERGE_ON_READ;
import static io.hudimor.plugin.flink.SinkFindingCode.DESIGN_CONTRACT_INVALID;
import static io.hudimor.plugin.flink.SinkFindingCode.LOAD_BEARING_VALUE_REQUIRED;

final class SinkDesignValidator
{
    private static final String VALIDATED = "CONFIG_VALIDATED";

    private SinkDesignValidator() {}

    static SinkVerdict validate(String contract)
    {
        Findings findings = new Findings();
        Optional<SinkDesign> design = ContractParser.parse(contract, findings).flatMap(SinkDesignValidator::check);
        return findings.failure()
                .map(status -> new SinkVerdict(status.name(), findings.toList(), Optional.empty()))
                .orElseGet(() -> new SinkVerdict(VALIDATED, findings.toList(), Optional.of(design.orElseThrow().toSql())));
    }

    private static Optional<SinkDesign> check(ContractObject contract)
    {
        ContractObject safety = contract.object("safety");
        ContractObject table = contract.object("table");
        ContractObject source = contract.object("source");
        ContractObject runtime = contract.object("runtime");

        SafetyRules.checkVersions(contract);
        SafetyRules.checkOwnership(safety);
        List<String> tableName = NameRules.checkTableName(table.text("name"), LOAD_BEARING_VALUE_REQUIRED);
        String path = PathRules.check(table.text("path"));
        Map<String, Column> columns = ColumnRules.checkTarget(table);
        List<String> sourceName = SourceRules.checkName(source, tableName);
        long checkpointMillis = RuntimeRules.checkCheckpoints(runtime);

        // The remaining rules, and which fields exist at all, depend on the schema.
        Field<Long> schemaNumber = contract.integer("contract_schema");
        ContractSchema schema = schemaNumber.value().flatMap(ContractSchema::withNumber).orElse(null);
        if (schema == null) {
            schemaNumber.report(DESIGN_CONTRACT_INVALID, "must be 1 (append-only), 2 (mutable copy-on-write) or 3 (mutable merge-on-read)");
            return Optional.empty();
        }

        SafetyRules.checkMutability(safety, schema);
        TableRules tableRules = new TableRules(schema, columns);
        List<String> partitionFields = tableRules.checkPartitionFields(table);
        List<String> keyFields = tableRules.checkKeyFields(contract.object("identity"));
        Optional<String> orderingField = schema.mutable() ? tableRules.checkOrderingField(contract.object("ordering")) : Optional.empty();
        SourceRules.checkRows(source, schema, columns.values(), keyFields);
        Map<String, String> options = WriteRules.check(contract, schema, path, orderingField);
        RuntimeRules.checkExecutionMode(runtime, schema);
        if (schema == MUTABLE_MERGE_ON_READ) {
            ReadRules.check(contract.object("read"));
        }
        contract.reportUnknownFields();

        return Optional.of(new SinkDesign(tableName, ImmutableList.copyOf(columns.values()), keyFields, partitionFields, options, sourceName, checkpointMillis));
    }
}
