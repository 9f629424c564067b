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
package io.hudimor.reader.scan;

import io.hudimor.reader.schema.HudiType.Timestamp;
import io.hudimor.reader.schema.ScanColumn;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.LongTimestampWithTimeZone;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.Type;

import java.util.List;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.schema.TrinoTypes.trinoType;
import static io.trino.spi.type.DateTimeEncoding.unpackMillisUtc;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_MILLISECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MICROSECOND;

/**
 * Turns conditions on a {@code timestamp with time zone} into those on the same time in UTC, which is what files, statistics and folders hold.
 */
final class ZonedTimestamps
{
    private ZonedTimestamps() {}

    static TupleDomain<ScanColumn> toStored(TupleDomain<ScanColumn> predicate)
    {
        return predicate
                .transformDomains((column, domain) -> isZoned(column) ? inUtc(domain, trinoType(toStored(column).type())) : domain)
                .transformKeys(ZonedTimestamps::toStored);
    }

    static ScanColumn toStored(ScanColumn column)
    {
        return isZoned(column) ? new ScanColumn(column.path(), new Timestamp(((Timestamp) column.type()).precision(), Timestamp.Zone.UTC)) : column;
    }

    private static boolean isZoned(ScanColumn column)
    {
        return column.type() instanceof Timestamp timestamp && timestamp.zone() == Timestamp.Zone.SHOWN_UTC && timestamp.precision() <= TimestampType.MAX_SHORT_PRECISION;
    }

    private static Domain inUtc(Domain domain, Type type)
    {
        List<Range> ranges = domain.getValues().getRanges().getOrderedRanges().stream()
                .map(range -> Range.range(
                        type,
                        range.isLowUnbounded() ? Long.MIN_VALUE : micros(range.getLowBoundedValue()),
                        range.isLowUnbounded() || range.isLowInclusive(),
                        range.isHighUnbounded() ? Long.MAX_VALUE : micros(range.getHighBoundedValue()),
                        range.isHighUnbounded() || range.isHighInclusive()))
                .collect(toImmutableList());
        return Domain.create(ValueSet.copyOfRanges(type, ranges), domain.isNullAllowed());
    }

    private static long micros(Object value)
    {
        if (value instanceof LongTimestampWithTimeZone time) {
            return time.getEpochMillis() * MICROSECONDS_PER_MILLISECOND + time.getPicosOfMilli() / PICOSECONDS_PER_MICROSECOND;
        }
        return unpackMillisUtc((long) value) * MICROSECONDS_PER_MILLISECOND;
    }
}
