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
import io.hudimor.reader.scan.TableFolder;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_INVALID_METADATA;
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
    // A search for misplaced tables looks only this far.
    private static final int MAX_SEARCHED_FOLDERS = 10;
    private static final int MAX_EXTRA_LEVELS = 2;

    private final TrinoFileSystemFactory fileSystems;
    private final LocalLinks links;
    private final Location warehouse;

    @Inject
    WarehouseCatalog(TrinoFileSystemFactory fileSystems, LocalLinks links, WarehouseConfig config)
    {
        this.links = links;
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
        TableFolder root = root(session);
        if (root.holdsTable()) {
            return ImmutableList.of(DEFAULT_SCHEMA);
        }
        List<String> schemas = children(root)
                .map(folder -> folder.holdsTable() ? DEFAULT_SCHEMA : nameOf(folder))
                .distinct()
                .collect(toImmutableList());
        if (schemas.isEmpty() && !root.exists()) {
            throw new TrinoException(HUDI_INVALID_METADATA, "The warehouse %s does not exist. Correct %s".formatted(warehouse, WarehouseConfig.WAREHOUSE));
        }
        return schemas;
    }

    @Override
    public List<SchemaTableName> listTables(ConnectorSession session, String schema)
    {
        TableFolder root = root(session);
        List<SchemaTableName> tables = candidates(root, schema)
                .filter(TableFolder::holdsTable)
                .map(folder -> new SchemaTableName(schema, nameOf(folder)))
                .distinct()
                .collect(toImmutableList());
        if (tables.isEmpty() && !root.holdsTable()) {
            checkTablesAreNotDeeper(root, schema);
        }
        return tables;
    }

    /**
     * A warehouse that has any table in its place is left alone, so that a stray folder does not fail a listing of all.
     */
    private void checkTablesAreNotDeeper(TableFolder root, String schema)
    {
        Optional<TableFolder> deeper = candidates(root, schema).limit(MAX_SEARCHED_FOLDERS).flatMap(folder -> tablesBelow(folder, MAX_EXTRA_LEVELS)).findFirst();
        if (deeper.isPresent() && children(root).noneMatch(folder -> folder.holdsTable() || children(folder).anyMatch(TableFolder::holdsTable))) {
            throw new TrinoException(HUDI_INVALID_METADATA, "The tables of warehouse %s lie too deep, such as %s. Set %s to the folder that holds their schemas, or to the one that holds the tables"
                    .formatted(warehouse, deeper.get().location(), WarehouseConfig.WAREHOUSE));
        }
    }

    private Stream<TableFolder> tablesBelow(TableFolder folder, int levels)
    {
        return levels == 0 ? Stream.empty() : children(folder).limit(MAX_SEARCHED_FOLDERS).flatMap(child -> child.holdsTable() ? Stream.of(child) : tablesBelow(child, levels - 1));
    }

    @Override
    public Optional<TableEntry> findTable(ConnectorSession session, SchemaTableName name)
    {
        return findFolder(root(session), name).map(folder -> TableEntry.of(name, links.resolve(folder)));
    }

    private TableFolder root(ConnectorSession session)
    {
        return new TableFolder(fileSystems.create(session), warehouse);
    }

    private Optional<Location> findFolder(TableFolder root, SchemaTableName name)
    {
        if (!isFolderName(name.getSchemaName()) || !isFolderName(name.getTableName())) {
            return Optional.empty();
        }
        TableFolder asSpelled = root.child(name.getSchemaName()).child(name.getTableName());
        if (asSpelled.holdsTable()) {
            return Optional.of(asSpelled.location());
        }
        // Trino folds names to lower case, but a folder's name can have capitals.
        List<Location> found = candidates(root, name.getSchemaName())
                .filter(folder -> nameOf(folder).equals(name.getTableName()) && folder.holdsTable())
                .map(TableFolder::location)
                .collect(toImmutableList());
        if (found.size() > 1) {
            throw new TrinoException(HUDI_UNSUPPORTED_TABLE, "Table name %s fits several folders: %s. Rename all but one".formatted(name, found));
        }
        return found.stream().findFirst();
    }

    /**
     * Returns the folders that belong to a schema if they hold tables.
     */
    private Stream<TableFolder> candidates(TableFolder root, String schema)
    {
        if (root.holdsTable()) {
            return schema.equals(DEFAULT_SCHEMA) ? Stream.of(root) : Stream.empty();
        }
        List<TableFolder> topLevel = children(root).toList();
        Stream<TableFolder> inSchemaFolder = topLevel.stream()
                .filter(folder -> nameOf(folder).equals(schema) && !folder.holdsTable())
                .flatMap(this::children);
        return schema.equals(DEFAULT_SCHEMA) ? Stream.concat(topLevel.stream(), inSchemaFolder) : inSchemaFolder;
    }

    private Stream<TableFolder> children(TableFolder folder)
    {
        return Stream.concat(folder.listFolderNames().stream(), links.linkedFolders(folder.location()).stream()).distinct().filter(WarehouseCatalog::isFolderName).map(folder::child);
    }

    /**
     * No name may lead out of the warehouse, or into a table's metadata.
     */
    private static boolean isFolderName(String name)
    {
        return !name.isEmpty() && !name.startsWith(".") && CharMatcher.anyOf("/\\").or(CharMatcher.javaIsoControl()).matchesNoneOf(name);
    }

    private static String nameOf(TableFolder folder)
    {
        Location location = folder.location();
        return (location.path().isEmpty() ? location.host().orElse("table") : location.fileName()).toLowerCase(ENGLISH);
    }
}
