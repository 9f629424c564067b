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
import com.google.common.collect.ImmutableMap;
import io.hudimor.reader.scan.InstantSummary;
import io.hudimor.reader.scan.Table;
import io.trino.spi.connector.ColumnMetadata;

import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MILLIS;
import static io.trino.spi.type.VarcharType.VARCHAR;

final class TimelineReport
        implements TableReport
{
    @Override
    public String suffix()
    {
        return "timeline";
    }

    @Override
    public List<ColumnMetadata> columns()
    {
        return ImmutableList.of(
                new ColumnMetadata("timestamp", VARCHAR),
                new ColumnMetadata("action", VARCHAR),
                new ColumnMetadata("state", VARCHAR),
                new ColumnMetadata("completion_time", VARCHAR),
                new ColumnMetadata("operation", VARCHAR),
                new ColumnMetadata("rows_written", BIGINT),
                new ColumnMetadata("requested_at", TIMESTAMP_TZ_MILLIS),
                new ColumnMetadata("completed_at", TIMESTAMP_TZ_MILLIS),
                new ColumnMetadata("inserts", BIGINT),
                new ColumnMetadata("updates", BIGINT),
                new ColumnMetadata("deletes", BIGINT));
    }

    @Override
    public Stream<List<?>> rows(Subject subject)
    {
        Table table = subject.table().get();
        Map<String, InstantSummary.Changes> changes = Stream.of("inserts", "updates", "deletes").anyMatch(subject.isRead()) ? table.changeCounts() : ImmutableMap.of();
        // A savepoint has the time of its commit, and no operation.
        return table.timeline().stream().map(instant -> row(instant, instant.operation().map(_ -> changes.get(instant.requestedTime())), time -> table.timeOf(time, subject.writerZone())));
    }

    private static List<?> row(InstantSummary instant, Optional<InstantSummary.Changes> changes, Function<String, Optional<Instant>> moment)
    {
        return Arrays.asList(
                instant.requestedTime(),
                instant.action(),
                instant.state(),
                instant.completionTime().orElse(null),
                instant.operation().orElse(null),
                instant.rowsWritten().orElse(null),
                ReportValues.timestamp(moment.apply(instant.requestedTime())),
                ReportValues.timestamp(instant.completionTime().flatMap(moment)),
                changes.map(InstantSummary.Changes::inserts).orElse(null),
                changes.map(InstantSummary.Changes::updates).orElse(null),
                changes.map(InstantSummary.Changes::deletes).orElse(null));
    }
}
