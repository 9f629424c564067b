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
import com.google.common.collect.Lists;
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
import io.trino.spi.function.table.ArgumentSpecification;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import io.trino.spi.function.table.Descriptor;
import io.trino.spi.function.table.ScalarArgument;
import io.trino.spi.function.table.ScalarArgumentSpecification;
import io.trino.spi.function.table.TableFunctionAnalysis;
import io.trino.spi.type.BooleanType;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_UNSUPPORTED_TABLE;
import static io.trino.spi.StandardErrorCode.INVALID_FUNCTION_ARGUMENT;
import static io.trino.spi.function.table.ReturnTypeSpecification.GenericTable.GENERIC_TABLE;
import static io.trino.spi.type.DateTimeEncoding.unpackMillisUtc;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MILLIS;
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
    private static final String START_TIMESTAMP = "START_TIMESTAMP";
    private static final String END_TIMESTAMP = "END_TIMESTAMP";
    private static final String NET_CHANGES = "NET_CHANGES";
    private static final String SNAPSHOT = "snapshot";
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
            super("incremental", "The latest image of each row that was written in a range of commits", ImmutableList.of(), transactions, scans);
        }

        @Override
        List<VirtualColumn> addedColumns()
        {
            return ImmutableList.of();
        }

        @Override
        Scan scan(Table table, String start, Optional<String> end, Map<String, Argument> arguments)
        {
            if (start.equals(SNAPSHOT)) {
                throw new TrinoException(INVALID_FUNCTION_ARGUMENT, "start_instant 'snapshot' is not valid for incremental. Use table_changes, or query the table");
            }
            return table.incremental(start, end);
        }
    }

    static final class TableChanges
            extends RangeFunction
    {
        @Inject
        TableChanges(HudiTransactions transactions, TableScans scans)
        {
            super("table_changes", "The inserts, updates and deletes of each commit in a range", ImmutableList.of(ScalarArgumentSpecification.builder().name(NET_CHANGES).type(BooleanType.BOOLEAN).defaultValue(false).build()), transactions, scans);
        }

        @Override
        List<VirtualColumn> addedColumns()
        {
            return VirtualColumn.OF_CHANGES;
        }

        @Override
        Scan scan(Table table, String start, Optional<String> end, Map<String, Argument> arguments)
        {
            return start.equals(SNAPSHOT) ? table.snapshotAsChanges(end) : table.changes(start, end, value(arguments, NET_CHANGES).equals(Optional.of(true)));
        }
    }

    private RangeFunction(String name, String description, List<ArgumentSpecification> ownArguments, HudiTransactions transactions, TableScans scans)
    {
        super("system",
                name,
                ImmutableList.<ArgumentSpecification>builder()
                        .add(text(SCHEMA_NAME).build(), text(TABLE_NAME).build(), text(START_INSTANT).defaultValue(null).build(), text(END_INSTANT).defaultValue(null).build())
                        .add(timestamp(START_TIMESTAMP), timestamp(END_TIMESTAMP))
                        .addAll(ownArguments)
                        .build(),
                GENERIC_TABLE,
                description);
        this.transactions = transactions;
        this.scans = scans;
    }

    abstract List<VirtualColumn> addedColumns();

    abstract Scan scan(Table table, String start, Optional<String> end, Map<String, Argument> arguments);

    @Override
    public TableFunctionAnalysis analyze(ConnectorSession session, ConnectorTransactionHandle transaction, Map<String, Argument> arguments, ConnectorAccessControl accessControl)
    {
        SchemaTableName name = new SchemaTableName(required(arguments, SCHEMA_NAME), required(arguments, TABLE_NAME));
        Optional<String> start = value(arguments, START_TIMESTAMP).isPresent() ? optional(arguments, START_INSTANT) : Optional.of(start(required(arguments, START_INSTANT)));
        Optional<String> end = optional(arguments, END_INSTANT).map(text -> checkInstant(END_INSTANT, text));

        // Access is checked before the table is opened, as the errors of opening it reveal its location and state.
        TableAccess.checkCanSelect(accessControl, name, ImmutableSet.of());
        OpenTables tables = transactions.tables(transaction);
        TableEntry entry = tables.find(session, name).orElseThrow(() -> new TableNotFoundException(name));
        Table table = tables.open(session, entry);
        Scan latest = scans.latest(session, table);
        List<ColumnMetadata> shown = visibleColumns(session, entry, latest.schema());
        TableAccess.checkCanSeeAllRows(accessControl, name, shown, getName());
        if (scans.usesMetastoreColumns()) {
            // A rule can name a column that only the entry has, and the table's own columns give its value away.
            TableAccess.checkCanSeeAllRows(accessControl, name, Lists.transform(tables.registeredColumns(entry), column -> new ColumnMetadata(column.name(), column.type())), getName());
        }

        Scan scan = scan(table, bound(table, start, arguments, START_TIMESTAMP).orElseThrow(), bound(table, end, arguments, END_TIMESTAMP), arguments);
        return analysis(HudiTableHandle.of(name, false, scan.showingTimeZones(latest.showsTimeZones())), shown, addedColumns(), getName());
    }

    static List<ColumnMetadata> visibleColumns(ConnectorSession session, TableEntry entry, TableSchema schema)
    {
        List<ColumnMetadata> shown = TableDefinition.describe(session, entry, schema).getColumns().stream().filter(column -> !column.isHidden()).collect(toImmutableList());
        if (shown.isEmpty()) {
            throw new TrinoException(HUDI_UNSUPPORTED_TABLE, "Table %s has no columns yet. Write to it first".formatted(entry.name()));
        }
        return shown;
    }

    /**
     * Describes a function that stands for a scan of some of a table's columns, and some added ones.
     */
    static TableFunctionAnalysis analysis(HudiTableHandle table, List<ColumnMetadata> columns, List<VirtualColumn> addedColumns, String function)
    {
        TableSchema schema = table.scan().schema();
        Map<String, ColumnHandle> handlesByName = TableDefinition.handlesByName(schema);
        List<ColumnMetadata> shown = new ArrayList<>(columns);
        List<ColumnHandle> handles = shown.stream().map(column -> requireNonNull(handlesByName.get(column.getName()))).collect(toCollection(ArrayList::new));
        for (VirtualColumn added : addedColumns) {
            ColumnMetadata metadata = TableDefinition.describe(schema, added.column());
            if (handlesByName.containsKey(metadata.getName())) {
                throw new TrinoException(HUDI_UNSUPPORTED_TABLE, "Table %s has a column %s, a name that %s needs for itself. Rename the column"
                        .formatted(table.name(), metadata.getName(), function));
            }
            shown.add(metadata);
            handles.add(new HudiColumnHandle(added.column()));
        }
        return TableFunctionAnalysis.builder()
                .returnedType(new Descriptor(shown.stream().map(column -> new Descriptor.Field(column.getName(), Optional.of(column.getType()))).collect(toImmutableList())))
                .handle(new Handle(table, ImmutableList.copyOf(handles)))
                .build();
    }

    private Optional<String> bound(Table table, Optional<String> instant, Map<String, Argument> arguments, String timestampArgument)
    {
        Optional<Object> timestamp = value(arguments, timestampArgument);
        if (instant.isPresent() && timestamp.isPresent()) {
            throw new TrinoException(INVALID_FUNCTION_ARGUMENT, "%s cannot be given beside an instant for the same bound".formatted(timestampArgument.toLowerCase(ENGLISH)));
        }
        return instant.or(() -> timestamp.map(time -> scans.instantAt(table, Instant.ofEpochMilli(unpackMillisUtc((long) time)))));
    }

    private static String start(String given)
    {
        if (given.equals(SNAPSHOT)) {
            return given;
        }
        return BEGINNING.matcher(given).matches() ? InstantText.BEGINNING : checkInstant(START_INSTANT, given);
    }

    private static String checkInstant(String argument, String text)
    {
        if (!InstantText.isValid(text)) {
            throw new TrinoException(INVALID_FUNCTION_ARGUMENT, "%s '%s' is not valid: %s".formatted(argument.toLowerCase(ENGLISH), text, InstantText.FORMAT));
        }
        return text;
    }

    static String required(Map<String, Argument> arguments, String name)
    {
        return optional(arguments, name)
                .filter(text -> !text.isEmpty())
                .orElseThrow(() -> new TrinoException(INVALID_FUNCTION_ARGUMENT, "%s cannot be null or empty".formatted(name.toLowerCase(ENGLISH))));
    }

    private static Optional<String> optional(Map<String, Argument> arguments, String name)
    {
        return value(arguments, name).map(text -> ((Slice) text).toStringUtf8());
    }

    private static Optional<Object> value(Map<String, Argument> arguments, String name)
    {
        return arguments.get(name) instanceof ScalarArgument argument ? Optional.ofNullable(argument.getValue()) : Optional.empty();
    }

    private static ArgumentSpecification timestamp(String name)
    {
        return ScalarArgumentSpecification.builder().name(name).type(TIMESTAMP_TZ_MILLIS).defaultValue(null).build();
    }

    private static ScalarArgumentSpecification.Builder text(String name)
    {
        return ScalarArgumentSpecification.builder().name(name).type(VARCHAR);
    }
}
