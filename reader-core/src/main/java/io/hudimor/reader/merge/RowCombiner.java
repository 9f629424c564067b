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
package io.hudimor.reader.merge;

import com.google.common.collect.ImmutableList;
import io.hudimor.reader.format.RowBatch;
import io.hudimor.reader.merge.MergeRule.Fill;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.MetaColumns;
import io.hudimor.reader.schema.TrinoTypes;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

import static com.google.common.base.Verify.verify;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.slice.SizeOf.sizeOf;
import static java.lang.Math.min;
import static java.util.Objects.requireNonNull;

/**
 * Builds combined rows. It must be offered all their base rows and all their log records, each in ascending order,
 * before the first page is taken.
 */
public final class RowCombiner
        implements AutoCloseable
{
    private static final int PAGE_ROWS = 2048;

    private final Combinations combinations;
    private final MergeRule rule;
    private final List<Field> fields;
    private final List<ColumnFill> fills;
    private final SpillStore spill;
    private final CombinationSources rows;
    private final Arrivals baseRows;
    private final Arrivals logRecords;
    // For each source that is a partial record, this says which fields it has.
    private final @Nullable BitSet[] partialFields;

    private CombinationSources.@Nullable Loaded range;
    private int nextCombination;

    /**
     * The versions of some keys. Those of one key lie next to one another: the base row, and then the log records in their order.
     *
     * @param starts the position of each key's first version, and then the number of all
     * @param sources for each position, the number of the log record, or a negative number for the base row
     */
    public record Versions(Page page, int[] starts, int[] sources)
    {
        public int keyCount()
        {
            return starts.length - 1;
        }
    }

    /**
     * @param fields whole top-level columns, if the rule fills by value
     */
    public RowCombiner(Combinations combinations, MergeRule rule, List<Field> fields, long budgetBytes, SpillStore spill)
    {
        this.combinations = requireNonNull(combinations, "combinations is null");
        this.rule = requireNonNull(rule, "rule is null");
        this.fields = ImmutableList.copyOf(fields);
        this.fills = fields.stream().map(field -> ColumnFill.of(rule, field)).collect(toImmutableList());
        this.spill = requireNonNull(spill, "spill is null");
        this.rows = new CombinationSources(combinations, fields.stream().map(field -> TrinoTypes.trinoType(field.type())).collect(toImmutableList()), budgetBytes, spill);
        this.baseRows = new Arrivals(combinations, true);
        this.logRecords = new Arrivals(combinations, false);
        this.partialFields = new BitSet[combinations.start(combinations.size())];
    }

    /**
     * Returns the base rows that are sources of combined rows. The caller must not change the set.
     */
    public BitSet neededBaseRows()
    {
        return baseRows.needed;
    }

    /**
     * Returns the log records that are sources of combined rows. The caller must not change the set.
     */
    public BitSet neededLogRecords()
    {
        return logRecords.needed;
    }

    public void offerBaseRows(RowBatch batch)
    {
        offer(baseRows, batch, 0, null);
    }

    /**
     * @param firstRecord the number of the first record of the batch's block
     * @param present the fields that the block has, if it is partial
     */
    public void offerLogRecords(RowBatch batch, int firstRecord, @Nullable BitSet present)
    {
        offer(logRecords, batch, firstRecord, present);
    }

    private void offer(Arrivals arrivals, RowBatch batch, int shift, @Nullable BitSet present)
    {
        int[] positions = batch.positionsWhere(arrivals.needed, shift, true);
        if (positions.length == 0) {
            return;
        }
        int[] entries = new int[positions.length];
        for (int index = 0; index < positions.length; index++) {
            entries[index] = arrivals.nextEntry(shift + batch.row(positions[index]));
            partialFields[entries[index]] = present;
        }
        rows.add(batch.page().getPage(), positions, entries);
    }

    /**
     * Returns the next combined rows, or null at the end.
     */
    public @Nullable Page nextPage()
    {
        if (rule.fill() == Fill.HISTORY) {
            Versions versions = nextVersions();
            return versions == null ? null : versions.page();
        }
        CombinationSources.Loaded loaded = currentRange();
        if (loaded == null) {
            return null;
        }
        int first = nextCombination;
        nextCombination = min(loaded.endCombination(), first + PAGE_ROWS);
        Block[] blocks = new Block[fields.size()];
        for (int channel = 0; channel < blocks.length; channel++) {
            boolean fromLatest = rule.fill() == Fill.NULLS_UNDER_LATEST_META && MetaColumns.LEADING.contains(fields.get(channel).name());
            int[] positions = new int[nextCombination - first];
            for (int index = 0; index < positions.length; index++) {
                positions[index] = position(loaded, fromLatest ? latestEntry(first + index) : supplyingEntry(loaded, first + index, channel));
            }
            blocks[channel] = loaded.page().getBlock(channel).copyPositions(positions, 0, positions.length);
        }
        return new Page(nextCombination - first, blocks);
    }

    private int supplyingEntry(CombinationSources.Loaded loaded, int combination, int channel)
    {
        int last = combinations.start(combination + 1) - 1;
        for (int entry = combinations.start(combination); entry < last; entry++) {
            BitSet present = partialFields[entry];
            if (present != null ? present.get(channel) : !fills.get(channel).isPlaceholder(loaded.page().getBlock(channel), position(loaded, entry))) {
                return entry;
            }
        }
        return last;
    }

    private int latestEntry(int combination)
    {
        int latest = combinations.start(combination);
        for (int entry = latest + 1; entry < combinations.start(combination + 1); entry++) {
            latest = combinations.source(entry) > combinations.source(latest) ? entry : latest;
        }
        return latest;
    }

    /**
     * Returns the sources of the next rows as they are, or null at the end.
     */
    public @Nullable Versions nextVersions()
    {
        CombinationSources.Loaded loaded = currentRange();
        if (loaded == null) {
            return null;
        }
        int first = nextCombination;
        nextCombination = min(loaded.endCombination(), first + PAGE_ROWS);
        IntArrayList positions = new IntArrayList();
        IntArrayList sources = new IntArrayList();
        int[] starts = new int[nextCombination - first + 1];
        for (int combination = first; combination < nextCombination; combination++) {
            for (int entry = combinations.start(combination + 1) - 1; entry >= combinations.start(combination); entry--) {
                positions.add(position(loaded, entry));
                sources.add(combinations.source(entry));
            }
            starts[combination - first + 1] = positions.size();
        }
        return new Versions(loaded.page().copyPositions(positions.elements(), 0, positions.size()), starts, sources.toIntArray());
    }

    private CombinationSources.@Nullable Loaded currentRange()
    {
        if (range == null || nextCombination == range.endCombination()) {
            range = rows.nextRange();
        }
        return range;
    }

    private int position(CombinationSources.Loaded loaded, int entry)
    {
        return loaded.positions()[entry - combinations.start(loaded.firstCombination())];
    }

    public long retainedBytes()
    {
        long loadedBytes = range == null ? 0 : range.page().getRetainedSizeInBytes() + sizeOf(range.positions());
        return combinations.retainedBytes() + rows.retainedBytes() + baseRows.retainedBytes() + logRecords.retainedBytes() + sizeOf(partialFields) + loadedBytes;
    }

    @Override
    public void close()
    {
        spill.close();
    }

    /**
     * The sources of one side, in the order in which they will be offered.
     */
    private static final class Arrivals
    {
        private final BitSet needed = new BitSet();
        private final long[] rowsAndEntries;
        private int next;

        Arrivals(Combinations combinations, boolean base)
        {
            rowsAndEntries = IntStream.range(0, combinations.start(combinations.size()))
                    .filter(entry -> (combinations.source(entry) < 0) == base)
                    .mapToLong(entry -> ((long) (base ? ~combinations.source(entry) : combinations.source(entry)) << Integer.SIZE) | entry)
                    .toArray();
            Arrays.sort(rowsAndEntries);
            for (long rowAndEntry : rowsAndEntries) {
                needed.set((int) (rowAndEntry >>> Integer.SIZE));
            }
        }

        int nextEntry(int row)
        {
            long rowAndEntry = rowsAndEntries[next];
            next++;
            verify(rowAndEntry >>> Integer.SIZE == row, "A source of a combined row was passed over");
            return (int) rowAndEntry;
        }

        long retainedBytes()
        {
            return sizeOf(rowsAndEntries) + needed.size() / Byte.SIZE;
        }
    }
}
