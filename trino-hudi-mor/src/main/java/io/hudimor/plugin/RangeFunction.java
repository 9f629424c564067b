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
import com.google.inject.Inject;
import io.airlift.slice.Slice;
import io.hudimor.plugin.catalog.TableEntry;
import io.hudimor.reader.scan.InstantText;
import io.hudimor.reader.scan.Scan;
import io.hudimor.reader.scan.Table;
import io.hudimor.reader.scan.TableSchema;
import io.hudimor.reader.scan.VirtualColumn;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.connector.TableNotFoundException;
import io.trino.spi.function.table.AbstractConnectorTableFunction;
import io.trino.spi.function.table.Argument;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import io.trino.spi.function.table.Descriptor;
import io.trino.spi.function.table.ScalarArgument;
import io.trino.spi.function.table.ScalarArgumentSpecification;
import io.trino.spi.function.table.TableFunctionAnalysis;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_UNSUPPORTED_TABLE;
import static io.trino.spi.StandardErrorCode.INVALID_FUNCTION_ARGUMENT;
import static io.trino.spi.function.table.ReturnTypeSpecification.GenericTable.GENERIC_TABLE;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

/**
 * A table function over a range of a table's commits. The planner replaces the call by a scan, which takes projections and predicates as any other.
 */
abstract sealed class RangeFunction
        extends AbstractConnectorTableFunction
{
    private static final String SCHEMA_NAME = "SCHEMA_NAME";
    private static final String TABLE_NAME = "TABLE_NAME";
    private static final String START_INSTANT = "START_INSTANT";
    private static final String END_INSTANT = "END_INSTANT";
    private static final Pattern BEGINNING = Pattern.compile("0+|earliest");

    private final HudiTransactions transactions;
    private final TableScans scans;

    public record Handle(HudiTableHandle table, List<ColumnHandle> columns)
            implements ConnectorTableFunctionHandle {}

    static final class Incremental
            extends RangeFunction
    {
        @Inject
        Incremental(HudiTransactions transactions, TableScans scans)
        {
            super("incremental", "The latest image of each row that was written in a range of commits", transactions, scans);
        }

        @Override
        List<VirtualColumn> addedColumns()
        {
            return ImmutableList.of();
        }

        @Override
        Scan scan(Table table, String start, Optional<String> end)
        {
            return table.incremental(start, end);
        }
    }

    static final class TableChanges
            extends RangeFunction
    {
        @Inject
        TableChanges(HudiTransactions transactions, TableScans scans)
        {
            super("table_changes", "The inserts, updates and deletes of each commit in a range", transactions, scans);
        }

        @Override
        List<VirtualColumn> addedColumns()
        {
            return VirtualColumn.OF_CHANGES;
        }

        @Override
        Scan scan(Table table, String start, Optional<String> end)
        {
            return table.changes(start, end);
        }
    }

    private RangeFunction(String name, String description, HudiTransactions transactions, TableScans scans)
    {
        super("system",
                name,
                ImmutableList.of(text(SCHEMA_NAME).build(), text(TABLE_NAME).build(), text(START_INSTANT).build(), text(END_INSTANT).defaultValue(null).build()),
                GENERIC_TABLE,
                description);
        this.transactions = transactions;
        this.scans = scans;
    }

    abstract List<VirtualColumn> addedColumns();

    abstract Scan scan(Table table, String start, Optional<String> end);

    @Override
    public TableFunctionAnalysis analyze(ConnectorSession session, ConnectorTransactionHandle transaction, Map<String, Argument> arguments, ConnectorAccessControl accessControl)
    {
        SchemaTableName name = new SchemaTableName(required(arguments, SCHEMA_NAME), required(arguments, TABLE_NAME));
        String start = start(arguments);
        Optional<String> end = optional(arguments, END_INSTANT).map(text -> checkInstant(END_INSTANT, text));
        // Access is checked before the table is opened, as the errors of opening it reveal its location and state.
        TableAccess.checkCanSelect(accessControl, name, ImmutableSet.of());

        OpenTables tables = transactions.tables(transaction);
        TableEntry entry = tables.find(session, name).orElseThrow(() -> new TableNotFoundException(name));
        Table table = tables.open(session, entry);
        Scan latest = scans.latest(session, table);
        TableSchema schema = latest.schema();
        List<ColumnMetadata> shown = new ArrayList<>(TableDefinition.describe(session, entry, schema).getColumns());
        shown.removeIf(ColumnMetadata::isHidden);
        TableAccess.checkCanSeeAllRows(accessControl, name, shown, getName());
        if (shown.isEmpty()) {
            throw new TrinoException(HUDI_UNSUPPORTED_TABLE, "Table %s has no columns yet. Write to it first".formatted(name));
        }
        Scan scan = scan(table, start, end).showingTimeZones(latest.showsTimeZones());
        Map<String, ColumnHandle> handlesByName = TableDefinition.handlesByName(schema);
        List<ColumnHandle> handles = shown.stream().map(column -> requireNonNull(handlesByName.get(column.getName()))).collect(toCollection(ArrayList::new));
        for (VirtualColumn added : addedColumns()) {
            ColumnMetadata metadata = TableDefinition.describe(schema, added.column());
            if (handlesByName.containsKey(metadata.getName())) {
                throw new TrinoException(HUDI_UNSUPPORTED_TABLE, "Table %s has a column %s, a name that %s needs for itself. Rename the column"
                        .formatted(name, metadata.getName(), getName()));
            }
            shown.add(metadata);
            handles.add(new HudiColumnHandle(added.column()));
        }
        return TableFunctionAnalysis.builder()
                .returnedType(new Descriptor(shown.stream().map(column -> new Descriptor.Field(column.getName(), Optional.of(column.getType()))).collect(toImmutableList())))
                .handle(new Handle(HudiTableHandle.of(name, false, scan), ImmutableList.copyOf(handles)))
                .build();
    }

    private static String start(Map<String, Argument> arguments)
    {
        String given = required(arguments, START_INSTANT);
        return BEGINNING.matcher(given).matches() ? InstantText.BEGINNING : checkInstant(START_INSTANT, given);
    }

    private static String checkInstant(String argument, String text)
    {
        if (!InstantText.isValid(text)) {
            throw new TrinoException(INVALID_FUNCTION_ARGUMENT, "%s '%s' is not valid: %s".formatted(argument.toLowerCase(ENGLISH), text, InstantText.FORMAT));
        }
        return text;
    }

    private static String required(Map<String, Argument> arguments, String name)
    {
        return optional(arguments, name)
                .filter(text -> !text.isEmpty())
                .orElseThrow(() -> new TrinoException(INVALID_FUNCTION_ARGUMENT, "%s cannot be null or empty".formatted(name.toLowerCase(ENGLISH))));
    }

    private static Optional<String> optional(Map<String, Argument> arguments, String name)
    {
        return arguments.get(name) instanceof ScalarArgument argument && argument.getValue() instanceof Slice text ? Optional.of(text.toStringUtf8()) : Optional.empty();
    }

    private static ScalarArgumentSpecification.Builder text(String name)
    {
        return ScalarArgumentSpecification.builder().name(name).type(VARCHAR);
    }
}
