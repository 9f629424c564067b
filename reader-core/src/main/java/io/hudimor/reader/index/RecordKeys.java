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
import com.google.common.collect.Streams;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.hudimor.reader.read.SlicePart;
import io.hudimor.reader.read.SliceScan;
import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.table.KeyGenerator;
import io.hudimor.reader.table.TableProperties;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Int128;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.hudimor.reader.schema.MetaColumns.RECORD_KEY_COLUMN;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.lang.Math.max;
import static java.util.stream.Collectors.joining;

/**
 * The record keys that rows matching a predicate can have.
 *
 * @param spellings for each key, the texts that writers may have given it
 */
public record RecordKeys(List<Set<String>> spellings)
{
    /**
     * Those that all writers spell alike.
     */
    static final Set<HudiType> PLAIN_TYPES = ImmutableSet.of(Scalar.STRING, Scalar.INT, Scalar.LONG);

    private static final int MAX_KEYS = 1_000;

    public RecordKeys
    {
        spellings = ImmutableList.copyOf(spellings);
    }

    /**
     * Empty unless the predicate lists a limited number of keys.
     */
    public static Optional<RecordKeys> of(TableLayout table, TupleDomain<ScanColumn> predicate)
    {
        if (!table.properties().storesRecordKeys()) {
            return Optional.empty();
        }
        return valueTexts(RECORD_KEY_COLUMN, predicate).or(() -> fromFields(table, predicate)).map(RecordKeys::new);
    }

    /**
     * The same predicate, with what its conditions on the key's fields imply for the record key.
     */
    public static TupleDomain<ScanColumn> narrow(TableLayout table, TupleDomain<ScanColumn> predicate)
    {
        return of(table, predicate)
                .map(keys -> Domain.create(ValueSet.copyOf(VARCHAR, keys.texts().stream().map(Slices::utf8Slice).collect(toImmutableList())), false))
                .or(() -> rangeOfBareText(table, predicate))
                .map(keys -> predicate.intersect(TupleDomain.withColumnDomains(ImmutableMap.of(RECORD_KEY_COLUMN, keys))))
                .orElse(predicate);
    }

    /**
     * A scan of no columns that passes only the keys of the slice's logs through the merge. Empty if the scan lists no keys.
     */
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

    Set<String> texts()
    {
        return spellings.stream().flatMap(Set::stream).collect(toImmutableSet());
    }

    /**
     * For each value that the predicate allows, the texts that writers may have given it.
     */
    static Optional<List<Set<String>>> valueTexts(ScanColumn column, TupleDomain<ScanColumn> predicate)
    {
        Domain domain = predicate.getDomains().map(domains -> domains.get(column)).orElse(null);
        if (domain == null || domain.isNullAllowed() || !(PLAIN_TYPES.contains(column.type()) || column.type() == Scalar.DATE || column.type() instanceof HudiType.Decimal)) {
            return Optional.empty();
        }
        ValueSet values = domain.getValues();
        // The engine turns a list of consecutive numbers into a range
        return (values.isDiscreteSet() ? Optional.<Collection<Object>>of(values.getDiscreteSet()) : values.tryExpandRanges(MAX_KEYS))
                .filter(listed -> listed.size() <= MAX_KEYS)
                .map(listed -> listed.stream().map(value -> texts(column.type(), value)).collect(toImmutableList()));
    }

    private static Set<String> texts(HudiType type, Object value)
    {
        // Spark and Flink differ on dates and decimals
        if (type instanceof HudiType.Decimal decimal) {
            BigDecimal number = new BigDecimal(value instanceof Int128 unscaled ? unscaled.toBigInteger() : BigInteger.valueOf((long) value), decimal.scale());
            // A key keeps the scale that its column had before it was widened
            return IntStream.rangeClosed(max(0, number.stripTrailingZeros().scale()), decimal.scale())
                    .mapToObj(number::setScale)
                    .flatMap(scaled -> Stream.of(scaled.toString(), scaled.toPlainString()))
                    .collect(toImmutableSet());
        }
        if (type == Scalar.DATE) {
            return ImmutableSet.of(LocalDate.ofEpochDay((long) value).toString(), value.toString());
        }
        return ImmutableSet.of(value instanceof Slice text ? text.toStringUtf8() : value.toString());
    }

    private static Optional<List<Set<String>>> fromFields(TableLayout table, TupleDomain<ScanColumn> predicate)
    {
        List<String> fields = table.properties().recordKeyFields();
        KeyGenerator generator = table.properties().keyGenerator();
        boolean joinsFields = generator == KeyGenerator.COMPLEX || generator == KeyGenerator.CUSTOM || generator == KeyGenerator.NON_PARTITIONED;
        if (fields.isEmpty() || generator == KeyGenerator.UNKNOWN || (fields.size() > 1 && !joinsFields)) {
            return Optional.empty();
        }
        List<List<Set<String>>> parts = new ArrayList<>();
        long count = 1;
        for (String field : fields) {
            Optional<List<Set<String>>> values = table.schema().column(field).flatMap(column -> valueTexts(column, predicate));
            count *= values.map(List::size).orElse(0);
            if (count == 0 || count > MAX_KEYS) {
                return Optional.empty();
            }
            parts.add(values.orElseThrow());
        }
        return Optional.of(Lists.cartesianProduct(parts).stream().map(key -> spell(table.properties(), key)).collect(toImmutableList()));
    }

    /**
     * @param key for each field, the texts of its value
     */
    private static Set<String> spell(TableProperties properties, List<Set<String>> key)
    {
        List<String> fields = properties.recordKeyFields();
        ImmutableSet.Builder<String> spellings = ImmutableSet.builder();
        for (List<String> texts : Sets.cartesianProduct(key)) {
            // Spark's bulk insert in Hudi 0.12 leaves the names out of an unpartitioned table's keys
            if (fields.size() == 1 || properties.keyGenerator() == KeyGenerator.NON_PARTITIONED) {
                spellings.add(String.join(",", texts));
            }
            if (fields.size() > 1 || properties.mayNameOnlyKeyField()) {
                spellings.add(Streams.zip(fields.stream(), texts.stream(), (field, text) -> field + ":" + (text.isEmpty() ? "__empty__" : text)).collect(joining(",")));
            }
        }
        return spellings.build();
    }

    private static Optional<Domain> rangeOfBareText(TableLayout table, TupleDomain<ScanColumn> predicate)
    {
        TableProperties properties = table.properties();
        if (!properties.storesRecordKeys() || properties.recordKeyFields().size() != 1 || properties.keyGenerator() == KeyGenerator.UNKNOWN || properties.mayNameOnlyKeyField()) {
            return Optional.empty();
        }
        return table.schema().column(properties.recordKeyFields().getFirst())
                .filter(column -> column.type() == Scalar.STRING)
                .flatMap(column -> predicate.getDomains().map(domains -> domains.get(column)))
                .filter(domain -> !domain.isNullAllowed() && !domain.getValues().isAll());
    }
}
