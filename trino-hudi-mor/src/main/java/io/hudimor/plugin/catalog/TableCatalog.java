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

import io.trino.spi.connector.CatalogSchemaTableName;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;

import java.util.List;
import java.util.Optional;

/**
 * Where the tables are. Everything else about a table comes from its own files.
 */
public interface TableCatalog
{
    boolean hasComments();

    List<String> listSchemas(ConnectorSession session);

    List<SchemaTableName> listTables(ConnectorSession session, String schema);

    /**
     * Refuses an entry that is not a Hudi table.
     */
    Optional<TableEntry> findTable(ConnectorSession session, SchemaTableName name);

    /**
     * Returns the table of another catalog that stands in for this name.
     */
    default Optional<CatalogSchemaTableName> redirect(ConnectorSession session, SchemaTableName name)
    {
        return Optional.empty();
    }
}
