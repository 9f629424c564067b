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

import java.util.Optional;

/**
 * @param defaultValue the field's Avro default as JSON, unless that is null
 */
public record Field(String name, HudiType type, Optional<JsonNode> defaultValue, boolean required)
{
    public Field(String name, HudiType type)
    {
        this(name, type, Optional.empty(), false);
    }

    Field withType(HudiType newType)
    {
        return new Field(name, newType, defaultValue, required);
    }
}
