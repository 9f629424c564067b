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
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.slice.FileSlice;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.util.function.Function.identity;

/**
 * Says which base files cannot hold a wanted row, by the record index and the secondary indexes. Thread-safe.
 */
final class KeyLocator
{
    private final MetadataTable metadata;
    private final IndexTrust trust;
    private final ScanFilter filter;
    private final Function<Set<String>, List<FileSlice>> slicesOf;
    private final Optional<RecordKeys> keys;
    private final boolean trustsRecordIndex;
    private final Supplier<Optional<Set<FileGroupId>>> keyHolders;
    private final Supplier<List<Set<FileGroupId>>> valueHolders;

    /**
     * @param slicesOf gives all the latest slices of some partitions
     */
    KeyLocator(IndexTrust trust, ScanFilter filter, Function<Set<String>, List<FileSlice>> slicesOf)
    {
        this.metadata = trust.metadata();
        this.trust = trust;
        this.filter = filter;
        this.slicesOf = slicesOf;
        this.keys = RecordKeys.of(trust.table(), filter);
        this.trustsRecordIndex = trust.trusts(RecordIndex.NAME);
        this.keyHolders = Suppliers.memoize(() -> keys.flatMap(this::locateGlobally));
        this.valueHolders = Suppliers.memoize(this::locateValues);
    }

    Optional<RecordKeys> keys()
    {
        return keys;
    }

    /**
     * Says whether the record index alone settles which base files to read.
     */
    boolean knowsEveryKey()
    {
        return trustsRecordIndex && keyHolders.get().isPresent();
    }

    /**
     * Returns a test for the slices whose base file has none of the wanted keys.
     *
     * @param slices must have every slice of each of its partitions
     */
    Predicate<FileSlice> lacksKeys(List<FileSlice> slices)
    {
        if (!trustsRecordIndex || keys.isEmpty()) {
            return _ -> false;
        }
        Optional<Set<FileGroupId>> global = keyHolders.get();
        if (global.isPresent()) {
            return slice -> !global.get().contains(FileGroupId.of(slice));
        }
        Set<FileGroupId> live = slices.stream().map(FileGroupId::of).collect(toImmutableSet());
        Set<String> divided = slices.stream().map(FileSlice::partition).collect(ImmutableMultiset.toImmutableMultiset()).entrySet().stream()
                .filter(partition -> partition.getCount() > 1)
                .map(Multiset.Entry::getElement)
                .collect(toImmutableSet());
        Map<String, Set<FileGroupId>> located = metadata
                .read(RecordIndex.NAME, index -> RecordIndex.isPartitioned(index) ? RecordIndex.locate(index, keys.get(), divided) : ImmutableMap.<String, Set<FileGroupId>>of())
                .orElse(ImmutableMap.of());
        return slice -> {
            Set<FileGroupId> holders = located.get(slice.partition());
            return holders != null && live.containsAll(holders) && !holders.contains(FileGroupId.of(slice));
        };
    }

    boolean lacksValues(FileSlice slice)
    {
        return valueHolders.get().stream().anyMatch(holders -> !holders.contains(FileGroupId.of(slice)));
    }

    private Optional<Set<FileGroupId>> locateGlobally(RecordKeys wanted)
    {
        return metadata.read(RecordIndex.NAME, index -> RecordIndex.isPartitioned(index) ? Optional.<Set<FileGroupId>>empty() : RecordIndex.locate(index, wanted).filter(this::areLive))
                .flatMap(identity());
    }

    /**
     * Says whether the snapshot has all these file groups. An entry that names a replaced group does not tell where its key is now.
     */
    private boolean areLive(Set<FileGroupId> groups)
    {
        List<FileSlice> slices = slicesOf.apply(groups.stream().map(FileGroupId::partition).collect(toImmutableSet()));
        return slices.stream().map(FileGroupId::of).collect(toImmutableSet()).containsAll(groups);
    }

    private List<Set<FileGroupId>> locateValues()
    {
        if (!trust.trusts(SecondaryIndex.PREFIX)) {
            return ImmutableList.of();
        }
        List<Set<FileGroupId>> holders = new ArrayList<>();
        for (ScanColumn column : filter.predicate().getDomains().orElseThrow().keySet()) {
            Optional<List<Set<String>>> values = RecordKeys.valueTexts(column, filter.predicate());
            if (values.isPresent() && RecordKeys.PLAIN_TYPES.contains(column.type()) && !trust.table().partitions().isSpelledByFolders(column)) {
                keysOfValues(column, new RecordKeys(values.get()).texts()).flatMap(this::locateGlobally).ifPresent(holders::add);
            }
        }
        return holders;
    }

    private Optional<RecordKeys> keysOfValues(ScanColumn column, Set<String> values)
    {
        for (IndexDefinition definition : metadata.definitions(SecondaryIndex.PREFIX)) {
            if (definition.isOn(column)) {
                return metadata.read(definition.name(), index -> SecondaryIndex.keysOf(index, definition, values)).flatMap(identity());
            }
        }
        return Optional.empty();
    }
}
