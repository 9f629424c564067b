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

import io.airlift.slice.Slices;
import io.hudimor.reader.finding.Finding;
import io.trino.spi.Page;
import io.trino.spi.block.ArrayBlockBuilder;
import io.trino.spi.block.RowBlockBuilder;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.function.table.ConnectorTableFunctionHandle;
import io.trino.spi.function.table.Descriptor;
import io.trino.spi.function.table.TableFunctionProcessorProvider;
import io.trino.spi.function.table.TableFunctionProcessorState;
import io.trino.spi.function.table.TableFunctionSplitProcessor;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.RowType;

import java.util.List;
import java.util.Optional;

import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.function.table.TableFunctionProcessorState.Finished.FINISHED;
import static io.trino.spi.function.table.TableFunctionProcessorState.Processed.produced;
import static io.trino.spi.type.RowType.field;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Objects.requireNonNull;

/**
 * Emits a verdict as one row.
 */
final class SinkVerdictProcessor
        implements TableFunctionSplitProcessor
{
    static final TableFunctionProcessorProvider PROVIDER = new TableFunctionProcessorProvider()
    {
        @Override
        public TableFunctionSplitProcessor getSplitProcessor(ConnectorSession session, ConnectorTableFunctionHandle handle, Optional<ConnectorTableCredentials> credentials, ConnectorSplit split)
        {
            return new SinkVerdictProcessor((SinkVerdict) handle);
        }
    };

    private static final ArrayType FINDINGS = new ArrayType(RowType.rowType(field("code", VARCHAR), field("status", VARCHAR), field("message", VARCHAR)));

    static final Descriptor COLUMNS = Descriptor.descriptor(List.of("status", "findings", "sql"), List.of(VARCHAR, FINDINGS, VARCHAR));

    private final SinkVerdict verdict;
    private boolean emitted;

    private SinkVerdictProcessor(SinkVerdict verdict)
    {
        this.verdict = requireNonNull(verdict, "verdict is null");
    }

    @Override
    public TableFunctionProcessorState process()
    {
        if (emitted) {
            return FINISHED;
        }
        emitted = true;

        ArrayBlockBuilder findings = FINDINGS.createBlockBuilder(null, 1);
        findings.buildEntry(rows -> verdict.findings().forEach(finding -> append((RowBlockBuilder) rows, finding)));
        return produced(new Page(
                writeNativeValue(VARCHAR, utf8Slice(verdict.status())),
                findings.build(),
                writeNativeValue(VARCHAR, verdict.sql().map(Slices::utf8Slice).orElse(null))));
    }

    private static void append(RowBlockBuilder rows, Finding finding)
    {
        rows.buildEntry(fields -> {
            VARCHAR.writeString(fields.get(0), finding.code());
            VARCHAR.writeString(fields.get(1), finding.status().name());
            VARCHAR.writeString(fields.get(2), finding.message());
        });
    }
}
