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
import com.google.common.collect.ImmutableMap;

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
