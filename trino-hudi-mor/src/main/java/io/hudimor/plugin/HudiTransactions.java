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

import com.google.inject.Inject;
import io.hudimor.plugin.catalog.TableCatalog;
import io.hudimor.reader.scan.HudiReader;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.spi.connector.ConnectorTransactionHandle;

import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Objects.requireNonNull;

final class HudiTransactions
{
    private final TableCatalog catalog;
    private final TrinoFileSystemFactory fileSystems;
    private final HudiReader reader;
    private final List<BucketIndex> bucketIndexes;
    private final long maxEntries;
    private final Map<ConnectorTransactionHandle, OpenTables> transactions = new ConcurrentHashMap<>();

    @Inject
    HudiTransactions(TableCatalog catalog, TrinoFileSystemFactory fileSystems, HudiReader reader, IndexConfig indexes, StockConfig config)
    {
        this.bucketIndexes = indexes.getBucketIndexes().stream().map(BucketIndex::parse).collect(toImmutableList());
        this.catalog = catalog;
        this.fileSystems = fileSystems;
        this.reader = reader;
        this.maxEntries = config.getPerTransactionMetastoreCacheMaximumSize();
    }

    ConnectorTransactionHandle begin()
    {
        HudiTransactionHandle transaction = new HudiTransactionHandle(UUID.randomUUID());
        transactions.put(transaction, newTables());
        return transaction;
    }

    /**
     * Returns tables that belong to no transaction of the engine. The caller must close them.
     */
    OpenTables newTables()
    {
        return new OpenTables(catalog, fileSystems, reader.beginTransaction(), bucketIndexes, maxEntries);
    }

    OpenTables tables(ConnectorTransactionHandle transaction)
    {
        return requireNonNull(transactions.get(transaction), "transaction has ended");
    }

    void end(ConnectorTransactionHandle transaction)
    {
        OpenTables tables = transactions.remove(transaction);
        if (tables != null) {
            tables.close();
        }
    }
}
