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
package io.hudimor.plugin;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import io.hudimor.plugin.metastorecolumns.MetastoreColumns;
import io.hudimor.reader.scan.Scan;
import io.hudimor.reader.scan.TableColumn;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.SchemaTableName;

import java.util.Map;
import java.util.Set;

/**
 * @param baseFilesOnly whether the name is a metastore's read-optimized entry
 * @param expressionColumns the columns of each conjunct of the filter that the scan's own filter cannot express
 * @param isAnswered whether the scan stands for one row of values that {@link AggregationPushdown} has found
 * @param registeredColumns the columns of the metastore by name, if they are shown in place of the table's
 */
public record HudiTableHandle(SchemaTableName name, boolean baseFilesOnly, Map<String, TableColumn> registeredColumns, Scan scan, Set<Set<TableColumn>> expressionColumns, boolean isAnswered)
        implements ConnectorTableHandle
{
    public HudiTableHandle
    {
        registeredColumns = ImmutableMap.copyOf(registeredColumns);
        expressionColumns = ImmutableSet.copyOf(expressionColumns);
    }

    static HudiTableHandle of(SchemaTableName name, boolean baseFilesOnly, Scan scan)
    {
        return new HudiTableHandle(name, baseFilesOnly, ImmutableMap.of(), scan, ImmutableSet.of(), false);
    }

    HudiTableHandle withRegisteredColumns(Map<String, TableColumn> columns)
    {
        return new HudiTableHandle(name, baseFilesOnly, columns, scan, expressionColumns, isAnswered);
    }

    boolean hasRegisteredPartitions()
    {
        return registeredColumns.values().stream().anyMatch(MetastoreColumns::isPartitionValue);
    }

    HudiTableHandle withScan(Scan newScan)
    {
        return new HudiTableHandle(name, baseFilesOnly, registeredColumns, newScan, expressionColumns, isAnswered);
    }

    HudiTableHandle withExpressionsOn(Set<Set<TableColumn>> columns)
    {
        return new HudiTableHandle(name, baseFilesOnly, registeredColumns, scan, Sets.union(expressionColumns, columns), isAnswered);
    }

    HudiTableHandle withAnswer()
    {
        return new HudiTableHandle(name, baseFilesOnly, registeredColumns, scan, expressionColumns, true);
    }

    @Override
    public String toString()
    {
        StringBuilder text = new StringBuilder(name.toString());
        if (baseFilesOnly) {
            text.append(" read-optimized");
        }
        scan.describe().forEach(trait -> text.append(' ').append(trait));
        if (isAnswered) {
            text.append(" answered from metadata");
        }
        return text.toString();
    }
}
