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

import io.hudimor.reader.timeline.CommitMetadata;
import io.hudimor.reader.timeline.TimelineInstant;

import java.util.Optional;

/**
 * One instant of a timeline, for reports.
 *
 * @param operation is present for a completed write, as is {@code rowsWritten}
 */
public record InstantSummary(String requestedTime, String action, String state, Optional<String> completionTime, Optional<String> operation, Optional<Long> rowsWritten)
{
    public record Changes(long inserts, long updates, long deletes) {}

    public boolean isPendingService()
    {
        return !state.equals(TimelineInstant.State.COMPLETED.name()) && !action.equals("commit") && !action.equals("deltacommit");
    }

    static InstantSummary of(TimelineInstant instant, Optional<CommitMetadata> commit)
    {
        return new InstantSummary(
                instant.time(),
                instant.action(),
                instant.state().name(),
                instant.completionTime(),
                commit.map(CommitMetadata::operation),
                commit.map(write -> write.files().mapToLong(file -> file.getValue().rows()).sum()));
    }
}
