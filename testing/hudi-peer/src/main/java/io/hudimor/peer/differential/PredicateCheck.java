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
package io.hudimor.peer.differential;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.hudimor.peer.history.Dice;
import io.hudimor.peer.row.Row;
import org.apache.hudi.common.model.HoodieRecord;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.stream.Collectors.joining;

/**
 * A filter on the key and one on a value, with a projection that leaves out the columns that the merge needs.
 * Constants come from every earlier snapshot too, as a wrong pushdown tends to bring back an old version of a row.
 */
final class PredicateCheck
        implements Check
{
    private static final List<String> PROJECTION = ImmutableList.of("_hoodie_commit_seqno", "amount");

    @Override
    public List<Expectation> expectations(String table, Versions versions, Dice dice)
    {
        List<Row> everSeen = versions.standing().stream().flatMap(snapshot -> snapshot.rows().stream()).collect(toImmutableList());
        if (everSeen.isEmpty()) {
            return ImmutableList.of();
        }
        List<Row> rows = versions.latest().rows();
        return Stream.of(keyFilter(everSeen, dice), valueFilter(everSeen, rows, dice))
                .map(filter -> new Expectation(
                        "SELECT %s FROM %s WHERE %s".formatted(String.join(", ", PROJECTION), table, filter.sql()),
                        ImmutableMap.of("merge_cache_enabled", String.valueOf(dice.oneIn(2))),
                        rows.stream().filter(filter.predicate()).map(row -> row.project(PROJECTION)).collect(toImmutableList())))
                .collect(toImmutableList());
    }

    private static Filter keyFilter(List<Row> everSeen, Dice dice)
    {
        String column = dice.pick(ImmutableList.of("id", HoodieRecord.RECORD_KEY_METADATA_FIELD));
        Set<String> keys = Stream.generate(() -> String.valueOf(dice.pick(everSeen).get(column)))
                .limit(dice.between(1, 4))
                .collect(toImmutableSet());
        return new Filter(keys.stream().collect(joining("', '", column + " IN ('", "')")), row -> keys.contains(row.get(column)));
    }

    private static Filter valueFilter(List<Row> everSeen, List<Row> rows, Dice dice)
    {
        // A promotion may have made the column a string, which has no numeric range
        boolean numeric = rows.stream().anyMatch(row -> row.get("amount") instanceof Number);
        if (numeric && dice.pick(everSeen).get("amount") instanceof Number constant && !dice.oneIn(5)) {
            long low = constant.longValue();
            long high = low + dice.pick(ImmutableList.of(0, 20, 1000));
            return new Filter(
                    "amount BETWEEN %s AND %s".formatted(low, high),
                    row -> row.get("amount") instanceof Number amount && amount.doubleValue() >= low && amount.doubleValue() <= high);
        }
        return new Filter("label IS NULL", row -> row.get("label") == null);
    }

    private record Filter(String sql, Predicate<Row> predicate) {}
}
