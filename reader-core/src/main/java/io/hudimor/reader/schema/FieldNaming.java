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

import com.google.common.collect.ImmutableMap;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.Locale.ENGLISH;

/**
 * What a file calls the fields of one struct of the table.
 */
public final class FieldNaming
{
    public static final FieldNaming BY_NAME = new FieldNaming(ImmutableMap.of(), ImmutableMap.of());

    private final Map<String, FieldIds> now;
    private final Map<Integer, Map.Entry<String, FieldIds>> thenById;
    private final Set<String> takenNames;

    record Stored(String name, FieldNaming inner) {}

    FieldNaming(Map<String, FieldIds> now, Map<String, FieldIds> then)
    {
        this.now = now;
        this.thenById = then.entrySet().stream().collect(toImmutableMap(entry -> entry.getValue().id(), entry -> entry, (first, _) -> first));
        this.takenNames = now.values().stream().flatMap(field -> Stream.ofNullable(thenById.get(field.id()))).map(Map.Entry::getKey).collect(toImmutableSet());
    }

    /**
     * Finds a field in the file. The result is empty if the field did not exist when the file was written, even where the file has another of that name.
     */
    Optional<Stored> find(String name)
    {
        FieldIds field = now.get(name.toLowerCase(ENGLISH));
        if (field == null) {
            // A write without schema-on-read added this field, perhaps under the name that another field had in the file.
            return takenNames.contains(name.toLowerCase(ENGLISH)) ? Optional.empty() : Optional.of(new Stored(name, BY_NAME));
        }
        return Optional.ofNullable(thenById.get(field.id()))
                .map(then -> new Stored(then.getKey(), new FieldNaming(field.fields(), then.getValue().fields())));
    }
}
