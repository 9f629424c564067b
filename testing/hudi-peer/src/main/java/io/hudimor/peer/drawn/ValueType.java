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
package io.hudimor.peer.drawn;

import com.google.common.collect.ImmutableList;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.function.IntFunction;

/**
 * A column's type and its values, numbered from 0 and spelled as text that Spark and Flink both cast to the type.
 */
enum ValueType
{
    INT("INT", number -> String.valueOf(number * 7 - 14)),
    BIGINT("BIGINT", number -> String.valueOf((number - 2) * 3_000_000_007L)),
    FLOAT("FLOAT", number -> String.valueOf(number * 0.25 - 1)),
    DOUBLE("DOUBLE", number -> String.valueOf(number * 2.5 - 5)),
    DECIMAL("DECIMAL(9,2)", number -> BigDecimal.valueOf(number * 350L + 10, 2).toPlainString()),
    WIDE_DECIMAL("DECIMAL(24,4)", number -> BigDecimal.valueOf((number - 2) * 123_456_789_012_500L, 4).toPlainString()),
    BOOLEAN("BOOLEAN", number -> String.valueOf(number % 2 == 0)),
    TEXT("STRING", number -> "v" + number * 3),
    ODD_TEXT("STRING", ValueType::oddText),
    DATE_TEXT("STRING", number -> time(number).toLocalDate().toString()),
    DATE("DATE", number -> LocalDate.of(2023, 12, 30).plusDays(number).toString()),
    TIMESTAMP("TIMESTAMP", number -> timestamp(time(number), "uuuu-MM-dd HH:mm:ss.SSS")),
    // Neighbours differ only below the millisecond
    CLOSE_TIMESTAMP("TIMESTAMP", number -> timestamp(time(0).plusNanos(number * 301_000L), "uuuu-MM-dd HH:mm:ss.SSSSSS")),
    EPOCH_MILLIS("BIGINT", number -> String.valueOf(time(number).toInstant(ZoneOffset.UTC).toEpochMilli()));

    private static final List<String> ODD = ImmutableList.of("a b", "Zürich", "x:y", "100%", "k=v", "p,q", "A B", "007", "日本", "a+b", "n.1", "c%20d", "null", "#1");

    private final String sql;
    private final IntFunction<String> spelling;

    ValueType(String sql, IntFunction<String> spelling)
    {
        this.sql = sql;
        this.spelling = spelling;
    }

    String sparkType()
    {
        return sql;
    }

    String flinkType()
    {
        return switch (this) {
            case TIMESTAMP -> "TIMESTAMP(3)";
            case CLOSE_TIMESTAMP -> "TIMESTAMP(6)";
            default -> sql;
        };
    }

    String value(int number)
    {
        return spelling.apply(number);
    }

    private static String oddText(int number)
    {
        return ODD.get(number % ODD.size()) + "z".repeat(number / ODD.size());
    }

    private static LocalDateTime time(int number)
    {
        return LocalDateTime.of(2023, 12, 31, 2, 30).plusHours(number * 19L).plusNanos(number % 3 * 250_000_000L);
    }

    private static String timestamp(LocalDateTime time, String pattern)
    {
        return DateTimeFormatter.ofPattern(pattern).format(time);
    }
}
