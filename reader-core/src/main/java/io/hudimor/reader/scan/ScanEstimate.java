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
package io.hudimor.reader.scan;

import com.google.common.collect.ImmutableMap;
import io.hudimor.reader.index.TableEstimate;
import io.hudimor.reader.index.TableEstimate.ColumnEstimate;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.statistics.ColumnStatistics;
import io.trino.spi.statistics.DoubleRange;
import io.trino.spi.statistics.Estimate;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

import static com.google.common.collect.ImmutableMap.toImmutableMap;

/**
 * Estimates for the optimizer. They count overwritten and deleted values too, so they must never answer a query.
 */
public record ScanEstimate(double rows, Map<TableColumn, ColumnStatistics> columns)
{
    public ScanEstimate
    {
        columns = ImmutableMap.copyOf(columns);
    }

    static ScanEstimate of(TableSchema schema, TableEstimate estimate)
    {
        Map<List<String>, ColumnEstimate> byPath = estimate.columns().entrySet().stream().collect(toImmutableMap(column -> column.getKey().path(), Map.Entry::getValue));
        ImmutableMap.Builder<TableColumn, ColumnStatistics> columns = ImmutableMap.builder();
        for (TableColumn column : schema.columns()) {
            ColumnEstimate known = byPath.get(column.path());
            if (known != null) {
                columns.put(column, ColumnStatistics.builder()
                        .setNullsFraction(toEstimate(known.nullsFraction()))
                        .setDistinctValuesCount(toEstimate(known.distinctValues()))
                        .setRange(toRange(column.type(), known.values()))
                        .build());
            }
        }
        return new ScanEstimate(estimate.rows(), columns.buildOrThrow());
    }

    private static Estimate toEstimate(OptionalDouble value)
    {
        return value.isPresent() ? Estimate.of(value.getAsDouble()) : Estimate.unknown();
    }

    private static Optional<DoubleRange> toRange(Type type, ValueSet values)
    {
        if (values.isAll() || values.isNone() || !values.getType().equals(type)) {
            return Optional.empty();
        }
        Range span = values.getRanges().getSpan();
        return DoubleRange.from(type, span.getLowBoundedValue(), span.getHighBoundedValue());
    }
}
