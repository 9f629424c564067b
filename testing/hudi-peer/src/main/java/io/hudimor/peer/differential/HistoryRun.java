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

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Multiset;
import com.google.common.io.MoreFiles;
import io.hudimor.peer.history.Dice;
import io.hudimor.peer.history.History;
import io.hudimor.peer.history.Step;
import io.hudimor.peer.table.Snapshot;
import io.hudimor.peer.trino.TrinoClient;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;
import static java.util.stream.Collectors.joining;

/**
 * Takes one history to its end or its first difference. Its table is removed only if all went well.
 */
final class HistoryRun
{
    private static final String SCHEMA_NAME = "differential";
    private static final List<Check> CHECKS = ImmutableList.of(new SnapshotCheck(), new PredicateCheck(), new TimeTravelCheck(), new ChangesCheck());
    // These may remove files from under a query, which then rightly fails
    private static final Set<Step> REMOVING_FILES = ImmutableSet.of(Step.ROLLBACK, Step.RESTORE, Step.CLEAN_AND_ARCHIVE);

    enum Outcome
    {
        AGREED, DIFFERED, CUT_SHORT
    }

    private final long seed;
    private final History history;
    private final Multiset<String> tally;

    /**
     * @param tally counts what was checked
     */
    HistoryRun(long seed, Path warehouse, Multiset<String> tally)
            throws IOException
    {
        this.seed = seed;
        this.tally = tally;
        // A new name each time, so that a table kept from an earlier run stays
        this.history = new History(seed, warehouse.resolve(SCHEMA_NAME).resolve("seed_%s_%s".formatted(seed, System.currentTimeMillis())));
    }

    Outcome run(TrinoClient trino, int steps, boolean keep)
            throws IOException
    {
        Path location = history.table().location();
        String table = SCHEMA_NAME + "." + location.getFileName();
        // Apart from the history's dice, so that a new check does not change what a seed writes
        Dice dice = new Dice(~seed);
        Versions versions = new Versions(history.table());
        for (int step = 0; step < steps; step++) {
            String activity = "write";
            Optional<String> difference = Optional.empty();
            try {
                Step next = history.chooseStep();
                if (step == 0 || REMOVING_FILES.contains(next)) {
                    history.take(next);
                    activity = "read";
                    versions.recordAfter(next);
                }
                else {
                    Snapshot before = versions.latest();
                    ConcurrentQueries queries = new ConcurrentQueries(trino, table);
                    try (queries) {
                        history.take(next);
                    }
                    activity = "read";
                    versions.recordAfter(next);
                    tally.add("queries while Hudi wrote", queries.count());
                    difference = queries.findDifference(before, versions.latest());
                }
            }
            catch (Exception e) {
                Throwable cause = Throwables.getRootCause(e);
                report("Hudi failed to " + activity, Arrays.stream(cause.getStackTrace()).limit(4).map(frame -> "\n    at " + frame).collect(joining("", "  " + cause, "")));
                return Outcome.CUT_SHORT;
            }
            difference = difference.or(() -> CHECKS.stream().flatMap(check -> findDifferences(check, trino, table, versions, dice)).findFirst());
            if (difference.isPresent()) {
                report("DIFFERENCE", difference.orElseThrow());
                return Outcome.DIFFERED;
            }
        }
        tally.add("versions that a table service changed in Hudi itself", versions.rewritten());
        System.out.printf("seed %s: agreed%n", seed);
        if (!keep) {
            MoreFiles.deleteRecursively(location, ALLOW_INSECURE);
        }
        return Outcome.AGREED;
    }

    private Stream<String> findDifferences(Check check, TrinoClient trino, String table, Versions versions, Dice dice)
    {
        String name = check.getClass().getSimpleName();
        return check.expectations(table, versions, dice).stream().flatMap(expectation -> {
            tally.add(name + " queries");
            return expectation.findDifference(trino, () -> tally.add(name + " queries rightly refused")).stream();
        });
    }

    private void report(String headline, String details)
    {
        System.out.printf("seed %s: %s at step %s, %s%n  table: %s%n  %s%n%s%n", seed, headline, history.steps().size(), history.steps().getLast(), history.table().location(), history, details);
    }
}
