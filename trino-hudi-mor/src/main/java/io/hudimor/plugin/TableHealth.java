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

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.inject.Inject;
import io.hudimor.plugin.catalog.TableCatalog;
import io.hudimor.plugin.catalog.TableEntry;
import io.hudimor.plugin.report.ReportValues;
import io.hudimor.reader.finding.Finding;
import io.hudimor.reader.finding.FindingStatus;
import io.hudimor.reader.scan.HudiReader;
import io.hudimor.reader.scan.InstantSummary;
import io.hudimor.reader.scan.Table;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.security.AccessDeniedException;
import io.trino.spi.type.ArrayType;
import org.jspecify.annotations.Nullable;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.StandardErrorCode.UNSUPPORTED_TABLE_TYPE;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MILLIS;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;

/**
 * The system table that has a row for each of the catalog's tables. A table that cannot be read has its cause in that row.
 */
final class TableHealth
{
    static final SchemaTableName NAME = new SchemaTableName("system", "table_health");

    private static final List<ColumnMetadata> COLUMNS = ImmutableList.of(
            new ColumnMetadata("table_schema", VARCHAR),
            new ColumnMetadata("table_name", VARCHAR),
            new ColumnMetadata("last_commit", VARCHAR),
            new ColumnMetadata("last_commit_time", TIMESTAMP_TZ_MILLIS),
            new ColumnMetadata("seconds_since_commit", BIGINT),
            new ColumnMetadata("pending_services", new ArrayType(VARCHAR)),
            new ColumnMetadata("base_bytes", BIGINT),
            new ColumnMetadata("log_bytes", BIGINT),
            new ColumnMetadata("finding_code", VARCHAR),
            new ColumnMetadata("finding_status", VARCHAR),
            new ColumnMetadata("finding_message", VARCHAR));
    private static final int LAST_COMMIT = 2;
    private static final int BASE_BYTES = 6;
    private static final int FINDING_CODE = 8;
    private static final int TABLES_PER_STEP = 16;

    private final TableCatalog catalog;
    private final HudiTransactions transactions;
    private final HudiReader reader;
    private final RelationListing listing;
    private final ZoneId writerZone;

    @Inject
    TableHealth(TableCatalog catalog, HudiTransactions transactions, HudiReader reader, RelationListing listing, HudiConfig config)
    {
        this.catalog = catalog;
        this.transactions = transactions;
        this.reader = reader;
        this.listing = listing;
        this.writerZone = config.getTimelineTimeZone();
    }

    SystemTable systemTable(ConnectorSession session)
    {
        return new CoordinatorTable(new ConnectorTableMetadata(NAME, COLUMNS), (constraint, columns, accessControl) -> rows(session, constraint, columns, accessControl));
    }

    private Iterable<List<?>> rows(ConnectorSession session, TupleDomain<Integer> constraint, Set<Integer> requiredColumns, ConnectorAccessControl accessControl)
    {
        List<SchemaTableName> names = catalog.listSchemas(session).stream()
                .filter(schema -> constraint.getDomain(0, VARCHAR).includesNullableValue(utf8Slice(schema)))
                .flatMap(schema -> catalog.listTables(session, schema).stream())
                .filter(name -> constraint.getDomain(1, VARCHAR).includesNullableValue(utf8Slice(name.getTableName())) && canSelect(accessControl, name))
                .collect(toImmutableList());
        int lastColumn = requiredColumns.stream().max(naturalOrder()).orElse(0);
        return Iterables.concat(Iterables.transform(Lists.partition(names, TABLES_PER_STEP), some -> listing.describeEach(some, name -> row(session, name, lastColumn))));
    }

    private static boolean canSelect(ConnectorAccessControl accessControl, SchemaTableName name)
    {
        try {
            TableAccess.checkCanSelect(accessControl, name, ImmutableSet.of());
            return true;
        }
        catch (AccessDeniedException _) {
            return false;
        }
    }

    /**
     * The later a column is, the more it costs, so those past the last one that the query reads stay null.
     */
    private Optional<List<?>> row(ConnectorSession session, SchemaTableName name, int lastColumn)
    {
        List<@Nullable Object> row = new ArrayList<>(Collections.nCopies(COLUMNS.size(), null));
        put(row, 0, name.getSchemaName(), name.getTableName());
        // Each table has a transaction of its own, which gives its commits' memory back before the next table is opened.
        OpenTables tables = transactions.newTables();
        try {
            TableEntry entry = tables.find(session, name).orElse(null);
            if (entry == null) {
                return Optional.empty();
            }
            if (lastColumn >= FINDING_CODE) {
                Finding worst = reader.check(() -> tables.open(session, entry), tables.planOptions(session, name, false), session.getStart()).stream()
                        .min(comparing(Finding::status).reversed().thenComparing(finding -> finding.code().equals("READABLE")))
                        .orElseThrow();
                put(row, FINDING_CODE, worst.code(), worst.status().name(), worst.message());
            }
            Table table = tables.open(session, entry);
            putCommits(row, table, session.getStart());
            if (lastColumn >= BASE_BYTES) {
                long[] bytes = new long[2];
                table.slices(false).flatMap(List::stream).forEach(slice -> {
                    bytes[0] += slice.baseBytes();
                    bytes[1] += slice.logBytes();
                });
                put(row, BASE_BYTES, bytes[0], bytes[1]);
            }
        }
        catch (TrinoException e) {
            if (e.getErrorCode().equals(UNSUPPORTED_TABLE_TYPE.toErrorCode())) {
                return Optional.empty();
            }
            if (row.get(FINDING_CODE) == null) {
                put(row, FINDING_CODE, "CHECK_FAILED", FindingStatus.INCOMPLETE.name(), e.getRawMessage());
            }
        }
        finally {
            tables.close();
        }
        return Optional.of(row);
    }

    private void putCommits(List<@Nullable Object> row, Table table, Instant now)
    {
        List<InstantSummary> timeline = table.timeline();
        Function<InstantSummary, String> end = instant -> instant.completionTime().orElse(instant.requestedTime());
        Optional<InstantSummary> last = timeline.stream().filter(instant -> instant.operation().isPresent()).max(comparing(end));
        Optional<Instant> time = last.flatMap(commit -> table.timeOf(end.apply(commit), writerZone));
        put(row,
                LAST_COMMIT,
                last.map(InstantSummary::requestedTime).orElse(null),
                ReportValues.timestamp(time),
                time.map(moment -> Duration.between(moment, now).toSeconds()).orElse(null),
                ReportValues.texts(timeline.stream().filter(InstantSummary::isPendingService).map(InstantSummary::action).toList()));
    }

    private static void put(List<@Nullable Object> row, int firstColumn, @Nullable Object... values)
    {
        Collections.copy(row.subList(firstColumn, firstColumn + values.length), Arrays.asList(values));
    }
}
