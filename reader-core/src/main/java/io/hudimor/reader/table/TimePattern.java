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
package io.hudimor.reader.table;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import org.joda.time.DateTime;
import org.joda.time.format.DateTimeFormat;
import org.joda.time.format.DateTimeFormatter;

import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

import static java.lang.Math.min;

/**
 * The Joda pattern by which a timestamp key generator names folders. Thread-safe.
 */
final class TimePattern
{
    private static final Pattern QUOTED = Pattern.compile("'[^']*('|$)");
    private static final CharMatcher LETTERS = CharMatcher.inRange('a', 'z').or(CharMatcher.inRange('A', 'Z'));
    private static final CharMatcher DIGITS = CharMatcher.inRange('0', '9');
    // Other letters name weeks, zones or texts in the writer's language.
    private static final CharMatcher KNOWN_LETTERS = CharMatcher.anyOf("yMdHhmsS");
    private static final String USUAL_ORDER = "yyyyMMddHHmmss";
    private static final String FIELDS = "yMdH";
    private static final List<ChronoUnit> UNITS = ImmutableList.of(ChronoUnit.YEARS, ChronoUnit.MONTHS, ChronoUnit.DAYS, ChronoUnit.HOURS);

    private final List<String> levels;

    /**
     * The stretch of a wall clock's time that a folder names.
     */
    record Period(LocalDateTime start, ChronoUnit length)
    {
        LocalDateTime end()
        {
            return start.plus(1, length);
        }
    }

    TimePattern(String pattern)
    {
        this.levels = Splitter.on('/').omitEmptyStrings().splitToList(pattern);
    }

    /**
     * Returns the pattern of a name whose digits are a year and then the smaller fields, each in full.
     */
    static Optional<TimePattern> inferredFrom(String name)
    {
        int digits = DIGITS.countIn(name);
        if (digits % 2 != 0 || digits > USUAL_ORDER.length() || name.indexOf('\'') >= 0) {
            return Optional.empty();
        }
        StringBuilder pattern = new StringBuilder();
        int used = 0;
        for (char letter : name.toCharArray()) {
            if (DIGITS.matches(letter)) {
                pattern.append(USUAL_ORDER.charAt(used));
                used++;
            }
            else {
                pattern.append(LETTERS.matches(letter) ? "'" + letter + "'" : String.valueOf(letter));
            }
        }
        // Two quotes in a row would stand for a quote.
        return Optional.of(new TimePattern(pattern.toString().replace("''", "")));
    }

    int levels()
    {
        return levels.size();
    }

    /**
     * Parses the first levels of a name, or all of them. The result is empty unless the pattern would print that same text.
     */
    Optional<Period> parse(List<String> name)
    {
        String pattern = String.join("/", levels.subList(0, min(name.size(), levels.size())));
        String letters = LETTERS.retainFrom(QUOTED.matcher(pattern).replaceAll(""));
        if (!letters.contains("yyyy") || letters.contains("MMM") || !KNOWN_LETTERS.matchesAllOf(letters)) {
            return Optional.empty();
        }
        // A field counts only if all larger ones are there too.
        int fields = 1;
        while (fields < FIELDS.length() && letters.indexOf(FIELDS.charAt(fields)) >= 0) {
            fields++;
        }
        String text = String.join("/", name);
        try {
            DateTimeFormatter formatter = DateTimeFormat.forPattern(pattern).withZoneUTC();
            DateTime time = formatter.parseDateTime(text);
            if (!formatter.print(time).equals(text)) {
                return Optional.empty();
            }
            return Optional.of(new Period(
                    LocalDateTime.of(time.getYear(), fields > 1 ? time.getMonthOfYear() : 1, fields > 2 ? time.getDayOfMonth() : 1, fields > 3 ? time.getHourOfDay() : 0, 0),
                    UNITS.get(fields - 1)));
        }
        catch (IllegalArgumentException | UnsupportedOperationException _) {
            return Optional.empty();
        }
    }
}
