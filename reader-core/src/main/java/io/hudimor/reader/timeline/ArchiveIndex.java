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

import io.airlift.slice.SliceInput;
import io.hudimor.reader.storage.ListedFile;
import io.trino.filesystem.Location;

import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static io.hudimor.reader.timeline.PackedRecords.readText;
import static io.hudimor.reader.timeline.PackedRecords.writeText;

/**
 * The instants in one part of an archive, packed into about 50 bytes each. Immutable.
 */
final class ArchiveIndex
{
    private final ListedFile part;
    private final PackedRecords instants;

    private ArchiveIndex(ListedFile part, PackedRecords instants)
    {
        this.part = part;
        this.instants = instants;
    }

    Optional<TimelineInstant> find(String requestedTime)
    {
        return instants.find(requestedTime).filter(instants::isLastOfKey).mapToObj(this::instant).findFirst();
    }

    Stream<TimelineInstant> newestFirst()
    {
        return IntStream.range(0, instants.size()).map(index -> instants.size() - 1 - index).filter(instants::isLastOfKey).mapToObj(this::instant);
    }

    long retainedBytes()
    {
        return instants.retainedBytes();
    }

    private TimelineInstant instant(int record)
    {
        SliceInput input = instants.value(record);
        String action = readText(input);
        Optional<String> completionTime = Optional.of(readText(input)).filter(time -> !time.isEmpty());
        // Whether an instant completes too late depends on other parts, so Archive makes that correction.
        return Timeline.withUsableCompletionTime(new TimelineInstant(instants.key(record), action, TimelineInstant.State.COMPLETED, completionTime, part), _ -> false);
    }

    static final class Builder
    {
        private final ListedFile part;
        private final PackedRecords.Builder instants;

        Builder(Location folder, ListedFile part)
        {
            this.part = part;
            this.instants = new PackedRecords.Builder(folder.appendPath(part.path()).toString());
        }

        void add(String time, String action, String completionTime)
        {
            instants.start(time);
            writeText(instants.output(), action);
            writeText(instants.output(), completionTime);
        }

        ArchiveIndex build()
        {
            return new ArchiveIndex(part, instants.build());
        }
    }
}
