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
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ColumnMetadata;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MILLIS;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;

/**
 * A column that no file holds. The path of its handle starts with {@code $}, as no name in Avro does.
 */
enum VirtualColumn
{
    PATH(VARCHAR),
    FILE_SIZE(BIGINT),
    FILE_MODIFIED_TIME(TIMESTAMP_TZ_MILLIS),
    PARTITION(VARCHAR),
    CHANGE_TYPE(VARCHAR),
    COMMIT_INSTANT(VARCHAR),
    COMPLETION_INSTANT(VARCHAR);

    static final List<VirtualColumn> HIDDEN = ImmutableList.of(PATH, FILE_SIZE, FILE_MODIFIED_TIME, PARTITION);
    static final List<VirtualColumn> OF_CHANGES = ImmutableList.of(CHANGE_TYPE, COMMIT_INSTANT, COMPLETION_INSTANT);

    @SuppressWarnings("ImmutableEnumChecker")
    private final HudiColumnHandle handle;

    VirtualColumn(Type type)
    {
        handle = new HudiColumnHandle(ImmutableList.of("$" + name().toLowerCase(ENGLISH)), type);
    }

    static Optional<VirtualColumn> of(ColumnHandle column)
    {
        return Stream.of(values()).filter(virtual -> virtual.handle.equals(column)).findFirst();
    }

    HudiColumnHandle handle()
    {
        return handle;
    }

    ColumnMetadata metadata()
    {
        boolean hidden = HIDDEN.contains(this);
        return ColumnMetadata.builder()
                .setName((hidden ? "$" : "_") + name().toLowerCase(ENGLISH))
                .setType(handle.type())
                .setHidden(hidden)
                .build();
    }
}
