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
package io.hudimor.reader.timeline;

import com.google.common.base.Strings;
import com.google.common.collect.Comparators;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Operations on the times of a timeline. A time is text: {@code yyyyMMddHHmmssSSS} in the writer's zone, or its first 14 digits in old releases.
 * Hudi orders times as text and not as numbers, so a time of 14 digits comes before every millisecond of its second.
 * <p>
 * An instant has up to two times:
 * <ul>
 * <li>The <b>requested time</b> names the instant, its files and its log blocks. Time travel goes by it.
 * <li>The <b>completion time</b> is stored from table version 8. Ranges go by it where it exists (see {@link TimelineInstant#rangeTime}).
 * </ul>
 */
public final class InstantTimes
{
    /**
     * Comes before every time, and stands for "no such instant" in a lower bound.
     */
    public static final String BEFORE_ALL = "";

    private static final int SECONDS_LENGTH = 14;
    private static final int MILLISECONDS_LENGTH = 17;
    private static final String SECONDS_PADDING = "999";
    private static final Pattern WELL_FORMED = Pattern.compile("\\d{14}|\\d{17}");
    private static final DateTimeFormatter FORMAT = DateTimeFormatter.ofPattern("uuuuMMddHHmmssSSS");
    // An earlier year would be formatted with a sign, and would not sort as text
    private static final Instant EARLIEST = Instant.parse("0001-01-02T00:00:00Z");

    private InstantTimes() {}

    public static boolean isBefore(String time, String other)
    {
        return time.compareTo(other) < 0;
    }

    public static boolean isAtOrBefore(String time, String other)
    {
        return time.compareTo(other) <= 0;
    }

    public static boolean isAfter(String time, String other)
    {
        return time.compareTo(other) > 0;
    }

    public static boolean isAtOrAfter(String time, String other)
    {
        return time.compareTo(other) >= 0;
    }

    public static String earlier(String time, String other)
    {
        return isAtOrBefore(time, other) ? time : other;
    }

    public static String later(String time, String other)
    {
        return isAtOrAfter(time, other) ? time : other;
    }

    /**
     * Whether the text has the 14 or 17 digits of a time.
     */
    public static boolean isWellFormed(String text)
    {
        return WELL_FORMED.matcher(text).matches();
    }

    /**
     * Returns the time that a writer in the given zone would give to an instant requested at that moment.
     */
    public static String at(Instant moment, ZoneId writerZone)
    {
        return FORMAT.format(Comparators.max(EARLIEST, moment).atZone(writerZone));
    }

    /**
     * Returns the moment that a time stands for, or empty if it is no date, as in the first commit of a bootstrapped table.
     */
    public static Optional<Instant> moment(String time, ZoneId writerZone)
    {
        try {
            return Optional.of(LocalDateTime.parse(Strings.padEnd(time, MILLISECONDS_LENGTH, '0').substring(0, MILLISECONDS_LENGTH), FORMAT).atZone(writerZone).toInstant());
        }
        catch (DateTimeException _) {
            return Optional.empty();
        }
    }

    /**
     * Hudi pads the 14-digit times of old releases with 999. Returns the time without that padding, or unchanged if it has none.
     */
    static String withoutPadding(String time)
    {
        if (time.length() == MILLISECONDS_LENGTH && time.endsWith(SECONDS_PADDING)) {
            return time.substring(0, SECONDS_LENGTH);
        }
        return time;
    }
}
