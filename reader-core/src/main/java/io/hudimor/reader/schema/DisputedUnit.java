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

import java.time.Year;
import java.util.concurrent.TimeUnit;

/**
 * Tells the unit of numbers that a file labels as microseconds in a column that the table has in milliseconds.
 * Hudi's Avro writers have mislabelled milliseconds so, while Spark's row writer turns milliseconds into true microseconds.
 */
public final class DisputedUnit
{
    // Placeholders lie in the years 1 and 9999, give or take a time zone or a calendar.
    private static final long FIRST_POSSIBLE = startOf(0);
    private static final long END_OF_LOW_PLACEHOLDERS = startOf(2);
    private static final long FIRST_USUAL = startOf(1899);
    private static final long END_OF_USUAL = startOf(2200);
    private static final long FIRST_HIGH_PLACEHOLDER = startOf(9999);
    private static final long END_OF_POSSIBLE = startOf(10_001);

    private DisputedUnit() {}

    /**
     * Returns whether a number can be milliseconds. That is false for microseconds, unless they are from 1968 to early 1978.
     */
    static boolean canBeMillis(long value)
    {
        return value >= FIRST_POSSIBLE && value < END_OF_POSSIBLE;
    }

    /**
     * Returns whether a number is a usual time in milliseconds. That is false for microseconds, unless they are from December 1969 to March 1970.
     */
    public static boolean isUsualAsMillis(long value)
    {
        return value >= FIRST_USUAL && value < END_OF_USUAL;
    }

    /**
     * Returns whether a column with these bounds holds only microseconds. The writer's name proves nothing, as Spark copies mislabelled values too.
     */
    public static boolean provesMicroseconds(long minimum, long maximum)
    {
        return !canBeMillis(minimum) || !canBeMillis(maximum);
    }

    /**
     * Returns whether a number is as likely to be microseconds from 1968 to 1977 as milliseconds in a far year.
     */
    static boolean isAmbiguous(long value)
    {
        return !isUsualAsMillis(value) && value >= END_OF_LOW_PLACEHOLDERS && value < FIRST_HIGH_PLACEHOLDER;
    }

    private static long startOf(int year)
    {
        return TimeUnit.DAYS.toMillis(Year.of(year).atDay(1).toEpochDay());
    }
}
