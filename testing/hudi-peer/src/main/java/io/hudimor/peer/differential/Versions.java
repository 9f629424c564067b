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

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import io.hudimor.peer.history.Step;
import io.hudimor.peer.table.PeerReader;
import io.hudimor.peer.table.PeerTable;
import io.hudimor.peer.table.Snapshot;
import io.hudimor.peer.table.TimelineState;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.util.Comparator.naturalOrder;

/**
 * What Hudi read after each step of a history, and which of those versions Hudi itself still stands by.
 */
final class Versions
{
    private static final Set<Step> SERVICES = ImmutableSet.of(Step.COMPACTION, Step.LOG_COMPACTION, Step.CLUSTERING);

    private final PeerTable table;
    private final List<Snapshot> standing = new ArrayList<>();
    private TimelineState timeline = new TimelineState(ImmutableSet.of(), ImmutableSet.of(), "");
    private String earliestRetained = "";
    private List<Snapshot> justRestored = ImmutableList.of();
    private Optional<Snapshot> beforeLastCommit = Optional.empty();
    private int rewritten;

    Versions(PeerTable table)
    {
        this.table = table;
    }

    void recordAfter(Step step)
            throws Exception
    {
        Snapshot now = PeerReader.readSnapshot(table);
        TimelineState state = TimelineState.read(table);
        Optional<String> committed = Sets.difference(state.completed(), timeline.completed()).stream().min(naturalOrder());
        timeline = state;
        earliestRetained = Comparators.max(earliestRetained, state.earliestRetained());
        beforeLastCommit = committed.filter(_ -> !standing.isEmpty() && !SERVICES.contains(step)).map(_ -> standing.getLast());

        List<Snapshot> undone = standing.stream().filter(version -> version.instant().compareTo(now.instant()) > 0).collect(toImmutableList());
        justRestored = step == Step.RESTORE ? undone : ImmutableList.of();
        standing.removeAll(undone);
        if (committed.isPresent() && SERVICES.contains(step)) {
            forgetRewritten(committed.get(), now);
        }
        standing.removeIf(version -> version.instant().equals(now.instant()));
        standing.add(now);
    }

    /**
     * A compaction forgets deletes, so the commits that came while it was pending can merge to other rows once it completes.
     */
    private void forgetRewritten(String service, Snapshot now)
            throws Exception
    {
        int count = standing.size();
        if (service.equals(now.instant()) && !now.hasSameRows(latest())) {
            standing.clear();
        }
        for (Snapshot version : ImmutableList.copyOf(standing)) {
            if (version.instant().compareTo(service) > 0 && !PeerReader.readAgain(table, version).hasSameRows(version)) {
                standing.remove(version);
            }
        }
        rewritten += count - standing.size();
    }

    Snapshot latest()
    {
        return standing.getLast();
    }

    /**
     * Oldest first.
     */
    List<Snapshot> standing()
    {
        return ImmutableList.copyOf(standing);
    }

    /**
     * Present if the last step was a commit that wrote rows.
     */
    Optional<Snapshot> beforeLastCommit()
    {
        return beforeLastCommit;
    }

    /**
     * The versions that the last step undid, if it was a restore.
     */
    List<Snapshot> justRestored()
    {
        return justRestored;
    }

    boolean mayBeCleaned(Snapshot version)
    {
        return version.instant().compareTo(earliestRetained) < 0;
    }

    boolean hasPendingWriteBetween(Snapshot from, Snapshot to)
    {
        return timeline.blocking().stream().anyMatch(write -> from.instant().compareTo(write) < 0 && write.compareTo(to.instant()) < 0);
    }

    /**
     * How many versions were given up because a table service changed their rows in Hudi's own reading.
     */
    int rewritten()
    {
        return rewritten;
    }
}
