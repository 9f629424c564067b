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
package io.hudimor.reader.plan;

import io.hudimor.reader.format.StreamedValue;
import io.hudimor.reader.timeline.CommitMetadata;
import io.hudimor.reader.timeline.TimelineInstant;
import io.trino.spi.TrinoException;
import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_MISSING_FILE;

/**
 * Finds the instants whose files were deleted after the timeline was listed, but before they were read. Hudi writes an instant to the archive before it deletes its file,
 * so a second listing tells archival from a rollback. The query keeps the snapshot of its first listing. Thread-safe.
 */
final class LateArchival
{
    private final Supplier<HudiTable> listAgain;
    private final Map<TimelineInstant, CommitMetadata> commits = new ConcurrentHashMap<>();
    private @Nullable HudiTable now;

    LateArchival(Supplier<HudiTable> listAgain)
    {
        this.listAgain = listAgain;
    }

    /**
     * Returns whether the active timeline now starts after the write.
     */
    boolean hasPassed(TimelineInstant gone)
    {
        return tableWithout(gone).timeline().committed().isArchived(gone.time());
    }

    CommitMetadata commit(TimelineInstant gone)
    {
        return commits.computeIfAbsent(gone, _ -> parse(gone, CommitMetadata::from));
    }

    <T> T parse(TimelineInstant gone, Function<StreamedValue, T> parser)
    {
        HudiTable table = tableWithout(gone);
        List<TimelineInstant> archived = table.archived().since(gone.time(), instant -> gone.isWrite() ? instant.isWrite() : instant.action().equals(gone.action())).stream()
                .filter(instant -> instant.time().equals(gone.time()))
                .limit(1)
                .collect(toImmutableList());
        return table.archived().parse(archived, parser).values().stream().findFirst().orElseThrow(() -> new TrinoException(
                HUDI_MISSING_FILE,
                "File %s is gone, and the table's archive does not hold its instant. If Hudi rolled it back while the query ran, run the query again"
                        .formatted(table.timeline().folder().appendPath(gone.file().path()))));
    }

    private synchronized HudiTable tableWithout(TimelineInstant gone)
    {
        if (now == null || now.timeline().instants().stream().anyMatch(instant -> instant.file().equals(gone.file()))) {
            now = listAgain.get();
        }
        return now;
    }
}
