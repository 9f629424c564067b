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

import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.schema.ScanColumn;
import io.trino.spi.predicate.TupleDomain;

import java.util.List;

/**
 * The ways in which a filter may save work. Planning and reading must be given the same.
 *
 * @param byPartition skips the partitions whose folders cannot match
 * @param byTimeFolder also takes each row to lie in the range of time that its folder names
 * @param byKey merges only the keys whose fields match
 * @param keysFollowFields the user declares that every stored key is spelled from its row's key fields, so a filter on those is one on the key
 */
public record Pruning(boolean byPartition, boolean byTimeFolder, boolean byKey, boolean keysFollowFields)
{
    public Pruning
    {
        byTimeFolder = byTimeFolder && byPartition;
        keysFollowFields = keysFollowFields && byKey;
    }

    /**
     * Returns the part of a filter by which files and rows may be passed over.
     */
    TupleDomain<ScanColumn> prunable(TableSchema schema, TupleDomain<TableColumn> filter)
    {
        return ZonedTimestamps.toStored(schema.toScanColumns(filter)).filter((column, _) -> byPartition || !schema.layout().partitions().isSpelledByFolders(column));
    }

    /**
     * Returns the part of a prunable filter by which a merge may leave out other keys.
     */
    TupleDomain<ScanColumn> narrowing(TableLayout table, TupleDomain<ScanColumn> filter)
    {
        if (byKey) {
            return filter;
        }
        List<String> keyFields = table.properties().recordKeyFields();
        return filter.filter((column, _) -> keyFields.stream().noneMatch(column.dottedPath()::equalsIgnoreCase));
    }
}
