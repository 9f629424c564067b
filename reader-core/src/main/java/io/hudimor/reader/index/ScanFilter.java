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
package io.hudimor.reader.index;

import com.google.common.collect.ImmutableMap;
import io.hudimor.reader.schema.ScanColumn;
import io.trino.spi.predicate.TupleDomain;

import java.util.Map;
import java.util.Set;

/**
 * The conditions that the rows of a scan must meet, and the premises under which indexes may use them.
 *
 * @param lowerCase has, for some text columns, the texts that {@code lower} of the column must be one of
 * @param withLogs is false for a scan of base files alone
 * @param keysFollowFields is true if the user declares that every stored key is spelled from the values that its fields have now
 */
public record ScanFilter(TupleDomain<ScanColumn> predicate, Map<ScanColumn, Set<String>> lowerCase, boolean withLogs, boolean keysFollowFields)
{
    public ScanFilter
    {
        lowerCase = ImmutableMap.copyOf(lowerCase);
    }

    public ScanFilter(TupleDomain<ScanColumn> predicate, Map<ScanColumn, Set<String>> lowerCase, boolean withLogs)
    {
        this(predicate, lowerCase, withLogs, false);
    }
}
