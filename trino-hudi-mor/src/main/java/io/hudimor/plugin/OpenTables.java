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

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.util.concurrent.UncheckedExecutionException;
import io.hudimor.plugin.catalog.RegisteredColumn;
import io.hudimor.plugin.catalog.TableCatalog;
import io.hudimor.plugin.catalog.TableEntry;
import io.hudimor.plugin.metastorecolumns.RegisteredPartitions;
import io.hudimor.reader.scan.Extreme;
import io.hudimor.reader.scan.PlanOptions;
import io.hudimor.reader.scan.RowCondition;
import io.hudimor.reader.scan.ScanPlanner;
import io.hudimor.reader.scan.Table;
import io.hudimor.reader.scan.TableFolder;
import io.hudimor.reader.scan.Transaction;
import io.trino.cache.SafeCaches;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

import static com.google.common.base.Throwables.throwIfUnchecked;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_INVALID_METADATA;
import static io.trino.cache.CacheUtils.uncheckedCacheGet;
import static java.util.Objects.requireNonNullElse;

/**
 * The catalog entries and tables of one transaction. Each is read once, so all scans of a table see the same commit.
 */
final class OpenTables
{
    private final TableCatalog catalog;
    private final TrinoFileSystemFactory fileSystems;
    private final Transaction transaction;
    private final List<BucketIndex> bucketIndexes;
    private final Cache<SchemaTableName, Optional<TableEntry>> entries;
    private final Set<List<?>> failedSearches = ConcurrentHashMap.newKeySet();

    OpenTables(TableCatalog catalog, TrinoFileSystemFactory fileSystems, Transaction transaction, List<BucketIndex> bucketIndexes, long maxEntries)
    {
        this.bucketIndexes = bucketIndexes;
        this.catalog = catalog;
        this.fileSystems = fileSystems;
        this.transaction = transaction;
        this.entries = SafeCaches.buildNonEvictableCache(CacheBuilder.newBuilder().maximumSize(maxEntries));
    }

    Optional<TableEntry> find(ConnectorSession session, SchemaTableName name)
    {
        try {
            return uncheckedCacheGet(entries, name, () -> catalog.findTable(session, name));
        }
        catch (UncheckedExecutionException e) {
            throwIfUnchecked(requireNonNullElse(e.getCause(), e));
            throw e;
        }
    }

    Table open(ConnectorSession session, TableEntry entry)
    {
        return openFolder(session, entry.location()).orElseThrow(() -> new TrinoException(
                HUDI_INVALID_METADATA,
                "Table %s has no .hoodie/hoodie.properties at %s. Correct the location in the metastore, or unregister the table".formatted(entry.name(), entry.location())));
    }

    ScanPlanner planner(ConnectorSession session, HudiTableHandle handle)
    {
        Table table = openFolder(session, handle.scan().location()).orElseThrow(() -> new TableNotFoundException(handle.name()));
        return table.planner(handle.scan(), planOptions(session, handle.name(), handle.baseFilesOnly()));
    }

    PlanOptions planOptions(ConnectorSession session, SchemaTableName name, boolean baseFilesOnly)
    {
        Map<String, String> writerProperties = bucketIndexes.stream()
                .filter(index -> index.table().equals(name))
                .findFirst()
                .map(index -> PlanOptions.bucketIndex(index.count(), index.hashFields()))
                .orElseGet(() -> find(session, name).map(TableEntry::parameters).orElse(ImmutableMap.of()));
        return HudiSessionProperties.planOptions(session, baseFilesOnly, writerProperties);
    }

    /**
     * Returns empty unless the scan's partition values are the metastore's.
     */
    Optional<RegisteredPartitions> registeredPartitions(ConnectorSession session, HudiTableHandle handle, List<RowCondition> conditions)
    {
        if (!handle.hasRegisteredPartitions()) {
            return Optional.empty();
        }
        TableEntry entry = find(session, handle.name()).orElseThrow(() -> new TableNotFoundException(handle.name()));
        return Optional.of(new RegisteredPartitions(session, catalog, entry, handle.scan().filter(), conditions));
    }

    /**
     * Runs a search for a scan's extremes, unless it has given up before. The optimizer asks several times.
     */
    <T> Optional<T> searchOnce(HudiTableHandle handle, List<Extreme> extremes, Supplier<Optional<T>> search)
    {
        List<?> key = ImmutableList.of(handle, extremes);
        if (failedSearches.contains(key)) {
            return Optional.empty();
        }
        Optional<T> found = search.get();
        if (found.isEmpty()) {
            failedSearches.add(key);
        }
        return found;
    }

    List<RegisteredColumn> registeredColumns(TableEntry entry)
    {
        return catalog.registeredColumns(entry);
    }

    Optional<Table> openFolder(ConnectorSession session, Location location)
    {
        return transaction.open(folder(session, location));
    }

    TableFolder folder(ConnectorSession session, Location location)
    {
        return new TableFolder(fileSystems.create(session), location);
    }

    void close()
    {
        transaction.close();
    }
}
