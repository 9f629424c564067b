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
import io.hudimor.reader.schema.PageMapping;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.storage.Storage;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;

import java.io.IOException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.slice.Slices.utf8Slice;
import static io.hudimor.reader.error.FileErrors.unreadable;
import static io.trino.spi.type.DateTimeEncoding.packDateTimeWithZone;
import static io.trino.spi.type.TimeZoneKey.UTC_KEY;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static java.util.Objects.requireNonNull;

/**
 * The virtual columns that have one value for all rows of a file slice.
 */
final class TaskConstants
{
    private final Map<VirtualColumn, Supplier<Object>> values;

    /**
     * @param snapshotTime is present if the slice's rows are returned as inserts of that time
     */
    TaskConstants(TrinoFileSystem fileSystem, Location table, FileSlice slice, Optional<String> snapshotTime)
    {
        ListedFile file = slice.firstFile();
        Location location = Storage.resolve(table, slice.partition()).appendPath(file.path());
        values = new EnumMap<>(ImmutableMap.of(
                VirtualColumn.PATH, () -> utf8Slice(location.toString()),
                VirtualColumn.FILE_SIZE, file::length,
                VirtualColumn.FILE_MODIFIED_TIME, () -> packDateTimeWithZone(modifiedMillis(fileSystem, location, file), UTC_KEY),
                VirtualColumn.PARTITION, () -> utf8Slice(slice.partition())));
        snapshotTime.ifPresent(time -> values.putAll(ImmutableMap.of(
                VirtualColumn.CHANGE_TYPE, () -> utf8Slice("insert"),
                VirtualColumn.COMMIT_INSTANT, () -> utf8Slice(time),
                VirtualColumn.COMPLETION_INSTANT, () -> utf8Slice(time))));
    }

    boolean mayMatch(TupleDomain<TableColumn> filter)
    {
        return !filter.isNone() && values.entrySet().stream().allMatch(constant -> {
            Domain domain = filter.getDomains().orElseThrow().get(constant.getKey().column());
            return domain == null || domain.includesNullableValue(constant.getValue().get());
        });
    }

    /**
     * Makes the wanted columns from a reader's page, which has the stored columns and then, in a change scan, {@link VirtualColumn#OF_CHANGES}.
     */
    PageMapping toColumns(List<TableColumn> stored, List<TableColumn> wanted)
    {
        return new PageMapping(wanted.stream().map(column -> {
            VirtualColumn virtual = VirtualColumn.of(column).orElse(null);
            if (virtual == null) {
                return new PageMapping.Derived(stored.indexOf(column));
            }
            if (!values.containsKey(virtual)) {
                return new PageMapping.Derived(stored.size() + VirtualColumn.OF_CHANGES.indexOf(virtual));
            }
            return new PageMapping.Constant(writeNativeValue(column.type(), requireNonNull(values.get(virtual)).get()));
        }).collect(toImmutableList()));
    }

    private static long modifiedMillis(TrinoFileSystem fileSystem, Location location, ListedFile file)
    {
        try {
            return file.modifiedMillis() == ListedFile.UNKNOWN_TIME ? fileSystem.newInputFile(location).lastModified().toEpochMilli() : file.modifiedMillis();
        }
        catch (IOException e) {
            throw unreadable(location.toString(), e);
        }
    }
}
