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
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import io.hudimor.peer.row.Row;
import io.hudimor.peer.trino.TrinoClient;
import org.apache.hudi.common.model.HoodieRecord;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

import static com.google.common.base.Strings.nullToEmpty;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

/**
 * A query and the rows that it must return, in any order.
 *
 * @param rows absent if the query must fail
 * @param interpretation turns what the query returns into what is compared
 * @param refusal a part of the only error that the query may fail with
 */
record Expectation(String sql, Map<String, String> session, Optional<List<Row>> rows, UnaryOperator<List<Row>> interpretation, Optional<String> refusal)
{
    private static final int MAX_ROWS_SHOWN = 5;

    Expectation
    {
        requireNonNull(sql, "sql is null");
        session = ImmutableMap.copyOf(session);
        rows = rows.map(ImmutableList::copyOf);
    }

    Expectation(String sql, Map<String, String> session, List<Row> rows)
    {
        this(sql, session, Optional.of(rows), UnaryOperator.identity(), Optional.empty());
    }

    static Expectation refusal(String sql, String error)
    {
        return new Expectation(sql, ImmutableMap.of(), Optional.empty(), UnaryOperator.identity(), Optional.of(error));
    }

    Expectation after(UnaryOperator<List<Row>> newInterpretation)
    {
        return new Expectation(sql, session, rows, newInterpretation, refusal);
    }

    Expectation orRefusal(boolean permitted, String error)
    {
        return new Expectation(sql, session, rows, interpretation, Optional.of(error).filter(_ -> permitted));
    }

    Optional<String> findDifference(TrinoClient trino, Runnable onRefusal)
    {
        String query = "  query: %s%n  session: %s%n".formatted(sql, session);
        Multiset<Row> actual;
        try {
            actual = ImmutableMultiset.copyOf(interpretation.apply(trino.query(sql, session).rows()));
        }
        catch (SQLException e) {
            if (refusal.filter(nullToEmpty(e.getMessage())::contains).isPresent()) {
                onRefusal.run();
                return Optional.empty();
            }
            return Optional.of(query + "  " + e.getMessage());
        }
        if (rows.isEmpty()) {
            return Optional.of(query + "  did not fail with: " + refusal.orElseThrow());
        }
        Multiset<Row> expected = ImmutableMultiset.copyOf(rows.get());
        if (actual.equals(expected)) {
            return Optional.empty();
        }
        return Optional.of(query + describe(expected, actual));
    }

    static String describe(Multiset<Row> expected, Multiset<Row> actual)
    {
        return describe("Hudi", Multisets.difference(expected, actual)) + "\n" + describe("Trino", Multisets.difference(actual, expected));
    }

    private static String describe(String reader, Multiset<Row> rows)
    {
        // Sorted by key where there is one, so that the two sides show the same records
        return rows.stream()
                .sorted(comparing(row -> String.valueOf(row.values().get(HoodieRecord.RECORD_KEY_METADATA_FIELD))))
                .limit(MAX_ROWS_SHOWN)
                .map(row -> "\n    " + row)
                .collect(joining("", "  %s rows only from %s".formatted(rows.size(), reader), ""));
    }
}
