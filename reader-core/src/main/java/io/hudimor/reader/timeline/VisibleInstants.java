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

import java.util.Optional;
import java.util.Set;

import static io.hudimor.reader.timeline.InstantTimes.isAtOrBefore;
import static io.hudimor.reader.timeline.InstantTimes.isBefore;

/**
 * The write instants whose files and log blocks a read takes.
 *
 * @param completed the requested times of the completed writes on the active timeline
 * @param archivedBefore the time at which the archive ends. Only committed writes are archived, so an earlier instant counts as committed
 * @param bound the latest requested time to take, if any
 * @param pendingAmongArchived the exceptions to that rule: writes before {@code archivedBefore} that are still pending
 */
public record VisibleInstants(Set<String> completed, String archivedBefore, Optional<String> bound, Set<String> pendingAmongArchived)
{
    public VisibleInstants
    {
        completed = ImmutableSet.copyOf(completed);
        pendingAmongArchived = ImmutableSet.copyOf(pendingAmongArchived);
    }

    public VisibleInstants(Set<String> completed, String archivedBefore, Optional<String> bound)
    {
        this(completed, archivedBefore, bound, ImmutableSet.of());
    }

    public boolean contains(String time)
    {
        return isWithinBound(time) && (isActive(time) || isArchived(time));
    }

    public boolean isWithinBound(String time)
    {
        return bound.isEmpty() || isAtOrBefore(time, bound.get());
    }

    public boolean isArchived(String time)
    {
        return isBefore(time, archivedBefore) && !completed.contains(time) && !pendingAmongArchived.contains(time);
    }

    public VisibleInstants upTo(String time)
    {
        return new VisibleInstants(completed, archivedBefore, Optional.of(time), pendingAmongArchived);
    }

    private boolean isActive(String time)
    {
        return completed.contains(time) || completed.contains(InstantTimes.withoutPadding(time));
    }
}
