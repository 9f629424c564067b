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

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.hudimor.reader.format.StreamedValue;
import io.hudimor.reader.storage.FileBytes;
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.storage.ParallelReads;
import io.hudimor.reader.storage.Storage;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.error.FileErrors.corrupt;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_MISSING_FILE;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;

/**
 * Reads the content of the instants on an active timeline. The metadata of a completed write is read when first needed, and then cached. Thread-safe.
 */
public final class Commits
{
    private final Storage storage;
    private final Timeline timeline;
    private final HeldFiles files;
    private final Executor executor;

    public Commits(Storage storage, Timeline timeline, ImmutableFileCache cache, Executor executor)
    {
        this(storage, timeline, HeldFiles.uncounted(cache), executor);
    }

    public Commits(Storage storage, Timeline timeline, HeldFiles files, Executor executor)
    {
        this.storage = requireNonNull(storage, "storage is null");
        this.timeline = requireNonNull(timeline, "timeline is null");
        this.files = requireNonNull(files, "files is null");
        this.executor = requireNonNull(executor, "executor is null");
    }

    public CommitMetadata get(TimelineInstant write)
    {
        if (write.action().equals("replacecommit") && write.file().length() == 0) {
            throw corrupt(timeline.folder().appendPath(write.file().path()).toString(), "it is empty, so the file groups that it replaced are unknown");
        }
        return files.get(CommitMetadata.class, timeline.folder(), ImmutableList.of(write.file()), () -> parse(write, CommitMetadata::from), CommitMetadata::retainedBytes);
    }

    /**
     * Returns the write's metadata, or empty if its file has been deleted since the timeline was listed.
     */
    public Optional<CommitMetadata> find(TimelineInstant write)
    {
        return unlessMissing(() -> get(write));
    }

    public JsonNode content(TimelineInstant instant)
    {
        return parse(instant, StreamedValue::tree);
    }

    /**
     * Parses the instant's file, or returns empty if it has been deleted since the timeline was listed.
     */
    public <T> Optional<T> parseIfPresent(TimelineInstant instant, Function<StreamedValue, T> parser)
    {
        return unlessMissing(() -> parse(instant, parser));
    }

    /**
     * Returns the plan of a pending instant, or a missing node if the instant has been rolled back since the timeline was listed.
     */
    public JsonNode plan(TimelineInstant pending)
    {
        return parsePlan(pending, StreamedValue::tree);
    }

    public <T> T parsePlan(TimelineInstant pending, Function<StreamedValue, T> parser)
    {
        Location file = timeline.folder().appendPath("%s.%s.requested".formatted(pending.time(), pending.action()));
        return unlessMissing(() -> parse(storage.open(file, storage.length(file), ListedFile.UNKNOWN_TIME), parser))
                .orElseGet(() -> parser.apply(StreamedValue.of(file.toString(), MissingNode.getInstance())));
    }

    /**
     * Returns whether a pending instant is a clustering. Before table version 8, only its plan distinguishes it from an overwrite.
     */
    public boolean isClustering(TimelineInstant pending)
    {
        return pending.isReplace() && parsePlan(pending, plan -> plan.field("operationType")).asText().equals("CLUSTER");
    }

    /**
     * Returns the metadata of the visible writes on the active timeline, in order of requested time.
     */
    public Map<TimelineInstant, CommitMetadata> getAll(VisibleInstants visible)
    {
        return readAll(visible, write -> held(get(write)));
    }

    /**
     * Works like {@link #getAll}, but returns no metadata for a write whose file has been deleted since the timeline was listed.
     */
    public Map<TimelineInstant, Optional<CommitMetadata>> findAll(VisibleInstants visible)
    {
        return readAll(visible, write -> find(write).map(this::held));
    }

    private <T> Map<TimelineInstant, T> readAll(VisibleInstants visible, Function<TimelineInstant, T> reader)
    {
        List<TimelineInstant> writes = timeline.completedWrites().stream()
                .filter(write -> visible.contains(write.time()))
                .collect(toImmutableList());
        // Cached commits are fetched on this thread, which is cheaper than handing them to the executor.
        List<TimelineInstant> uncached = writes.stream()
                .filter(write -> !files.contains(CommitMetadata.class, timeline.folder(), write.file()))
                .collect(toImmutableList());
        Map<TimelineInstant, T> read = ImmutableMap.copyOf(ParallelReads.readAll(executor, uncached, write -> Map.entry(write, reader.apply(write))));
        return Maps.toMap(writes, write -> requireNonNullElseGet(read.get(write), () -> reader.apply(write)));
    }

    private CommitMetadata held(CommitMetadata commit)
    {
        files.hold(timeline.folder(), commit, commit.retainedBytes());
        return commit;
    }

    private <T> T parse(TimelineInstant instant, Function<StreamedValue, T> parser)
    {
        return parse(storage.open(timeline.folder(), instant.file()), parser);
    }

    private <T> T parse(FileBytes file, Function<StreamedValue, T> parser)
    {
        return files.cache().memory().whileParsing(file.length(), () -> StreamedValue.parse(file, parser));
    }

    private static <T> Optional<T> unlessMissing(Supplier<T> read)
    {
        try {
            return Optional.of(read.get());
        }
        catch (TrinoException e) {
            if (HUDI_MISSING_FILE.isCodeOf(e)) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
