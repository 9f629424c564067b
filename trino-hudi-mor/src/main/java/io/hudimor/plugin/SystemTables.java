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

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.inject.Inject;
import io.hudimor.plugin.catalog.TableCatalog;
import io.hudimor.plugin.report.TableReport;
import io.trino.plugin.base.classloader.ClassLoaderSafeSystemTable;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;

import java.time.ZoneId;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Serves {@link TableHealth} and each {@link TableReport} as a system table. Finding one does not open the Hudi table.
 */
final class SystemTables
{
    private final Map<String, TableReport> reports;
    private final TableHealth health;
    private final TableCatalog catalog;
    private final ZoneId writerZone;

    @Inject
    SystemTables(Set<TableReport> reports, TableHealth health, TableCatalog catalog, HudiConfig config)
    {
        this.health = health;
        this.writerZone = config.getTimelineTimeZone();
        this.reports = Maps.uniqueIndex(reports, TableReport::suffix);
        this.catalog = catalog;
    }

    Optional<SystemTable> find(ConnectorSession session, OpenTables tables, SchemaTableName name)
    {
        Optional<SystemTable> table = name.equals(TableHealth.NAME) ? Optional.of(health.systemTable(session)) : findReport(session, tables, name);
        return table.map(found -> new ClassLoaderSafeSystemTable(found, getClass().getClassLoader()));
    }

    private Optional<SystemTable> findReport(ConnectorSession session, OpenTables tables, SchemaTableName name)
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
        return tables.find(session, tableName).map(entry -> new CoordinatorTable(new ConnectorTableMetadata(name, report.columns()), (_, columns, accessControl) -> {
            // The engine has checked only the system table's own name, not that of the table which it describes.
            TableAccess.checkCanSelect(accessControl, entry.name(), ImmutableSet.of());
            TableReport.Subject subject = new TableReport.Subject(
                    session,
                    entry,
                    tables.folder(session, entry.location()),
                    () -> tables.open(session, entry),
                    () -> tables.planOptions(session, entry.name(), false),
                    writerZone,
                    column -> columns.contains(Lists.transform(report.columns(), ColumnMetadata::getName).indexOf(column)));
            return report.rows(subject)::iterator;
        }));
    }
}
