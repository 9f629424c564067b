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
package io.hudimor.reader.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;

import static java.util.Locale.ENGLISH;

/**
 * One version of a schema-on-read schema, or a struct inside it: the id behind each field name.
 * Lists and maps are looked through, as only the structs inside them have names.
 */
record FieldIds(int id, Map<String, FieldIds> fields)
{
    static FieldIds parse(JsonNode record)
    {
        return new FieldIds(-1, fieldsOf(record));
    }

    /**
     * Gives each name that this version lacks to the first field that ever had it. A write without schema-on-read
     * can put a column into files before any version lists it.
     *
     * @param versions of this struct, oldest first
     */
    FieldIds withUnlistedFields(Collection<FieldIds> versions)
    {
        Map<String, FieldIds> named = new LinkedHashMap<>(fields);
        ListMultimap<Integer, FieldIds> versionsById = ArrayListMultimap.create();
        for (FieldIds version : versions) {
            version.fields().forEach((name, field) -> {
                named.putIfAbsent(name, field);
                versionsById.put(field.id(), field);
            });
        }
        return new FieldIds(id, ImmutableMap.copyOf(Maps.transformValues(named, field -> field.withUnlistedFields(versionsById.get(field.id())))));
    }

    /**
     * Returns the fields that a type has too, as JSON that {@link #parse} reads.
     */
    ObjectNode toJsonWithin(HudiType type)
    {
        return switch (type) {
            case HudiType.ListOf list -> toJsonWithin(list.element());
            case HudiType.MapOf map -> toJsonWithin(map.value());
            case HudiType.Struct struct -> {
                ObjectNode record = JsonNodeFactory.instance.objectNode();
                ArrayNode kept = record.putArray("fields");
                fields.forEach((name, ids) -> struct.field(name).ifPresent(field ->
                        kept.addObject().put("name", name).put("id", ids.id()).set("type", ids.toJsonWithin(field.type()))));
                yield record;
            }
            default -> JsonNodeFactory.instance.objectNode();
        };
    }

    private static Map<String, FieldIds> fieldsOf(JsonNode type)
    {
        return switch (type.path("type").asText()) {
            case "array" -> fieldsOf(type.path("element"));
            case "map" -> fieldsOf(type.path("value"));
            default -> {
                ImmutableMap.Builder<String, FieldIds> fields = ImmutableMap.builder();
                for (JsonNode field : type.path("fields")) {
                    fields.put(field.required("name").asText().toLowerCase(ENGLISH), new FieldIds(field.required("id").asInt(), fieldsOf(field.path("type"))));
                }
                yield fields.buildKeepingLast();
            }
        };
    }
}
