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

import java.util.Optional;

import static io.hudimor.reader.timeline.InstantTimes.isAfter;
import static io.hudimor.reader.timeline.InstantTimes.isBefore;

/**
 * The commits after {@code start}, up to and including {@code end}. A commit is placed by its {@link TimelineInstant#rangeTime}.
 */
public record InstantRange(String start, Optional<String> end)
{
    public boolean contains(String time)
    {
        return isAfter(time, start) && !endsBefore(time);
    }

    public boolean endsBefore(String time)
    {
        return end.isPresent() && isBefore(end.get(), time);
    }

    @Override
    public String toString()
    {
        return "after " + start + end.map(time -> " until " + time).orElse("");
    }
}
