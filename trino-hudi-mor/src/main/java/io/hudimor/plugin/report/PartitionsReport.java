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
import com.google.common.collect.Lists;
import io.hudimor.reader.scan.SliceSummary;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.type.DoubleType;
import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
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
                new ColumnMetadata("log_to_base_ratio", DoubleType.DOUBLE),
                new ColumnMetadata("base_rows", BIGINT),
                new ColumnMetadata("log_records", BIGINT),
                new ColumnMetadata("last_write", VARCHAR));
    }

    @Override
    public Stream<List<?>> rows(Subject subject)
    {
        return subject.table().get().slices(subject.isRead().test("base_rows")).map(PartitionsReport::row);
    }

    private static List<?> row(List<SliceSummary> slices)
    {
        long baseBytes = slices.stream().mapToLong(SliceSummary::baseBytes).sum();
        long logBytes = slices.stream().mapToLong(SliceSummary::logBytes).sum();
        // The ratio is infinite where there are only logs, so that such a partition sorts as the most in need of compaction.
        double ratio = (double) logBytes / baseBytes;
        return Arrays.asList(
                slices.getFirst().partition(),
                (long) slices.size(),
                baseBytes,
                slices.stream().mapToLong(slice -> slice.logFiles().size()).sum(),
                logBytes,
                ratio,
                sum(Lists.transform(slices, SliceSummary::baseRows)),
                sum(Lists.transform(slices, SliceSummary::logRecords)),
                Collections.max(Lists.transform(slices, SliceSummary::lastWrite)));
    }

    private static @Nullable Long sum(List<Optional<Long>> counts)
    {
        return counts.contains(Optional.<Long>empty()) ? null : counts.stream().mapToLong(Optional::orElseThrow).sum();
    }
}
