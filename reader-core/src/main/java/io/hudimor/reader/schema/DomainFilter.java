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
package io.hudimor.reader.schema;

import com.google.common.collect.ImmutableList;
import io.airlift.slice.Slice;
import io.trino.spi.block.Block;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;

import java.util.List;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Objects.requireNonNull;

/**
 * Tests the values of a block against a domain. Whole numbers and texts, which keys are made of, are not boxed.
 */
public final class DomainFilter
{
    private final Domain domain;
    private final boolean wholeNumbers;
    private final boolean texts;
    private final List<Range> ranges;
    private final long[] lows;
    private final long[] highs;

    public DomainFilter(Domain domain)
    {
        this.domain = requireNonNull(domain, "domain is null");
        this.wholeNumbers = domain.getType().equals(BIGINT) || domain.getType().equals(INTEGER);
        this.texts = domain.getType().equals(VARCHAR);
        this.ranges = wholeNumbers || texts ? ImmutableList.copyOf(domain.getValues().getRanges().getOrderedRanges()) : ImmutableList.of();
        this.lows = wholeNumbers ? ranges.stream().mapToLong(range -> range.isLowUnbounded() ? Long.MIN_VALUE : (long) range.getLowBoundedValue()).toArray() : new long[0];
        this.highs = wholeNumbers ? ranges.stream().mapToLong(range -> range.isHighUnbounded() ? Long.MAX_VALUE : (long) range.getHighBoundedValue()).toArray() : new long[0];
    }

    public boolean matches(Block block, int position)
    {
        if (block.isNull(position)) {
            return domain.isNullAllowed();
        }
        if (!wholeNumbers && !texts) {
            return domain.includesNullableValue(readNativeValue(domain.getType(), block, position));
        }
        ValueBlock values = block.getUnderlyingValueBlock();
        int index = block.getUnderlyingValuePosition(position);
        int low = 0;
        int high = ranges.size() - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            int side = texts ? side((VariableWidthBlock) values, index, ranges.get(middle)) : side(number(values, index), middle);
            if (side == 0) {
                return true;
            }
            if (side < 0) {
                high = middle - 1;
            }
            else {
                low = middle + 1;
            }
        }
        return false;
    }

    private static long number(ValueBlock values, int index)
    {
        return values instanceof LongArrayBlock longs ? longs.getLong(index) : ((IntArrayBlock) values).getInt(index);
    }

    /**
     * Returns a negative number if the value is below a range, 0 if it is inside, and a positive number if it is above.
     */
    private int side(long value, int index)
    {
        if (value < lows[index]) {
            return -1;
        }
        if (value > highs[index]) {
            return 1;
        }
        Range range = ranges.get(index);
        return side(range, range.isLowUnbounded() || value > lows[index] ? 1 : 0, range.isHighUnbounded() || value < highs[index] ? -1 : 0);
    }

    private static int side(VariableWidthBlock block, int position, Range range)
    {
        int toLow = range.isLowUnbounded() ? 1 : compare(block, position, (Slice) range.getLowBoundedValue());
        if (toLow < 0 || range.isSingleValue()) {
            return toLow;
        }
        return side(range, toLow, range.isHighUnbounded() ? -1 : compare(block, position, (Slice) range.getHighBoundedValue()));
    }

    private static int side(Range range, int toLow, int toHigh)
    {
        if (toLow == 0 && !range.isLowInclusive()) {
            return -1;
        }
        return toHigh > 0 || (toHigh == 0 && !range.isHighInclusive()) ? 1 : 0;
    }

    private static int compare(VariableWidthBlock block, int position, Slice bound)
    {
        return block.getRawSlice().compareTo(block.getRawSliceOffset(position), block.getSliceLength(position), bound, 0, bound.length());
    }
}
