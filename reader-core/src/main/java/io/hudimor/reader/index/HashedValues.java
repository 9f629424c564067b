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
import io.airlift.compress.v3.xxhash.XxHash32JavaHasher;
import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.table.RecordKeyFormat;
import io.trino.spi.predicate.TupleDomain;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * The values that a bucket index hashes for the rows that match a predicate.
 *
 * @param combinations each has one text for each hashed field, in the order of the record key
 */
record HashedValues(List<List<String>> combinations)
{
    private static final int MAX_COMBINATIONS = 1_000;

    /**
     * Returns empty unless the predicate lists a few values of each hashed field.
     */
    static Optional<HashedValues> of(TableLayout table, List<String> hashFields, TupleDomain<ScanColumn> predicate)
    {
        RecordKeyFormat format = new RecordKeyFormat(table.properties());
        if (!format.isKnown() || !format.fields().containsAll(hashFields)) {
            return Optional.empty();
        }
        List<Set<String>> hashed = new ArrayList<>();
        long count = 1;
        for (String field : format.fields()) {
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
                count *= hashed.getLast().size();
            }
            if (count > MAX_COMBINATIONS) {
                return Optional.empty();
            }
        }
        ImmutableList.Builder<List<String>> combinations = ImmutableList.builder();
        List<String> inKeyOrder = format.fields().stream().filter(hashFields::contains).toList();
        for (List<String> values : Sets.cartesianProduct(hashed)) {
            combinations.add(ImmutableList.copyOf(values));
            // Early releases of Hudi hash the fields in the order of the setting, and later ones in that of the key.
            combinations.add(hashFields.stream().map(field -> values.get(inKeyOrder.indexOf(field))).collect(toImmutableList()));
            // If a key has the form field:value and no other field, Hudi 1.x hashes all of it.
            format.onlyFieldPrefix().ifPresent(prefix -> combinations.add(ImmutableList.of(prefix + values.getFirst())));
        }
        return Optional.of(new HashedValues(combinations.build()));
    }

    Set<Integer> buckets(int count)
    {
        return combinations.stream().map(values -> (values.hashCode() & Integer.MAX_VALUE) % count).collect(toImmutableSet());
    }

    /**
     * Returns the places of the values on the ring of consistent hashing.
     */
    Set<Integer> ringHashes()
    {
        return combinations.stream()
                .map(values -> String.join("", values).getBytes(UTF_8))
                .map(bytes -> XxHash32JavaHasher.hash(bytes, 0, bytes.length, 0) & Integer.MAX_VALUE)
                .collect(toImmutableSet());
    }
}
