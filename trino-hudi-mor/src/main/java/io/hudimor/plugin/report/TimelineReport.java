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
import io.trino.spi.connector.ColumnMetadata;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

import static io.trino.spi.type.BigintType.BIGINT;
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
                new ColumnMetadata("rows_written", BIGINT));
    }

    @Override
    public Stream<List<?>> rows(Subject subject)
    {
        return subject.table().get().timeline().stream().map(instant -> Arrays.asList(
                instant.requestedTime(),
                instant.action(),
                instant.state(),
                instant.completionTime().orElse(null),
                instant.operation().orElse(null),
                instant.rowsWritten().orElse(null)));
    }
}
