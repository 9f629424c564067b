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

import io.hudimor.peer.drawn.Column.Role;
import io.hudimor.peer.history.Dice;

import java.util.Optional;

import static io.hudimor.peer.drawn.Writer.SPARK_1_2;
import static java.util.stream.Collectors.joining;

/**
 * Draws single statements that write rows with Spark.
 */
final class SparkWrites
{
    private static final int ABSENT_KEY = 30;
    private static final int ASSIGNED_KEY = 40;

    private final Dice dice;
    private final DrawnRows rows;
    private boolean first = true;

    SparkWrites(Dice dice, DrawnRows rows)
    {
        this.dice = dice;
        this.rows = rows;
    }

    /**
     * A write of a DataFrame.
     */
    String write(String operation)
    {
        boolean marksDeletes = operation.equals("upsert") && !first;
        first = false;
        return "!write %s %s".formatted(operation, values(operation.equals("delete") ? 3 : 6, marksDeletes));
    }

    String deleteAbsentKey()
    {
        return "!write delete VALUES" + row(ABSENT_KEY, false);
    }

    String merge(Writer writer)
    {
        String value = dice.pick(rows.columns(Role.VALUE)).name();
        // Hudi 1.0 and 1.1 want every key field assigned
        String keys = rows.names(Role.KEY).stream().map("%1$s = s.%1$s"::formatted).collect(joining(", "));
        String actions = switch (dice.between(0, 5)) {
            case 0, 1 -> "WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *";
            case 2 -> "WHEN MATCHED AND s.%s IS NULL THEN DELETE WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *".formatted(value);
            case 3 -> {
                // The key's field changes, but the stored key does not
                Column key = rows.columns(Role.KEY).getFirst();
                String id = writer.isAtLeast(SPARK_1_2) ? cast(key, Optional.of(rows.key(key, ASSIGNED_KEY))) : "s.id";
                yield "WHEN MATCHED THEN UPDATE SET %s, note = s.note, ts = s.ts".formatted(keys.replace("s.id", id));
            }
            default -> "WHEN MATCHED THEN UPDATE SET %s, note = s.note, %s = s.%2$s, ts = s.ts".formatted(keys, value);
        };
        return "!view source %s;\nMERGE INTO ${table} t USING source s ON %s %s".formatted(
                values(5, false),
                rows.names(Role.KEY).stream().map("t.%1$s = s.%1$s"::formatted).collect(joining(" AND ")),
                actions);
    }

    String update()
    {
        Column column = dice.pick(rows.columns(dice.oneIn(4) ? Role.ORDERING : Role.VALUE));
        return "UPDATE ${table} SET note = concat(note, ' updated'), %s = %s WHERE %s".formatted(column.name(), cast(column, Optional.of(column.values().value(dice.between(1, 20)))), someKeys());
    }

    String delete()
    {
        return "DELETE FROM ${table} WHERE " + someKeys();
    }

    private String someKeys()
    {
        Column key = rows.columns(Role.KEY).getFirst();
        return rows.nextKeys(3).stream().map(number -> cast(key, Optional.of(rows.key(key, number)))).collect(joining(", ", "id IN (", ")"));
    }

    private String values(int most, boolean marksDeletes)
    {
        return rows.nextKeys(most).stream().map(key -> row(key, marksDeletes && dice.oneIn(4))).collect(joining(",", "VALUES", ""));
    }

    private String row(int key, boolean markedDeleted)
    {
        return rows.row(key, markedDeleted).stream().map(SparkWrites::literal).collect(joining(", ", "\n  (", ")"));
    }

    private static String cast(Column column, Optional<String> value)
    {
        return "CAST(%s AS %s)".formatted(literal(value), column.type().sparkType());
    }

    private static String literal(Optional<String> value)
    {
        return value.map("'%s'"::formatted).orElse("NULL");
    }
}
