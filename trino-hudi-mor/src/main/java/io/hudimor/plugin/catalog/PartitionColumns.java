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
package io.hudimor.plugin.catalog;

import io.hudimor.reader.read.TableLayout;

import java.util.List;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Locale.ENGLISH;

public final class PartitionColumns
{
    private PartitionColumns() {}

    /**
     * The partition fields that are whole columns, in lower case.
     */
    public static List<String> of(TableLayout layout)
    {
        return layout.partitions().fields().stream()
                .filter(field -> layout.schema().field(field).isPresent())
                .map(field -> field.toLowerCase(ENGLISH))
                .distinct()
                .collect(toImmutableList());
    }
}
