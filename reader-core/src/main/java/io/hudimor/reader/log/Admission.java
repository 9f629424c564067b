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
package io.hudimor.reader.log;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.hudimor.reader.log.LogBlock.Header;
import io.hudimor.reader.log.LogBlock.Kind;
import io.hudimor.reader.log.ScannedLog.TornBytes;
import io.hudimor.reader.timeline.VisibleInstants;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.error.FileErrors.corrupt;
import static io.hudimor.reader.error.FileErrors.unsupported;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

/**
 * Which blocks of a slice's logs count, and in what order. It takes all the logs, as a later one can cancel an earlier block.
 *
 * @param visibility whether each instant that has blocks was visible; the outcome holds for any timeline that agrees
 */
public record Admission(List<LogBlock> blocks, Map<String, Boolean> visibility, int rolledBackBlocks, int tornBlocks)
{
    private static final Splitter INSTANTS = Splitter.on(',').trimResults().omitEmptyStrings();

    public Admission
    {
        blocks = ImmutableList.copyOf(blocks);
        visibility = ImmutableMap.copyOf(visibility);
    }

    public static Admission of(List<ScannedLog> logs, VisibleInstants visible, boolean namesLogsByCommit)
    {
        Map<String, List<LogBlock>> byInstant = new LinkedHashMap<>();
        Map<String, Boolean> visibility = new HashMap<>();
        Set<String> rolledBack = new HashSet<>();
        int rolledBackBlocks = 0;
        for (ScannedLog log : logs) {
            for (LogBlock block : log.blocks()) {
                if (block.kind() == Kind.ROLLBACK) {
                    String target = block.require(Header.TARGET_INSTANT_TIME);
                    rolledBack.add(target);
                    rolledBackBlocks += requireNonNullElse(byInstant.remove(target), ImmutableList.of()).size();
                }
                else {
                    byInstant.computeIfAbsent(block.instant(), _ -> new ArrayList<>()).add(block);
                    visibility.computeIfAbsent(block.instant(), visible::contains);
                }
            }
        }
        byInstant.keySet().removeIf(instant -> !visible.contains(instant));

        int tornBlocks = 0;
        for (int index = 0; index < logs.size(); index++) {
            ScannedLog log = logs.get(index);
            int file = index;
            for (TornBytes torn : log.torn()) {
                // An archived commit no longer says which bytes it wrote.
                // Its truncated block counts as lost data, unless the commit was rolled back or a whole copy follows.
                Optional<String> instant = namesLogsByCommit ? Optional.of(log.file().parsedName().instant()) : torn.instant();
                boolean lost = instant
                        .filter(time -> visible.contains(time) && visible.isArchived(time) && !rolledBack.contains(time))
                        .filter(time -> !hasBlockAfter(byInstant.getOrDefault(time, ImmutableList.of()), file, torn))
                        .isPresent();
                if (lost || log.file().isCommittedBetween(torn.start(), torn.end())) {
                    throw corrupt(log.location(), "committed data at offset %s is lost, as %s".formatted(torn.start(), torn.fault()));
                }
                tornBlocks++;
            }
        }

        List<LogBlock> admitted = inOrderOfApplication(byInstant);
        for (LogBlock block : admitted) {
            if (block.kind() == Kind.UNKNOWN || block.kind() == Kind.CHANGES) {
                throw unsupported(block.name(), "an unknown kind or version of block");
            }
        }
        return new Admission(admitted, visibility, rolledBackBlocks, tornBlocks);
    }

    /**
     * Returns whether every block addresses rows of the base file. If one does not, the whole slice is merged by key.
     */
    public boolean hasPositions(int baseRows)
    {
        // An HFile block is sorted by key, so its records are not in the order of its positions.
        return !blocks.isEmpty() && blocks.stream()
                .allMatch(block -> block.kind() != Kind.HFILE && block.positions().filter(positions -> positions.maximum() < baseRows).isPresent());
    }

    private static boolean hasBlockAfter(List<LogBlock> blocks, int file, TornBytes torn)
    {
        return !blocks.isEmpty() && (blocks.getLast().file() > file || (blocks.getLast().file() == file && blocks.getLast().contentOffset() > torn.start()));
    }

    /**
     * The blocks of a log compaction take the place of the last instant that they stand in for.
     */
    private static List<LogBlock> inOrderOfApplication(Map<String, List<LogBlock>> byInstant)
    {
        Map<String, String> replacements = new HashMap<>();
        Set<String> placed = new LinkedHashSet<>();
        for (String instant : ImmutableList.copyOf(byInstant.keySet()).reverse()) {
            String newest = replacements.getOrDefault(instant, instant);
            String sources = requireNonNull(byInstant.get(instant)).getFirst().headers().get(Header.COMPACTED_BLOCK_TIMES);
            if (sources == null) {
                placed.add(newest);
            }
            else {
                INSTANTS.split(sources).forEach(source -> replacements.putIfAbsent(source, newest));
            }
        }
        return ImmutableList.copyOf(placed).reverse().stream()
                .flatMap(instant -> requireNonNull(byInstant.get(instant)).stream())
                .collect(toImmutableList());
    }
}
