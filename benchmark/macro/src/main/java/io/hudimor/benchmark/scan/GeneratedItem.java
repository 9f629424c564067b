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
package io.hudimor.benchmark.scan;

import com.google.common.collect.ImmutableList;
import com.google.common.hash.Hashing;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.UUID;

import static com.google.common.hash.Hashing.murmur3_32_fixed;
import static java.lang.Math.floorMod;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * One version of a row, whose values follow from its number. Version 0 is the bulk load's.
 * Spark makes the same values from {@link #sparkQuery}, so the right answers need no reader, whoever wrote the table.
 */
record GeneratedItem(long id, int version, int regions)
        implements Item
{
    static final int LOAD_TIME = 100;
    static final int LATE_TIME = 50;
    static final int DELETE_VERSION = 1000;

    private static final int SPARK_HASH_SEED = 42;
    private static final LocalDate FIRST_SHIPPED = LocalDate.of(1992, 1, 1);
    private static final LocalDate FIRST_RECEIVED = LocalDate.of(1992, 2, 1);
    private static final List<String> FLAGS = ImmutableList.of("A", "N", "R");
    private static final List<String> STATUSES = ImmutableList.of("F", "O");
    private static final List<String> MODES = ImmutableList.of("AIR", "RAIL", "SHIP", "TRUCK");

    @Override
    @SuppressWarnings("deprecation")
    public Object get(Column column)
    {
        return switch (column) {
            case ID -> BigDecimal.valueOf(id);
            case UUID -> Hashing.md5().hashString(String.valueOf(id), UTF_8).toString();
            case PART -> BigDecimal.valueOf(pick(1, 200_000));
            case SUPPLIER -> BigDecimal.valueOf(pick(2, 10_000));
            case QUANTITY -> BigDecimal.valueOf(pick(3, 50) + 1L);
            case PRICE -> BigDecimal.valueOf(pick(4, 10_000_000), 2);
            case DISCOUNT -> BigDecimal.valueOf(pick(5, 11), 2);
            case TAX -> BigDecimal.valueOf(pick(6, 9), 2);
            case FLAG -> FLAGS.get(pick(7, 3));
            case STATUS -> STATUSES.get(pick(8, 2));
            case SHIPPED -> FIRST_SHIPPED.plusDays(pick(9, 2500));
            case RECEIVED -> FIRST_RECEIVED.plusDays(pick(10, 2500));
            case MODE -> MODES.get(pick(11, 4));
            case NOTE -> "note " + pick(12, 1_000_000) + " about " + pick(13, 999);
            case TS -> BigDecimal.valueOf(version > 0 && version != DELETE_VERSION && isLate(id) ? LATE_TIME : LOAD_TIME + version);
            case REGION -> region((int) (id % regions));
        };
    }

    static String sparkQuery(int rows, int version, int regions, String time, String condition)
    {
        return """
               SELECT id, md5(cast(id AS string)) uuid, pmod(hash(id, 1, V), 200000) part, pmod(hash(id, 2, V), 10000) supplier,
                   pmod(hash(id, 3, V), 50) + 1 quantity, cast(pmod(hash(id, 4, V), 10000000) / 100 AS decimal(12,2)) price,
                   cast(pmod(hash(id, 5, V), 11) / 100 AS decimal(12,2)) discount, cast(pmod(hash(id, 6, V), 9) / 100 AS decimal(12,2)) tax,
                   elt(pmod(hash(id, 7, V), 3) + 1, 'A', 'N', 'R') flag, elt(pmod(hash(id, 8, V), 2) + 1, 'F', 'O') status,
                   date_add(DATE '1992-01-01', pmod(hash(id, 9, V), 2500)) shipped, date_add(DATE '1992-02-01', pmod(hash(id, 10, V), 2500)) received,
                   elt(pmod(hash(id, 11, V), 4) + 1, 'AIR', 'RAIL', 'SHIP', 'TRUCK') mode,
                   concat('note ', pmod(hash(id, 12, V), 1000000), ' about ', pmod(hash(id, 13, V), 999)) note,
                   cast(%s AS bigint) ts, concat('r', pmod(id, %s)) region
               FROM range(%s) WHERE %s"""
                .replace("V)", version + ")")
                .formatted(time, regions, rows, condition);
    }

    static String region(int index)
    {
        return "r" + index;
    }

    /**
     * The updates of a tenth of the rows are older than the load, and lose where event time decides.
     */
    static boolean isLate(long id)
    {
        return floorMod(hash(id, 98), 10) == 0;
    }

    static boolean isDeleted(long id)
    {
        return floorMod(hash(id, 97), 100) == 0;
    }

    /**
     * Spark's {@code pmod(hash(id, salt, version), bound)}.
     */
    int pick(int salt, int bound)
    {
        return floorMod(murmur3_32_fixed(hash(id, salt)).hashInt(version).asInt(), bound);
    }

    private static int hash(long id, int salt)
    {
        return murmur3_32_fixed(murmur3_32_fixed(SPARK_HASH_SEED).hashLong(id).asInt()).hashInt(salt).asInt();
    }
}
