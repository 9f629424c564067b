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
package io.hudimor.reader.scan;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import io.airlift.units.DataSize;
import io.hudimor.reader.read.SlicePart;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.slice.LogFile;
import io.hudimor.reader.slice.SliceChange;
import io.hudimor.reader.slice.SliceChange.Version;
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.table.TableProperties;
import io.hudimor.reader.timeline.VisibleInstants;

import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Reads the changes that one commit made to one file group, or those of a run of commits that only added logs to it.
 * A run names its files once, so the tasks of a scan grow no faster than its commits.
 *
 * @param change for a run, both versions have the slice that the last commit left, and differ in their visible instants
 * @param run the commits of a run in order, and otherwise none
 */
public record ChangeTask(SliceChange change, SlicePart part, List<Commit> run)
        implements ScanTask
{
    // The commits of a run are read one after another, so large ones get tasks of their own.
    private static final long MAX_RUN_BYTES = 8 << 20;
    private static final int MAX_RUN_COMMITS = 256;

    public record Commit(String time, String completionTime) {}

    public ChangeTask
    {
        run = ImmutableList.copyOf(run);
    }

    /**
     * @param changes those of each file group follow one another, in order
     */
    static List<ScanTask> group(List<SliceChange> changes, TableProperties table, DataSize maxSize)
    {
        ImmutableList.Builder<ScanTask> tasks = ImmutableList.builder();
        for (int first = 0, end = 1; first < changes.size(); first = end, end++) {
            if (table.storesRecordKeys() && onlyAddsLogs(changes.get(first))) {
                while (end < changes.size() && end - first < MAX_RUN_COMMITS && continuesRun(changes.get(first), changes.get(end - 1), changes.get(end))) {
                    end++;
                }
                tasks.add(ofRun(changes.subList(first, end)));
            }
            else {
                tasks.addAll(divide(changes.get(first), maxSize));
            }
        }
        return tasks.build();
    }

    @Override
    public List<FileSlice> slices()
    {
        return run.isEmpty() ? change.slices() : change.slices().subList(0, 1);
    }

    /**
     * Returns the change of each commit, which is made only when it is asked for.
     */
    List<SliceChange> changes()
    {
        if (run.isEmpty()) {
            return ImmutableList.of(change);
        }
        return Lists.transform(ContiguousSet.closedOpen(0, run.size()).asList(), index ->
                new SliceChange(run.get(index).time(), run.get(index).completionTime(), Optional.of(versionAfter(index)), Optional.of(versionAfter(index + 1)), Optional.empty()));
    }

    private Version versionAfter(int commits)
    {
        Version first = change.before().orElseThrow();
        return new Version(first.slice(), including(first.visible(), Lists.transform(run.subList(0, commits), Commit::time)));
    }

    private static List<ScanTask> divide(SliceChange change, DataSize maxSize)
    {
        List<FileSlice> slices = change.slices();
        // Two slices are compared by key, which cannot be done in parts.
        List<SlicePart> parts = slices.size() == 1 ? SlicePart.divide(slices.getFirst(), maxSize.toBytes()) : ImmutableList.of(SlicePart.WHOLE);
        return parts.stream().map(part -> new ChangeTask(change, part, ImmutableList.of())).collect(toImmutableList());
    }

    private static ChangeTask ofRun(List<SliceChange> changes)
    {
        SliceChange last = changes.getLast();
        Version before = new Version(last.after().orElseThrow().slice(), changes.getFirst().before().orElseThrow().visible());
        return new ChangeTask(
                new SliceChange(last.commitTime(), last.completionTime(), Optional.of(before), last.after(), Optional.empty()),
                SlicePart.WHOLE,
                Lists.transform(changes, change -> new Commit(change.commitTime(), change.completionTime())));
    }

    private static boolean onlyAddsLogs(SliceChange change)
    {
        if (change.before().isEmpty() || change.after().isEmpty()) {
            return false;
        }
        Version before = change.before().get();
        Version after = change.after().get();
        return before.slice().base().equals(after.slice().base())
                && !after.slice().logs().isEmpty()
                && Collections.indexOfSubList(logFiles(after), logFiles(before)) == 0
                && after.visible().equals(including(before.visible(), ImmutableList.of(change.commitTime())));
    }

    private static boolean continuesRun(SliceChange first, SliceChange previous, SliceChange next)
    {
        return next.before().equals(previous.after())
                && onlyAddsLogs(next)
                && next.slices().getLast().logBytes() - first.slices().getFirst().logBytes() <= MAX_RUN_BYTES;
    }

    private static List<ListedFile> logFiles(Version version)
    {
        return Lists.transform(version.slice().logs(), LogFile::file);
    }

    private static VisibleInstants including(VisibleInstants visible, List<String> times)
    {
        Set<String> completed = ImmutableSet.<String>builder().addAll(visible.completed()).addAll(times).build();
        return new VisibleInstants(completed, visible.archivedBefore(), visible.bound(), visible.pendingAmongArchived());
    }
}
