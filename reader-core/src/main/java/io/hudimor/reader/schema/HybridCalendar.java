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
package io.hudimor.reader.schema;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.TimeZone;

import static io.trino.spi.type.Timestamps.MILLISECONDS_PER_SECOND;
import static io.trino.spi.type.Timestamps.SECONDS_PER_DAY;
import static java.lang.Math.floorDiv;
import static java.lang.Math.floorMod;

/**
 * The calendar of {@code java.util.Date}, in which Spark's legacy mode counts. It is Julian before 15 October 1582,
 * and knows no local mean times before 1900. Trino's calendar is Gregorian throughout.
 */
public final class HybridCalendar
{
    /**
     * From this day since the epoch on, both calendars give a date the same number.
     */
    public static final long FIRST_COMMON_DAY = LocalDate.of(1582, 10, 15).toEpochDay();
    /**
     * Timestamps are rebased only before this second since the epoch.
     */
    public static final long END_OF_REBASING = Instant.parse("1900-01-01T00:00:00Z").getEpochSecond();
    /**
     * No rebased timestamp is as late as this second, whether as stored or as meant.
     */
    public static final long FIRST_COMMON_SECOND = END_OF_REBASING + 2 * SECONDS_PER_DAY;

    private static final long JULIAN_MARCH_OF_YEAR_ZERO = -719_470;
    private static final long DAYS_IN_FOUR_YEARS = 1_461;

    private final ZoneId zone;
    private final TimeZone legacyZone;

    public HybridCalendar(ZoneId zone)
    {
        this.zone = zone;
        this.legacyZone = TimeZone.getTimeZone(zone);
    }

    /**
     * Returns the Gregorian day with the same year, month and day of the month. A leap day that only the Julian calendar has becomes 1 March.
     */
    public static long toGregorianDay(long day)
    {
        if (day >= FIRST_COMMON_DAY) {
            return day;
        }
        // Years that begin in March end with their leap day.
        long year = floorDiv(4 * (day - JULIAN_MARCH_OF_YEAR_ZERO) + 3, DAYS_IN_FOUR_YEARS);
        return day - (floorDiv(year, 100) - floorDiv(year, 400) - 2);
    }

    /**
     * Returns the instant at which a Gregorian clock in the zone shows the same date and time.
     */
    public long toGregorianSecond(long second)
    {
        if (second >= END_OF_REBASING) {
            return second;
        }
        long local = second + legacyZone.getOffset(second * MILLISECONDS_PER_SECOND) / MILLISECONDS_PER_SECOND;
        long shown = toGregorianDay(floorDiv(local, SECONDS_PER_DAY)) * SECONDS_PER_DAY + floorMod(local, SECONDS_PER_DAY);
        return LocalDateTime.ofEpochSecond(shown, 0, ZoneOffset.UTC).atZone(zone).withLaterOffsetAtOverlap().toEpochSecond();
    }
}
