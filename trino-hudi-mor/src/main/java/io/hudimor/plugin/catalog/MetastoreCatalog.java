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
import com.google.common.collect.Lists;
import com.google.inject.Inject;
import io.trino.filesystem.Location;
import io.trino.metastore.Column;
import io.trino.metastore.HiveMetastore;
import io.trino.metastore.HiveMetastoreFactory;
import io.trino.metastore.Partition;
import io.trino.metastore.Table;
import io.trino.metastore.TableInfo;
import io.trino.plugin.hive.HiveTimestampPrecision;
import io.trino.spi.NodeVersion;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.CatalogSchemaTableName;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.type.TypeManager;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_INVALID_METADATA;
import static io.trino.metastore.Partitions.toPartitionValues;
import static io.trino.plugin.hive.HiveTimestampPrecision.NANOSECONDS;
import static io.trino.plugin.hive.ViewReaderUtil.isSomeKindOfAView;
import static io.trino.plugin.hive.ViewReaderUtil.isTrinoView;
import static io.trino.plugin.hive.util.HiveTypeUtil.getType;
import static io.trino.plugin.hive.util.HiveUtil.isHiveSystemSchema;
import static io.trino.spi.StandardErrorCode.UNSUPPORTED_TABLE_TYPE;
import static java.util.Locale.ENGLISH;

/**
 * The tables of a Thrift, Glue or file metastore, which other kinds of table may share.
 */
final class MetastoreCatalog
        implements TableCatalog
{
    private static final int PARTITIONS_PER_REQUEST = 500;

    private final HiveMetastoreFactory metastores;
    private final TypeManager types;
    private final String trinoVersion;
    private final Optional<String> hiveCatalogName;

    @Inject
    MetastoreCatalog(HiveMetastoreFactory metastores, TypeManager types, NodeVersion version, MetastoreConfig config)
    {
        this.types = types;
        this.trinoVersion = version.toString();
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
        return getTable(session, name).filter(table -> !isTrinoView(table)).map(table -> {
            if (isSomeKindOfAView(table)) {
                throw new TrinoException(UNSUPPORTED_TABLE_TYPE, "Not a Hudi table: %s is a Hive view or a materialized view. Query it through a Hive catalog".formatted(name));
            }
            if (!HiveSyncFormat.isHudiTable(table)) {
                throw new TrinoException(UNSUPPORTED_TABLE_TYPE, "Not a Hudi table: %s. Query it through a catalog for its format, or name one in hudi.hive-catalog-name".formatted(name));
            }
            return HiveSyncFormat.toEntry(name, table);
        });
    }

    @Override
    public Optional<MetastoreObjects> objects(ConnectorSession session)
    {
        return Optional.of(new MetastoreObjects(metastore(session), trinoVersion));
    }

    @Override
    public List<RegisteredColumn> registeredColumns(TableEntry entry)
    {
        Table table = entry.registration().orElseThrow();
        if (!HiveSyncFormat.describesItsTable(table)) {
            return ImmutableList.of();
        }
        // The precisions of timestamps are those of the stock connector.
        return Stream.concat(
                        table.getDataColumns().stream().map(column -> new RegisteredColumn(column.getName().toLowerCase(ENGLISH), getType(column.getType(), types, NANOSECONDS), false)),
                        table.getPartitionColumns().stream().map(column -> new RegisteredColumn(column.getName().toLowerCase(ENGLISH), getType(column.getType(), types, HiveTimestampPrecision.MILLISECONDS), true)))
                .collect(toImmutableList());
    }

    @Override
    public List<RegisteredPartition> registeredPartitions(ConnectorSession session, TableEntry entry, Predicate<List<String>> isWanted, int limit)
    {
        Table table = entry.registration().orElseThrow();
        HiveMetastore metastore = metastore(session);
        List<String> names = metastore.getPartitionNamesByFilter(table.getDatabaseName(), table.getTableName(), Lists.transform(table.getPartitionColumns(), Column::getName), TupleDomain.all())
                .orElseThrow(() -> new TableNotFoundException(entry.name())).stream()
                .filter(name -> isWanted.test(toPartitionValues(name)))
                .limit(limit)
                .collect(toImmutableList());
        return Lists.partition(names, PARTITIONS_PER_REQUEST).stream()
                .flatMap(some -> metastore.getPartitionsByNames(table, some).values().stream().flatMap(Optional::stream))
                .map(partition -> new RegisteredPartition(folderOf(entry, partition), partition.getValues()))
                .collect(toImmutableList());
    }

    /**
     * Only paths are compared, as Hive sync can spell a table and its partitions with different schemes.
     */
    private static String folderOf(TableEntry entry, Partition partition)
    {
        String table = CharMatcher.is('/').trimFrom(entry.location().path());
        String path = CharMatcher.is('/').trimFrom(Location.of(partition.getStorage().getLocation()).path());
        if (!table.isEmpty() && !(path + "/").startsWith(table + "/")) {
            throw new TrinoException(HUDI_INVALID_METADATA, "The metastore has partition %s of table %s outside the table's folder. Correct the entry, or run Hive sync again"
                    .formatted(partition.getValues(), entry.name()));
        }
        return CharMatcher.is('/').trimLeadingFrom(path.substring(table.length()));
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
