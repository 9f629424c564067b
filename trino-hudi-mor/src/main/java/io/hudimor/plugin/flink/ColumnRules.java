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

import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;

import static io.hudimor.plugin.flink.SinkFindingCode.DESIGN_CONTRACT_INVALID;
import static io.hudimor.plugin.flink.SinkFindingCode.HUDI_METADATA_FIELD_CONFLICT;
import static io.hudimor.plugin.flink.SinkFindingCode.PHYSICAL_SCHEMA_REQUIRED;
import static io.hudimor.plugin.flink.SinkFindingCode.SCHEMA_FIELD_NAME_UNSUPPORTED;
import static io.hudimor.plugin.flink.SinkFindingCode.SOURCE_CONTRACT_REQUIRED;
import static java.util.Locale.ENGLISH;

/**
 * Reads the {@code columns} of a table by name, in order. A column with a bad name, type or nullability is left out.
 */
final class ColumnRules
{
    private static final Pattern AVRO_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
    private static final Pattern META_COLUMN = Pattern.compile("(?i)_hoodie_(commit_time|commit_seqno|record_key|partition_path|file_name|operation)");

    private ColumnRules() {}

    static Map<String, Column> checkTarget(ContractObject table)
    {
        Set<String> foldedNames = new HashSet<>();
        return check(table, PHYSICAL_SCHEMA_REQUIRED, (field, name) -> {
            if (META_COLUMN.matcher(name).matches()) {
                field.report(HUDI_METADATA_FIELD_CONFLICT, "is that of a column which Hudi adds itself: rename it");
                return false;
            }
            // Flink would take names that differ only in case, but Trino could not tell them apart.
            return isNew(field, name.toLowerCase(ENGLISH), foldedNames);
        });
    }

    static Map<String, Column> checkSource(ContractObject source)
    {
        Set<String> names = new HashSet<>();
        return check(source, SOURCE_CONTRACT_REQUIRED, (field, name) -> isNew(field, name, names));
    }

    private static Map<String, Column> check(ContractObject table, SinkFindingCode ifNone, BiPredicate<Field<String>, String> isAvailable)
    {
        ImmutableMap.Builder<String, Column> usable = ImmutableMap.builder();
        for (ContractObject column : table.objects("columns")) {
            Field<String> nameField = column.text("name");
            Optional<String> name = checkName(nameField).filter(value -> isAvailable.test(nameField, value));
            Optional<String> type = ColumnTypeRules.check(column.text("type"));
            Optional<Boolean> nullable = column.flag("nullable").required(PHYSICAL_SCHEMA_REQUIRED);
            if (name.isPresent() && type.isPresent() && nullable.isPresent()) {
                usable.put(name.get(), new Column(name.get(), type.get(), nullable.get()));
            }
        }
        Map<String, Column> columns = usable.buildOrThrow();
        if (columns.isEmpty()) {
            table.any("columns").report(ifNone, "must have a column with a valid name, type and nullable");
        }
        return columns;
    }

    private static Optional<String> checkName(Field<String> field)
    {
        String name = field.value().orElse("");
        if (name.isBlank()) {
            field.report(PHYSICAL_SCHEMA_REQUIRED, "is required");
            return Optional.empty();
        }
        if (!AVRO_NAME.matcher(name).matches()) {
            field.report(SCHEMA_FIELD_NAME_UNSUPPORTED, "must have only ASCII letters, digits and underscores, and not start with a digit");
            return Optional.empty();
        }
        return NameRules.checkIdentifier(field, name) ? Optional.of(name) : Optional.empty();
    }

    private static boolean isNew(Field<String> field, String name, Set<String> earlier)
    {
        if (!earlier.add(name)) {
            field.report(DESIGN_CONTRACT_INVALID, "repeats the name of an earlier column");
            return false;
        }
        return true;
    }
}
