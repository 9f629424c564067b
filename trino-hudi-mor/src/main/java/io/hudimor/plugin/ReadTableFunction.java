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
import com.google.inject.Inject;
import io.hudimor.plugin.catalog.TableEntry;
import io.hudimor.reader.scan.Scan;
import io.hudimor.reader.scan.Table;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.function.table.AbstractConnectorTableFunction;
import io.trino.spi.function.table.Argument;
import io.trino.spi.function.table.ScalarArgumentSpecification;
import io.trino.spi.function.table.TableFunctionAnalysis;

import java.util.Map;

import static io.trino.spi.StandardErrorCode.INVALID_FUNCTION_ARGUMENT;
import static io.trino.spi.StandardErrorCode.PERMISSION_DENIED;
import static io.trino.spi.function.table.ReturnTypeSpecification.GenericTable.GENERIC_TABLE;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * Reads the table at a location, which need not be in the catalog.
 */
final class ReadTableFunction
        extends AbstractConnectorTableFunction
{
    static final String ENABLED = "hudi.read-table-function.enabled";
    static final SchemaTableName NAME = new SchemaTableName("system", "read_table");

    private static final String LOCATION = "LOCATION";

    private final HudiTransactions transactions;
    private final TableScans scans;
    private final boolean isEnabled;

    @Inject
    ReadTableFunction(HudiTransactions transactions, TableScans scans, NamingConfig config)
    {
        super(NAME.getSchemaName(),
                NAME.getTableName(),
                ImmutableList.of(ScalarArgumentSpecification.builder().name(LOCATION).type(VARCHAR).build()),
                GENERIC_TABLE,
                "The latest rows of the table at a location");
        this.transactions = transactions;
        this.scans = scans;
        this.isEnabled = config.isReadTableFunctionEnabled();
    }

    @Override
    public TableFunctionAnalysis analyze(ConnectorSession session, ConnectorTransactionHandle transaction, Map<String, Argument> arguments, ConnectorAccessControl accessControl)
    {
        if (!isEnabled) {
            throw new TrinoException(PERMISSION_DENIED, "Reading a table by its location is off. Set %s=true in the catalog".formatted(ENABLED));
        }
        Location location = parse(RangeFunction.required(arguments, LOCATION));
        Table table = transactions.tables(transaction).openFolder(session, location)
                .orElseThrow(() -> new TrinoException(INVALID_FUNCTION_ARGUMENT, "There is no Hudi table at %s. Give the folder that holds .hoodie".formatted(location)));
        Scan scan = scans.latest(session, table);
        return RangeFunction.analysis(HudiTableHandle.of(NAME, false, scan), RangeFunction.visibleColumns(session, TableEntry.of(NAME, location), scan.schema()), ImmutableList.of(), getName());
    }

    private static Location parse(String text)
    {
        try {
            return TableEntry.parseFolder(text);
        }
        catch (IllegalArgumentException e) {
            throw new TrinoException(INVALID_FUNCTION_ARGUMENT, "location is not a location such as s3://bucket/table: " + e.getMessage(), e);
        }
    }
}
