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

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.table.PropertiesFile;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_UNSUPPORTED_TABLE;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

/**
 * A catalog with no metastore: a folder of schemas, each a folder of tables.
 * Tables directly in the warehouse, or the warehouse itself if it is one, are in schema {@code default}.
 */
final class WarehouseCatalog
        implements TableCatalog
{
    private static final String DEFAULT_SCHEMA = "default";

    private final TrinoFileSystemFactory fileSystems;
    private final Location warehouse;

    @Inject
    WarehouseCatalog(TrinoFileSystemFactory fileSystems, WarehouseConfig config)
    {
        this.fileSystems = fileSystems;
        this.warehouse = TableEntry.parseFolder(requireNonNull(config.getWarehouse()));
    }

    @Override
    public boolean hasComments()
    {
        return false;
    }

    @Override
    public List<String> listSchemas(ConnectorSession session)
    {
        Storage storage = new Storage(fileSystems.create(session));
        if (PropertiesFile.exists(storage, warehouse)) {
            return ImmutableList.of(DEFAULT_SCHEMA);
        }
        return children(storage, warehouse)
                .map(folder -> PropertiesFile.exists(storage, folder) ? DEFAULT_SCHEMA : nameOf(folder))
                .distinct()
                .collect(toImmutableList());
    }

    @Override
    public List<SchemaTableName> listTables(ConnectorSession session, String schema)
    {
        Storage storage = new Storage(fileSystems.create(session));
        return candidates(storage, schema)
                .filter(folder -> PropertiesFile.exists(storage, folder))
                .map(folder -> new SchemaTableName(schema, nameOf(folder)))
                .distinct()
                .collect(toImmutableList());
    }

    @Override
    public Optional<TableEntry> findTable(ConnectorSession session, SchemaTableName name)
    {
        return findFolder(session, name).map(folder -> TableEntry.of(name, folder));
    }

    private Optional<Location> findFolder(ConnectorSession session, SchemaTableName name)
    {
        if (!isFolderName(name.getSchemaName()) || !isFolderName(name.getTableName())) {
            return Optional.empty();
        }
        Storage storage = new Storage(fileSystems.create(session));
        Location asSpelled = warehouse.appendPath(name.getSchemaName()).appendPath(name.getTableName());
        if (PropertiesFile.exists(storage, asSpelled)) {
            return Optional.of(asSpelled);
        }
        // Trino folds names to lower case, and folders need not be
        List<Location> found = candidates(storage, name.getSchemaName())
                .filter(folder -> nameOf(folder).equals(name.getTableName()) && PropertiesFile.exists(storage, folder))
                .collect(toImmutableList());
        if (found.size() > 1) {
            throw new TrinoException(HUDI_UNSUPPORTED_TABLE, "Table name %s fits several folders: %s. Rename all but one".formatted(name, found));
        }
        return found.stream().findFirst();
    }

    /**
     * The folders that are tables of a schema, if they are tables at all.
     */
    private Stream<Location> candidates(Storage storage, String schema)
    {
        if (PropertiesFile.exists(storage, warehouse)) {
            return schema.equals(DEFAULT_SCHEMA) ? Stream.of(warehouse) : Stream.empty();
        }
        List<Location> topLevel = children(storage, warehouse).toList();
        Stream<Location> inSchemaFolder = topLevel.stream()
                .filter(folder -> nameOf(folder).equals(schema) && !PropertiesFile.exists(storage, folder))
                .flatMap(folder -> children(storage, folder));
        return schema.equals(DEFAULT_SCHEMA) ? Stream.concat(topLevel.stream(), inSchemaFolder) : inSchemaFolder;
    }

    private static Stream<Location> children(Storage storage, Location folder)
    {
        return storage.listFolders(folder).stream().filter(WarehouseCatalog::isFolderName).map(folder::appendPath);
    }

    /**
     * No name may lead out of the warehouse, or into a table's metadata.
     */
    private static boolean isFolderName(String name)
    {
        return !name.isEmpty() && !name.startsWith(".") && CharMatcher.anyOf("/\\").or(CharMatcher.javaIsoControl()).matchesNoneOf(name);
    }

    private static String nameOf(Location folder)
    {
        return (folder.path().isEmpty() ? folder.host().orElse("table") : folder.fileName()).toLowerCase(ENGLISH);
    }
}
