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
package io.hudimor.plugin.flink;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.Longs;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.plugin.flink.SinkFindingCode.PHYSICAL_SCHEMA_REQUIRED;
import static io.hudimor.plugin.flink.SinkFindingCode.SCHEMA_TYPE_UNVERIFIED;
import static io.hudimor.plugin.flink.SinkFindingCode.TEMPORAL_PRECISION_UNSUPPORTED;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNullElse;

final class ColumnTypeRules
{
    private static final Pattern TYPE = Pattern.compile("([A-Za-z_]++)(?:\\s*+\\(\\s*+(\\d++)\\s*+(?:,\\s*+(\\d++)\\s*+)?\\))?");
    private static final Set<String> TEMPORAL_TYPES = ImmutableSet.of("TIME", "TIMESTAMP", "TIMESTAMP_LTZ");
    private static final int MAX_TEMPORAL_PRECISION = 6;
    private static final int MAX_DECIMAL_PRECISION = 38;

    private ColumnTypeRules() {}

    /**
     * Returns the type in its one spelling, or empty if it is not usable.
     */
    static Optional<String> check(Field<String> type)
    {
        String text = type.value().orElse("").strip();
        if (text.isEmpty()) {
            type.report(PHYSICAL_SCHEMA_REQUIRED, "is required");
            return Optional.empty();
        }

        Matcher matcher = TYPE.matcher(text);
        if (matcher.matches()) {
            String name = matcher.group(1).toUpperCase(ENGLISH);
            List<Long> arguments = Stream.of(matcher.group(2), matcher.group(3))
                    .filter(Objects::nonNull)
                    .map(digits -> requireNonNullElse(Longs.tryParse(digits), Long.MAX_VALUE))
                    .collect(toImmutableList());
            if (TEMPORAL_TYPES.contains(name) && arguments.size() == 1 && arguments.getFirst() > MAX_TEMPORAL_PRECISION) {
                type.report(TEMPORAL_PRECISION_UNSUPPORTED, "must have a precision of at most " + MAX_TEMPORAL_PRECISION);
                return Optional.empty();
            }
            if (isVerified(name, arguments)) {
                return Optional.of(spell(name, arguments));
            }
        }
        type.report(SCHEMA_TYPE_UNVERIFIED, "must be BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, FLOAT, DOUBLE, DATE, STRING, BYTES, " +
                "DECIMAL(p,s), CHAR(n), VARCHAR(n), BINARY(n), VARBINARY(n), TIME(p), TIMESTAMP(p) or TIMESTAMP_LTZ(p), with its arguments in range");
        return Optional.empty();
    }

    private static boolean isVerified(String name, List<Long> arguments)
    {
        return switch (name) {
            case "BOOLEAN", "TINYINT", "SMALLINT", "INT", "INTEGER", "BIGINT", "FLOAT", "DOUBLE", "DATE", "STRING", "BYTES" -> arguments.isEmpty();
            case "DECIMAL" -> arguments.size() == 2 && isFromOneTo(MAX_DECIMAL_PRECISION, arguments.getFirst()) && arguments.getLast() <= arguments.getFirst();
            case "CHAR", "VARCHAR", "BINARY", "VARBINARY" -> arguments.size() == 1 && isFromOneTo(Integer.MAX_VALUE, arguments.getFirst());
            default -> TEMPORAL_TYPES.contains(name) && arguments.size() == 1;
        };
    }

    private static boolean isFromOneTo(long maximum, long argument)
    {
        return argument >= 1 && argument <= maximum;
    }

    private static String spell(String name, List<Long> arguments)
    {
        if (arguments.isEmpty()) {
            return name.equals("INTEGER") ? "INT" : name;
        }
        return "%s(%s)".formatted(name, Joiner.on(',').join(arguments));
    }
}
