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

import io.hudimor.plugin.catalog.TableEntry;
import java.time.ZoneId;


import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.inject.Inject;
import io.hudimor.plugin.catalog.TableCatalog;
import io.hudimor.plugin.report.TableReport;
import io.trino.plugin.base.classloader.ClassLoaderSafeSystemTable;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.InMemoryRecordSet;
import io.trino.spi.connector.RecordCursor;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.predicate.TupleDomain;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Serves each {@link TableReport} as a system table. Finding one does not open the Hudi table.
 */
final class SystemTables
{
    private final Map<String, TableReport> reports;
    private final TableCatalog catalog;
    private final ZoneId writerZone;

    @Inject
    SystemTables(Set<TableReport> reports, TableCatalog catalog, HudiConfig config)
    {
        this.writerZone = config.getTimelineTimeZone();
        this.reports = Maps.uniqueIndex(reports, TableReport::suffix);
        this.catalog = catalog;
    }

    Optional<SystemTable> find(ConnectorSession session, OpenTables tables, SchemaTableName name)
    {
        int separator = name.getTableName().lastIndexOf('$');
        TableReport report = reports.get(name.getTableName().substring(separator + 1));
        if (separator <= 0 || report == null) {
            return Optional.empty();
        }
        SchemaTableName tableName = new SchemaTableName(name.getSchemaName(), name.getTableName().substring(0, separator));
        if (catalog.redirect(session, tableName).isPresent()) {
            return Optional.empty();
        }
        return tables.find(session, tableName)
                .map(entry -> new ClassLoaderSafeSystemTable(new ReportTable(name, report, tables, entry, writerZone), getClass().getClassLoader()));
    }

    private record ReportTable(SchemaTableName name, TableReport report, OpenTables tables, TableEntry entry, ZoneId writerZone)
            implements SystemTable
    {
        @Override
        public Distribution getDistribution()
        {
            return Distribution.SINGLE_COORDINATOR;
        }

        @Override
        public ConnectorTableMetadata getTableMetadata()
        {
            return new ConnectorTableMetadata(name, report.columns());
        }

        @Override
        public RecordCursor cursor(
                ConnectorTransactionHandle transaction,
                ConnectorSession session,
                TupleDomain<Integer> constraint,
                Set<Integer> requiredColumns,
                ConnectorSplit split,
                ConnectorAccessControl accessControl)
        {
            // The engine has checked only the system table's own name, not that of the table which it describes.
            TableAccess.checkCanSelect(accessControl, entry.name(), ImmutableSet.of());
            TableReport.Subject subject = new TableReport.Subject(
                    session,
                    entry,
                    tables.folder(session, entry.location()),
                    () -> tables.open(session, entry),
                    () -> tables.planOptions(session, entry.name(), false),
                    writerZone,
                    column -> requiredColumns.contains(Lists.transform(report.columns(), ColumnMetadata::getName).indexOf(column)));
            Stream<List<?>> rows = report.rows(subject);
            Iterable<List<?>> once = rows::iterator;
            return new InMemoryRecordSet(Lists.transform(report.columns(), ColumnMetadata::getType), once).cursor();
        }
    }
}
