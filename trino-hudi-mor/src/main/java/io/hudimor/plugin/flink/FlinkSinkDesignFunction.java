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
package io.hudimor.plugin.flink;

import io.airlift.slice.Slice;
import io.trino.spi.connector.ConnectorAccessControl;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplitSource;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.FixedSplitSource;
import io.trino.spi.function.FunctionProvider;
import io.trino.spi.function.table.AbstractConnectorTableFunction;
import io.trino.spi.function.table.Argument;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import io.trino.spi.function.table.ReturnTypeSpecification.DescribedTable;
import io.trino.spi.function.table.ScalarArgument;
import io.trino.spi.function.table.ScalarArgumentSpecification;
import io.trino.spi.function.table.TableFunctionAnalysis;
import io.trino.spi.function.table.TableFunctionProcessorProvider;

import java.util.List;
import java.util.Map;

import static com.google.common.base.Preconditions.checkArgument;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * {@code system.flink_sink_design(contract)}. The verdict is reached during analysis, and no storage is touched.
 */
public final class FlinkSinkDesignFunction
        extends AbstractConnectorTableFunction
{
    private static final String CONTRACT = "CONTRACT";

    public FlinkSinkDesignFunction()
    {
        super("system",
                "flink_sink_design",
                List.of(ScalarArgumentSpecification.builder().name(CONTRACT).type(VARCHAR).build()),
                new DescribedTable(SinkVerdictProcessor.COLUMNS),
                "Validates the design of a Flink SQL sink into a new Hudi table");
    }

    @Override
    public TableFunctionAnalysis analyze(ConnectorSession session, ConnectorTransactionHandle transaction, Map<String, Argument> arguments, ConnectorAccessControl accessControl)
    {
        // A null contract gets the same finding as an empty one.
        String contract = arguments.get(CONTRACT) instanceof ScalarArgument argument && argument.getValue() instanceof Slice text ? text.toStringUtf8() : "";
        return TableFunctionAnalysis.builder()
                .handle(SinkDesignValidator.validate(contract))
                .build();
    }

    public static ConnectorSplitSource splits()
    {
        return new FixedSplitSource(SinkVerdictSplit.INSTANCE);
    }

    public static FunctionProvider provider()
    {
        return new FunctionProvider()
        {
            @Override
            public TableFunctionProcessorProvider getTableFunctionProcessorProvider(ConnectorTableFunctionHandle function)
            {
                checkArgument(function instanceof SinkVerdict, "Unknown table function handle: %s", function);
                return SinkVerdictProcessor.PROVIDER;
            }
        };
    }
}
