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

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import io.hudimor.reader.finding.Findings;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.plugin.flink.SinkFindingCode.DESIGN_CONTRACT_INVALID;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.function.Function.identity;

/**
 * A JSON object of a contract. A field of the wrong type is reported and then counts as missing, and a missing object
 * has no fields. It remembers which fields the rules asked for, so that no other field passes unseen.
 */
final class ContractObject
{
    // Any other name might be a path or a secret that was pasted in the wrong place.
    private static final Pattern PRINTABLE_NAME = Pattern.compile("[\\w.-]{1,100}");

    private final String path;
    private final JsonNode node;
    private final Findings findings;
    private final Set<String> knownFields = new HashSet<>();
    private final Map<String, ContractObject> children = new LinkedHashMap<>();

    ContractObject(String path, JsonNode node, Findings findings)
    {
        this.path = requireNonNull(path, "path is null");
        this.node = requireNonNull(node, "node is null");
        this.findings = requireNonNull(findings, "findings is null");
    }

    static String printable(String name)
    {
        return PRINTABLE_NAME.matcher(name).matches() ? name : "(name not shown)";
    }

    Field<String> text(String name)
    {
        return field(name, "a string", ContractObject::isText, JsonNode::textValue);
    }

    Field<Boolean> flag(String name)
    {
        return field(name, "true or false, without quotes", JsonNode::isBoolean, JsonNode::booleanValue);
    }

    Field<Long> integer(String name)
    {
        return field(name, "a 64-bit integer, without quotes, a point or an exponent", value -> value.isIntegralNumber() && value.canConvertToLong(), JsonNode::longValue);
    }

    Field<List<String>> names(String name)
    {
        Field<List<String>> names = field(
                name,
                "an array of strings",
                value -> value.isArray() && value.valueStream().allMatch(ContractObject::isText),
                value -> value.valueStream().map(JsonNode::textValue).collect(toImmutableList()));
        if (names.matches(list -> ImmutableSet.copyOf(list).size() < list.size())) {
            names.report(DESIGN_CONTRACT_INVALID, "must not repeat a name");
        }
        return names;
    }

    /**
     * Accepts a field whatever its value or type.
     */
    Field<JsonNode> any(String name)
    {
        return field(name, "any value", _ -> true, identity());
    }

    ContractObject object(String name)
    {
        return child(pathOf(name), any(name).value().orElse(MissingNode.getInstance()));
    }

    List<ContractObject> objects(String name)
    {
        List<JsonNode> elements = field(name, "an array of objects", JsonNode::isArray, value -> value.valueStream().toList()).value().orElse(List.of());
        return IntStream.range(0, elements.size())
                .mapToObj(index -> child("%s[%s]".formatted(pathOf(name), index), elements.get(index)))
                .collect(toImmutableList());
    }

    List<String> fieldNames()
    {
        return ImmutableList.copyOf(node.fieldNames());
    }

    /**
     * Reports the fields that no rule asked for, so it must be called after every rule has run.
     */
    void reportUnknownFields()
    {
        for (String name : fieldNames()) {
            if (!knownFields.contains(name)) {
                findings.add(DESIGN_CONTRACT_INVALID, pathOf(name) + " is not a field of this kind of contract");
            }
        }
        children.values().forEach(ContractObject::reportUnknownFields);
    }

    private ContractObject child(String childPath, JsonNode value)
    {
        if (!value.isObject() && !value.isMissingNode()) {
            findings.add(DESIGN_CONTRACT_INVALID, childPath + " must be an object");
        }
        return children.computeIfAbsent(childPath, _ -> new ContractObject(childPath + ".", value, findings));
    }

    private <T> Field<T> field(String name, String expected, Predicate<JsonNode> hasType, Function<JsonNode, T> read)
    {
        knownFields.add(name);
        Optional<JsonNode> value = Optional.ofNullable(node.get(name));
        Field<T> field = new Field<>(pathOf(name), value.filter(hasType).map(read), findings);
        if (value.isPresent() && field.value().isEmpty()) {
            field.report(DESIGN_CONTRACT_INVALID, "must be " + expected);
        }
        return field;
    }

    private String pathOf(String name)
    {
        return path + printable(name);
    }

    // JSON can spell half of a surrogate pair, which would reach the SQL as a question mark.
    private static boolean isText(JsonNode value)
    {
        return value.isTextual() && UTF_8.newEncoder().canEncode(value.textValue());
    }
}
