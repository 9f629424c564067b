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
import io.hudimor.plugin.RangeRead.Kind;
import io.hudimor.plugin.catalog.TableEntry;
import io.hudimor.reader.plan.HudiTable;
import io.hudimor.reader.plan.WriteRange;
import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.timeline.InstantRange;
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
import io.trino.spi.predicate.TupleDomain;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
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

    private final Kind kind;
    private final HudiTransactions transactions;
    private final TableColumns columns;

    public record Scan(HudiTableHandle table, List<ColumnHandle> columns)
            implements ConnectorTableFunctionHandle {}

    static final class Incremental
            extends RangeFunction
    {
        @Inject
        Incremental(HudiTransactions transactions, TableColumns columns)
        {
            super(Kind.INCREMENTAL, "The latest image of each row that was written in a range of commits", transactions, columns);
        }

        @Override
        List<VirtualColumn> addedColumns()
        {
            return ImmutableList.of();
        }

        @Override
        void checkReadable(HudiTable table, WriteRange writes)
        {
            if (!table.properties().storesCommitTimes()) {
                throw new TrinoException(HUDI_UNSUPPORTED_TABLE, "Table %s stores no commit times in its rows, which an incremental read needs. Use table_changes".formatted(table.location()));
            }
        }
    }

    static final class TableChanges
            extends RangeFunction
    {
        @Inject
        TableChanges(HudiTransactions transactions, TableColumns columns)
        {
            super(Kind.TABLE_CHANGES, "The inserts, updates and deletes of each commit in a range", transactions, columns);
        }

        @Override
        List<VirtualColumn> addedColumns()
        {
            return VirtualColumn.OF_CHANGES;
        }

        @Override
        void checkReadable(HudiTable table, WriteRange writes)
        {
            writes.checkEarlierVersionsRemain();
        }
    }

    private RangeFunction(Kind kind, String description, HudiTransactions transactions, TableColumns columns)
    {
        super("system",
                kind.functionName(),
                ImmutableList.of(text(SCHEMA_NAME).build(), text(TABLE_NAME).build(), text(START_INSTANT).build(), text(END_INSTANT).defaultValue(null).build()),
                GENERIC_TABLE,
                description);
        this.kind = kind;
        this.transactions = transactions;
        this.columns = columns;
    }

    abstract List<VirtualColumn> addedColumns();

    abstract void checkReadable(HudiTable table, WriteRange writes);

    @Override
    public TableFunctionAnalysis analyze(ConnectorSession session, ConnectorTransactionHandle transaction, Map<String, Argument> arguments, ConnectorAccessControl accessControl)
    {
        SchemaTableName name = new SchemaTableName(required(arguments, SCHEMA_NAME), required(arguments, TABLE_NAME));
        InstantRange range = range(arguments);
        // Before the table is opened, as its errors tell of it
        TableAccess.checkCanSelect(accessControl, name, ImmutableSet.of());

        OpenTables tables = transactions.tables(transaction);
        TableEntry entry = tables.find(session, name).orElseThrow(() -> new TableNotFoundException(name));
        HudiTable table = tables.open(session, entry);
        TableLayout layout = TableLayout.of(table.latest().table());
        List<ColumnMetadata> shown = new ArrayList<>(TableDefinition.describe(session, entry, layout, columns.metadata(layout)).getColumns());
        shown.removeIf(ColumnMetadata::isHidden);
        TableAccess.checkCanSeeAllRows(accessControl, name, shown, kind.functionName());
        if (shown.isEmpty()) {
            throw new TrinoException(HUDI_UNSUPPORTED_TABLE, "Table %s has no columns yet. Write to it first".formatted(name));
        }
        // This comes first, as a restore can leave the latest commit before a consumer's checkpoint
        WriteRange writes = table.writes(range);
        if (range.endsBefore(range.start())) {
            throw new TrinoException(INVALID_FUNCTION_ARGUMENT, "end_instant %s is before start_instant %s".formatted(range.end().orElseThrow(), range.start()));
        }
        checkReadable(table, writes);

        Map<String, ColumnHandle> handlesByName = columns.handlesByName(layout);
        List<ColumnHandle> handles = shown.stream().map(column -> requireNonNull(handlesByName.get(column.getName()))).collect(toCollection(ArrayList::new));
        for (VirtualColumn added : addedColumns()) {
            if (handlesByName.containsKey(added.metadata().getName())) {
                throw new TrinoException(HUDI_UNSUPPORTED_TABLE, "Table %s has a column %s, a name that %s needs for itself. Rename the column"
                        .formatted(name, added.metadata().getName(), kind.functionName()));
            }
            shown.add(added.metadata());
            handles.add(added.handle());
        }
        return TableFunctionAnalysis.builder()
                .returnedType(new Descriptor(shown.stream().map(column -> new Descriptor.Field(column.getName(), Optional.of(column.getType()))).collect(toImmutableList())))
                .handle(new Scan(
                        new HudiTableHandle(name, false, layout.descriptor(), writes.instants(), Optional.of(new RangeRead(kind, range)), TupleDomain.all(), OptionalLong.empty()),
                        ImmutableList.copyOf(handles)))
                .build();
    }

    private static InstantRange range(Map<String, Argument> arguments)
    {
        String given = required(arguments, START_INSTANT);
        String start = BEGINNING.matcher(given).matches() ? "0" : checkInstant(START_INSTANT, given);
        return new InstantRange(start, optional(arguments, END_INSTANT).map(end -> checkInstant(END_INSTANT, end)));
    }

    private static String checkInstant(String argument, String text)
    {
        if (!TimeTravel.isInstant(text)) {
            throw new TrinoException(INVALID_FUNCTION_ARGUMENT, "%s '%s' is not valid: %s".formatted(argument.toLowerCase(ENGLISH), text, TimeTravel.INSTANT_FORMAT));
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
