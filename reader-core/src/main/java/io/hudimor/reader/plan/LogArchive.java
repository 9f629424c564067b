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

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Multimaps;
import io.hudimor.reader.format.AvroContainer;
import io.hudimor.reader.format.StreamedValue;
import io.hudimor.reader.log.LogBlock;
import io.hudimor.reader.log.ScannedLog;
import io.hudimor.reader.schema.AvroSchemas;
import io.hudimor.reader.storage.ByteWindow;
import io.hudimor.reader.storage.FileBytes;
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.table.TableProperties;
import io.hudimor.reader.timeline.ArchivedInstants;
import io.hudimor.reader.timeline.ImmutableFileCache;
import io.hudimor.reader.timeline.Timeline;
import io.hudimor.reader.timeline.TimelineInstant;
import io.hudimor.reader.timeline.TimelineInstant.State;
import io.trino.filesystem.Location;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.SizeOf.instanceSize;
import static io.hudimor.reader.error.FileErrors.unsupported;
import static io.hudimor.reader.timeline.InstantTimes.isAtOrAfter;
import static io.hudimor.reader.timeline.InstantTimes.isAtOrBefore;
import static io.hudimor.reader.timeline.InstantTimes.isBefore;
import static java.lang.Math.min;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;

/**
 * The archived timeline of table versions before 8: log files with one Avro record for each state of each instant. Thread-safe.
 */
final class LogArchive
        implements ArchivedInstants
{
    private static final Pattern FILE_NAME = Pattern.compile("\\.commits_\\.archive\\.(\\d{1,9})(?:_[\\d-]+)?");
    private static final String MERGE_PLAN = "mergeArchivePlan";
    private static final Set<String> IDENTIFYING_FIELDS = ImmutableSet.of("commitTime", "actionType", "actionState");
    private static final int READ_BUFFER_BYTES = 16 << 20;
    private static final int FETCH_BYTES = 1 << 20;
    private static final long ENTRY_BYTES = instanceSize(TimelineInstant.class) + estimatedSizeOf("yyyyMMddHHmmssSSS") + estimatedSizeOf("replacecommit");

    private final Storage storage;
    private final Supplier<Location> folder;
    private final ImmutableFileCache cache;
    private final Supplier<List<ListedFile>> listing = Suppliers.memoize(this::listFolder);
    private final Supplier<List<ListedFile>> newestFirst = Suppliers.memoize(this::sortFiles);

    private record Index(List<TimelineInstant> newestFirst) {}

    private record Entry(FileBytes content, AvroSchemas.Parsed schema)
    {
        <T> T parseField(String wanted, Function<StreamedValue, T> parser)
        {
            List<T> parsed = new ArrayList<>();
            return AvroContainer.parseRecord(content, schema, entry -> {
                entry.forEachField((name, value) -> {
                    if (name.equals(wanted)) {
                        parsed.add(parser.apply(value));
                    }
                });
                return parsed.isEmpty() ? parser.apply(StreamedValue.of(content.name(), MissingNode.getInstance())) : parsed.getFirst();
            });
        }
    }

    LogArchive(Storage storage, Timeline timeline, TableProperties properties, ImmutableFileCache cache)
    {
        this.storage = storage;
        // Before Hudi 0.9, the archive is by default in the timeline's own folder.
        this.folder = () -> Timeline.subfolder(timeline.folder(), properties, "hoodie.archivelog.folder", properties.tableVersion().defaultArchiveFolder());
        this.cache = cache;
    }

    @Override
    public List<TimelineInstant> since(String time, Predicate<TimelineInstant> kind)
    {
        ImmutableList.Builder<TimelineInstant> found = ImmutableList.builder();
        for (ListedFile file : newestFirst.get()) {
            List<TimelineInstant> instants = index(file).stream().filter(kind).collect(toImmutableList());
            instants.stream().filter(instant -> isAtOrAfter(instant.time(), time)).forEach(found::add);
            // Each kind is archived in order, at a pace of its own. A file's oldest instant proves nothing, as a savepoint can have held it back.
            if (!instants.isEmpty() && isBefore(instants.getFirst().time(), time) && !isBeingMerged()) {
                break;
            }
        }
        return found.build();
    }

    @Override
    public Stream<TimelineInstant> upTo(String time)
    {
        Stream<TimelineInstant> instants = newestFirst.get().stream().flatMap(file -> index(file).stream()).filter(instant -> isAtOrBefore(instant.time(), time));
        return isBeingMerged() ? instants.sorted(comparing(TimelineInstant::time).reversed()) : instants;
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
            Set<TimelineInstant> wanted = new HashSet<>(inFile);
            forEachCompleted(file, (instant, entry) -> {
                if (wanted.remove(instant)) {
                    parsed.put(instant, entry.parseField(contentField(instant), parser));
                }
            });
        });
        return parsed;
    }

    private static String contentField(TimelineInstant instant)
    {
        return switch (instant.action()) {
            case "clean" -> "hoodieCleanMetadata";
            case "rollback" -> "hoodieRollbackMetadata";
            case "replacecommit" -> "hoodieReplaceCommitMetadata";
            default -> "hoodieCommitMetadata";
        };
    }

    /**
     * Hudi 0.x merges small files into the next number, oldest first. Until it is done, the last file need not hold the newest instants.
     */
    private boolean isBeingMerged()
    {
        return listing.get().stream().anyMatch(file -> file.path().equals(MERGE_PLAN));
    }

    private List<ListedFile> listFolder()
    {
        return storage.listFiles(folder.get());
    }

    private List<ListedFile> sortFiles()
    {
        return listing.get().stream()
                .filter(file -> FILE_NAME.matcher(file.path()).matches())
                .sorted(comparingInt(LogArchive::number).reversed())
                .collect(toImmutableList());
    }

    private static int number(ListedFile file)
    {
        return Integer.parseInt(FILE_NAME.matcher(file.path()).replaceFirst("$1"));
    }

    private List<TimelineInstant> index(ListedFile file)
    {
        return cache.get(Index.class, folder.get(), file, () -> readIndex(file), index -> ENTRY_BYTES * index.newestFirst().size()).newestFirst();
    }

    private Index readIndex(ListedFile file)
    {
        List<TimelineInstant> instants = new ArrayList<>();
        forEachCompleted(file, (instant, _) -> instants.add(instant));
        return new Index(ImmutableList.sortedCopyOf(comparing(TimelineInstant::time).reversed(), instants));
    }

    private void forEachCompleted(ListedFile file, BiConsumer<TimelineInstant, Entry> entries)
    {
        cache.memory().runParse(min(file.length(), READ_BUFFER_BYTES), () -> readEntries(file, entries));
    }

    private void readEntries(ListedFile file, BiConsumer<TimelineInstant, Entry> entries)
    {
        FileBytes bytes = storage.open(folder.get(), file);
        for (LogBlock block : ScannedLog.wholeBlocks(file, bytes)) {
            if (block.kind() != LogBlock.Kind.AVRO) {
                throw unsupported(block.name(), "an unknown kind or version of block");
            }
            FileBytes records = bytes.region(block.name(), block.contentOffset(), block.contentLength());
            AvroSchemas.Parsed schema = block.schema();
            ByteWindow window = new ByteWindow(records, FETCH_BYTES);
            for (long position = 0; position < records.length(); ) {
                int length = window.bigEndianInt(position);
                position += Integer.BYTES;
                records.checkRange(position, length);
                // A record names its instant after the metadata, so it is parsed twice.
                FileBytes content = length <= FETCH_BYTES ? FileBytes.inMemory(block.name(), window.slice(position, length)) : records.region(block.name(), position, length);
                JsonNode entry = AvroContainer.parseRecord(content, schema, record -> record.fields(IDENTIFYING_FIELDS::contains));
                position += length;
                // The oldest releases archived only completed instants, and named no state.
                if (entry.path("actionState").asText("COMPLETED").equals("COMPLETED")) {
                    entries.accept(new TimelineInstant(entry.path("commitTime").asText(), entry.path("actionType").asText(), State.COMPLETED, Optional.empty(), file), new Entry(content, schema));
                }
            }
        }
    }
}
