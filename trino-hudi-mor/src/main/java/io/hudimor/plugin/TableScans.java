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

import com.google.inject.Inject;
import io.airlift.slice.Slice;
import io.hudimor.reader.scan.InstantText;
import io.hudimor.reader.scan.Scan;
import io.hudimor.reader.scan.Table;
import io.trino.spi.TrinoException;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorTableVersion;
import io.trino.spi.type.BigintType;
import io.trino.spi.type.DateType;
import io.trino.spi.type.IntegerType;
import io.trino.spi.type.LongTimestamp;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.TimestampWithTimeZoneType;
import io.trino.spi.type.VarcharType;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;

import static io.trino.spi.StandardErrorCode.INVALID_ARGUMENTS;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.type.DateTimeEncoding.unpackMillisUtc;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_MILLISECOND;
import static java.lang.Math.floorDiv;

/**
 * Makes the scan that a table's name stands for, alone or with {@code FOR VERSION AS OF} or {@code FOR TIMESTAMP AS OF}.
 */
final class TableScans
{
    private final ZoneId writerZone;
    private final boolean usesMetastoreColumns;

    @Inject
    TableScans(HudiConfig config, NamingConfig naming)
    {
        usesMetastoreColumns = naming.isUseMetastoreColumns();
        writerZone = config.getTimelineTimeZone();
    }

    boolean usesMetastoreColumns()
    {
        return usesMetastoreColumns;
    }

    String instantAt(Table table, Instant time)
    {
        return table.instantAt(time, writerZone);
    }

    Scan latest(ConnectorSession session, Table table)
    {
        return table.snapshot().showingTimeZones(HudiSessionProperties.showsTimeZones(session));
    }

    Scan asOf(ConnectorSession session, Table table, ConnectorTableVersion version)
    {
        Scan scan = switch (version.getPointerType()) {
            case TARGET_ID -> table.asOf(instant(version));
            case TEMPORAL -> {
                String instant = instantAt(table, time(session.getTimeZoneKey().getZoneId(), version));
                yield HudiSessionProperties.travelsByCompletion(session) ? table.asOfCompletion(instant) : table.asOf(instant);
            }
        };
        return scan.showingTimeZones(HudiSessionProperties.showsTimeZones(session));
    }

    private static String instant(ConnectorTableVersion version)
    {
        String text = switch (version.getVersionType()) {
            case VarcharType _ -> ((Slice) version.getVersion()).toStringUtf8();
            case BigintType _, IntegerType _ -> version.getVersion().toString();
            default -> throw new TrinoException(NOT_SUPPORTED, "A table version must be an instant as varchar or bigint, not " + version.getVersionType().getDisplayName());
        };
        if (!InstantText.isValid(text)) {
            throw new TrinoException(INVALID_ARGUMENTS, "Version '%s' is not valid: %s. For a date or a time, use FOR TIMESTAMP AS OF".formatted(text, InstantText.FORMAT));
        }
        return text;
    }

    private static Instant time(ZoneId sessionZone, ConnectorTableVersion version)
    {
        Object value = version.getVersion();
        return switch (version.getVersionType()) {
            case DateType _ -> LocalDate.ofEpochDay((long) value).atStartOfDay(sessionZone).toInstant();
            case TimestampType _ -> {
                long micros = value instanceof LongTimestamp timestamp ? timestamp.getEpochMicros() : (long) value;
                yield Instant.ofEpochMilli(floorDiv(micros, MICROSECONDS_PER_MILLISECOND)).atZone(ZoneOffset.UTC).withZoneSameLocal(sessionZone).toInstant();
            }
            case TimestampWithTimeZoneType _ -> Instant.ofEpochMilli(value instanceof LongTimestampWithTimeZone timestamp ? timestamp.getEpochMillis() : unpackMillisUtc((long) value));
            default -> throw new TrinoException(NOT_SUPPORTED, "A table's time must be a date or a timestamp, not " + version.getVersionType().getDisplayName());
        };
    }
}
