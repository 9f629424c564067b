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
package io.hudimor.reader.format.parquet;

import com.google.common.math.LongMath;
import io.airlift.slice.Slice;
import io.hudimor.reader.format.BatchReader;
import io.hudimor.reader.format.ColumnarFile;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.HudiType.Timestamp;
import io.hudimor.reader.schema.HybridCalendar;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.schema.ValueCorrection;
import io.trino.orc.RowGroup;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;

import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import java.util.regex.Pattern;

import static io.hudimor.reader.error.FileErrors.unsupported;
import static io.hudimor.reader.schema.HybridCalendar.END_OF_REBASING;
import static io.hudimor.reader.schema.HybridCalendar.FIRST_COMMON_DAY;
import static io.hudimor.reader.schema.HybridCalendar.FIRST_COMMON_SECOND;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_SECOND;
import static java.lang.Math.floorDiv;
import static java.lang.Math.floorMod;

/**
 * A Parquet file that Spark wrote in the {@link HybridCalendar}, with its old dates and timestamps rebased to Trino's calendar.
 */
final class LegacyCalendarFile
        implements ColumnarFile
{
    // Spark rebases by tables that were computed once. In these zones the JDK's rules have since departed from those of Spark 3.5.
    private static final Pattern REVISED_ZONES = Pattern.compile(
            "Africa/(Blantyre|Bujumbura|Gaborone|Harare|Kigali|Lubumbashi|Lusaka|Maputo|Windhoek)" +
                    "|America/(Asuncion|Chihuahua|Godthab|Matamoros|Nipigon|Nuuk|Ojinaga|Rainy_River|Scoresbysund|Thunder_Bay|Yellowknife)" +
                    "|Antarctica/(Casey|Vostok)|Asia/(Almaty|Amman|Choibalsan|Damascus|Manila|Qostanay)|Europe/(Uzhgorod|Zaporozhye)" +
                    "|CET|EET|MET|WET|CST6CDT|EST5EDT|MST7MDT|PST8PDT");

    private final ColumnarFile file;
    private final boolean rebasesDatesAndInt64;
    private final boolean rebasesInt96;
    private final Optional<HybridCalendar> calendar;

    /**
     * @param firstCommon the value from which on nothing is changed, and which no changed value reaches
     */
    private record Rebase(long firstCommon, LongUnaryOperator toGregorian) {}

    private LegacyCalendarFile(ColumnarFile file, boolean rebasesDatesAndInt64, boolean rebasesInt96)
    {
        this.file = file;
        this.rebasesDatesAndInt64 = rebasesDatesAndInt64;
        this.rebasesInt96 = rebasesInt96;
        this.calendar = file.metadata("org.apache.spark.timeZone").flatMap(zone -> parseZone(zone.toStringUtf8())).map(HybridCalendar::new);
    }

    /**
     * Returns any other file as it is.
     */
    static ColumnarFile rebaseIfNeeded(ColumnarFile file)
    {
        boolean datesAndInt64 = isLegacy(file, "3.0.0", "org.apache.spark.legacyDateTime");
        boolean int96 = isLegacy(file, "3.1.0", "org.apache.spark.legacyINT96");
        return datesAndInt64 || int96 ? new LegacyCalendarFile(file, datesAndInt64, int96) : file;
    }

    private static boolean isLegacy(ColumnarFile file, String firstGregorianVersion, String marker)
    {
        return file.metadata("org.apache.spark.version")
                .filter(version -> version.toStringUtf8().compareTo(firstGregorianVersion) < 0 || file.metadata(marker).isPresent())
                .isPresent();
    }

    private static Optional<ZoneId> parseZone(String name)
    {
        try {
            return Optional.of(ZoneId.of(name, ZoneId.SHORT_IDS)).filter(zone -> !REVISED_ZONES.matcher(zone.getId()).matches());
        }
        catch (DateTimeException _) {
            return Optional.empty();
        }
    }

    @Override
    public BatchReader read(List<Field> fields, List<RowGroup> rowGroups, TupleDomain<ScanColumn> predicate)
    {
        ValueCorrection correction = type -> rebase(type).map(Rebase::toGregorian);
        return file.read(fields, rowGroups, predicate.filter(this::holdsAsStored)).mapping(correction.of(fields)::apply);
    }

    private boolean holdsAsStored(ScanColumn column, Domain domain)
    {
        return domain.getValues().isNone() || rebase(column.type())
                .map(rebase -> !domain.getValues().getRanges().getSpan().overlaps(Range.lessThan(domain.getType(), rebase.firstCommon())))
                .orElse(true);
    }

    @Override
    public Optional<Bounds> bounds(RowGroup rowGroup, ScanColumn column)
    {
        return file.bounds(rowGroup, column).filter(bounds -> rebase(column.type()).map(rebase -> bounds.minimum() >= rebase.firstCommon()).orElse(true));
    }

    @Override
    public Optional<ValueCounts> counts(RowGroup rowGroup, ScanColumn column)
    {
        return file.counts(rowGroup, column);
    }

    private Optional<Rebase> rebase(HudiType type)
    {
        if (type == Scalar.DATE && rebasesDatesAndInt64) {
            return Optional.of(new Rebase(FIRST_COMMON_DAY, HybridCalendar::toGregorianDay));
        }
        if (type == Scalar.CALENDAR_TIMESTAMP && rebasesInt96) {
            return Optional.of(rebaseTimestamps(MICROSECONDS_PER_SECOND));
        }
        // Spark never rebases a timestamp without a zone.
        if (type instanceof Timestamp timestamp && timestamp.zone() != Timestamp.Zone.LOCAL && rebasesDatesAndInt64) {
            return Optional.of(rebaseTimestamps(LongMath.pow(10, timestamp.precision())));
        }
        return Optional.empty();
    }

    private Rebase rebaseTimestamps(long unitsPerSecond)
    {
        return new Rebase(FIRST_COMMON_SECOND * unitsPerSecond, value -> {
            long second = floorDiv(value, unitsPerSecond);
            if (second >= END_OF_REBASING) {
                return value;
            }
            HybridCalendar known = calendar.orElseThrow(() -> unsupported(name(), "Spark's legacy calendar for a timestamp before 1900, in a time zone that it does not name or whose rules have been revised"));
            return known.toGregorianSecond(second) * unitsPerSecond + floorMod(value, unitsPerSecond);
        });
    }

    @Override
    public String name()
    {
        return file.name();
    }

    @Override
    public long length()
    {
        return file.length();
    }

    @Override
    public HudiType.Struct type()
    {
        return file.type();
    }

    @Override
    public List<RowGroup> rowGroups()
    {
        return file.rowGroups();
    }

    @Override
    public Optional<Slice> metadata(String key)
    {
        return file.metadata(key);
    }

    @Override
    public boolean provesMicroseconds(List<String> path)
    {
        return file.provesMicroseconds(path);
    }

    @Override
    public long retainedBytes()
    {
        return file.retainedBytes();
    }
}
