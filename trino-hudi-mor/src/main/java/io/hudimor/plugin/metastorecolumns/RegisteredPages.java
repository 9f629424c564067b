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
package io.hudimor.plugin.metastorecolumns;

import io.hudimor.reader.scan.ColumnMapping;
import io.hudimor.reader.scan.Scan;
import io.hudimor.reader.scan.TableColumn;

import java.util.List;

import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

/**
 * Makes the pages of a metastore's columns from those of the table's.
 */
public final class RegisteredPages
{
    private RegisteredPages() {}

    /**
     * @param partitionValues those of the split's partition
     */
    public static ColumnMapping mapping(Scan scan, List<TableColumn> wanted, List<String> partitionValues)
    {
        ColumnMapping mapping = new ColumnMapping();
        for (TableColumn column : wanted) {
            switch (column.path().getFirst()) {
                case MetastoreColumns.ABSENT -> mapping.addConstant(column.type().createNullBlock());
                case MetastoreColumns.PARTITION_VALUE -> mapping.addConstant(MetastoreColumns.partitionValue(column, partitionValues).asBlock());
                case MetastoreColumns.CONVERTED -> {
                    TableColumn stored = requireNonNull(MetastoreColumns.storedByName(scan.schema()).get(column.path().getLast().toLowerCase(ENGLISH)));
                    mapping.add(stored, new TypeConversion(scan.location(), stored, column.type()));
                }
                default -> mapping.add(column);
            }
        }
        return mapping;
    }
}
