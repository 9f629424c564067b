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

import com.google.common.collect.ImmutableList;
import io.trino.spi.connector.CatalogSchemaTableName;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Where the tables are. Everything else about a table comes from its own files.
 */
public interface TableCatalog
{
    boolean hasComments();

    List<String> listSchemas(ConnectorSession session);

    List<SchemaTableName> listTables(ConnectorSession session, String schema);

    /**
     * Refuses an entry that is neither a Hudi table nor a Trino view.
     */
    Optional<TableEntry> findTable(ConnectorSession session, SchemaTableName name);

    /**
     * Returns empty if the catalog has no place for views.
     */
    default Optional<MetastoreObjects> objects(ConnectorSession session)
    {
        return Optional.empty();
    }

    /**
     * Returns the columns of a table's entry, with its partition columns last, or none if the catalog keeps no columns.
     */
    default List<RegisteredColumn> registeredColumns(TableEntry entry)
    {
        return ImmutableList.of();
    }

    /**
     * @param isWanted is given the values of each partition
     */
    default List<RegisteredPartition> registeredPartitions(ConnectorSession session, TableEntry entry, Predicate<List<String>> isWanted, int limit)
    {
        return ImmutableList.of();
    }

    /**
     * Returns the table of another catalog that stands in for this name.
     */
    default Optional<CatalogSchemaTableName> redirect(ConnectorSession session, SchemaTableName name)
    {
        return Optional.empty();
    }
}
