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
package io.hudimor.reader.merge;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import io.hudimor.reader.merge.MergeRule.DeleteMarker;
import io.hudimor.reader.merge.MergeRule.Deletes;
import io.hudimor.reader.merge.MergeRule.Fill;
import io.hudimor.reader.merge.MergeRule.PreCombine;
import io.hudimor.reader.merge.MergeRule.Precedence;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.MetaColumns;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.table.TableDescriptor;
import io.hudimor.reader.table.TableProperties;
import io.hudimor.reader.table.TableVersion;
import io.trino.spi.TrinoException;

import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_INVALID_METADATA;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_UNSUPPORTED_MERGE;
import static io.hudimor.reader.merge.MergeRule.COMMIT_TIME;
import static java.util.Locale.ENGLISH;

/**
 * Chooses a table's rule from what it stores. The rule is that of the Hudi release that writes the table, so that its compaction changes no answer.
 */
public final class MergeRules
{
    private static final String EVENT_TIME_STRATEGY = "eeb8d96f-b1e4-49fd-bbf8-28ac514178e5";
    private static final String COMMIT_TIME_STRATEGY = "ce9acb64-bde0-424c-9b91-f6ebba25356d";
    private static final String PAYLOAD_STRATEGY = "00000000-0000-0000-0000-000000000000";
    private static final Set<String> BUILT_IN_STRATEGIES = ImmutableSet.of(EVENT_TIME_STRATEGY, COMMIT_TIME_STRATEGY, PAYLOAD_STRATEGY);
    private static final String PAYLOAD_CLASS = "hoodie.compaction.payload.class";
    private static final String MERGE_PROPERTY = "hoodie.record.merge.property.";
    private static final CharMatcher NOT_IN_NAMES = CharMatcher.anyOf("\"'`#;").or(CharMatcher.whitespace());
    private static final String PAYLOADS = "org.apache.hudi.common.model.";
    private static final DeleteMarker DEBEZIUM_DELETE = new DeleteMarker("_change_operation_type", "d", true);
    private static final String OVERWRITE_PAYLOAD = PAYLOADS + "OverwriteWithLatestAvroPayload";
    private static final String JAVA_STRING = "avro.java.string";
    private static final JsonMapper JSON = new JsonMapper();
    // Hudi 1.x leaves some of these in every table that it creates or downgrades, and 0.x knows none of them.
    private static final Set<String> HUDI_1_PROPERTIES = ImmutableSet.of(
            "hoodie.timeline.path",
            "hoodie.timeline.history.path",
            "hoodie.table.format",
            "hoodie.table.initial.version",
            "hoodie.table.ordering.fields",
            "hoodie.record.merge.mode",
            "hoodie.record.merge.strategy.id");

    private final String table;
    private final TableProperties properties;
    private final Optional<String> schema;
    private final boolean byHudi0;
    private final boolean runsUserClasses;
    private final MergeRule eventTime;

    private MergeRules(String table, TableProperties properties, Optional<String> schema, boolean version6ByHudi1, boolean runsUserClasses)
    {
        this.runsUserClasses = runsUserClasses;
        this.table = table;
        this.properties = properties;
        this.schema = schema;
        this.byHudi0 = isWrittenByHudi0(properties, version6ByHudi1);
        this.eventTime = COMMIT_TIME.orderedBy(Precedence.HIGHEST, properties.orderingFields());
    }

    /**
     * Returns the rule for a caller that has no schema. A text in the ordering field is taken to be a plain Avro string, and a decimal to be {@code fixed}.
     */
    public static MergeRule of(String table, TableProperties properties)
    {
        return new MergeRules(table, properties, Optional.empty(), false, false).rule();
    }

    /**
     * @param version6ByHudi1 the user's word that Hudi 1.x writes the table if it has version 6. The files need not show that
     */
    public static MergeRule of(TableDescriptor table, boolean version6ByHudi1)
    {
        return of(table, version6ByHudi1, false);
    }

    /**
     * @param runsUserClasses whether a class that the connector does not know is run, and not refused
     */
    public static MergeRule of(TableDescriptor table, boolean version6ByHudi1, boolean runsUserClasses)
    {
        return new MergeRules(table.location(), table.properties(), Optional.of(table.schema()), version6ByHudi1, runsUserClasses).rule();
    }

    public static boolean hasUserClass(TableDescriptor table)
    {
        return userStrategy(table.properties()).isPresent() || payloadClass(table.properties()).filter(name -> standardPayload(name).isEmpty()).isPresent();
    }

    public static Optional<String> payloadClass(TableProperties properties)
    {
        return properties.get(PAYLOAD_CLASS);
    }

    /**
     * Returns the id of the table's merger, unless that is one of Hudi's own.
     */
    public static Optional<String> userStrategy(TableProperties properties)
    {
        return strategy(properties).filter(id -> !BUILT_IN_STRATEGIES.contains(id));
    }

    /**
     * Returns the full name of a standard payload class, given that or its simple name.
     */
    public static Optional<String> standardPayload(String name)
    {
        MergeRules rules = new MergeRules(name, new TableProperties(ImmutableMap.of()), Optional.empty(), false, true);
        return Stream.of(name, PAYLOADS + name, PAYLOADS + "debezium." + name).filter(fullName -> !rules.payloadRule(fullName).runsUserClass()).findFirst();
    }

    /**
     * @param aliases the standard payload that each of some classes is declared to merge as
     */
    public static TableDescriptor withAliases(TableDescriptor table, Map<String, String> aliases)
    {
        return payloadClass(table.properties()).map(aliases::get).flatMap(MergeRules::standardPayload).map(standard -> table.withProperty(PAYLOAD_CLASS, standard)).orElse(table);
    }

    private static Optional<String> strategy(TableProperties properties)
    {
        return properties.get("hoodie.record.merge.strategy.id").or(() -> properties.get("hoodie.compaction.record.merger.strategy"));
    }

    private static boolean isWrittenByHudi0(TableProperties properties, boolean version6ByHudi1)
    {
        TableVersion version = properties.tableVersion();
        if (version.isWrittenOnlyByHudi1() || (version.isWrittenByHudi0AndHudi1() && version6ByHudi1)) {
            return false;
        }
        // Hudi 1.x writes no version below 6, though it can downgrade a table to one.
        return (version.isStored() && version.precedesHudi014()) || HUDI_1_PROPERTIES.stream().noneMatch(key -> properties.get(key).isPresent());
    }

    private MergeRule rule()
    {
        for (String field : properties.orderingFields()) {
            // Hudi orders by commit time when the field is not in the schema, which would hide a slip in a hand-edited file.
            if (NOT_IN_NAMES.matchesAnyOf(field)) {
                throw new TrinoException(HUDI_INVALID_METADATA, "Table %s has the ordering field %s, which cannot be a column's name. Remove quotes and comments from it in hoodie.properties"
                        .formatted(table, field));
            }
        }
        MergeRule rule = baseRule();
        return rule.runsUserClass() ? rule : withPartialUpdateMode(withStoredMarker(rule));
    }

    private MergeRule baseRule()
    {
        Optional<String> payload = payloadClass(properties)
                .or(() -> byHudi0 ? Optional.of(OVERWRITE_PAYLOAD) : Optional.empty());
        Optional<String> strategy = strategy(properties);
        // Before version 8 the payload decides, whatever else is stored.
        Optional<String> mode = properties.get("hoodie.record.merge.mode").filter(_ -> properties.tableVersion().hasMergeMode() || payload.isEmpty());
        return switch (mode.orElse("").toUpperCase(ENGLISH)) {
            case "COMMIT_TIME_ORDERING" -> COMMIT_TIME;
            case "EVENT_TIME_ORDERING" -> eventTime;
            case "CUSTOM", "" -> {
                if (userStrategy(properties).isPresent()) {
                    yield userRule("the custom merger " + strategy.orElseThrow(), "To run the merger, set hudi.merge-class-folders and hudi.record-merger-classes");
                }
                if (payload.isEmpty() && mode.isPresent()) {
                    throw refusal("merge mode CUSTOM with no payload class");
                }
                yield payload.map(this::payloadRule).orElse(strategy.equals(Optional.of(COMMIT_TIME_STRATEGY)) ? COMMIT_TIME : eventTime);
            }
            default -> throw refusal("merge mode " + mode.orElseThrow());
        };
    }

    private MergeRule payloadRule(String payload)
    {
        return switch (payload) {
            // The first releases had the class in other packages.
            case OVERWRITE_PAYLOAD, "org.apache.hudi.OverwriteWithLatestAvroPayload", "com.uber.hoodie.OverwriteWithLatestAvroPayload" -> preCombining(COMMIT_TIME);
            case PAYLOADS + "HoodieAvroPayload" -> byHudi0 ? preCombining(COMMIT_TIME, Precedence.LATEST, false).withDeletes(Deletes.ONLY_ENTRIES) : COMMIT_TIME;
            case PAYLOADS + "DefaultHoodieRecordPayload", PAYLOADS + "EventTimeAvroPayload" -> preCombining(eventTime);
            case PAYLOADS + "OverwriteNonDefaultsWithLatestAvroPayload" -> preCombining(COMMIT_TIME.filling(Fill.DEFAULTS));
            case PAYLOADS + "PartialUpdateAvroPayload" -> preCombining(eventTime.filling(Fill.NULLS_UNDER_LATEST_META).withDeletes(Deletes.ALL_WIN), Precedence.HIGHEST, true);
            case PAYLOADS + "AWSDmsAvroPayload", "org.apache.hudi.payload.AWSDmsAvroPayload" -> preCombining(COMMIT_TIME.withDeleteMarker(new DeleteMarker("Op", "D", true)));
            case PAYLOADS + "debezium.MySqlDebeziumAvroPayload" -> preCombining(debezium(binlogPrecedence(), "_event_seq"));
            case PAYLOADS + "debezium.PostgresDebeziumAvroPayload" -> preCombining(debezium(Precedence.HIGHEST, "_event_lsn").fillingPlaceholder("__debezium_unavailable_value"));
            case PAYLOADS + "FirstValueAvroPayload" -> preCombining(eventTime.orderedBy(Precedence.HIGHEST_FIRST_ON_TIE, properties.orderingFields()), Precedence.HIGHEST_FIRST_ON_TIE, false);
            // No release before 1.2 has this class.
            case PAYLOADS + "ReverseOrderHoodieRecordPayload" -> eventTime.orderedBy(Precedence.LOWEST, properties.orderingFields()).withDeletes(Deletes.ENTRIES_ARE_FORGOTTEN);
            default -> userRule("the payload class " + payload, ("If the class merges as a standard payload does, name that in the catalog, as in hudi.payload-class-aliases=%s=DefaultHoodieRecordPayload. "
                    + "To run the class, set hudi.merge-class-folders").formatted(payload));
        };
    }

    private MergeRule userRule(String what, String wayOut)
    {
        if (!runsUserClasses) {
            throw new TrinoException(HUDI_UNSUPPORTED_MERGE, refusal(what).getRawMessage() + ". " + wayOut);
        }
        return COMMIT_TIME.filling(byHudi0 ? Fill.BY_USER_CLASS_OF_HUDI_0 : Fill.BY_USER_CLASS_OF_HUDI_1);
    }

    private Precedence binlogPrecedence()
    {
        if (!byHudi0) {
            return Precedence.HIGHEST_BINLOG_POSITION;
        }
        // Hudi compares positions as texts up to 0.13. In 0.14 and 0.15 it compares numbers, and the base row wins a tie.
        return properties.tableVersion().precedesHudi014() ? Precedence.HIGHEST : Precedence.HIGHEST_BINLOG_POSITION_FIRST_ON_TIE;
    }

    private MergeRule preCombining(MergeRule rule)
    {
        return preCombining(rule, Precedence.HIGHEST, false);
    }

    /**
     * Hudi 1.x applies a payload's rule to any two versions, but 0.x has another for two log records.
     */
    private MergeRule preCombining(MergeRule rule, Precedence precedence, boolean fills)
    {
        if (!byHudi0) {
            return rule;
        }
        // The log scanner of Hudi 0.x looks for one top-level field, and so finds no nested one.
        Optional<String> field = Optional.of(String.join(",", properties.orderingFields())).filter(name -> !name.isEmpty() && CharMatcher.anyOf(".,").matchesNoneOf(name));
        JsonNode type = field.map(this::avroType).orElse(MissingNode.getInstance());
        boolean readsJavaStrings = type.findPath(JAVA_STRING).asText().equals("String");
        return rule.withPreCombine(new PreCombine(precedence, field, readsJavaStrings, type.findValuesAsText("type").contains("bytes"), fills));
    }

    private JsonNode avroType(String fieldName)
    {
        try {
            for (JsonNode field : JSON.readTree(schema.orElse("{}")).path("fields")) {
                if (field.path("name").asText().equals(fieldName)) {
                    return field.path("type");
                }
            }
            return MissingNode.getInstance();
        }
        catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static MergeRule debezium(Precedence precedence, String orderingField)
    {
        return COMMIT_TIME.orderedBy(precedence, ImmutableList.of(orderingField)).withDeleteMarker(DEBEZIUM_DELETE).withDeletes(Deletes.ENTRIES_WIN);
    }

    private MergeRule withStoredMarker(MergeRule rule)
    {
        Optional<String> field = properties.get(MERGE_PROPERTY + "hoodie.payload.delete.field");
        Optional<String> marker = properties.get(MERGE_PROPERTY + "hoodie.payload.delete.marker");
        if (field.isPresent() != marker.isPresent()) {
            throw refusal("only one of a delete field and a delete marker");
        }
        return field.map(name -> rule.withDeleteMarker(new DeleteMarker(name, marker.orElseThrow(), false))).orElse(rule);
    }

    private MergeRule withPartialUpdateMode(MergeRule rule)
    {
        String mode = properties.get("hoodie.table.partial.update.mode").orElse("NONE");
        return switch (mode.toUpperCase(ENGLISH)) {
            case "NONE" -> rule;
            case "IGNORE_DEFAULTS" -> rule.filling(Fill.IDENTICAL_DEFAULTS);
            case "FILL_UNAVAILABLE" -> properties.get(MERGE_PROPERTY + "hoodie.write.partial.update.unavailable.value").map(rule::fillingPlaceholder).orElse(rule);
            default -> throw refusal("partial update mode " + mode);
        };
    }

    private TrinoException refusal(String what)
    {
        return refusal(table, what);
    }

    /**
     * Returns the columns by which versions of a row are matched.
     */
    public static List<ScanColumn> keyColumns(String table, TableProperties properties, HudiType.Struct schema)
    {
        List<String> fields = properties.storesRecordKeys() ? ImmutableList.of(MetaColumns.RECORD_KEY) : properties.recordKeyFields();
        if (fields.isEmpty()) {
            throw refusal(table, "neither stored record keys nor key fields");
        }
        return fields.stream()
                .map(field -> schema.column(field).orElseThrow(() -> refusal(table, "a key field %s that is no column".formatted(field))))
                .collect(toImmutableList());
    }

    public static TrinoException refusal(String table, String what)
    {
        return new TrinoException(
                HUDI_UNSUPPORTED_MERGE,
                "Table %s has log files and %s, which this connector cannot merge. Compact the table with Hudi, or set the session property query_type to 'read_optimized' to read base files alone"
                        .formatted(table, what));
    }
}
