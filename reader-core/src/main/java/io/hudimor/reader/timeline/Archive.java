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
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.primitives.Ints;
import io.airlift.slice.Slice;
import io.hudimor.reader.format.BatchReader;
import io.hudimor.reader.format.ColumnarFile;
import io.hudimor.reader.format.FileFormat;
import io.hudimor.reader.format.FormatOptions;
import io.hudimor.reader.format.RowBatch;
import io.hudimor.reader.format.StreamedValue;
import io.hudimor.reader.format.TableFile;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.FieldNaming;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.storage.FileBytes;
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.table.TableProperties;
import io.trino.filesystem.Location;
import io.trino.spi.block.Block;
import io.trino.spi.connector.SourcePage;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static com.google.common.util.concurrent.MoreExecutors.directExecutor;
import static io.airlift.slice.Slices.EMPTY_SLICE;
import static io.hudimor.reader.error.FileErrors.corrupt;
import static io.hudimor.reader.error.FileErrors.overLimit;
import static io.hudimor.reader.schema.TrinoTypes.trinoType;
import static io.hudimor.reader.timeline.InstantTimes.BEFORE_ALL;
import static io.hudimor.reader.timeline.InstantTimes.isAtOrAfter;
import static io.hudimor.reader.timeline.InstantTimes.isAtOrBefore;
import static java.lang.Math.min;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;
import static java.util.Comparator.naturalOrder;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

/**
 * The archived timeline of table versions 8 and later. Nothing is read until it is asked for. Thread-safe.
 */
public final class Archive
        implements ArchivedInstants
{
    private static final Pattern PART = Pattern.compile("(\\d+)_(\\d+)_\\d+\\.parquet");
    private static final Pattern MANIFEST = Pattern.compile("manifest_\\d{1,9}");
    private static final int MAX_MANIFEST_BYTES = 16 << 20;
    // The Parquet reader holds about this much of a part at a time.
    private static final int READ_BUFFER_BYTES = 16 << 20;
    private static final Field TIME = new Field("instantTime", Scalar.STRING);
    private static final Field COMPLETION_TIME = new Field("completionTime", Scalar.STRING);
    private static final Field ACTION = new Field("action", Scalar.STRING);
    private static final Field CONTENT = new Field("metadata", Scalar.BYTES);
    private static final List<Field> COLUMNS = ImmutableList.of(TIME, COMPLETION_TIME, ACTION, CONTENT);

    private final Storage storage;
    private final Location folder;
    private final Timeline active;
    private final boolean mayBeUpgraded;
    private final HeldFiles held;
    private final Map<Part, Predicate<TimelineInstant>> lateCompletions = new ConcurrentHashMap<>();
    private final Supplier<List<Part>> files = Suppliers.memoize(this::readManifest);

    private record Part(ListedFile file, String firstTime, String lastTime) {}

    private record LastCompletion(String time) {}

    public Archive(Storage storage, Timeline timeline, TableProperties properties, ImmutableFileCache cache)
    {
        this(storage, timeline, properties, HeldFiles.uncounted(cache));
    }

    public Archive(Storage storage, Timeline timeline, TableProperties properties, HeldFiles held)
    {
        this.storage = requireNonNull(storage, "storage is null");
        this.folder = Timeline.subfolder(timeline.folder(), properties, "hoodie.timeline.history.path", "history");
        this.active = timeline;
        this.mayBeUpgraded = properties.mayBeUpgraded();
        this.held = requireNonNull(held, "held is null");
    }

    public Optional<String> completionTime(String requestedTime)
    {
        return files.get().stream()
                .filter(file -> isAtOrBefore(file.firstTime(), requestedTime) && isAtOrBefore(requestedTime, file.lastTime()))
                .flatMap(file -> instants(file).find(requestedTime).flatMap(instant -> withUsableCompletionTime(file, instant).completionTime()).stream())
                .findFirst();
    }

    @Override
    public List<TimelineInstant> since(String time, Predicate<TimelineInstant> kind)
    {
        return files.get().stream()
                .filter(file -> isAtOrAfter(lastCompletion(file), time))
                .flatMap(file -> instants(file).newestFirst()
                        .filter(instant -> isAtOrAfter(instant.rangeTime(), time) && kind.test(instant))
                        .map(instant -> withUsableCompletionTime(file, instant)))
                .filter(instant -> isAtOrAfter(instant.rangeTime(), time))
                .collect(toImmutableList());
    }

    @Override
    public Stream<TimelineInstant> upTo(String time)
    {
        return files.get().stream()
                .filter(file -> isAtOrBefore(file.firstTime(), time))
                .sorted(comparing(Part::lastTime).reversed())
                .flatMap(file -> instants(file).newestFirst())
                .filter(instant -> isAtOrBefore(instant.time(), time));
    }

    @Override
    public void read(Collection<TimelineInstant> instants, BiConsumer<TimelineInstant, JsonNode> contents)
    {
        parse(instants, StreamedValue::tree).forEach(contents);
    }

    @Override
    public <T> Map<TimelineInstant, T> parse(Collection<TimelineInstant> instants, Function<StreamedValue, T> parser)
    {
        Map<TimelineInstant, T> parsed = new LinkedHashMap<>();
        Multimaps.index(instants, TimelineInstant::file).asMap().forEach((file, inFile) -> {
            Map<String, TimelineInstant> wanted = new HashMap<>(Maps.uniqueIndex(inFile, TimelineInstant::time));
            forEachRow(file, COLUMNS, (page, position) -> {
                TimelineInstant instant = wanted.remove(text(page, TIME, position));
                if (instant != null) {
                    String name = "%s (instant %s)".formatted(folder.appendPath(file.path()), instant.time());
                    parsed.put(instant, StreamedValue.parse(FileBytes.inMemory(name, bytes(page, CONTENT, position)), parser));
                }
            });
        });
        return parsed;
    }

    private TimelineInstant withUsableCompletionTime(Part file, TimelineInstant instant)
    {
        return Timeline.withUsableCompletionTime(instant, write -> mayBeUpgraded && lateCompletions.computeIfAbsent(file, this::findLateCompletions).test(write));
    }

    /**
     * Returns a test for the writes of a part whose completion time an upgrade made up, and which would reorder them.
     * Archived commits are read only if a write seems to overlap a later one and the active timeline does not show an upgrade.
     */
    private Predicate<TimelineInstant> findLateCompletions(Part part)
    {
        String end = lastCompletion(part);
        List<TimelineInstant> archived = files.get().stream()
                .filter(file -> isAtOrBefore(file.firstTime(), end) && isAtOrAfter(file.lastTime(), part.firstTime()))
                .flatMap(file -> instants(file).newestFirst())
                .filter(instant -> instant.isWrite() && isAtOrBefore(instant.time(), end))
                .collect(toImmutableList());
        NavigableSet<String> times = Stream.concat(archived.stream(), active.instants().stream().filter(TimelineInstant::isWrite))
                .map(TimelineInstant::time)
                .collect(toCollection(TreeSet::new));
        Supplier<String> lastUpgraded = Suppliers.memoize(() -> lastUpgradedWrite(archived, end));
        return write -> Timeline.overlapsLaterWrite(write, times) && (active.reachesBeforeUpgrade() || isAtOrBefore(write.time(), lastUpgraded.get()));
    }

    private String lastUpgradedWrite(List<TimelineInstant> archived, String end)
    {
        Set<String> replaces = Stream.concat(archived.stream(), active.instants().stream())
                .filter(TimelineInstant::isReplace)
                .map(TimelineInstant::time)
                .collect(toImmutableSet());
        UpgradeEvidence evidence = new UpgradeEvidence(replaces::contains);
        parse(archived, content -> CommitMetadata.from(content).withoutSchema()).forEach(evidence::add);
        new Commits(storage, active, held, directExecutor()).getAll(active.committed().upTo(end)).forEach(evidence::add);
        return evidence.lastUpgradedWrite();
    }

    private List<Part> readManifest()
    {
        Location pointer = folder.appendPath("_version_");
        Optional<String> version = storage.readIfExists(pointer, MAX_MANIFEST_BYTES).map(content -> content.toStringUtf8().strip());
        Map<String, ListedFile> listing = Maps.uniqueIndex(storage.listFiles(folder), ListedFile::path);
        // The pointer is missing for a moment while a writer replaces it, and the manifest that it names can have been replaced by a newer one.
        // An older manifest is never used, because it lacks parts.
        Optional<ListedFile> manifest = version.map(number -> listing.get("manifest_" + number));
        if (manifest.isEmpty()) {
            int oldestUsable = version.map(Ints::tryParse).orElse(0);
            manifest = listing.values().stream()
                    .filter(file -> MANIFEST.matcher(file.path()).matches() && manifestNumber(file) >= oldestUsable)
                    .max(comparingInt(Archive::manifestNumber));
        }
        if (manifest.isEmpty()) {
            if (version.isPresent()) {
                throw corrupt(pointer.toString(), "the manifest that it names is missing");
            }
            return ImmutableList.of();
        }
        FileBytes bytes = storage.open(folder, manifest.get());
        ImmutableList.Builder<Part> parts = ImmutableList.builder();
        if (bytes.length() > MAX_MANIFEST_BYTES) {
            throw overLimit(bytes.name(), "the size in bytes", bytes.length(), MAX_MANIFEST_BYTES);
        }
        for (JsonNode entry : StreamedValue.parse(bytes, content -> content.field("files"))) {
            Matcher name = PART.matcher(entry.path("fileName").asText());
            if (!name.matches()) {
                throw corrupt(bytes.name(), "it lists a file that is no part of an archive");
            }
            ListedFile file = listing.getOrDefault(name.group(), new ListedFile(name.group(), entry.path("fileLen").asLong(), ListedFile.UNKNOWN_TIME));
            parts.add(new Part(file, name.group(1), name.group(2)));
        }
        return parts.build();
    }

    private static int manifestNumber(ListedFile manifest)
    {
        return Integer.parseInt(manifest.path().substring("manifest_".length()));
    }

    private ArchiveIndex instants(Part part)
    {
        return held.get(ArchiveIndex.class, folder, ImmutableList.of(part.file()), () -> readIndex(part.file()), ArchiveIndex::retainedBytes);
    }

    /**
     * Returns the latest completion time in a part. It is cached apart from the part's index, which can be too large to keep.
     */
    private String lastCompletion(Part part)
    {
        return held.get(
                LastCompletion.class,
                folder,
                ImmutableList.of(part.file()),
                () -> new LastCompletion(instants(part).newestFirst().map(TimelineInstant::rangeTime).max(naturalOrder()).orElse(BEFORE_ALL)),
                _ -> 0).time();
    }

    private ArchiveIndex readIndex(ListedFile file)
    {
        ArchiveIndex.Builder index = new ArchiveIndex.Builder(folder, file);
        forEachRow(file, COLUMNS.subList(0, COLUMNS.indexOf(CONTENT)), (page, position) ->
                index.add(text(page, TIME, position), text(page, ACTION, position), text(page, COMPLETION_TIME, position)));
        return index.build();
    }

    /**
     * @param columns a prefix of {@link #COLUMNS}
     */
    private void forEachRow(ListedFile file, List<Field> columns, ObjIntConsumer<SourcePage> action)
    {
        held.cache().memory().runParse(min(file.length(), READ_BUFFER_BYTES), () -> {
            ColumnarFile parquet = FileFormat.PARQUET.open(storage.open(folder, file), FormatOptions.DEFAULT);
            try (BatchReader reader = new TableFile(parquet, FieldNaming.BY_NAME, columns, ImmutableMap.of()).readAll()) {
                for (RowBatch batch = reader.next(); batch != null; batch = reader.next()) {
                    for (int position = 0; position < batch.size(); position++) {
                        action.accept(batch.page(), position);
                    }
                }
            }
        });
    }

    private static String text(SourcePage page, Field column, int position)
    {
        return bytes(page, column, position).toStringUtf8();
    }

    private static Slice bytes(SourcePage page, Field column, int position)
    {
        Block block = page.getBlock(COLUMNS.indexOf(column));
        return block.isNull(position) ? EMPTY_SLICE : trinoType(column.type()).getSlice(block, position);
    }
}
