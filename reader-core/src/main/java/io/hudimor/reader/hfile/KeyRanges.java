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
package io.hudimor.reader.hfile;

import com.google.common.collect.ImmutableList;
import io.airlift.slice.Slice;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.List;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Half-open ranges of keys in unsigned byte order. Both the low and the high ends ascend.
 */
final class KeyRanges
{
    // This is the first byte of U+E000 in UTF-8.
    private static final int FIRST_AMBIGUOUS_BYTE = 0xEE;

    private final List<Bounds> ranges;

    private KeyRanges(List<Bounds> ranges)
    {
        this.ranges = ranges;
    }

    static KeyRanges of(ValueSet keys)
    {
        ImmutableList.Builder<Bounds> ranges = ImmutableList.builder();
        for (Range range : keys.getRanges().getOrderedRanges()) {
            ranges.add(new Bounds(
                    range.isLowUnbounded() ? new byte[0] : bound(range.getLowBoundedValue(), !range.isLowInclusive()),
                    range.isHighUnbounded() ? null : bound(range.getHighBoundedValue(), range.isHighInclusive())));
        }
        return new KeyRanges(ranges.build());
    }

    private static byte[] bound(Object value, boolean justAfter)
    {
        byte[] bytes = ((Slice) value).getBytes();
        return justAfter ? Arrays.copyOf(bytes, bytes.length + 1) : bytes;
    }

    /**
     * Returns the least key above all keys that start with the first {@code length} bytes of {@code key}, or null if there is none.
     */
    static byte @Nullable [] afterPrefix(byte[] key, int length)
    {
        for (int index = length - 1; index >= 0; index--) {
            if (key[index] != (byte) 0xFF) {
                byte[] after = Arrays.copyOf(key, index + 1);
                after[index]++;
                return after;
            }
        }
        return null;
    }

    /**
     * Hudi sorts keys as Java strings, which puts supplementary characters before U+E000..U+FFFF, where byte order puts them after.
     * Moving each bound outwards, past all such characters, gives ranges that are safe to seek by in either order.
     */
    KeyRanges widenedForSeeking()
    {
        return new KeyRanges(ranges.stream()
                .map(range -> new Bounds(widenLow(range.low), range.high == null ? null : widenHigh(range.high)))
                .collect(toImmutableList()));
    }

    private static byte[] widenLow(byte[] low)
    {
        int index = firstAmbiguous(low);
        if (index < 0) {
            return low;
        }
        byte[] widened = Arrays.copyOf(low, index + 1);
        widened[index] = (byte) FIRST_AMBIGUOUS_BYTE;
        return widened;
    }

    private static byte @Nullable [] widenHigh(byte[] high)
    {
        int index = firstAmbiguous(high);
        return index < 0 ? high : afterPrefix(high, index);
    }

    private static int firstAmbiguous(byte[] key)
    {
        for (int index = 0; index < key.length; index++) {
            if (Byte.toUnsignedInt(key[index]) >= FIRST_AMBIGUOUS_BYTE) {
                return index;
            }
        }
        return -1;
    }

    boolean isAll()
    {
        return ranges.size() == 1 && ranges.getFirst().low.length == 0 && ranges.getFirst().high == null;
    }

    /**
     * Returns the low end of the first range that does not lie wholly below the entry's key, or null if all ranges do.
     */
    byte @Nullable [] lowOfFirstEndingAfter(KeyedBlock block, int entry)
    {
        int from = 0;
        int to = ranges.size();
        while (from < to) {
            int middle = (from + to) >>> 1;
            byte[] high = ranges.get(middle).high;
            if (high != null && block.compareKey(entry, high) >= 0) {
                from = middle + 1;
            }
            else {
                to = middle;
            }
        }
        return from == ranges.size() ? null : ranges.get(from).low;
    }

    private static final class Bounds
    {
        private final byte[] low;
        private final byte @Nullable [] high;

        private Bounds(byte[] low, byte @Nullable [] high)
        {
            this.low = low;
            this.high = high;
        }
    }
}
