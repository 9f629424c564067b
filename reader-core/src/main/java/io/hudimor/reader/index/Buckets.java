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
import com.google.common.collect.Sets;
import com.google.common.primitives.Ints;
import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.table.RecordKeyFormat;
import io.hudimor.reader.table.TableProperties;
import io.trino.filesystem.Location;
import io.trino.spi.predicate.TupleDomain;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The buckets of a simple bucket index that rows matching a predicate can be in.
 * Hudi does not record their number and it cannot be inferred, so the table's properties must state it.
 */
record Buckets(int count, Set<Integer> wanted)
{
    private static final int ID_DIGITS = 8;
    private static final int MAX_COMBINATIONS = 1_000;

    static Optional<Buckets> of(TableLayout table, TupleDomain<ScanColumn> predicate)
    {
        TableProperties properties = table.properties();
        int count = properties.get("hoodie.bucket.index.num.buckets").map(Ints::tryParse).orElse(0);
        RecordKeyFormat format = new RecordKeyFormat(properties);
        List<String> keyFields = format.fields();
        List<String> stated = properties.list("hoodie.bucket.index.hash.field");
        List<String> hashFields = stated.isEmpty() ? keyFields : stated;
        if (count <= 0
                || !properties.get("hoodie.index.type").orElse("").equalsIgnoreCase("BUCKET")
                || !format.isKnown()
                || !keyFields.containsAll(hashFields)) {
            return Optional.empty();
        }
        List<Set<String>> hashed = new ArrayList<>();
        long combinations = 1;
        for (String field : keyFields) {
            Optional<ScanColumn> column = table.schema().column(field);
            Optional<Set<String>> values = column.flatMap(found -> RecordKeys.valueTexts(found, predicate))
                    .map(texts -> new RecordKeys(texts).texts())
                    .filter(texts -> texts.stream().allMatch(RecordKeyFormat::parsesBack));
            // Writers parse the hashed fields out of the key, so an unknown text in another field could pass for one of them.
            boolean isNumber = column.filter(found -> found.type() == HudiType.Scalar.INT || found.type() == HudiType.Scalar.LONG).isPresent();
            if (values.isEmpty() && (hashFields.contains(field) || !isNumber)) {
                return Optional.empty();
            }
            if (hashFields.contains(field)) {
                hashed.add(values.orElseThrow());
                combinations *= hashed.getLast().size();
            }
            if (combinations > MAX_COMBINATIONS) {
                return Optional.empty();
            }
        }
        Set<Integer> wanted = new HashSet<>();
        for (List<String> values : Sets.cartesianProduct(hashed)) {
            wanted.add(bucket(values, count));
            // If a key has the form field:value and no other field, Hudi 1.x hashes all of it.
            format.onlyFieldPrefix().ifPresent(prefix -> wanted.add(bucket(ImmutableList.of(prefix + values.getFirst()), count)));
        }
        return Optional.of(new Buckets(count, wanted));
    }

    /**
     * Says whether all partitions have the same fixed number of buckets. Every other layout stores metadata in this folder.
     */
    static boolean followOneRule(Storage storage, Location table)
    {
        return storage.listFiles(table.appendPath(".hoodie/.bucket_index")).isEmpty();
    }

    /**
     * Says whether the file group's id is that of one of the table's buckets.
     */
    boolean explains(FileSlice slice)
    {
        return bucketOf(slice).filter(bucket -> bucket >= 0 && bucket < count).isPresent();
    }

    boolean wants(FileSlice slice)
    {
        return bucketOf(slice).filter(wanted::contains).isPresent();
    }

    private static Optional<Integer> bucketOf(FileSlice slice)
    {
        return Optional.of(slice.fileId()).filter(id -> id.length() >= ID_DIGITS).map(id -> Ints.tryParse(id.substring(0, ID_DIGITS)));
    }

    private static int bucket(List<String> values, int count)
    {
        return (ImmutableList.copyOf(values).hashCode() & Integer.MAX_VALUE) % count;
    }
}
