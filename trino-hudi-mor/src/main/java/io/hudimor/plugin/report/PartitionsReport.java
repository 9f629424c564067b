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
package io.hudimor.plugin.report;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multimaps;
import io.hudimor.reader.scan.SliceSummary;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.type.DoubleType;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.VarcharType.VARCHAR;

final class PartitionsReport
        implements TableReport
{
    @Override
    public String suffix()
    {
        return "partitions";
    }

    @Override
    public List<ColumnMetadata> columns()
    {
        return ImmutableList.of(
                new ColumnMetadata("partition", VARCHAR),
                new ColumnMetadata("file_group_count", BIGINT),
                new ColumnMetadata("base_bytes", BIGINT),
                new ColumnMetadata("log_file_count", BIGINT),
                new ColumnMetadata("log_bytes", BIGINT),
                new ColumnMetadata("log_to_base_ratio", DoubleType.DOUBLE));
    }

    @Override
    public Stream<List<?>> rows(Subject subject)
    {
        return subject.table().get().slices()
                .flatMap(some -> Multimaps.index(some, SliceSummary::partition).asMap().entrySet().stream())
                .map(partition -> row(partition.getKey(), partition.getValue()));
    }

    private static List<?> row(String partition, Collection<SliceSummary> slices)
    {
        long baseBytes = slices.stream().mapToLong(SliceSummary::baseBytes).sum();
        long logBytes = slices.stream().mapToLong(SliceSummary::logBytes).sum();
        // The ratio is infinite where there are only logs, so that such a partition sorts as the most in need of compaction.
        return ImmutableList.of(partition, (long) slices.size(), baseBytes, slices.stream().mapToLong(slice -> slice.logFiles().size()).sum(), logBytes, (double) logBytes / baseBytes);
    }
}
