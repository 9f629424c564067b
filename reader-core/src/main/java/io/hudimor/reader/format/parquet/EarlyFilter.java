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

import io.hudimor.reader.format.RowBatch;
import io.hudimor.reader.schema.DomainFilter;
import io.trino.spi.block.Block;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.type.DateType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Type;
import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.Optional;

import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.lang.Math.max;
import static java.lang.Math.min;

/**
 * Drops rows that fail a condition before the other columns are decoded. The engine tests the remaining rows again, so the filter may keep too many,
 * and it rests while it drops few.
 */
final class EarlyFilter
{
    private static final int RESTING_BATCHES = 15;

    private final int channel;
    private final Domain domain;
    private final long lowest;
    private final long highest;
    private @Nullable Block dictionary;
    private byte[] dictionaryMatches = {};
    private int batchesToRest;

    private EarlyFilter(int channel, Domain domain, long lowest, long highest)
    {
        this.channel = channel;
        this.domain = domain;
        this.lowest = lowest;
        this.highest = highest;
    }

    /**
     * Returns empty for a condition that cannot be tested cheaply.
     */
    static Optional<EarlyFilter> of(int channel, Domain domain)
    {
        Type type = domain.getType();
        if (domain.isNullAllowed() || domain.getValues().isAll() || domain.getValues().isNone()) {
            return Optional.empty();
        }
        if (type.equals(VARCHAR)) {
            return Optional.of(new EarlyFilter(channel, domain, 0, 0));
        }
        if (!(type.equals(BIGINT) || type.equals(INTEGER) || type.equals(DateType.DATE) || (type instanceof DecimalType decimal && decimal.isShort()))) {
            return Optional.empty();
        }
        // Numbers are tested against the span of the domain, with its bounds included.
        Range span = domain.getValues().getRanges().getSpan();
        return Optional.of(new EarlyFilter(channel, domain, (long) span.getLowValue().orElse(Long.MIN_VALUE), (long) span.getHighValue().orElse(Long.MAX_VALUE)));
    }

    void apply(RowBatch batch)
    {
        if (batch.size() == 0 || batchesToRest-- > 0) {
            return;
        }
        int[] positions = new int[batch.size()];
        int count = switch (batch.page().getBlock(channel)) {
            case LongArrayBlock longs -> matchLongs(longs.getRawValues(), longs.getRawValuesOffset(), positions);
            case IntArrayBlock ints -> matchInts(ints.getRawValues(), ints.getRawValuesOffset(), positions);
            case DictionaryBlock texts -> matchIds(texts, positions);
            default -> positions.length;
        };
        boolean isSelective = count <= positions.length / 2;
        batchesToRest = isSelective ? 0 : RESTING_BATCHES;
        if (isSelective) {
            batch.retain(Arrays.copyOf(positions, count));
        }
    }

    private int matchLongs(long[] values, int offset, int[] positions)
    {
        // One unsigned comparison tests both bounds, without a branch to mispredict.
        long width = highest - lowest + Long.MIN_VALUE;
        int count = 0;
        for (int position = 0; position < positions.length; position++) {
            positions[count] = position;
            count += values[offset + position] - lowest + Long.MIN_VALUE <= width ? 1 : 0;
        }
        return count;
    }

    private int matchInts(int[] values, int offset, int[] positions)
    {
        long low = max(lowest, Integer.MIN_VALUE);
        long high = min(highest, Integer.MAX_VALUE);
        int count = 0;
        for (int position = 0; position < positions.length; position++) {
            long value = values[offset + position];
            positions[count] = position;
            count += (int) (~((value - low) | (high - value)) >>> 63);
        }
        return count;
    }

    private int matchIds(DictionaryBlock block, int[] positions)
    {
        if (block.getDictionary() != dictionary) {
            Block entries = block.getDictionary();
            DomainFilter filter = new DomainFilter(domain);
            dictionaryMatches = new byte[entries.getPositionCount()];
            for (int entry = 0; entry < dictionaryMatches.length; entry++) {
                dictionaryMatches[entry] = (byte) (filter.matches(entries, entry) ? 1 : 0);
            }
            dictionary = entries;
        }
        int[] ids = block.getRawIds();
        int count = 0;
        for (int position = 0; position < positions.length; position++) {
            positions[count] = position;
            count += dictionaryMatches[ids[block.getRawIdsOffset() + position]];
        }
        return count;
    }
}
