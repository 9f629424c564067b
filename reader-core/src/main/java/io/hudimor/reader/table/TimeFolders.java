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
package io.hudimor.reader.table;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.primitives.Ints;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.table.TimePattern.Period;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.Type;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static io.hudimor.reader.schema.TrinoTypes.trinoType;
import static java.lang.Math.ceilDiv;
import static java.lang.Math.min;

/**
 * The range of a column's values that each folder of a timestamp key generator stands for. Writers often store neither the pattern, the zone nor the unit,
 * so each possible reading is tried on a sample of stored values, and the narrowest one that fits is taken. Thread-safe.
 */
public final class TimeFolders
{
    private static final Duration WIDEST_OFFSET = Duration.ofHours(14);
    // This covers daylight saving time, and zones that are a part of an hour away.
    private static final Duration NEAR_OFFSET = Duration.ofHours(2);
    private static final List<ChronoUnit> NUMBER_UNITS = ImmutableList.of(ChronoUnit.MICROS, ChronoUnit.MILLIS, ChronoUnit.SECONDS, ChronoUnit.DAYS);
    private static final Pattern CERTAIN_ZONE = Pattern.compile("UTC|GMT([+-]\\d\\d?(:?\\d\\d)?)?|\\w+/.+");
    private static final int NOON = 12;
    // Calendars and zones disagree about earlier times.
    private static final int FIRST_YEAR = 1900;
    private static final int LAST_YEAR = 9999;
    // Around 1970 all units fit a sample, and the generator files nulls there.
    private static final int FIRST_TELLING_YEAR = 1972;

    private final PartitionScheme scheme;
    private final ScanColumn column;
    private final Naming naming;
    private final Fit fit;
    private final long microsPerUnit;

    /**
     * The lowest and the highest of some values that rows of one partition store.
     */
    public record Sample(String partition, long lowest, long highest) {}

    /**
     * @param pattern is absent for the days since the epoch, by which Flink's append mode names the folders of a date
     */
    private record Naming(Optional<TimePattern> pattern, boolean isInferred, ZoneId zone) {}

    private enum Fit
    {
        EXACT,
        /**
         * The sample lies in the very hour that its folder names, so the zone is UTC or near it.
         */
        SAME_HOUR,
        /**
         * The sample is the very date that its folder names, so the writer's zone moves no date. A month's folder cannot show that.
         */
        SAME_DAY,
        ANY_ZONE,
    }

    private TimeFolders(PartitionScheme scheme, ScanColumn column, Naming naming, Fit fit, ChronoUnit unit)
    {
        this.scheme = scheme;
        this.column = column;
        this.naming = naming;
        this.fit = fit;
        this.microsPerUnit = TimeUnit.MICROSECONDS.convert(unit.getDuration());
    }

    /**
     * Returns whether a column is one that folders may be derived from in this way.
     */
    public static boolean mayBound(PartitionScheme scheme, ScanColumn column)
    {
        return scheme.isPartitionColumn(column) && !scheme.isSpelledByFolders(column) && !units(column.type()).isEmpty();
    }

    /**
     * Returns the narrowest reading that fits all the samples, or empty if none does or if the samples prove nothing.
     */
    public static Optional<TimeFolders> fitting(TableProperties properties, PartitionScheme scheme, ScanColumn column, List<Sample> samples)
    {
        // A user's own generator can name a folder after anything, such as the first day of a week.
        if (properties.recordedKeyGenerator().equals(Optional.of(KeyGenerator.UNKNOWN))) {
            return Optional.empty();
        }
        return samples.stream()
                .flatMap(sample -> readings(properties, scheme, column, sample.partition()))
                .filter(reading -> samples.stream().allMatch(reading::fits) && samples.stream().anyMatch(reading::isProvenBy))
                .findFirst();
    }

    public ScanColumn column()
    {
        return column;
    }

    int levels()
    {
        return naming.pattern().map(TimePattern::levels).orElse(1);
    }

    Domain valuesIn(String partition)
    {
        List<String> name = text(scheme.levelsOf(column, partition));
        if (name.equals(ImmutableList.of(FolderSpellings.DEFAULT_PARTITION))) {
            return Domain.onlyNull(trinoType(column.type()));
        }
        return name.size() == levels() ? values(name) : Domain.all(trinoType(column.type()));
    }

    Domain valuesBelow(String folder)
    {
        List<String> name = text(scheme.levelsFrom(column, folder));
        return values(name.subList(0, min(name.size(), levels())));
    }

    private static Stream<TimeFolders> readings(TableProperties properties, PartitionScheme scheme, ScanColumn column, String partition)
    {
        Optional<String> stored = setting(properties, "output.dateformat");
        Optional<ZoneId> zone = setting(properties, "timezone").or(() -> setting(properties, "output.timezone"))
                .filter(CERTAIN_ZONE.asMatchPredicate())
                .map(name -> TimeZone.getTimeZone(name).toZoneId());
        List<Naming> namings = new ArrayList<>();
        if (stored.isPresent()) {
            namings.add(new Naming(stored.map(TimePattern::new), false, zone.orElse(ZoneOffset.UTC)));
        }
        else {
            TimePattern.inferredFrom(String.join("/", text(column, scheme.levelsOf(column, partition))))
                    .ifPresent(pattern -> namings.add(new Naming(Optional.of(pattern), true, ZoneOffset.UTC)));
        }
        boolean isDate = column.type() == Scalar.DATE;
        if (isDate) {
            namings.add(new Naming(Optional.empty(), true, ZoneOffset.UTC));
        }
        Fit bySample = isDate ? Fit.SAME_DAY : Fit.SAME_HOUR;
        Fit narrowest = stored.isPresent() && zone.isPresent() ? Fit.EXACT : bySample;
        List<TimeFolders> readings = new ArrayList<>();
        for (Fit fit : ImmutableList.of(narrowest, Fit.ANY_ZONE)) {
            namings.forEach(naming -> units(column.type()).forEach(unit -> readings.add(new TimeFolders(scheme, column, naming, fit, unit))));
        }
        return readings.stream();
    }

    private static Optional<String> setting(TableProperties properties, String name)
    {
        return properties.get("hoodie.keygen.timebased." + name).or(() -> properties.get("hoodie.deltastreamer.keygen.timebased." + name));
    }

    private static List<ChronoUnit> units(HudiType type)
    {
        return switch (type) {
            case Scalar.DATE -> ImmutableList.of(ChronoUnit.DAYS);
            case Scalar.LONG -> NUMBER_UNITS;
            case HudiType.Timestamp timestamp when timestamp.precision() <= TimestampType.MAX_SHORT_PRECISION -> ImmutableList.of(ChronoUnit.MICROS);
            default -> ImmutableList.of();
        };
    }

    private boolean fits(Sample sample)
    {
        Domain values = valuesIn(sample.partition());
        return values.includesNullableValue(sample.lowest()) && values.includesNullableValue(sample.highest());
    }

    private boolean isProvenBy(Sample sample)
    {
        List<String> name = text(scheme.levelsOf(column, sample.partition()));
        Period period = name.size() == levels() ? parse(name).orElse(null) : null;
        if (period == null || period.start().getYear() < FIRST_TELLING_YEAR) {
            return false;
        }
        return switch (fit) {
            case EXACT, ANY_ZONE -> true;
            case SAME_DAY -> period.length().compareTo(ChronoUnit.DAYS) <= 0;
            case SAME_HOUR -> {
                Domain hour = values(period, Duration.ZERO, Duration.ZERO);
                yield period.length() == ChronoUnit.HOURS && hour.includesNullableValue(sample.lowest()) && hour.includesNullableValue(sample.highest());
            }
        };
    }

    private Domain values(List<String> name)
    {
        Period period = parse(name).orElse(null);
        if (period == null) {
            return Domain.all(trinoType(column.type()));
        }
        Duration margin = switch (fit) {
            case EXACT, SAME_DAY -> Duration.ZERO;
            case SAME_HOUR -> NEAR_OFFSET;
            case ANY_ZONE -> WIDEST_OFFSET;
        };
        int hour = period.start().getHour();
        if (naming.isInferred() && hour >= 1 && hour <= NOON) {
            // The pattern may have hh, the hour of a twelve-hour clock, as Hudi's own examples do. At UTC+12, that clock also shows the hour of UTC.
            return values(new Period(period.start().truncatedTo(ChronoUnit.DAYS), ChronoUnit.DAYS), fit == Fit.SAME_HOUR ? WIDEST_OFFSET : margin, margin);
        }
        return values(period, margin, margin);
    }

    /**
     * A null is always allowed, as it lies in no range of time and an update can leave it in any folder.
     */
    private Domain values(Period period, Duration marginBefore, Duration marginAfter)
    {
        ZoneId zone = fit == Fit.EXACT ? naming.zone() : ZoneOffset.UTC;
        Instant start = period.start().atZone(zone).withEarlierOffsetAtOverlap().toInstant().minus(marginBefore);
        Instant end = period.end().atZone(zone).withLaterOffsetAtOverlap().toInstant().plus(marginAfter);
        long low = ceilDiv(ChronoUnit.MICROS.between(Instant.EPOCH, start), microsPerUnit);
        long high = ceilDiv(ChronoUnit.MICROS.between(Instant.EPOCH, end), microsPerUnit);
        Type type = trinoType(column.type());
        return low < high ? Domain.create(ValueSet.ofRanges(Range.range(type, low, true, high, false)), true) : Domain.onlyNull(type);
    }

    private Optional<Period> parse(List<String> name)
    {
        if (name.isEmpty()) {
            return Optional.empty();
        }
        Optional<Period> period = naming.pattern().isPresent()
                ? naming.pattern().get().parse(name)
                : Optional.ofNullable(Ints.tryParse(name.getFirst())).map(day -> new Period(LocalDate.ofEpochDay(day).atStartOfDay(), ChronoUnit.DAYS));
        return period.filter(found -> found.start().getYear() >= FIRST_YEAR && found.start().getYear() <= LAST_YEAR);
    }

    private List<String> text(List<String> levels)
    {
        return text(column, levels);
    }

    /**
     * Returns the levels as the pattern printed them, without Hive style and escapes.
     */
    private static List<String> text(ScanColumn column, List<String> levels)
    {
        String name = FolderSpellings.unescape(FolderSpellings.withoutField(column.dottedPath(), String.join("/", levels)));
        return Splitter.on('/').omitEmptyStrings().splitToList(name);
    }
}
