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
package io.hudimor.corpus.nativelog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;

import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;

/**
 * How to make one fixture.
 *
 * @param jsonFooter whether the header is one JSON entry in the footer, or an entry for each name
 * @param inlineCommits how many of the first commits keep their inline logs
 * @param headerChanges header values to set; null removes the name
 */
record Recipe(String name, boolean jsonFooter, int inlineCommits, JsonNode headerChanges)
{
    private static final String PREFIX = "hudi.log.format.";

    static Recipe of(JsonNode recipe)
    {
        return new Recipe(recipe.get("name").asText(), recipe.get("footer").asText().equals("json"), recipe.path("inline_commits").asInt(), recipe.path("header"));
    }

    Map<String, String> footer(Map<String, String> header)
            throws IOException
    {
        Map<String, String> changed = new TreeMap<>(header);
        headerChanges.fields().forEachRemaining(change -> changed.compute(change.getKey(), (_, _) -> change.getValue().textValue()));
        if (jsonFooter) {
            return Map.of(PREFIX + "metadata", new ObjectMapper().writeValueAsString(changed));
        }
        Map<String, String> footer = new TreeMap<>();
        changed.forEach((name, value) -> footer.put(PREFIX + name, value));
        return footer;
    }
}
