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

import io.trino.metastore.Database;
import io.trino.metastore.HiveMetastore;
import io.trino.plugin.hive.TrinoViewHiveMetastore;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.ViewNotFoundException;
import io.trino.spi.security.TrinoPrincipal;

import java.util.Optional;

import static io.trino.spi.StandardErrorCode.SCHEMA_NOT_EMPTY;

/**
 * The views and schemas of a metastore, stored as Trino's Hive and Iceberg connectors store them. Nothing here deletes a table's files.
 */
public final class MetastoreObjects
{
    private final HiveMetastore metastore;
    private final TrinoViewHiveMetastore views;

    MetastoreObjects(HiveMetastore metastore, String trinoVersion)
    {
        this.metastore = metastore;
        // The owner is always stored, as a view that runs as its definer needs one under any access control.
        this.views = new TrinoViewHiveMetastore(metastore, false, trinoVersion, "Trino Hudi connector");
    }

    public TrinoViewHiveMetastore views()
    {
        return views;
    }

    // A file metastore would move or delete the whole folder of that name, which can hold an unregistered table.
    public void renameView(ConnectorSession session, SchemaTableName source, SchemaTableName target)
    {
        views.createView(session, target, views.getView(source).orElseThrow(() -> new ViewNotFoundException(source)), false);
        dropView(source);
    }

    public void dropView(SchemaTableName name)
    {
        if (views.getView(name).isEmpty()) {
            throw new ViewNotFoundException(name);
        }
        metastore.dropTable(name.getSchemaName(), name.getTableName(), false);
    }

    public void createSchema(String name, TrinoPrincipal owner)
    {
        metastore.createDatabase(Database.builder().setDatabaseName(name).setOwnerName(Optional.of(owner.getName())).setOwnerType(Optional.of(owner.getType())).build());
    }

    public void dropSchema(String name)
    {
        // Some metastores drop a schema's tables with it.
        if (!metastore.getTables(name).isEmpty()) {
            throw new TrinoException(SCHEMA_NOT_EMPTY, "Cannot drop non-empty schema '%s'".formatted(name));
        }
        metastore.dropDatabase(name, false);
    }
}
