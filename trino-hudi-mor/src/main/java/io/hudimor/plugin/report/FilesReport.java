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
import io.trino.filesystem.Location;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.Type;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.VarcharType.VARCHAR;

final class FilesReport
        implements TableReport
{
    private static final Type PATHS = new ArrayType(VARCHAR);

    @Override
    public String suffix()
    {
        return "files";
    }

    @Override
    public List<ColumnMetadata> columns()
    {
        return ImmutableList.of(
                new ColumnMetadata("partition", VARCHAR),
                new ColumnMetadata("file_id", VARCHAR),
                new ColumnMetadata("base_instant", VARCHAR),
                new ColumnMetadata("base_file", VARCHAR),
                new ColumnMetadata("base_bytes", BIGINT),
                new ColumnMetadata("log_files", PATHS),
                new ColumnMetadata("log_file_count", BIGINT),
                new ColumnMetadata("log_bytes", BIGINT),
                new ColumnMetadata("base_rows", BIGINT),
                new ColumnMetadata("log_records", BIGINT),
                new ColumnMetadata("last_write", VARCHAR));
    }

    @Override
    public Stream<List<?>> rows(Subject subject)
    {
        return subject.table().get().slices(subject.isRead().test("base_rows")).flatMap(List::stream).map(FilesReport::row);
    }

    private static List<?> row(SliceSummary slice)
    {
        return Arrays.asList(
                slice.partition(),
                slice.fileId(),
                slice.baseInstant().orElse(null),
                slice.baseFile().map(Location::toString).orElse(null),
                slice.baseBytes(),
                ReportValues.texts(Lists.transform(slice.logFiles(), Location::toString)),
                (long) slice.logFiles().size(),
                slice.logBytes(),
                slice.baseRows().orElse(null),
                slice.logRecords().orElse(null),
                slice.lastWrite());
    }
}
