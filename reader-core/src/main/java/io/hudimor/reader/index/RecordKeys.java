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
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.airlift.slice.Slices;
import io.hudimor.reader.read.SlicePart;
import io.hudimor.reader.read.SliceScan;
import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.table.RecordKeyFormat;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.hudimor.reader.schema.MetaColumns.RECORD_KEY_COLUMN;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * The record keys that rows matching a predicate can have.
 *
 * @param spellings has, for each key, the texts that writers may have given it
 */
public record RecordKeys(List<Set<String>> spellings)
{
    /**
     * The types whose values all writers spell alike.
     */
    static final Set<HudiType> PLAIN_TYPES = ImmutableSet.of(Scalar.STRING, Scalar.INT, Scalar.LONG);

    private static final int MAX_KEYS = 1_000;

    public RecordKeys
    {
        spellings = ImmutableList.copyOf(spellings);
    }

    /**
     * Returns the keys that the predicate lists, by the stored key or by its fields, or empty if it lists none or too many.
     * A caller may pass conditions on the fields only if the user has declared that stored keys follow from them.
     */
    public static Optional<RecordKeys> of(TableLayout table, TupleDomain<ScanColumn> predicate)
    {
        if (!table.properties().storesRecordKeys()) {
            return Optional.empty();
        }
        return valueTexts(RECORD_KEY_COLUMN, predicate).or(() -> fromFields(table, predicate)).map(RecordKeys::new);
    }

    static Optional<RecordKeys> of(TableLayout table, ScanFilter filter)
    {
        return of(table, filter.keysFollowFields() ? filter.predicate() : filter.predicate().filter((column, _) -> column.equals(RECORD_KEY_COLUMN)));
    }

    /**
     * Adds to a predicate what its conditions on the key's fields imply for the record key. The stored keys must follow from their fields.
     */
    public static TupleDomain<ScanColumn> narrow(TableLayout table, TupleDomain<ScanColumn> predicate)
    {
        Domain keys = of(table, predicate).map(RecordKeys::toDomain).orElseGet(() -> rangeOfBareText(table, predicate));
        return predicate.intersect(TupleDomain.withColumnDomains(ImmutableMap.of(RECORD_KEY_COLUMN, keys)));
    }

    /**
     * Returns a scan of no columns that passes only the keys of the slice's logs through the merge, or empty if the scan lists no keys.
     *
     * @deprecated Use {@link io.hudimor.reader.read.SliceReaders#openIfLogsMentionKeys}.
     */
    @Deprecated
    public static Optional<SliceScan> probeOfLogs(SliceScan scan)
    {
        FileSlice slice = scan.slice();
        return valueTexts(RECORD_KEY_COLUMN, scan.predicate()).map(_ -> new SliceScan(
                scan.table(),
                scan.visible(),
                new FileSlice(slice.partition(), slice.fileId(), Optional.empty(), slice.logs()),
                SlicePart.WHOLE,
                ImmutableList.of(),
                scan.predicate().filter((column, _) -> column.equals(RECORD_KEY_COLUMN)),
                TupleDomain.all()));
    }

    private Domain toDomain()
    {
        return Domain.create(ValueSet.copyOf(VARCHAR, texts().stream().map(Slices::utf8Slice).collect(toImmutableList())), false);
    }

    Set<String> texts()
    {
        return spellings.stream().flatMap(Set::stream).collect(toImmutableSet());
    }

    /**
     * Returns, for each value of a column that the predicate allows, the texts that writers may have given it. Returns empty unless the values are few.
     */
    static Optional<List<Set<String>>> valueTexts(ScanColumn column, TupleDomain<ScanColumn> predicate)
    {
        Domain domain = predicate.getDomains().map(domains -> domains.get(column)).orElse(null);
        if (domain == null || domain.isNullAllowed() || !RecordKeyFormat.canSpell(column.type())) {
            return Optional.empty();
        }
        ValueSet values = domain.getValues();
        // The engine turns a list of consecutive numbers into a range.
        Optional<Collection<Object>> listed = values.isDiscreteSet() ? Optional.of(values.getDiscreteSet()) : values.tryExpandRanges(MAX_KEYS);
        if (listed.isEmpty() || listed.get().size() > MAX_KEYS) {
            return Optional.empty();
        }
        return Optional.of(listed.get().stream().map(value -> RecordKeyFormat.valueTexts(column.type(), value)).collect(toImmutableList()));
    }

    private static Optional<List<Set<String>>> fromFields(TableLayout table, TupleDomain<ScanColumn> predicate)
    {
        RecordKeyFormat format = new RecordKeyFormat(table.properties());
        if (!format.isKnown()) {
            return Optional.empty();
        }
        List<List<Set<String>>> parts = new ArrayList<>();
        long count = 1;
        for (String field : format.fields()) {
            Optional<List<Set<String>>> values = table.schema().column(field).flatMap(column -> valueTexts(column, predicate));
            count *= values.map(List::size).orElse(0);
            if (count == 0 || count > MAX_KEYS) {
                return Optional.empty();
            }
            parts.add(values.orElseThrow());
        }
        return Optional.of(Lists.cartesianProduct(parts).stream()
                .<Set<String>>map(key -> Sets.cartesianProduct(key).stream().flatMap(texts -> format.spellings(texts).stream()).collect(toImmutableSet()))
                .collect(toImmutableList()));
    }

    /**
     * Returns the predicate's domain of the key's only field if the key is that field's text, and all keys otherwise.
     */
    private static Domain rangeOfBareText(TableLayout table, TupleDomain<ScanColumn> predicate)
    {
        RecordKeyFormat format = new RecordKeyFormat(table.properties());
        if (!table.properties().storesRecordKeys() || !format.isBareValue()) {
            return Domain.all(VARCHAR);
        }
        Optional<ScanColumn> field = table.schema().column(format.fields().getFirst());
        if (field.isEmpty() || field.get().type() != Scalar.STRING) {
            return Domain.all(VARCHAR);
        }
        Domain domain = predicate.getDomain(field.get(), VARCHAR);
        return domain.isNullAllowed() || domain.getValues().isAll() ? Domain.all(VARCHAR) : domain;
    }
}
