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

import com.google.common.collect.ImmutableList;
import io.trino.spi.type.Type;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.TimestampWithTimeZoneType.TIMESTAMP_TZ_MILLIS;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;

/**
 * A column that no file holds. Its path starts with {@code $}, as no name in Avro does.
 */
public enum VirtualColumn
{
    PATH(VARCHAR),
    FILE_SIZE(BIGINT),
    FILE_MODIFIED_TIME(TIMESTAMP_TZ_MILLIS),
    PARTITION(VARCHAR),
    CHANGE_TYPE(VARCHAR),
    COMMIT_INSTANT(VARCHAR),
    COMPLETION_INSTANT(VARCHAR);

    /**
     * These say which file slice a row is in. A change scan does not have them.
     */
    public static final List<VirtualColumn> OF_FILES = ImmutableList.of(PATH, FILE_SIZE, FILE_MODIFIED_TIME, PARTITION);
    /**
     * Only a change scan has these.
     */
    public static final List<VirtualColumn> OF_CHANGES = ImmutableList.of(CHANGE_TYPE, COMMIT_INSTANT, COMPLETION_INSTANT);

    @SuppressWarnings("ImmutableEnumChecker")
    private final TableColumn column;

    VirtualColumn(Type type)
    {
        column = new TableColumn(ImmutableList.of("$" + name().toLowerCase(ENGLISH)), type);
    }

    public static Optional<VirtualColumn> of(TableColumn column)
    {
        return Stream.of(values()).filter(virtual -> virtual.column.equals(column)).findFirst();
    }

    public TableColumn column()
    {
        return column;
    }

    static boolean isStored(TableColumn column)
    {
        // A caller can have columns of its own, and pass the conditions on them along with the others.
        return !column.path().getFirst().startsWith("$");
    }
}
