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
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Multimaps;
import com.google.common.primitives.Ints;
import io.airlift.log.Logger;
import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.storage.ParallelReads;
import io.hudimor.reader.storage.Storage;
import io.trino.spi.predicate.TupleDomain;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.function.Supplier;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.airlift.concurrent.MoreFutures.getFutureValue;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.CompletableFuture.supplyAsync;

/**
 * Finds the file groups of a bucket index that no wanted key is hashed to. Thread-safe.
 */
public final class BucketPruner
{
    private static final Logger log = Logger.get(BucketPruner.class);

    private static final int ID_DIGITS = 8;

    private final TableLayout table;
    private final Executor executor;
    private final Supplier<Optional<Search>> search;

    private record Search(OptionalInt count, HashedValues values, HashingMetadata metadata) {}

    private BucketPruner(Storage storage, Executor executor, TableLayout table, Map<String, String> catalogProperties, TupleDomain<ScanColumn> predicate)
    {
        this.table = table;
        this.executor = executor;
        this.search = new Once<>(() -> {
            CompletableFuture<HashingMetadata> metadata = supplyAsync(() -> new HashingMetadata(storage, table.location()), executor);
            return settings(storage, table, catalogProperties).flatMap(settings -> HashedValues.of(table, settings.hashFields(), predicate)
                    .map(values -> new Search(settings.count(), values, getFutureValue(metadata))));
        });
    }

    /**
     * Returns empty if the filter lists no values of a key field. Nothing is read until slices are tested.
     */
    public static Optional<BucketPruner> of(Storage storage, Executor executor, TableLayout table, Map<String, String> catalogProperties, ScanFilter filter)
    {
        boolean listsKeyField = table.properties().recordKeyFields().stream()
                .flatMap(field -> table.schema().column(field).stream())
                .anyMatch(column -> RecordKeys.valueTexts(column, filter.predicate()).isPresent());
        return filter.keysFollowFields() && listsKeyField ? Optional.of(new BucketPruner(storage, executor, table, catalogProperties, filter.predicate())) : Optional.empty();
    }

    /**
     * Returns why the buckets of a table cannot prune, with the way out. The result is empty if they can, or if it has none.
     */
    public static Optional<String> obstacle(Storage storage, TableLayout table, Map<String, String> catalogProperties, boolean keysFollowFields, List<FileSlice> slices)
    {
        boolean hasMetadata = !new HashingMetadata(storage, table.location()).isEmpty();
        if (slices.isEmpty() || !(hasMetadata || slices.stream().allMatch(BucketPruner::mayBeBucket))) {
            return Optional.empty();
        }
        BucketSettings settings = settings(storage, table, catalogProperties).orElse(null);
        if (settings == null || (!hasMetadata && settings.count().isEmpty())) {
            return Optional.of("its number of buckets or its hashed fields are not known. State them in hudi.bucket-indexes, and set keys_follow_fields");
        }
        if (!hasMetadata && !explains(settings.count().orElseThrow(), slices)) {
            return Optional.of("it has more buckets than the %s that its settings say. State the writer's number in hudi.bucket-indexes".formatted(settings.count().orElseThrow()));
        }
        return keysFollowFields ? Optional.empty() : Optional.of("buckets go by the stored key. If no writer changes a key's fields, set keys_follow_fields");
    }

    /**
     * Says whether a file group's id starts with a bucket's number. One random id in 65,536 looks so too.
     */
    static boolean mayBeBucket(FileSlice slice)
    {
        return slice.fileId().startsWith("0000");
    }

    /**
     * @param slices must have every slice of each of its partitions
     */
    Predicate<FileSlice> lacksKeys(List<FileSlice> slices)
    {
        Collection<List<FileSlice>> partitions = Multimaps.asMap(Multimaps.index(slices, FileSlice::partition)).values();
        try {
            Search known = slices.isEmpty() ? null : search.get().orElse(null);
            // One partition with too high a number shows that the stated number is wrong for all.
            if (known == null || (known.metadata().isEmpty() && (known.count().isEmpty() || !explains(known.count().orElseThrow(), slices)))) {
                return _ -> false;
            }
            Set<FileGroupId> lacking = ParallelReads.readAll(executor, partitions, partition -> lacking(known, partition)).stream()
                    .flatMap(List::stream)
                    .map(FileGroupId::of)
                    .collect(toImmutableSet());
            return slice -> lacking.contains(FileGroupId.of(slice));
        }
        catch (RuntimeException e) {
            log.warn("Planning without the buckets of table %s: %s", table.location(), e);
            return _ -> false;
        }
    }

    private static Optional<BucketSettings> settings(Storage storage, TableLayout table, Map<String, String> catalogProperties)
    {
        List<String> keyFields = table.properties().recordKeyFields();
        // A key of one field leaves no choice of what is hashed.
        return BucketSettings.find(storage, table, catalogProperties)
                .or(() -> keyFields.size() == 1 ? Optional.of(new BucketSettings(OptionalInt.empty(), keyFields)) : Optional.empty());
    }

    private static List<FileSlice> lacking(Search search, List<FileSlice> slices)
    {
        String partition = slices.getFirst().partition();
        Set<Integer> counts = search.metadata().isEmpty() ? ImmutableSet.of(search.count().orElseThrow()) : search.metadata().counts(partition);
        if (counts.isEmpty()) {
            Set<String> lacking = search.metadata().groupsWithout(search.values().ringHashes(), partition, slices.stream().map(FileSlice::fileId).collect(toImmutableSet()));
            return slices.stream().filter(slice -> lacking.contains(slice.fileId())).collect(toImmutableList());
        }
        Set<Integer> wanted = counts.stream().filter(count -> explains(count, slices)).flatMap(count -> search.values().buckets(count).stream()).collect(toImmutableSet());
        return wanted.isEmpty() ? ImmutableList.of() : slices.stream().filter(slice -> !wanted.contains(bucketOf(slice))).collect(toImmutableList());
    }

    private static boolean explains(int count, List<FileSlice> slices)
    {
        return slices.stream().mapToInt(BucketPruner::bucketOf).allMatch(bucket -> bucket >= 0 && bucket < count);
    }

    /**
     * Returns -1 for a file group whose id names no bucket.
     */
    private static int bucketOf(FileSlice slice)
    {
        String id = slice.fileId();
        return id.length() < ID_DIGITS ? -1 : requireNonNullElse(Ints.tryParse(id.substring(0, ID_DIGITS)), -1);
    }
}
