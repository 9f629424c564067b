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

import io.hudimor.plugin.flink.SinkVerdict;
import io.hudimor.plugin.flink.SinkVerdictProcessor;
import io.trino.spi.function.FunctionProvider;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import io.trino.spi.function.table.TableFunctionProcessorProvider;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * Runs the table functions that do not become table scans.
 */
final class HudiFunctionProvider
        implements FunctionProvider
{
    @Override
    public TableFunctionProcessorProvider getTableFunctionProcessorProvider(ConnectorTableFunctionHandle function)
    {
        checkArgument(function instanceof SinkVerdict, "Unknown table function handle: %s", function);
        return SinkVerdictProcessor.PROVIDER;
    }
}
