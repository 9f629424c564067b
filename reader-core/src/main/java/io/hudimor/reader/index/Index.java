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
package io.hudimor.reader.index;

import com.google.common.base.Suppliers;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Streams;
import io.airlift.slice.Slices;
import io.hudimor.reader.format.FormatOptions;
import io.hudimor.reader.merge.MergeRule;
import io.hudimor.reader.merge.MergeRule.Fill;
import io.hudimor.reader.read.CachePolicy;
import io.hudimor.reader.read.ReadOptions;
import io.hudimor.reader.read.SlicePart;
import io.hudimor.reader.read.SliceReader;
import io.hudimor.reader.read.SliceReaders;
import io.hudimor.reader.read.SliceScan;
import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.schema.DomainFilter;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.slice.DataFile;
import io.hudimor.reader.slice.DataFileName;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.slice.LogFile;
import io.hudimor.reader.slice.SliceBuilder;
import io.hudimor.reader.storage.FileBytes;
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.table.TableDescriptor;
import io.hudimor.reader.table.TableProperties;
import io.hudimor.reader.timeline.Archive;
import io.trino.filesystem.Location;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.concurrent.MoreFutures.getFutureValue;
import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.SizeOf.instanceSize;
import static io.airlift.slice.SizeOf.sizeOf;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Objects.requireNonNull;

/**
 * One index of a metadata table, which Hudi stores as a partition of that table.
 * This class routes keys to the index's file groups, and leaves the reading and merging to the slice reader. Thread-safe.
 */
final class Index
{
    private static final int GROUP_SIZE = instanceSize(Group.class) + instanceSize(FileSlice.class);
    private static final int FILE_SIZE = instanceSize(LogFile.class) + instanceSize(ListedFile.class);
    private static final int ENTRY_SIZE = instanceSize(EntryKey.class);
    private static final int MAX_PREFETCHED_BYTES = 1 << 20;
    private static final int MAX_PREFETCHED_FILES = 64;

    private final IndexServices services;
    private final Storage storage;
    private final Location location;
    private final MetadataTimeline timeline;
    private final SnapshotCache.Scope cache;
    private final String name;
    private final Supplier<List<Group>> groups;

    /**
     * @param slice is empty if nothing in the group is committed. Such a group still counts when keys are routed.
     */
    record Group(String fileId, Optional<FileSlice> slice) {}

    private record GroupsKey(String index) {}

    private record EntryKey(String index, String fileId, String key) {}

    Index(IndexServices services, Storage storage, Location location, MetadataTimeline timeline, SnapshotCache.Scope cache, String name, Supplier<List<ListedFile>> listing)
    {
        this.services = services;
        this.storage = storage;
        this.location = location;
        this.timeline = timeline;
        this.cache = cache;
        this.name = name;
        this.groups = Suppliers.memoize(() -> cache.get(new GroupsKey(name), () -> toGroups(DataFile.among(listing.get())), Index::retainedBytes));
    }

    static boolean isOpen(SnapshotCache.Scope cache, String name)
    {
        return cache.find(new GroupsKey(name)) != null;
    }

    static Group route(List<Group> groups, String key)
    {
        return groups.get(Math.abs(key.hashCode() % groups.size()));
    }

    /**
     * Returns the index's file groups, sorted by file id. There is at least one.
     */
    List<Group> groups()
    {
        return groups.get();
    }

    long bytes()
    {
        return files().mapToLong(ListedFile::length).sum();
    }

    /**
     * Brings every file into the cache, if that costs little more than one look-up would.
     */
    void prefetchIfSmall()
    {
        if (bytes() <= MAX_PREFETCHED_BYTES && files().count() <= MAX_PREFETCHED_FILES) {
            List<FileBytes> kept = files().map(file -> storage.open(location.appendPath(name), file)).filter(CachedFile.class::isInstance).collect(toImmutableList());
            services.inParallel(kept, FileBytes::fetched);
        }
    }

    TrinoException unusable(String cause)
    {
        return MetadataTable.unusable(location.appendPath(name), cause);
    }

    /**
     * Returns the value of each key that has an entry.
     */
    <T> Map<String, T> lookUp(EntryDecoder<T> decoder, Collection<String> keys)
    {
        Map<String, T> found = new HashMap<>();
        lookUp(decoder, Multimaps.index(keys, key -> route(groups(), key).fileId())).values().forEach(found::putAll);
        return found;
    }

    /**
     * Looks up keys that the caller has routed. The keys and the result are both grouped by the file id of the index's file group.
     */
    <T> Map<String, Map<String, T>> lookUp(EntryDecoder<T> decoder, Multimap<String, String> keys)
    {
        Map<String, Map<String, T>> found = new ConcurrentHashMap<>();
        SetMultimap<String, String> unknown = HashMultimap.create();
        keys.asMap().forEach((fileId, wanted) -> {
            Map<String, T> values = found.computeIfAbsent(fileId, _ -> new HashMap<>());
            for (String key : wanted) {
                Optional<T> cached = cache.find(new EntryKey(name, fileId, key));
                if (cached == null) {
                    unknown.put(fileId, key);
                }
                else {
                    cached.ifPresent(value -> values.put(key, value));
                }
            }
        });
        List<Group> unread = groups().stream().filter(group -> unknown.containsKey(group.fileId())).collect(toImmutableList());
        List<Map<String, T>> read = services.inParallel(unread, group -> read(
                group,
                decoder,
                ValueSet.copyOf(VARCHAR, unknown.get(group.fileId()).stream().map(Slices::utf8Slice).collect(toImmutableList())),
                Integer.MAX_VALUE));
        Streams.forEachPair(unread.stream(), read.stream(), (group, values) -> {
            requireNonNull(found.get(group.fileId())).putAll(values);
            for (String key : unknown.get(group.fileId())) {
                Optional<T> value = Optional.ofNullable(values.get(key));
                cache.put(new EntryKey(name, group.fileId(), key), value, ENTRY_SIZE + estimatedSizeOf(key) + sizeOf(value, decoder::retainedBytes));
            }
        });
        return found;
    }

    /**
     * Returns all entries in some ranges of keys, or empty if one file group has more than {@code limit} of them.
     */
    <T> Optional<Map<String, T>> scan(EntryDecoder<T> decoder, Function<Group, ValueSet> keys, int limit)
    {
        Map<String, T> found = new HashMap<>();
        for (Map<String, T> values : services.inParallel(groups(), group -> read(group, decoder, keys.apply(group), limit))) {
            if (values.size() > limit) {
                return Optional.empty();
            }
            found.putAll(values);
        }
        return Optional.of(found);
    }

    private <T> Map<String, T> read(Group group, EntryDecoder<T> decoder, ValueSet keys, int limit)
    {
        Map<String, T> values = new HashMap<>();
        if (group.slice().isEmpty() || keys.isNone()) {
            return values;
        }
        Domain domain = Domain.create(keys, false);
        DomainFilter wanted = new DomainFilter(domain);
        try (SliceReader reader = open(group.slice().get(), decoder, domain)) {
            while (!reader.isFinished() && values.size() <= limit) {
                getFutureValue(reader.blocked());
                SourcePage source = reader.nextPage();
                if (source == null) {
                    continue;
                }
                Page page = source.getPage();
                Block keyBlock = page.getBlock(decoder.columns().size());
                for (int position = 0; position < page.getPositionCount(); position++) {
                    if (wanted.matches(keyBlock, position)) {
                        int record = position;
                        values.compute(MetadataRecords.text(keyBlock, position), (_, older) -> decoder.fold(older, page, record));
                    }
                }
            }
        }
        return values;
    }

    private SliceReader open(FileSlice slice, EntryDecoder<?> decoder, Domain keys)
    {
        TableProperties properties = new TableProperties(ImmutableMap.of(
                "hoodie.table.version", Integer.toString(timeline.properties().version()),
                "hoodie.populate.meta.fields", "false",
                "hoodie.table.recordkey.fields", "key"));
        SliceScan scan = new SliceScan(
                TableLayout.withRule(
                        new TableDescriptor(location.toString(), properties, MetadataRecords.SCHEMA, Optional.empty()),
                        MergeRule.COMMIT_TIME.filling(decoder.accumulates() ? Fill.HISTORY : Fill.NONE)),
                timeline.visible(),
                slice,
                SlicePart.WHOLE,
                ImmutableList.<ScanColumn>builder().addAll(decoder.columns()).add(MetadataRecords.KEY).build(),
                TupleDomain.withColumnDomains(ImmutableMap.of(MetadataRecords.KEY, keys)),
                TupleDomain.all());
        FormatOptions formats = new FormatOptions(FormatOptions.DEFAULT.parquet(), services.blocks());
        SliceReaders.MemoryLimits limits = services.readers().limits();
        // The decoded values are cached, so the merge need not be.
        return services.readers().open(storage, scan, new ReadOptions(formats, false, limits.indexBudget(), limits.indexCeiling(), CachePolicy.NONE));
    }

    private Stream<ListedFile> files()
    {
        return groups().stream().flatMap(group -> group.slice().stream()).flatMap(FileSlice::files);
    }

    private List<Group> toGroups(List<DataFile> files)
    {
        Set<String> fileIds = new TreeSet<>();
        for (DataFile file : files) {
            // After a later compaction, the cleaner may have removed the slice that this timeline needs.
            if (file.name().kind() == DataFileName.Kind.BASE && timeline.endsBefore(file.name().instant())) {
                throw unusable("it was compacted after its timeline was listed");
            }
            fileIds.add(file.name().fileId());
        }
        if (fileIds.isEmpty()) {
            throw unusable("it has no files");
        }
        Archive archive = new Archive(storage, timeline.timeline(), timeline.properties(), services.files());
        SliceBuilder builder = new SliceBuilder(
                location,
                timeline.properties().namesLogsByCommit(),
                timeline.visible(),
                timeline.commits(),
                time -> timeline.timeline().completionTime(time, archive));
        Map<String, FileSlice> slices = Maps.uniqueIndex(builder.build(name, files, true), FileSlice::fileId);
        return fileIds.stream().map(fileId -> new Group(fileId, Optional.ofNullable(slices.get(fileId)))).collect(toImmutableList());
    }

    private static long retainedBytes(List<Group> groups)
    {
        return estimatedSizeOf(groups, group -> GROUP_SIZE
                + estimatedSizeOf(group.fileId())
                + sizeOf(group.slice(), slice -> slice.files().mapToLong(file -> FILE_SIZE + estimatedSizeOf(file.path())).sum()));
    }
}
