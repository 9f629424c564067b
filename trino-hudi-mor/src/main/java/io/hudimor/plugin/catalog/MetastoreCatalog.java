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
import com.google.inject.Inject;
import io.trino.metastore.HiveMetastore;
import io.trino.metastore.HiveMetastoreFactory;
import io.trino.metastore.Table;
import io.trino.metastore.TableInfo;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.CatalogSchemaTableName;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;

import java.util.List;
import java.util.Optional;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.plugin.hive.ViewReaderUtil.isSomeKindOfAView;
import static io.trino.plugin.hive.util.HiveUtil.isHiveSystemSchema;
import static io.trino.spi.StandardErrorCode.UNSUPPORTED_TABLE_TYPE;

/**
 * The tables of a Thrift, Glue or file metastore, which other kinds of table may share.
 */
final class MetastoreCatalog
        implements TableCatalog
{
    private final HiveMetastoreFactory metastores;
    private final Optional<String> hiveCatalogName;

    @Inject
    MetastoreCatalog(HiveMetastoreFactory metastores, MetastoreConfig config)
    {
        this.metastores = metastores;
        this.hiveCatalogName = config.getHiveCatalogName();
    }

    @Override
    public boolean hasComments()
    {
        return true;
    }

    @Override
    public List<String> listSchemas(ConnectorSession session)
    {
        return metastore(session).getAllDatabases().stream()
                .filter(schema -> !isHiveSystemSchema(schema))
                .collect(toImmutableList());
    }

    // Tables of every format are listed, as telling Hudi's from the others would take a request for each.
    @Override
    public List<SchemaTableName> listTables(ConnectorSession session, String schema)
    {
        if (isHiveSystemSchema(schema)) {
            return ImmutableList.of();
        }
        return metastore(session).getTables(schema).stream().map(TableInfo::tableName).collect(toImmutableList());
    }

    @Override
    public Optional<TableEntry> findTable(ConnectorSession session, SchemaTableName name)
    {
        return getTable(session, name).map(table -> {
            if (isSomeKindOfAView(table)) {
                throw new TrinoException(UNSUPPORTED_TABLE_TYPE, "Not a Hudi table: %s is a view. Query it through a Hive catalog".formatted(name));
            }
            if (!HiveSyncFormat.isHudiTable(table)) {
                throw new TrinoException(UNSUPPORTED_TABLE_TYPE, "Not a Hudi table: %s. Query it through a catalog for its format, or name one in hudi.hive-catalog-name".formatted(name));
            }
            return HiveSyncFormat.toEntry(name, table);
        });
    }

    @Override
    public Optional<CatalogSchemaTableName> redirect(ConnectorSession session, SchemaTableName name)
    {
        if (hiveCatalogName.isEmpty()) {
            return Optional.empty();
        }
        // The other catalog's system tables, such as "t$partitions", go where their table goes.
        int suffix = name.getTableName().lastIndexOf('$');
        return getTable(session, name)
                .or(() -> suffix > 0 ? getTable(session, new SchemaTableName(name.getSchemaName(), name.getTableName().substring(0, suffix))) : Optional.empty())
                .filter(table -> !isSomeKindOfAView(table) && !HiveSyncFormat.isHudiTable(table))
                .map(_ -> new CatalogSchemaTableName(hiveCatalogName.orElseThrow(), name));
    }

    private Optional<Table> getTable(ConnectorSession session, SchemaTableName name)
    {
        if (isHiveSystemSchema(name.getSchemaName())) {
            return Optional.empty();
        }
        return metastore(session).getTable(name.getSchemaName(), name.getTableName());
    }

    private HiveMetastore metastore(ConnectorSession session)
    {
        return metastores.createMetastore(Optional.of(session.getIdentity()));
    }
}
