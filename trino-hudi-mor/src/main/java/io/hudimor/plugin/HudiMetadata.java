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
import com.google.common.collect.Maps;
import io.hudimor.plugin.catalog.TableCatalog;
import io.hudimor.plugin.catalog.TableEntry;
import io.hudimor.plugin.metastorecolumns.MetastoreColumns;
import io.hudimor.reader.scan.Scan;
import io.hudimor.reader.scan.ScanPlanner;
import io.hudimor.reader.scan.Table;
import io.hudimor.reader.scan.TableSchema;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.AggregationApplicationResult;
import io.trino.spi.connector.CatalogSchemaTableName;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTableMetadata;
import io.trino.spi.connector.ConnectorTableProperties;
import io.trino.spi.connector.ConnectorTableVersion;
import io.trino.spi.connector.ConnectorViewDefinition;
import io.trino.spi.connector.Constraint;
import io.trino.spi.connector.ConstraintApplicationResult;
import io.trino.spi.connector.LimitApplicationResult;
import io.trino.spi.connector.ProjectionApplicationResult;
import io.trino.spi.connector.RelationColumnsMetadata;
import io.trino.spi.connector.RelationCommentMetadata;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.SystemTable;
import io.trino.spi.connector.TableFunctionApplicationResult;
import io.trino.spi.connector.TableNotFoundException;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.statistics.Estimate;
import io.trino.spi.statistics.TableStatistics;
import org.jspecify.annotations.Nullable;

import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.hudimor.plugin.HudiColumnHandle.columnOf;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.StandardErrorCode.QUERY_REJECTED;
import static java.util.Objects.requireNonNull;

final class HudiMetadata
        extends ViewsAndSchemas
{
    /**
     * What the information about a query records of each table that it read.
     *
     * @param commit the requested time of the latest commit that it read
     */
    public record InputInfo(String location, Optional<String> commit) {}

    private final RelationListing listing;
    private final TableCatalog catalog;
    private final OpenTables tables;
    private final TableScans scans;
    private final SystemTables systemTables;
    private final AggregationPushdown aggregations;

    HudiMetadata(TableCatalog catalog, OpenTables tables, TableScans scans, SystemTables systemTables, AggregationPushdown aggregations, RelationListing listing)
    {
        super(catalog);
        this.listing = listing;
        this.aggregations = aggregations;
        this.catalog = catalog;
        this.tables = tables;
        this.scans = scans;
        this.systemTables = systemTables;
    }

    @Override
    public List<String> listSchemaNames(ConnectorSession session)
    {
        return catalog.listSchemas(session);
    }

    @Override
    public List<SchemaTableName> listTables(ConnectorSession session, Optional<String> schemaName)
    {
        return schemaName.map(List::of).orElseGet(() -> listSchemaNames(session)).stream()
                .flatMap(schema -> catalog.listTables(session, schema).stream())
                .collect(toImmutableList());
    }

    @Override
    public @Nullable HudiTableHandle getTableHandle(ConnectorSession session, SchemaTableName name, Optional<ConnectorTableVersion> startVersion, Optional<ConnectorTableVersion> endVersion)
    {
        if (startVersion.isPresent()) {
            throw new TrinoException(NOT_SUPPORTED, "A table cannot be read from a start version. Use system.table_changes or system.incremental");
        }
        TableEntry entry = tables.find(session, name).orElse(null);
        if (entry == null) {
            return null;
        }
        Table table = tables.open(session, entry);
        Scan scan = endVersion.isPresent() ? scans.asOf(session, table, endVersion.get()) : scans.latest(session, table);
        HudiTableHandle handle = HudiTableHandle.of(name, entry.baseFilesOnly(), scan);
        return scans.usesMetastoreColumns() ? handle.withRegisteredColumns(MetastoreColumns.of(catalog.registeredColumns(entry), scan.schema())) : handle;
    }

    @Override
    public Optional<Object> getInfo(ConnectorSession session, ConnectorTableHandle table)
    {
        Scan scan = ((HudiTableHandle) table).scan();
        return Optional.of(new InputInfo(scan.location().toString(), scan.latestCommit()));
    }

    @Override
    public Optional<SystemTable> getSystemTable(ConnectorSession session, SchemaTableName name)
    {
        return systemTables.find(session, tables, name);
    }

    @Override
    public Optional<TableFunctionApplicationResult<ConnectorTableHandle>> applyTableFunction(ConnectorSession session, ConnectorTableFunctionHandle function)
    {
        return function instanceof RangeFunction.Handle range ? Optional.of(new TableFunctionApplicationResult<>(range.table(), range.columns())) : Optional.empty();
    }

    @Override
    public Optional<CatalogSchemaTableName> redirectTable(ConnectorSession session, SchemaTableName name)
    {
        return catalog.redirect(session, name);
    }

    @Override
    public SchemaTableName getTableName(ConnectorSession session, ConnectorTableHandle table)
    {
        return ((HudiTableHandle) table).name();
    }

    @Override
    public ConnectorTableMetadata getTableMetadata(ConnectorSession session, ConnectorTableHandle handle)
    {
        HudiTableHandle table = (HudiTableHandle) handle;
        TableEntry entry = table.name().equals(ReadTableFunction.NAME)
                ? TableEntry.of(table.name(), table.scan().location())
                : tables.find(session, table.name()).orElseThrow(() -> new TableNotFoundException(table.name()));
        return TableDefinition.describe(session, entry, table.scan().schema(), table.registeredColumns());
    }

    @Override
    public Map<String, ColumnHandle> getColumnHandles(ConnectorSession session, ConnectorTableHandle table)
    {
        return TableDefinition.handlesByName(((HudiTableHandle) table).scan().schema(), ((HudiTableHandle) table).registeredColumns());
    }

    @Override
    public ColumnMetadata getColumnMetadata(ConnectorSession session, ConnectorTableHandle table, ColumnHandle column)
    {
        if (column instanceof AggregationPushdown.Answer answer) {
            return new ColumnMetadata(answer.name(), answer.value().getType());
        }
        HudiTableHandle handle = (HudiTableHandle) table;
        ColumnMetadata metadata = TableDefinition.describe(handle.scan().schema(), columnOf(column));
        return Maps.filterValues(handle.registeredColumns(), columnOf(column)::equals).keySet().stream().findFirst()
                .map(name -> ColumnMetadata.builderFrom(metadata).setName(name).build())
                .orElse(metadata);
    }

    @Override
    public Iterator<RelationColumnsMetadata> streamRelationColumns(ConnectorSession session, Optional<String> schemaName, UnaryOperator<Set<SchemaTableName>> relationFilter)
    {
        return describeEach(session, schemaName, relationFilter, RelationColumnsMetadata::forRedirectedTable, (name, view) -> RelationColumnsMetadata.forView(name, view.getColumns()), name ->
                Optional.ofNullable(getTableHandle(session, name, Optional.empty(), Optional.empty()))
                        .map(table -> RelationColumnsMetadata.forTable(name, getTableMetadata(session, table).getColumns())));
    }

    @Override
    public Iterator<RelationCommentMetadata> streamRelationComments(ConnectorSession session, Optional<String> schemaName, UnaryOperator<Set<SchemaTableName>> relationFilter)
    {
        return describeEach(session, schemaName, relationFilter, RelationCommentMetadata::forRedirectedTable, (name, view) -> RelationCommentMetadata.forRelation(name, view.getComment()), name ->
                Optional.of(RelationCommentMetadata.forRelation(name, catalog.hasComments() ? tables.find(session, name).flatMap(TableEntry::comment) : Optional.empty())));
    }

    private <T> Iterator<T> describeEach(
            ConnectorSession session,
            Optional<String> schemaName,
            UnaryOperator<Set<SchemaTableName>> relationFilter,
            Function<SchemaTableName, T> redirected,
            BiFunction<SchemaTableName, ConnectorViewDefinition, T> view,
            Function<SchemaTableName, Optional<T>> table)
    {
        Set<SchemaTableName> views = ImmutableSet.copyOf(listViews(session, schemaName));
        return listing.describeEach(relationFilter.apply(ImmutableSet.copyOf(listTables(session, schemaName))), name -> {
            if (views.contains(name)) {
                return getView(session, name).map(definition -> view.apply(name, definition));
            }
            return redirectTable(session, name).isPresent() ? Optional.of(redirected.apply(name)) : table.apply(name);
        }).iterator();
    }

    @Override
    public void validateScan(ConnectorSession session, ConnectorTableHandle table)
    {
        if (StockSessionProperties.isPartitionFilterRequired(session)) {
            checkPartitionFilter(session, (HudiTableHandle) table);
        }
    }

    private void checkPartitionFilter(ConnectorSession session, HudiTableHandle table)
    {
        TableSchema schema = table.scan().schema();
        ScanPlanner planner = tables.planner(session, table);
        if (table.hasRegisteredPartitions()) {
            checkRegisteredPartitionFilter(table);
            return;
        }
        if (schema.partitionColumns().isEmpty() || planner.prunesPartitions(table.expressionColumns())) {
            return;
        }
        Map<String, ColumnHandle> handles = TableDefinition.handlesByName(schema);
        List<String> pruning = schema.partitionColumns().stream().filter(name -> planner.prunesPartitionsBy(columnOf(requireNonNull(handles.get(name))))).collect(toImmutableList());
        if (pruning.isEmpty()) {
            throw new TrinoException(QUERY_REJECTED, "Filter required on %s, but no partition column prunes its folders. Filter on \"$partition\", with partition_pruning_enabled on".formatted(table.name()));
        }
        throw new TrinoException(QUERY_REJECTED, "Filter required on %s for at least one of the partition columns: %s".formatted(table.name(), String.join(", ", pruning)));
    }

    private static void checkRegisteredPartitionFilter(HudiTableHandle table)
    {
        boolean isFiltered = !table.scan().filter().filter((column, _) -> MetastoreColumns.isPartitionValue(column)).isAll()
                || table.expressionColumns().stream().anyMatch(columns -> columns.stream().allMatch(MetastoreColumns::isPartitionValue));
        if (!isFiltered) {
            throw new TrinoException(QUERY_REJECTED, "Filter required on %s for at least one of the partition columns: %s"
                    .formatted(table.name(), String.join(", ", Maps.filterValues(table.registeredColumns(), MetastoreColumns::isPartitionValue).keySet())));
        }
    }

    @Override
    public ConnectorTableProperties getTableProperties(ConnectorSession session, ConnectorTableHandle handle)
    {
        HudiTableHandle table = (HudiTableHandle) handle;
        TupleDomain<ColumnHandle> predicate = table.isAnswered() ? TupleDomain.all() : table.scan().enforcedFilter().transformKeys(HudiColumnHandle::new);
        return new ConnectorTableProperties(predicate, Optional.empty(), Optional.empty(), ImmutableList.of());
    }

    @Override
    public TableStatistics getTableStatistics(ConnectorSession session, ConnectorTableHandle handle)
    {
        if (!HudiSessionProperties.isTableStatisticsEnabled(session)) {
            return TableStatistics.empty();
        }
        TableStatistics.Builder statistics = TableStatistics.builder();
        if (((HudiTableHandle) handle).isAnswered()) {
            return statistics.setRowCount(Estimate.of(1)).build();
        }
        tables.planner(session, (HudiTableHandle) handle).estimate().ifPresent(estimate -> {
            statistics.setRowCount(Estimate.of(estimate.rows()));
            estimate.columns().forEach((column, values) -> statistics.setColumnStatistics(new HudiColumnHandle(column), values));
        });
        return statistics.build();
    }

    @Override
    public Optional<ConstraintApplicationResult<ConnectorTableHandle>> applyFilter(ConnectorSession session, ConnectorTableHandle handle, Constraint constraint)
    {
        HudiTableHandle table = (HudiTableHandle) handle;
        if (table.isAnswered() || table.scan().limit().isPresent()) {
            return Optional.empty();
        }
        TableSchema schema = table.scan().schema();
        Scan scan = table.scan().withFilter(constraint.getSummary().transformKeys(HudiColumnHandle::columnOf));
        // The expressions themselves come again when splits are made. Until then only a required partition filter needs to know of them.
        HudiTableHandle filtered = table.withScan(scan).withExpressionsOn(StockSessionProperties.isPartitionFilterRequired(session)
                ? EvaluatedCondition.columnsOfConjuncts(constraint).collect(toImmutableSet())
                : ImmutableSet.of());
        if (filtered.equals(table)) {
            return Optional.empty();
        }
        TupleDomain<ColumnHandle> remaining = constraint.getSummary().filter((column, _) -> !schema.followsFolders(columnOf(column)));
        return Optional.of(new ConstraintApplicationResult<>(filtered, remaining, constraint.getExpression(), false));
    }

    @Override
    public Optional<AggregationApplicationResult<ConnectorTableHandle>> applyAggregation(
            ConnectorSession session,
            ConnectorTableHandle handle,
            List<AggregateFunction> aggregates,
            Map<String, ColumnHandle> assignments,
            List<List<ColumnHandle>> groupingSets)
    {
        HudiTableHandle table = (HudiTableHandle) handle;
        if (table.isAnswered() || !table.registeredColumns().isEmpty() || !groupingSets.equals(ImmutableList.of(ImmutableList.of())) || !HudiSessionProperties.isAggregationPushdownEnabled(session)) {
            return Optional.empty();
        }
        return aggregations.apply(session, tables, table, aggregates, assignments);
    }

    @Override
    public Optional<ProjectionApplicationResult<ConnectorTableHandle>> applyProjection(
            ConnectorSession session,
            ConnectorTableHandle table,
            List<ConnectorExpression> projections,
            Map<String, ColumnHandle> assignments)
    {
        return NestedFieldPushdown.apply(table, projections, assignments);
    }

    @Override
    public Optional<LimitApplicationResult<ConnectorTableHandle>> applyLimit(ConnectorSession session, ConnectorTableHandle handle, long limit)
    {
        HudiTableHandle table = (HudiTableHandle) handle;
        if (table.isAnswered() || !table.scan().filter().equals(table.scan().enforcedFilter()) || table.scan().limit().orElse(Long.MAX_VALUE) <= limit) {
            return Optional.empty();
        }
        return Optional.of(new LimitApplicationResult<>(table.withScan(table.scan().withLimit(limit)), false, false));
    }
}
