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

import java.util.Collection;
import java.util.List;
import java.util.Map;

import static io.hudimor.plugin.flink.ContractObject.printable;
import static io.hudimor.plugin.flink.SinkFindingCode.DESIGN_CONTRACT_INVALID;
import static io.hudimor.plugin.flink.SinkFindingCode.MUTABLE_DELETE_PAYLOAD_UNSUPPORTED;
import static io.hudimor.plugin.flink.SinkFindingCode.MUTABLE_SOURCE_CHANGELOG_UNSUPPORTED;
import static io.hudimor.plugin.flink.SinkFindingCode.PRIMARY_KEY_RECORD_KEY_CONFLICT;
import static io.hudimor.plugin.flink.SinkFindingCode.SOURCE_CHANGELOG_NOT_APPEND_ONLY;
import static io.hudimor.plugin.flink.SinkFindingCode.SOURCE_CONTRACT_REQUIRED;
import static io.hudimor.plugin.flink.SinkFindingCode.SOURCE_SCHEMA_MISMATCH;

final class SourceRules
{
    private SourceRules() {}

    static List<String> checkName(ContractObject source, List<String> tableName)
    {
        Field<String> field = source.text("table");
        List<String> name = NameRules.checkTableName(field, SOURCE_CONTRACT_REQUIRED);
        if (!name.isEmpty() && name.equals(tableName)) {
            field.report(DESIGN_CONTRACT_INVALID, "must differ from table.name");
        }
        return name;
    }

    static void checkRows(ContractObject source, ContractSchema schema, Collection<Column> targetColumns, List<String> keyFields)
    {
        Map<String, Column> columns = ColumnRules.checkSource(source);
        for (Column target : targetColumns) {
            if (!target.equals(columns.get(target.name()))) {
                source.any("columns").report(SOURCE_SCHEMA_MISMATCH, "must have %s %s, as the table does".formatted(target.name(), target.declaredType()));
            }
        }

        Field<String> changelogMode = source.text("changelog_mode")
                .exclude("UNKNOWN", SOURCE_CONTRACT_REQUIRED, "the kinds of change that the source emits must be known");
        if (schema.mutable()) {
            changelogMode.expect(SOURCE_CONTRACT_REQUIRED, MUTABLE_SOURCE_CHANGELOG_UNSUPPORTED, "UPSERT");
            checkKey(source.names("primary_key_fields"), columns, keyFields);
            checkDeletes(source.flag("emits_deletes"), source.text("delete_payload"));
        }
        else {
            changelogMode.expect(SOURCE_CONTRACT_REQUIRED, SOURCE_CHANGELOG_NOT_APPEND_ONLY, "INSERT_ONLY");
        }
    }

    private static void checkKey(Field<List<String>> fields, Map<String, Column> columns, List<String> keyFields)
    {
        List<String> names = fields.value().orElse(List.of());
        if (names.isEmpty()) {
            fields.report(SOURCE_CONTRACT_REQUIRED, "must name a column");
        }
        else if (!names.equals(keyFields)) {
            fields.report(PRIMARY_KEY_RECORD_KEY_CONFLICT, "must equal identity.record_key_fields, in the same order");
        }
        for (String name : names) {
            Column column = columns.get(name);
            if (column == null || column.nullable()) {
                fields.report(PRIMARY_KEY_RECORD_KEY_CONFLICT, "has %s, which must be a valid column of the source and not nullable".formatted(printable(name)));
            }
        }
    }

    private static void checkDeletes(Field<Boolean> emitsDeletes, Field<String> payload)
    {
        emitsDeletes.expect(DESIGN_CONTRACT_INVALID, true, false);
        if (emitsDeletes.is(true)) {
            payload.expect(MUTABLE_DELETE_PAYLOAD_UNSUPPORTED, "FULL_ROW");
        }
        if (emitsDeletes.is(false)) {
            payload.expect(DESIGN_CONTRACT_INVALID, "NOT_APPLICABLE");
        }
    }
}
