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

import com.google.common.collect.Comparators;
import com.google.inject.Inject;
import io.airlift.slice.Slice;
import io.hudimor.reader.plan.HudiTable;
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
import java.time.format.DateTimeFormatter;
import java.util.regex.Pattern;

import static io.trino.spi.StandardErrorCode.INVALID_ARGUMENTS;
import static io.trino.spi.StandardErrorCode.NOT_SUPPORTED;
import static io.trino.spi.type.DateTimeEncoding.unpackMillisUtc;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_MILLISECOND;
import static java.lang.Math.floorDiv;

/**
 * Turns {@code FOR VERSION AS OF} and {@code FOR TIMESTAMP AS OF} into a version of a table.
 */
final class TimeTravel
{
    static final String INSTANT_FORMAT = "an instant has 17 digits, yyyyMMddHHmmssSSS, or the first 14 of them";

    private static final Pattern INSTANT = Pattern.compile("\\d{14}|\\d{17}");
    private static final DateTimeFormatter INSTANT_TIME = DateTimeFormatter.ofPattern("uuuuMMddHHmmssSSS");
    private static final Instant EARLIEST = Instant.parse("0001-01-02T00:00:00Z");

    private final ZoneId writerZone;

    @Inject
    TimeTravel(HudiConfig config)
    {
        writerZone = config.getTimelineTimeZone();
    }

    static boolean isInstant(String text)
    {
        return INSTANT.matcher(text).matches();
    }

    HudiTable.Snapshot snapshot(ConnectorSession session, HudiTable table, ConnectorTableVersion version)
    {
        return table.asOf(switch (version.getPointerType()) {
            case TARGET_ID -> instant(version);
            case TEMPORAL -> {
                boolean utc = table.properties().get("hoodie.table.timeline.timezone").filter("UTC"::equalsIgnoreCase).isPresent();
                // A year with a sign would not sort as text
                Instant time = Comparators.max(EARLIEST, time(session.getTimeZoneKey().getZoneId(), version));
                yield INSTANT_TIME.format(time.atZone(utc ? ZoneOffset.UTC : writerZone));
            }
        });
    }

    private static String instant(ConnectorTableVersion version)
    {
        String text = switch (version.getVersionType()) {
            case VarcharType _ -> ((Slice) version.getVersion()).toStringUtf8();
            case BigintType _, IntegerType _ -> version.getVersion().toString();
            default -> throw new TrinoException(NOT_SUPPORTED, "A table version must be an instant as varchar or bigint, not " + version.getVersionType().getDisplayName());
        };
        if (!isInstant(text)) {
            throw new TrinoException(INVALID_ARGUMENTS, "Version '%s' is not valid: %s. For a date or a time, use FOR TIMESTAMP AS OF".formatted(text, INSTANT_FORMAT));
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
