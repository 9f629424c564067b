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

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.airlift.log.Logger;
import io.hudimor.reader.index.PlanMetrics.Counter;
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.table.TableProperties;
import io.hudimor.reader.timeline.Timeline;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_INVALID_METADATA;
import static java.util.Objects.requireNonNullElse;

/**
 * A table's metadata table, as one scan sees it. Nothing is read until it is asked for. Thread-safe.
 */
public final class MetadataTable
{
    private static final Logger log = Logger.get(MetadataTable.class);

    private final IndexServices services;
    private final Storage storage;
    private final Location table;
    private final Location location;
    private final TableProperties properties;
    private final SnapshotCache.Scope cache;
    private final PlanMetrics metrics;
    private final Supplier<MetadataTimeline.Listing> timelineListing;
    private final Supplier<MetadataTimeline> timeline;
    private final Supplier<List<IndexDefinition>> definitions;
    private final Map<String, Supplier<List<ListedFile>>> listings = new ConcurrentHashMap<>();
    private final Map<String, Index> indexes = new ConcurrentHashMap<>();
    private final Map<String, String> failures = new ConcurrentHashMap<>();

    /**
     * @param properties are the data table's
     * @param data is the data table's timeline
     */
    public MetadataTable(IndexServices services, Storage storage, Location table, TableProperties properties, Timeline data, PlanMetrics metrics)
    {
        this.services = services;
        this.storage = storage;
        this.table = table;
        this.location = table.appendPath(".hoodie/metadata");
        this.properties = properties;
        this.cache = services.snapshots().scope(table, properties, data);
        this.metrics = metrics;
        this.timelineListing = new Once<>(() -> {
            MetadataTimeline known = cache.find(MetadataTimeline.class);
            return known == null ? MetadataTimeline.list(services, storage, location, properties) : new MetadataTimeline.Listing(known.properties(), known.timeline());
        });
        this.timeline = new Once<>(() -> cache.get(MetadataTimeline.class, () -> MetadataTimeline.read(services, storage, location, timelineListing.get(), data), MetadataTimeline::retainedBytes));
        this.definitions = new Once<>(() -> cache.get(IndexDefinition.class, () -> IndexDefinition.readAll(storage, table, properties), IndexDefinition::retainedBytes));
    }

    static TrinoException unusable(Location location, String cause)
    {
        return new TrinoException(HUDI_INVALID_METADATA, "%s cannot be used, as %s".formatted(location, cause));
    }

    /**
     * Says whether the table's properties name a metadata table, even one that is half built.
     */
    public boolean isDeclared()
    {
        return !declaredIndexes().isEmpty();
    }

    public SnapshotCache.Scope cache()
    {
        return cache;
    }

    List<String> declaredIndexes()
    {
        return ImmutableList.<String>builder().addAll(readyIndexes()).addAll(halfBuiltIndexes()).build();
    }

    boolean has(String name)
    {
        return Stream.of(FilesIndex.NAME, name).allMatch(index -> readyIndexes().contains(index) && !halfBuiltIndexes().contains(index) && !failures.containsKey(index));
    }

    /**
     * Applies a reader to an index, or returns empty if the index is absent, of an unknown version or unreadable.
     * An index that fails is not tried again for this scan.
     */
    <T> Optional<T> read(String name, Function<Index, T> reader)
    {
        if (!has(name)) {
            return Optional.empty();
        }
        return attempt(name, () -> {
            if (!name.equals(FilesIndex.NAME) && definition(name).filter(definition -> !definition.hasKnownVersion()).isPresent()) {
                return Optional.empty();
            }
            return Optional.of(reader.apply(index(name)));
        });
    }

    /**
     * Returns steps that may run in parallel, and that together open some indexes and make a first read of each.
     * There is no step for an index that is absent, or that an earlier query opened.
     */
    List<Supplier<?>> stepsToOpen(Map<String, Consumer<Index>> firstReads)
    {
        Map<String, Consumer<Index>> unopened = ImmutableMap.copyOf(Maps.filterKeys(firstReads, name -> has(name) && !Index.isOpen(cache, name)));
        ImmutableList.Builder<Supplier<?>> steps = ImmutableList.builder();
        if (!unopened.isEmpty()) {
            steps.add(timeline);
        }
        if (unopened.keySet().stream().anyMatch(name -> !name.equals(FilesIndex.NAME))) {
            steps.add(definitions);
        }
        unopened.forEach((name, read) -> steps.add(() -> {
            list(name);
            Index index = index(name);
            read.accept(index);
            return index;
        }));
        return steps.build();
    }

    /**
     * Returns the definitions of the fully built indexes whose names start with a prefix.
     */
    List<IndexDefinition> definitions(String prefix)
    {
        return readyIndexes().stream()
                .filter(name -> name.startsWith(prefix) && has(name))
                .flatMap(name -> attempt(name, () -> definition(name)).stream())
                .collect(toImmutableList());
    }

    /**
     * Returns why an index could not be read, if it was tried and failed.
     */
    Optional<String> failure(String name)
    {
        return Optional.ofNullable(failures.get(name));
    }

    Optional<IndexDefinition> definition(String name)
    {
        return definitions.get().stream().filter(definition -> definition.name().equals(name)).findFirst();
    }

    private Index index(String name)
    {
        MetadataTimeline instants = timeline.get();
        return indexes.computeIfAbsent(name, _ -> new Index(services, storage.wrapping(services.snapshots()::keeping), location, instants, cache, name, () -> list(name)));
    }

    private List<ListedFile> list(String index)
    {
        if (!Storage.staysInside(index)) {
            throw unusable(location, "the name of an index leads out of it");
        }
        // The timeline is listed first, or it could show a compaction whose files this listing lacks.
        MetadataTimeline.Listing _ = timelineListing.get();
        return listings.computeIfAbsent(index, _ -> new Once<>(() -> storage.listFiles(location.appendPath(index)))).get();
    }

    private <T> Optional<T> attempt(String name, Supplier<Optional<T>> read)
    {
        try {
            return read.get();
        }
        catch (RuntimeException e) {
            // The cleaner may have removed files that the cache still lists.
            cache.forget();
            if (failures.putIfAbsent(name, requireNonNullElse(e.getMessage(), e.toString())) == null) {
                metrics.add(Counter.INDEX_FAILURES, 1);
                log.warn("Planning without index %s of table %s: %s", name, table, e);
            }
            return Optional.empty();
        }
    }

    private List<String> readyIndexes()
    {
        return properties.list("hoodie.table.metadata.partitions");
    }

    private List<String> halfBuiltIndexes()
    {
        return properties.list("hoodie.table.metadata.partitions.inflight");
    }
}
