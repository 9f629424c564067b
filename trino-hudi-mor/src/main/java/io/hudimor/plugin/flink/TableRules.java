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
import com.google.common.collect.ImmutableMap;

import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.hudimor.plugin.flink.ContractObject.printable;
import static io.hudimor.plugin.flink.SinkFindingCode.AUTO_KEY_ACCEPTANCE_REQUIRED;
import static io.hudimor.plugin.flink.SinkFindingCode.AUTO_KEY_DECLINED;
import static io.hudimor.plugin.flink.SinkFindingCode.AUTO_KEY_DURABILITY;
import static io.hudimor.plugin.flink.SinkFindingCode.BINARY_ROUTING_FIELD_UNSUPPORTED;
import static io.hudimor.plugin.flink.SinkFindingCode.DESIGN_CONTRACT_INVALID;
import static io.hudimor.plugin.flink.SinkFindingCode.MUTABLE_AUTO_KEY_UNSUPPORTED;
import static io.hudimor.plugin.flink.SinkFindingCode.MUTABLE_ORDERING_FIELD_INVALID;
import static io.hudimor.plugin.flink.SinkFindingCode.MUTABLE_ORDERING_FIELD_REQUIRED;
import static io.hudimor.plugin.flink.SinkFindingCode.MUTABLE_PARTITION_EVOLUTION_UNSUPPORTED;
import static io.hudimor.plugin.flink.SinkFindingCode.PARTITION_FIELD_MISSING;
import static io.hudimor.plugin.flink.SinkFindingCode.PHYSICAL_SCHEMA_REQUIRED;
import static io.hudimor.plugin.flink.SinkFindingCode.PRIMARY_KEY_RECORD_KEY_CONFLICT;
import static io.hudimor.plugin.flink.SinkFindingCode.RECORD_KEY_FIELD_MISSING;
import static io.hudimor.plugin.flink.SinkFindingCode.RECORD_KEY_NULLABLE;
import static io.hudimor.plugin.flink.SinkFindingCode.STABLE_KEY_NOT_IDEMPOTENT;
import static java.util.Objects.requireNonNull;

/**
 * Checks the columns that partition, identify and order the rows of the Hudi table.
 */
final class TableRules
{
    // Hudi takes this name to mean that the table has no ordering field.
    private static final String NO_ORDERING = "no_precombine";

    private final ContractSchema schema;
    private final Map<String, Column> columns;

    TableRules(ContractSchema schema, Map<String, Column> columns)
    {
        this.schema = requireNonNull(schema, "schema is null");
        this.columns = ImmutableMap.copyOf(columns);
    }

    List<String> checkPartitionFields(ContractObject table)
    {
        if (schema.mutable()) {
            table.flag("partition_fields_mutable")
                    .exclude(true, MUTABLE_PARTITION_EVOLUTION_UNSUPPORTED, "a row must stay in its partition")
                    .expect(DESIGN_CONTRACT_INVALID, false);
        }
        Field<List<String>> fields = table.names("partition_fields");
        checkRoutingColumns(fields, PARTITION_FIELD_MISSING);
        return fields.required(DESIGN_CONTRACT_INVALID).orElse(List.of());
    }

    List<String> checkKeyFields(ContractObject identity)
    {
        Field<List<String>> optionFields = identity.names("record_key_option_fields");
        if (!optionFields.required(DESIGN_CONTRACT_INVALID).orElse(List.of()).isEmpty()) {
            optionFields.report(PRIMARY_KEY_RECORD_KEY_CONFLICT, "must be empty: the key is declared once, as the primary key");
        }

        Field<String> mode = identity.text("mode");
        Field<List<String>> fields = identity.names("record_key_fields");
        if (mode.is("auto_key")) {
            checkAutoKey(identity, mode, fields);
        }
        else if (mode.is("stable_key")) {
            checkStableKey(mode, fields);
        }
        else {
            mode.report(DESIGN_CONTRACT_INVALID, schema.mutable() ? "must be stable_key" : "must be stable_key or auto_key");
        }

        for (Column column : checkRoutingColumns(fields, RECORD_KEY_FIELD_MISSING)) {
            if (column.nullable()) {
                fields.report(RECORD_KEY_NULLABLE, "has %s, which must not be nullable".formatted(column.name()));
            }
        }
        return fields.value().orElse(List.of());
    }

    Optional<String> checkOrderingField(ContractObject ordering)
    {
        ordering.text("mode").expect(MUTABLE_ORDERING_FIELD_REQUIRED, "event_time");

        Field<List<String>> fields = ordering.names("fields");
        if (!fields.matches(names -> names.size() == 1)) {
            fields.report(MUTABLE_ORDERING_FIELD_REQUIRED, "must name exactly one column");
            return Optional.empty();
        }
        for (Column column : findColumns(fields, MUTABLE_ORDERING_FIELD_INVALID)) {
            if (!column.canOrderEvents() || column.name().equals(NO_ORDERING)) {
                fields.report(MUTABLE_ORDERING_FIELD_INVALID, "must name a BIGINT or TIMESTAMP(p) column that is not nullable and not called " + NO_ORDERING);
            }
        }
        return fields.value().map(List::getFirst);
    }

    private void checkStableKey(Field<String> mode, Field<List<String>> fields)
    {
        if (fields.value().orElse(List.of()).isEmpty()) {
            fields.report(PHYSICAL_SCHEMA_REQUIRED, "must name a column for a stable key");
        }
        if (!schema.mutable()) {
            mode.report(STABLE_KEY_NOT_IDEMPOTENT, "is stable_key, but inserts do not look keys up, so a repeated key gives two rows");
        }
    }

    private void checkAutoKey(ContractObject identity, Field<String> mode, Field<List<String>> fields)
    {
        if (!fields.required(DESIGN_CONTRACT_INVALID).orElse(List.of()).isEmpty()) {
            fields.report(PRIMARY_KEY_RECORD_KEY_CONFLICT, "must be empty with auto_key");
        }
        if (schema.mutable()) {
            mode.report(MUTABLE_AUTO_KEY_UNSUPPORTED, "must be stable_key: an update cannot find a row by a generated key");
            return;
        }
        Field<Boolean> accepted = identity.flag("auto_key_accepted");
        accepted.exclude(false, AUTO_KEY_DECLINED, "a table without a key needs generated keys: accept them or use stable_key")
                .expect(AUTO_KEY_ACCEPTANCE_REQUIRED, true);
        if (accepted.is(true)) {
            mode.report(AUTO_KEY_DURABILITY, "is auto_key, so a row that is written again gets another key, and cannot be updated by key later");
        }
    }

    private List<Column> checkRoutingColumns(Field<List<String>> fields, SinkFindingCode ifMissing)
    {
        List<Column> found = findColumns(fields, ifMissing);
        for (Column column : found) {
            if (column.isBinary()) {
                fields.report(BINARY_ROUTING_FIELD_UNSUPPORTED, "has %s, which is binary: encode it as a string in the source".formatted(column.name()));
            }
        }
        return found;
    }

    private List<Column> findColumns(Field<List<String>> fields, SinkFindingCode ifMissing)
    {
        ImmutableList.Builder<Column> found = ImmutableList.builder();
        for (String name : fields.value().orElse(List.of())) {
            Column column = columns.get(name);
            if (column == null) {
                fields.report(ifMissing, "has %s, which is not a valid column of the table".formatted(printable(name)));
            }
            else {
                found.add(column);
            }
        }
        return found.build();
    }
}
