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
import com.google.common.collect.ImmutableMap;
import com.google.inject.Inject;
import io.airlift.log.Logger;
import io.hudimor.reader.scan.Extreme;
import io.hudimor.reader.scan.HudiReader;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.parquet.ParquetReaderOptions;
import io.trino.plugin.hive.parquet.ParquetReaderConfig;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.connector.AggregateFunction;
import io.trino.spi.connector.AggregationApplicationResult;
import io.trino.spi.connector.Assignment;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.FixedPageSource;
import io.trino.spi.expression.ConnectorExpression;
import io.trino.spi.expression.Variable;
import io.trino.spi.predicate.NullableValue;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.slice.SizeOf.instanceSize;

/**
 * Replaces a scan under {@code min} and {@code max} with their values, where the reader finds those while the query is planned.
 */
public final class AggregationPushdown
{
    private static final Logger log = Logger.get(AggregationPushdown.class);

    private final TrinoFileSystemFactory fileSystems;
    private final HudiReader reader;
    private final ParquetReaderOptions parquet;

    /**
     * A column of the one row that such a scan returns.
     */
    public record Answer(String name, NullableValue value)
            implements ColumnHandle {}

    /**
     * The one split of such a scan.
     */
    public record AnswerSplit()
            implements ConnectorSplit
    {
        private static final int INSTANCE_SIZE = instanceSize(AnswerSplit.class);

        @Override
        public long getRetainedSizeInBytes()
        {
            return INSTANCE_SIZE;
        }
    }

    @Inject
    AggregationPushdown(TrinoFileSystemFactory fileSystems, HudiReader reader, ParquetReaderConfig parquet)
    {
        this.fileSystems = fileSystems;
        this.reader = reader;
        this.parquet = parquet.toParquetReaderOptions();
    }

    static ConnectorPageSource pageSource(List<ColumnHandle> columns)
    {
        Block[] values = columns.stream().map(column -> ((Answer) column).value().asBlock()).toArray(Block[]::new);
        return new FixedPageSource(ImmutableList.of(new Page(1, values)));
    }

    Optional<AggregationApplicationResult<ConnectorTableHandle>> apply(
            ConnectorSession session,
            OpenTables tables,
            HudiTableHandle table,
            List<AggregateFunction> aggregates,
            Map<String, ColumnHandle> columns)
    {
        List<Extreme> extremes = aggregates.stream().flatMap(aggregate -> toExtreme(aggregate, columns).stream()).collect(toImmutableList());
        if (extremes.isEmpty() || extremes.size() < aggregates.size()) {
            return Optional.empty();
        }
        try {
            return tables.searchOnce(table, extremes, () -> reader.findExtremes(fileSystems.create(session), tables.planner(session, table), extremes, HudiSessionProperties.taskOptions(session, parquet)))
                    .map(values -> toResult(table, values));
        }
        catch (TrinoException e) {
            // The scan reports the failure, if it needs the same file.
            log.debug(e, "No answer from the metadata of table %s", table.name());
            return Optional.empty();
        }
    }

    private static Optional<Extreme> toExtreme(AggregateFunction aggregate, Map<String, ColumnHandle> columns)
    {
        boolean isHighest = aggregate.getFunctionName().equals("max");
        if ((isHighest || aggregate.getFunctionName().equals("min"))
                && aggregate.getFilter().isEmpty()
                && aggregate.getArguments().size() == 1
                && aggregate.getArguments().getFirst() instanceof Variable variable
                && columns.get(variable.getName()) instanceof HudiColumnHandle handle
                && handle.column().type().equals(aggregate.getOutputType())) {
            return Optional.of(new Extreme(handle.column(), isHighest));
        }
        return Optional.empty();
    }

    private static AggregationApplicationResult<ConnectorTableHandle> toResult(HudiTableHandle table, List<NullableValue> values)
    {
        List<Assignment> assignments = new ArrayList<>();
        for (NullableValue value : values) {
            String name = "answer_" + assignments.size();
            assignments.add(new Assignment(name, new Answer(name, value), value.getType()));
        }
        List<ConnectorExpression> projections = assignments.stream().map(column -> new Variable(column.getVariable(), column.getType())).collect(toImmutableList());
        return new AggregationApplicationResult<>(table.withAnswer(), projections, assignments, ImmutableMap.of(), false);
    }
}
