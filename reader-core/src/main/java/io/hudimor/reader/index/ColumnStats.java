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

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Streams;
import com.google.common.math.LongMath;
import io.airlift.slice.Slice;
import io.hudimor.reader.index.MetadataRecords.Wrapper;
import io.hudimor.reader.schema.AvroSchemas;
import io.hudimor.reader.schema.DisputedUnit;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.HudiType.Decimal;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.HudiType.Timestamp;
import io.hudimor.reader.schema.HybridCalendar;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.table.TableProperties;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.Int128;
import io.trino.spi.type.Type;
import org.jspecify.annotations.Nullable;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.SizeOf.instanceSize;
import static io.airlift.slice.SizeOf.sizeOf;
import static io.hudimor.reader.schema.TrinoTypes.trinoType;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_SECOND;
import static io.trino.spi.type.TypeUtils.readNativeValue;

/**
 * The statistics of one column in one file or partition. The index's records are not merged, as their bounds can be compared only once the column's type is known.
 * The bounds still cover overwritten and deleted rows.
 */
record ColumnStats(List<Entry> entries)
{
    static final int V1_DECIMAL_SCALE = 15;
    static final EntryDecoder<ColumnStats> DECODER = new StatsDecoder();

    // These are the ordinals of Hudi's ValueType. Version 1 of the index stores no type.
    private static final int UNTYPED = 0;
    private static final Map<HudiType, Set<Integer>> SCALAR_ORDINALS = ImmutableMap.of(
            Scalar.BOOLEAN, ImmutableSet.of(UNTYPED, 2),
            Scalar.INT, ImmutableSet.of(UNTYPED, 3),
            Scalar.LONG, ImmutableSet.of(UNTYPED, 3, 4),
            Scalar.STRING, ImmutableSet.of(UNTYPED, 7, 11),
            Scalar.DATE, ImmutableSet.of(UNTYPED, 12));
    private static final int DECIMAL_ORDINAL = 10;
    private static final Set<Integer> MILLIS_ORDINALS = ImmutableSet.of(15, 18);
    private static final Set<Integer> MICROS_ORDINALS = ImmutableSet.of(16, 19);
    private static final Map<HudiType, Set<Wrapper>> SCALAR_WRAPPERS = ImmutableMap.of(
            Scalar.BOOLEAN, ImmutableSet.of(Wrapper.BOOLEAN),
            Scalar.INT, ImmutableSet.of(Wrapper.INT),
            Scalar.LONG, ImmutableSet.of(Wrapper.INT, Wrapper.LONG),
            Scalar.STRING, ImmutableSet.of(Wrapper.STRING),
            Scalar.DATE, ImmutableSet.of(Wrapper.INT, Wrapper.DATE, Wrapper.LOCAL_DATE));
    private static final long MICROS_PER_MILLI = 1000;
    // This is the year 10000 if read as milliseconds, and 1978 if read as microseconds.
    private static final long MAX_PLAUSIBLE_MILLIS = 253_402_300_800_000L;
    // Hudi compares strings in Java's order, which differs from Trino's for these characters.
    private static final CharMatcher AMBIGUOUS_ORDER = CharMatcher.inRange(Character.MIN_SURROGATE, Character.MAX_VALUE);

    /**
     * @param value is in Trino's native form for the wrapper's type
     */
    record Bound(Wrapper wrapper, Object value) {}

    /**
     * One record of the index. A count is negative if it is unknown.
     */
    record Entry(Optional<Bound> minimum, Optional<Bound> maximum, long valueCount, long nullCount, int typeOrdinal, String typeInfo) {}

    ColumnStats
    {
        entries = ImmutableList.copyOf(entries);
    }

    /**
     * Says whether Hudi's bounds for a type can be trusted. One NaN can spoil the bounds of floats, and Hudi compares bytes as signed.
     */
    static boolean supports(HudiType type, TableProperties properties)
    {
        if (type instanceof Timestamp timestamp) {
            // A table that began before version 9 can hold milliseconds that are labelled as microseconds.
            boolean trustsMillis = properties.initialVersion().labelsTimestampUnitsReliably();
            return timestamp.zone() != Timestamp.Zone.SHOWN_UTC && (timestamp.precision() == 6 || (timestamp.precision() == 3 && trustsMillis));
        }
        return type instanceof Decimal || SCALAR_ORDINALS.containsKey(type);
    }

    ColumnStats plus(ColumnStats other)
    {
        return new ColumnStats(ImmutableList.<Entry>builder().addAll(entries).addAll(other.entries).build());
    }

    long valueCount()
    {
        return entries.stream().mapToLong(Entry::valueCount).sum();
    }

    long nullCount()
    {
        return entries.stream().mapToLong(Entry::nullCount).sum();
    }

    /**
     * Returns the values that the column can hold, which are all values if the statistics cannot be trusted.
     */
    Domain possibleValues(HudiType type)
    {
        return entries.stream().map(entry -> possibleValues(entry, type)).reduce(Domain.none(trinoType(type)), Domain::union);
    }

    private static Domain possibleValues(Entry entry, HudiType type)
    {
        Type trinoType = trinoType(type);
        // Parquet keeps no statistics for a chunk of very long strings, and Hudi then counts its values as nulls.
        if (entry.valueCount() < 0 || entry.nullCount() < 0 || (type == Scalar.STRING && entry.nullCount() > 0)) {
            return Domain.all(trinoType);
        }
        if (entry.valueCount() == 0 && entry.minimum().isEmpty() && entry.maximum().isEmpty()) {
            return Domain.none(trinoType);
        }
        Optional<Object> low = entry.minimum().flatMap(bound -> toValue(bound, entry, type, -1));
        Optional<Object> high = entry.maximum().flatMap(bound -> toValue(bound, entry, type, 1));
        if (low.isEmpty() || high.isEmpty() || !Range.lessThanOrEqual(trinoType, high.get()).contains(Range.equal(trinoType, low.get()))) {
            return Domain.all(trinoType);
        }
        return Domain.create(ValueSet.ofRanges(Range.range(trinoType, low.get(), true, high.get(), true)), entry.nullCount() > 0);
    }

    /**
     * Returns a bound as a value of the column's type, or empty if it cannot be trusted as one.
     *
     * @param outwards is -1 for a minimum and 1 for a maximum
     */
    private static Optional<Object> toValue(Bound bound, Entry entry, HudiType type, int outwards)
    {
        // The index does not say whether a file counts in Spark's legacy calendar, so early dates and times are not trusted.
        return switch (type) {
            case Decimal decimal -> toDecimal(bound, entry, decimal).flatMap(value -> toUnscaled(value, decimal));
            case Timestamp timestamp -> toMicros(bound, entry, timestamp, outwards)
                    .filter(micros -> (long) micros >= HybridCalendar.FIRST_COMMON_SECOND * MICROSECONDS_PER_SECOND);
            default -> isTrustedScalar(bound, entry, type) ? Optional.of(bound.value()) : Optional.empty();
        };
    }

    private static boolean isTrustedScalar(Bound bound, Entry entry, HudiType type)
    {
        if (!SCALAR_ORDINALS.getOrDefault(type, ImmutableSet.of()).contains(entry.typeOrdinal()) || !SCALAR_WRAPPERS.getOrDefault(type, ImmutableSet.of()).contains(bound.wrapper())) {
            return false;
        }
        if (bound.value() instanceof Slice text) {
            return AMBIGUOUS_ORDER.matchesNoneOf(text.toStringUtf8());
        }
        return type != Scalar.DATE || (long) bound.value() >= HybridCalendar.FIRST_COMMON_DAY;
    }

    private static Optional<BigDecimal> toDecimal(Bound bound, Entry entry, Decimal type)
    {
        BigInteger unscaled;
        if (bound.value() instanceof Int128 value) {
            unscaled = value.toBigInteger();
        }
        else if (bound.value() instanceof Slice bytes && bound.wrapper() == Wrapper.BYTES && bytes.length() > 0) {
            unscaled = new BigInteger(bytes.getBytes());
        }
        else {
            return Optional.empty();
        }
        if (entry.typeOrdinal() == UNTYPED) {
            boolean fits = type.scale() <= V1_DECIMAL_SCALE && type.precision() - type.scale() <= V1_DECIMAL_SCALE;
            return fits ? Optional.of(new BigDecimal(unscaled, V1_DECIMAL_SCALE)) : Optional.empty();
        }
        boolean sameScale = entry.typeOrdinal() == DECIMAL_ORDINAL && entry.typeInfo().endsWith("," + type.scale());
        return sameScale ? Optional.of(new BigDecimal(unscaled, type.scale())) : Optional.empty();
    }

    private static Optional<Object> toUnscaled(BigDecimal value, Decimal type)
    {
        if (value.stripTrailingZeros().scale() > type.scale()) {
            return Optional.empty();
        }
        BigDecimal scaled = value.setScale(type.scale());
        if (scaled.precision() > type.precision()) {
            return Optional.empty();
        }
        if (type.precision() <= Decimals.MAX_SHORT_PRECISION) {
            return Optional.of(scaled.unscaledValue().longValueExact());
        }
        return Optional.of(Int128.valueOf(scaled.unscaledValue()));
    }

    private static Optional<Object> toMicros(Bound bound, Entry entry, Timestamp type, int outwards)
    {
        if (bound.wrapper() != Wrapper.LONG && bound.wrapper() != Wrapper.TIMESTAMP_MICROS) {
            return Optional.empty();
        }
        long value = (long) bound.value();
        if (type.precision() == 3) {
            // The ordinal comes from the table's schema, so the file may still hold microseconds.
            return MILLIS_ORDINALS.contains(entry.typeOrdinal()) && DisputedUnit.isUsualAsMillis(value) ? Optional.of(LongMath.saturatedMultiply(value, MICROS_PER_MILLI)) : Optional.empty();
        }
        if (entry.typeOrdinal() == UNTYPED) {
            // Version 1 does not record the file's unit, and may cut the bounds of a log to milliseconds.
            return value > MAX_PLAUSIBLE_MILLIS ? Optional.of(LongMath.saturatedAdd(value, outwards * MICROS_PER_MILLI)) : Optional.empty();
        }
        return MICROS_ORDINALS.contains(entry.typeOrdinal()) ? Optional.of(value) : Optional.empty();
    }

    private static final class StatsDecoder
            implements EntryDecoder<ColumnStats>
    {
        private static final int INSTANCE_SIZE = instanceSize(ColumnStats.class);
        private static final int ENTRY_SIZE = instanceSize(Entry.class);
        private static final int BOUND_SIZE = instanceSize(Bound.class);
        private static final int LARGEST_NUMBER_SIZE = instanceSize(Int128.class);
        private static final List<Wrapper> WRAPPERS = ImmutableList.copyOf(Wrapper.values());
        private static final List<ScanColumn> FACTS = MetadataRecords.columns(
                "ColumnStatsMetadata",
                "isDeleted",
                "isTightBound",
                "valueCount",
                "nullCount",
                "valueType.typeOrdinal",
                "valueType.additionalInfo");
        private static final List<ScanColumn> COLUMNS = Streams.concat(FACTS.stream(), bounds("minValue"), bounds("maxValue")).collect(toImmutableList());

        private static Stream<ScanColumn> bounds(String field)
        {
            return IntStream.range(0, WRAPPERS.size()).mapToObj(branch -> MetadataRecords.column("ColumnStatsMetadata.%s.%s.value".formatted(field, AvroSchemas.memberName(branch))));
        }

        @Override
        public List<ScanColumn> columns()
        {
            return COLUMNS;
        }

        @Override
        public boolean accumulates()
        {
            return true;
        }

        @Override
        public @Nullable ColumnStats fold(@Nullable ColumnStats older, Page page, int position)
        {
            if (MetadataRecords.isTrue(page.getBlock(0), position)) {
                return null;
            }
            ColumnStats newer = new ColumnStats(ImmutableList.of(new Entry(
                    bound(page, FACTS.size(), position),
                    bound(page, FACTS.size() + WRAPPERS.size(), position),
                    count(page.getBlock(2), position),
                    count(page.getBlock(3), position),
                    page.getBlock(4).isNull(position) ? UNTYPED : INTEGER.getInt(page.getBlock(4), position),
                    MetadataRecords.text(page.getBlock(5), position))));
            return older == null || MetadataRecords.isTrue(page.getBlock(1), position) ? newer : older.plus(newer);
        }

        @Override
        public long retainedBytes(ColumnStats stats)
        {
            return INSTANCE_SIZE + estimatedSizeOf(stats.entries(), entry ->
                    ENTRY_SIZE + sizeOf(entry.minimum(), StatsDecoder::boundBytes) + sizeOf(entry.maximum(), StatsDecoder::boundBytes) + estimatedSizeOf(entry.typeInfo()));
        }

        private static long boundBytes(Bound bound)
        {
            return BOUND_SIZE + (bound.value() instanceof Slice bytes ? bytes.getRetainedSize() : LARGEST_NUMBER_SIZE);
        }

        private static long count(Block block, int position)
        {
            return block.isNull(position) ? -1 : BIGINT.getLong(block, position);
        }

        private static Optional<Bound> bound(Page page, int firstChannel, int position)
        {
            for (int branch = 0; branch < WRAPPERS.size(); branch++) {
                Block block = page.getBlock(firstChannel + branch);
                if (!block.isNull(position)) {
                    Object value = readNativeValue(trinoType(COLUMNS.get(firstChannel + branch).type()), block, position);
                    // Bytes are copied, so that the cache does not retain the whole page.
                    return Optional.of(new Bound(WRAPPERS.get(branch), value instanceof Slice bytes ? bytes.copy() : value));
                }
            }
            return Optional.empty();
        }
    }
}
