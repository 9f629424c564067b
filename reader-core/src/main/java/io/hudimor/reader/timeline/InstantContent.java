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
package io.hudimor.reader.timeline;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.airlift.slice.Slice;
import io.hudimor.reader.format.AvroContainer;

import java.io.IOException;

import static io.hudimor.reader.error.FileErrors.corrupt;
import static io.hudimor.reader.error.FileErrors.undecodable;

/**
 * The content of a timeline file, which is JSON or an Avro container depending on the action and the release.
 */
public final class InstantContent
{
    private static final ObjectMapper JSON = new ObjectMapper();

    private InstantContent() {}

    public static JsonNode parse(String file, Slice content)
    {
        if (AvroContainer.isContainer(content)) {
            return AvroContainer.firstRecord(file, content);
        }
        if (content.length() == 0) {
            return MissingNode.getInstance();
        }
        try {
            JsonNode json = JSON.readTree(content.byteArray(), content.byteArrayOffset(), content.length());
            if (!json.isObject()) {
                throw corrupt(file, "it is neither a JSON object nor an Avro container");
            }
            return json;
        }
        catch (IOException e) {
            throw undecodable(file, e);
        }
    }
}
