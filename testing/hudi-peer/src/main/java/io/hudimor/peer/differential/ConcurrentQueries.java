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

import com.google.common.collect.HashMultiset;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import com.google.common.util.concurrent.Uninterruptibles;
import io.hudimor.peer.row.Row;
import io.hudimor.peer.table.Snapshot;
import io.hudimor.peer.trino.TrinoClient;
import org.jspecify.annotations.Nullable;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Scans a table twice in one query, again and again, while Hudi's writer takes one step.
 */
final class ConcurrentQueries
        implements AutoCloseable
{
    private static final String SCAN = "scan";

    private final String sql;
    private final List<List<Row>> answers = new ArrayList<>();
    private final Thread thread;
    private volatile boolean stopped;
    private Optional<String> failure = Optional.empty();

    ConcurrentQueries(TrinoClient trino, String table)
    {
        sql = "SELECT 1 AS %1$s, * FROM %2$s UNION ALL SELECT 2, * FROM %2$s".formatted(SCAN, table);
        thread = Thread.ofPlatform().start(() -> repeat(trino));
    }

    private void repeat(TrinoClient trino)
    {
        try {
            while (!stopped) {
                answers.add(trino.query(sql, ImmutableMap.of()).rows());
            }
        }
        catch (SQLException | RuntimeException e) {
            failure = Optional.of(e.toString());
        }
    }

    /**
     * Waits for the query that is running.
     */
    @Override
    public void close()
    {
        stopped = true;
        Uninterruptibles.joinUninterruptibly(thread);
    }

    int count()
    {
        return answers.size();
    }

    /**
     * Once closed: both scans of each query must have returned the snapshot before the step, or both the one after it.
     */
    Optional<String> findDifference(Snapshot before, Snapshot after)
    {
        Multiset<Row> earlier = twice(before);
        Multiset<Row> later = twice(after);
        return failure
                .or(() -> answers.stream()
                        .map(ImmutableMultiset::copyOf)
                        .filter(rows -> !rows.equals(earlier) && !rows.equals(later))
                        .findFirst()
                        .map(rows -> "against the commit before:%n%s%n  against the commit after:%n%s".formatted(Expectation.describe(earlier, rows), Expectation.describe(later, rows))))
                .map(difference -> "  query while the step ran: %s%n  %s".formatted(sql, difference));
    }

    private static Multiset<Row> twice(Snapshot snapshot)
    {
        Multiset<Row> rows = HashMultiset.create();
        for (int scan = 1; scan <= 2; scan++) {
            for (Row row : snapshot.rows()) {
                Map<String, @Nullable Object> values = new LinkedHashMap<>(row.values());
                values.put(SCAN, scan);
                rows.add(new Row(values));
            }
        }
        return rows;
    }
}
