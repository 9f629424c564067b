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
package io.hudimor.reader.scan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.hudimor.reader.merge.MergeRules;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * How tables with a payload or merger class of their own are merged.
 *
 * @param aliases the standard payload that each of some classes is declared to merge as
 * @param folders each has a user's jars and the jars of one Hudi release. Classes are run only if there is such a folder
 * @param mergerClasses the candidates for a table's merger
 * @param adapters the folder of the connector's jars that call those classes
 */
public record MergeClasses(Map<String, String> aliases, List<Path> folders, List<String> mergerClasses, Path adapters)
{
    public static final MergeClasses NONE = new MergeClasses(ImmutableMap.of(), ImmutableList.of(), ImmutableList.of(), Path.of(""));

    public static boolean isStandardPayload(String name)
    {
        return MergeRules.standardPayload(name).isPresent();
    }
}
