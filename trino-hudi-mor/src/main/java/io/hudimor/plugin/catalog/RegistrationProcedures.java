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

import com.google.common.collect.ImmutableMap;
import com.google.inject.Inject;
import io.hudimor.reader.scan.HudiReader;
import io.hudimor.reader.scan.Table;
import io.hudimor.reader.scan.TableFolder;
import io.hudimor.reader.scan.Transaction;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.metastore.HiveMetastore;
import io.trino.metastore.HiveMetastoreFactory;
import io.trino.spi.TrinoException;
import io.trino.spi.classloader.ThreadContextClassLoader;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.procedure.Procedure;
import io.trino.spi.procedure.Procedure.Argument;
import org.jspecify.annotations.Nullable;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Collections;
import java.util.Optional;
import java.util.stream.Stream;

import static com.google.common.base.Strings.nullToEmpty;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.metastore.PrincipalPrivileges.NO_PRIVILEGES;
import static io.trino.plugin.base.util.Procedures.checkProcedureArgument;
import static io.trino.plugin.hive.util.HiveUtil.isHiveSystemSchema;
import static io.trino.spi.StandardErrorCode.INVALID_PROCEDURE_ARGUMENT;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static io.trino.spi.StandardErrorCode.SCHEMA_NOT_FOUND;
import static io.trino.spi.StandardErrorCode.TABLE_ALREADY_EXISTS;
import static io.trino.spi.StandardErrorCode.TABLE_NOT_FOUND;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * Adds a metastore entry for a table that exists, or removes one. Neither touches the table's files.
 */
final class RegistrationProcedures
{
    private final HiveMetastoreFactory metastores;
    private final TableCatalog catalog;
    private final TrinoFileSystemFactory fileSystems;
    private final HudiReader reader;
    private final boolean enabled;

    @Inject
    RegistrationProcedures(HiveMetastoreFactory metastores, TableCatalog catalog, TrinoFileSystemFactory fileSystems, HudiReader reader, MetastoreConfig config)
    {
        this.metastores = metastores;
        this.catalog = catalog;
        this.fileSystems = fileSystems;
        this.reader = reader;
        this.enabled = config.isRegisterTableProcedureEnabled();
    }

    Procedure registerProcedure()
    {
        return procedure("register_table", "register", "SCHEMA_NAME", "TABLE_NAME", "TABLE_LOCATION");
    }

    Procedure unregisterProcedure()
    {
        return procedure("unregister_table", "unregister", "SCHEMA_NAME", "TABLE_NAME");
    }

    void register(ConnectorSession session, ConnectorAccessControl accessControl, @Nullable String schemaName, @Nullable String tableName, @Nullable String tableLocation)
    {
        try (ThreadContextClassLoader _ = new ThreadContextClassLoader(getClass().getClassLoader())) {
            SchemaTableName name = checkCall(schemaName, tableName);
            Location location = parseLocation(nullToEmpty(tableLocation));
            accessControl.checkCanCreateTable(null, name, ImmutableMap.of(TableEntry.LOCATION_PROPERTY, location.toString()));

            HiveMetastore metastore = metastores.createMetastore(Optional.of(session.getIdentity()));
            if (isHiveSystemSchema(name.getSchemaName()) || metastore.getDatabase(name.getSchemaName()).isEmpty()) {
                throw new TrinoException(SCHEMA_NOT_FOUND, "Schema %s does not exist. Create it in the metastore first".formatted(name.getSchemaName()));
            }
            if (metastore.getTable(name.getSchemaName(), name.getTableName()).isPresent()) {
                throw new TrinoException(TABLE_ALREADY_EXISTS, "Table %s already exists. Unregister it, or choose another name".formatted(name));
            }
            try (Transaction transaction = reader.beginTransaction()) {
                Table table = transaction.open(new TableFolder(fileSystems.create(session), location)).orElseThrow(() -> new TrinoException(
                        INVALID_PROCEDURE_ARGUMENT,
                        "There is no Hudi table at %s. Give the folder that holds .hoodie".formatted(location)));
                metastore.createTable(HiveSyncFormat.toTable(name, location, table.snapshot().schema(), session.getUser()), NO_PRIVILEGES);
            }
        }
    }

    void unregister(ConnectorSession session, ConnectorAccessControl accessControl, @Nullable String schemaName, @Nullable String tableName)
    {
        try (ThreadContextClassLoader _ = new ThreadContextClassLoader(getClass().getClassLoader())) {
            SchemaTableName name = checkCall(schemaName, tableName);
            accessControl.checkCanDropTable(null, name);
            if (catalog.findTable(session, name).isEmpty()) {
                throw new TrinoException(TABLE_NOT_FOUND, "Table %s does not exist".formatted(name));
            }
            metastores.createMetastore(Optional.of(session.getIdentity())).dropTable(name.getSchemaName(), name.getTableName(), false);
        }
    }

    private SchemaTableName checkCall(@Nullable String schemaName, @Nullable String tableName)
    {
        if (!enabled) {
            throw new TrinoException(PERMISSION_DENIED, "Registering and unregistering tables is off. Set %s=true in the catalog".formatted(MetastoreConfig.REGISTER_TABLE_ENABLED));
        }
        checkProcedureArgument(!nullToEmpty(schemaName).isEmpty(), "schema_name cannot be null or empty");
        checkProcedureArgument(!nullToEmpty(tableName).isEmpty(), "table_name cannot be null or empty");
        return new SchemaTableName(schemaName, tableName);
    }

    private static Location parseLocation(String text)
    {
        try {
            return TableEntry.parseFolder(text);
        }
        catch (IllegalArgumentException e) {
            throw new TrinoException(INVALID_PROCEDURE_ARGUMENT, "table_location is not a location such as s3://bucket/table: " + e.getMessage(), e);
        }
    }

    private Procedure procedure(String name, String method, String... arguments)
    {
        MethodType type = MethodType.methodType(void.class, ConnectorSession.class, ConnectorAccessControl.class)
                .appendParameterTypes(Collections.<Class<?>>nCopies(arguments.length, String.class));
        try {
            return new Procedure(
                    "system",
                    name,
                    Stream.of(arguments).map(argument -> new Argument(argument, VARCHAR)).collect(toImmutableList()),
                    MethodHandles.lookup().bind(this, method, type));
        }
        catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }
}
