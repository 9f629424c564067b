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
package io.hudimor.reader.timeline;

import com.google.common.collect.ImmutableSet;
import io.hudimor.reader.storage.ListedFile;

import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNullElse;

/**
 * One action on the timeline, in the latest state that it reached.
 *
 * @param time the requested time, which names the instant everywhere
 * @param completionTime absent while pending, and in the old layout
 */
public record TimelineInstant(String time, String action, State state, Optional<String> completionTime, ListedFile file)
{
    private static final Pattern FILE_NAME = Pattern.compile("(\\d+)(?:_(\\d+))?(?:\\.(?!inflight$)([a-z]+))?(?:\\.(requested|inflight))?");
    private static final Set<String> WRITES = ImmutableSet.of("commit", "deltacommit", "replacecommit", "compaction", "logcompaction", "clustering");
    private static final Set<String> SERVICES = ImmutableSet.of("clean", "rollback", "restore", "savepoint", "indexing", "schemacommit");

    public enum State
    {
        REQUESTED,
        INFLIGHT,
        COMPLETED,
    }

    static Optional<TimelineInstant> parse(ListedFile file)
    {
        Matcher name = FILE_NAME.matcher(file.path());
        if (!name.matches() || (name.group(3) == null && name.group(4) == null)) {
            return Optional.empty();
        }
        // The old layout calls an inflight commit just T.inflight.
        String action = requireNonNullElse(name.group(3), "commit");
        if (!WRITES.contains(action) && !SERVICES.contains(action)) {
            return Optional.empty();
        }
        State state = name.group(4) == null ? State.COMPLETED : State.valueOf(name.group(4).toUpperCase(ENGLISH));
        return Optional.of(new TimelineInstant(name.group(1), action, state, Optional.ofNullable(name.group(2)), file));
    }

    /**
     * Returns the time that places this instant in a range: its completion time if it has one, and otherwise its requested time.
     */
    public String rangeTime()
    {
        return completionTime.orElse(time);
    }

    /**
     * Returns the later of the instant's two times. That is its {@link #rangeTime}, because a {@link Timeline} lets no instant complete before it was requested.
     */
    public String latestTime()
    {
        return rangeTime();
    }

    public boolean isWrite()
    {
        return WRITES.contains(action);
    }

    /**
     * Returns whether this is a write that replaces file groups, as clustering and overwrites do.
     */
    public boolean isReplace()
    {
        return action.equals("replacecommit") || action.equals("clustering");
    }

    public boolean isCompleted()
    {
        return state == State.COMPLETED;
    }
}
