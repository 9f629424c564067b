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
import io.airlift.slice.SizeOf;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.slice.DataFile;
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.storage.Storage;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.SqlMap;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.MapType;
import org.jspecify.annotations.Nullable;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static com.google.common.base.Preconditions.checkState;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.hudimor.reader.schema.TrinoTypes.trinoType;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.lang.Math.clamp;
import static java.util.Objects.requireNonNull;

/**
 * The {@code files} index, which takes the place of listing storage. Like a listing, it also has old slices and the files of failed writes. Thread-safe.
 */
public final class FilesIndex
{
    static final String NAME = "files";

    private static final String ALL_PARTITIONS = "__all_partitions__";
    private static final String UNPARTITIONED = ".";
    // An index up to this size is read whole, which costs less than one look-up for the partitions and another for their files.
    private static final long WHOLE_READ_BYTES = 512 << 10;
    // Each look-up goes through all logs of the index, so it should cover many partitions, but not so many that their files fill the heap.
    private static final int MAX_PARTITIONS_PER_LOOK_UP = 500;
    private static final long BYTES_PER_LOOK_UP = 256 << 10;
    private static final long UNDIVIDED_BYTES = 2 << 20;
    private static final EntryDecoder<Map<String, Long>> SIZES = new FileSizesDecoder();

    private final MetadataTable table;
    private volatile @Nullable Map<String, Map<String, Long>> whole;
    private volatile @Nullable Folders folders;

    /**
     * @param respelled are the folders for which the index has another spelling, such as {@code docs/} for {@code docs}
     */
    private record Folders(Set<String> all, Set<String> respelled) {}

    public FilesIndex(MetadataTable table)
    {
        this.table = requireNonNull(table, "table is null");
    }

    static String keyOf(String partition)
    {
        return partition.isEmpty() ? UNPARTITIONED : partition;
    }

    /**
     * Returns the folders of all partitions, or empty if the index cannot be used.
     */
    public Optional<Set<String>> partitions()
    {
        return table.read(NAME, index -> folders(index).all());
    }

    /**
     * Returns the files of each partition, or empty if the index cannot be used. A partition that is left out of the result must be listed.
     */
    public Optional<Map<String, List<DataFile>>> files(Collection<String> partitions)
    {
        return table.read(NAME, index -> {
            // Hudi makes a file's name by cutting the partition's spelling off its path, so the names in a respelled partition are cut wrongly.
            Set<String> respelled = folders(index).respelled();
            List<String> indexed = partitions.stream()
                    .filter(partition -> Storage.normalize(partition).equals(partition) && !respelled.contains(partition))
                    .collect(toImmutableList());
            Map<String, Map<String, Long>> sizes = lookUp(index, indexed.stream().map(FilesIndex::keyOf).collect(toImmutableList()));
            return Maps.toMap(indexed, partition -> toFiles(index, sizes.getOrDefault(keyOf(partition), ImmutableMap.of())));
        });
    }

    /**
     * Returns how many partitions to pass to one call of {@link #files}.
     */
    public int partitionsPerLookUp()
    {
        return table.read(NAME, index -> index.bytes() <= UNDIVIDED_BYTES
                        ? MAX_PARTITIONS_PER_LOOK_UP
                        : clamp(BYTES_PER_LOOK_UP * folders(index).all().size() / index.bytes(), 1, MAX_PARTITIONS_PER_LOOK_UP))
                .orElse(MAX_PARTITIONS_PER_LOOK_UP);
    }

    /**
     * Says whether a partition is spelled with a slash that its folder lacks. An index's entries for one spelling may then cover only part of the folder.
     */
    public boolean hasRespelledPartitions()
    {
        return table.read(NAME, index -> !folders(index).respelled().isEmpty()).orElse(false);
    }

    private Folders folders(Index index)
    {
        Folders known = folders;
        if (known == null) {
            known = table.cache().get(ALL_PARTITIONS, () -> readPartitions(index), read -> estimatedSizeOf(read.all(), SizeOf::estimatedSizeOf));
            folders = known;
        }
        return known;
    }

    private Folders readPartitions(Index index)
    {
        Map<String, Long> partitions = lookUp(index, ImmutableList.of(ALL_PARTITIONS)).get(ALL_PARTITIONS);
        if (partitions == null) {
            throw index.unusable("it has no list of partitions");
        }
        List<String> spellings = partitions.keySet().stream().map(key -> key.equals(UNPARTITIONED) ? "" : key).collect(toImmutableList());
        Set<String> all = spellings.stream().map(Storage::normalize).sorted().collect(toImmutableSet());
        if (!all.stream().allMatch(folder -> folder.isEmpty() || Storage.staysInside(folder))) {
            throw index.unusable("a partition in it leads out of the table");
        }
        return new Folders(all, spellings.stream().filter(spelling -> !all.contains(spelling)).map(Storage::normalize).collect(toImmutableSet()));
    }

    private static List<DataFile> toFiles(Index index, Map<String, Long> sizes)
    {
        // Hudi 0.13 and 0.14 record a change log under its whole path in the table, and not under its name.
        Map<String, Long> files = Maps.filterKeys(sizes, name -> !name.endsWith(".cdc"));
        if (files.keySet().stream().anyMatch(name -> name.contains("/"))) {
            throw index.unusable("a file in it leads out of its partition");
        }
        return DataFile.among(files.entrySet().stream().map(file -> new ListedFile(file.getKey(), file.getValue(), ListedFile.UNKNOWN_TIME)).collect(toImmutableList()));
    }

    private Map<String, Map<String, Long>> lookUp(Index index, List<String> keys)
    {
        if (index.bytes() > WHOLE_READ_BYTES) {
            return index.lookUp(SIZES, keys);
        }
        Map<String, Map<String, Long>> all = whole;
        if (all == null) {
            all = table.cache().get(
                    FilesIndex.class,
                    () -> index.scan(SIZES, _ -> ValueSet.all(VARCHAR), Integer.MAX_VALUE).orElseThrow(),
                    partitions -> estimatedSizeOf(partitions, SizeOf::estimatedSizeOf, SIZES::retainedBytes));
            whole = all;
        }
        return all;
    }

    /**
     * Folds the records of a key into a map from name to size. Each record adds some names and removes others.
     */
    private static final class FileSizesDecoder
            implements EntryDecoder<Map<String, Long>>
    {
        private static final ScanColumn COLUMN = MetadataRecords.column("filesystemMetadata");
        private static final MapType TYPE = (MapType) trinoType(COLUMN.type());

        @Override
        public List<ScanColumn> columns()
        {
            return ImmutableList.of(COLUMN);
        }

        @Override
        public boolean accumulates()
        {
            return true;
        }

        @Override
        public Map<String, Long> fold(@Nullable Map<String, Long> older, Page page, int position)
        {
            Map<String, Long> sizes = older == null ? new HashMap<>() : older;
            if (page.getBlock(0).isNull(position)) {
                return sizes;
            }
            SqlMap delta = TYPE.getObject(page.getBlock(0), position);
            List<Block> fields = RowBlock.getRowFieldsFromBlock(delta.getRawValueBlock().getRegion(delta.getRawOffset(), delta.getSize()));
            for (int entry = 0; entry < delta.getSize(); entry++) {
                String name = MetadataRecords.text(delta.getRawKeyBlock(), delta.getRawOffset() + entry);
                if (MetadataRecords.isTrue(fields.get(1), entry)) {
                    sizes.remove(name);
                }
                else {
                    checkState(!fields.get(0).isNull(entry) && BIGINT.getLong(fields.get(0), entry) >= 0, "%s has no size", name);
                    sizes.merge(name, BIGINT.getLong(fields.get(0), entry), Math::max);
                }
            }
            return sizes;
        }

        @Override
        public long retainedBytes(Map<String, Long> sizes)
        {
            return estimatedSizeOf(sizes, SizeOf::estimatedSizeOf, SizeOf::sizeOf);
        }
    }
}
