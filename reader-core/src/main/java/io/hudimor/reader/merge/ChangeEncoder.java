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
import com.google.common.collect.Iterables;
import io.hudimor.reader.format.ColumnarFile.Bounds;
import io.hudimor.reader.format.RowBatch;
import io.hudimor.reader.log.DeleteEntries;
import io.hudimor.reader.merge.MergeRule.Deletes;
import io.hudimor.reader.merge.MergeRule.Fill;
import io.hudimor.reader.merge.MergeRule.Precedence;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.schema.TrinoTypes;
import io.hudimor.reader.table.TableProperties;
import io.trino.spi.block.Block;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.connector.SourcePage;
import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.schema.MetaColumns.RECORD_KEY_COLUMN;
import static java.lang.Math.min;
import static java.util.Objects.requireNonNull;

/**
 * Says which columns a merge needs, and reduces rows of those columns to {@link Changes}. It serves one merge, whose log
 * records it must be given in order. A page's first channels are the columns that were asked for here.
 */
public final class ChangeEncoder
{
    private final MergeRule rule;
    // Absent when rows are matched by position
    private final Optional<KeyEncoder> keys;
    private final List<ScanColumn> keyColumns;
    private final List<ScanColumn> orderingColumns;
    private final OrderingEncoder orderings;
    private final DeleteMarkers markers;

    private boolean fillsByValue;
    private long lowestOrdering = Long.MAX_VALUE;

    public ChangeEncoder(String table, TableProperties properties, HudiType.Struct schema, MergeRule rule, boolean byPosition)
    {
        this.rule = requireNonNull(rule, "rule is null");
        this.keys = byPosition ? Optional.empty() : Optional.of(new KeyEncoder(table, properties, schema));
        this.keyColumns = keys.map(KeyEncoder::columns).orElse(ImmutableList.of());
        // Writers can name an ordering field that the table lacks, and then all rows tie
        this.orderingColumns = rule.orderingFields().stream().flatMap(field -> schema.column(field).stream()).collect(toImmutableList());
        this.orderings = new OrderingEncoder(table, orderingColumns, rule.precedence() == Precedence.HIGHEST_BINLOG_POSITION);
        this.markers = new DeleteMarkers(table, rule, schema);
        this.fillsByValue = rule.fill() != Fill.NONE;
    }

    public List<ScanColumn> orderingColumns()
    {
        return orderingColumns;
    }

    public List<ScanColumn> baseColumns()
    {
        return ImmutableList.copyOf(Iterables.concat(keyColumns, orderingColumns));
    }

    public List<ScanColumn> recordColumns()
    {
        return ImmutableList.copyOf(Iterables.concat(keyColumns, orderingColumns, markers.columns()));
    }

    public List<ScanColumn> deleteFileColumns()
    {
        return ImmutableList.<ScanColumn>builder().add(RECORD_KEY_COLUMN).addAll(orderingColumns).build();
    }

    /**
     * From the first partial block on, Hudi fills columns by their presence alone.
     */
    public void startPartialBlocks()
    {
        fillsByValue = false;
    }

    /**
     * @param positions the base row of each record, when matching by position
     */
    public Changes ofRecords(String file, SourcePage page, int[] numbers, long @Nullable [] positions, boolean partial)
    {
        int count = page.getPositionCount();
        int[] flags = flags(count, (partial ? Flags.PARTIAL : 0) | (fillsByValue ? Flags.FILLS : 0));
        Values keyValues = positions != null ? Values.ofNumbers(positions) : keys.orElseThrow().ofRows(file, blocks(page, 0, keyColumns.size()));
        Values orderingValues = orderings.encode(blocks(page, keyColumns.size(), orderingColumns.size()), count, flags);
        markers.flag(blocks(page, keyColumns.size() + orderingColumns.size(), markers.columns().size()), flags);
        return logged(new Changes(count, numbers, flags, keyValues, orderingValues));
    }

    public Changes ofDeleteEntries(String file, DeleteEntries entries, long @Nullable [] positions)
    {
        int count = entries.count();
        int[] flags = flags(count, deleteEntryFlags());
        List<Block> values = orderingColumns.isEmpty() || ignoresEntryValues() ? nulls(count) : DeleteOrderings.convert(entries, orderingColumns, flags);
        return logged(new Changes(count, new int[count], flags, deletedKeys(file, entries.keys(), positions), orderings.encode(values, count, flags)));
    }

    public Changes ofDeleteFile(String file, SourcePage page, long @Nullable [] positions)
    {
        int count = page.getPositionCount();
        int[] flags = flags(count, deleteEntryFlags());
        List<Block> values = ignoresEntryValues() ? nulls(count) : blocks(page, 1, orderingColumns.size());
        for (int position = 0; position < count; position++) {
            boolean allNull = true;
            for (int field = 0; field < values.size(); field++) {
                allNull &= values.get(field).isNull(position);
            }
            flags[position] |= allNull ? Flags.NATURAL : 0;
        }
        return logged(new Changes(count, new int[count], flags, deletedKeys(file, page.getBlock(0), positions), orderings.encode(values, count, flags)));
    }

    /**
     * @param bounds of the ordering column in the rows' row group. Where they decide every pair, the column is not loaded
     */
    public Changes ofBaseRows(String file, RowBatch batch, Optional<Bounds> bounds)
    {
        int count = batch.size();
        int[] flags = flags(count, fillsByValue ? Flags.FILLS : 0);
        int[] rows = new int[count];
        Arrays.setAll(rows, batch::row);
        Values keyValues = keys.isPresent() ? keys.get().ofRows(file, blocks(batch.page(), 0, keyColumns.size())) : Values.ofNumbers(Arrays.stream(rows).asLongStream().toArray());
        if (bounds.isPresent() && decides(bounds.get())) {
            long[] highest = new long[count];
            Arrays.fill(highest, bounds.get().maximum());
            return new Changes(count, rows, flags, keyValues, Values.ofNumbers(highest));
        }
        return new Changes(count, rows, flags, keyValues, orderings.encode(blocks(batch.page(), keyColumns.size(), orderingColumns.size()), count, flags));
    }

    Precedence precedence()
    {
        return orderingColumns.isEmpty() ? Precedence.LATEST : rule.precedence();
    }

    boolean keepsHistory()
    {
        return rule.fill() == Fill.HISTORY;
    }

    boolean needsAllBaseRows()
    {
        return keys.isPresent() && keys.get().needsAllRows();
    }

    boolean hasTextKeys()
    {
        return keys.isPresent();
    }

    boolean hasTextOrderings()
    {
        return orderings.isText();
    }

    private boolean decides(Bounds bounds)
    {
        return !orderings.isText() && (bounds.minimum() == bounds.maximum() || (rule.precedence() == Precedence.HIGHEST && bounds.maximum() <= lowestOrdering));
    }

    /**
     * Marks the natural deletes, which have no ordering value or the 32-bit 0 that SQL's DELETE writes.
     */
    private Changes logged(Changes changes)
    {
        boolean zeroIsNatural = orderingColumns.size() == 1 && orderingColumns.getFirst().type() == HudiType.Scalar.INT;
        int markedRow = rule.deletes() == Deletes.ALL_WIN ? Flags.WINS : 0;
        long lowest = lowestOrdering;
        for (int index = 0; index < changes.count; index++) {
            int flags = changes.flags[index];
            if (Flags.has(flags, Flags.DELETE)) {
                boolean natural = Flags.has(flags, Flags.NULL_ORDERING) || (zeroIsNatural && changes.orderings.number(index) == 0);
                changes.flags[index] = flags | markedRow | (natural ? Flags.NATURAL : 0);
            }
            // A null loses to any base value, and so to the highest
            if (!Flags.has(flags, Flags.NULL_ORDERING)) {
                lowest = min(lowest, changes.orderings.number(index));
            }
        }
        lowestOrdering = lowest;
        return changes;
    }

    private int deleteEntryFlags()
    {
        return Flags.DELETE | Flags.ENTRY | switch (rule.deletes()) {
            case ORDERED -> 0;
            case ENTRIES_ARE_FORGOTTEN -> Flags.YIELDS;
            case ENTRIES_WIN, ALL_WIN -> Flags.NATURAL;
        };
    }

    private boolean ignoresEntryValues()
    {
        return Flags.has(deleteEntryFlags(), Flags.WINS);
    }

    private Values deletedKeys(String file, Block keyTexts, long @Nullable [] positions)
    {
        return positions != null ? Values.ofNumbers(positions) : keys.orElseThrow().ofDeletes(file, keyTexts);
    }

    private List<Block> nulls(int count)
    {
        return orderingColumns.stream().map(column -> RunLengthEncodedBlock.create(TrinoTypes.trinoType(column.type()), null, count)).collect(toImmutableList());
    }

    private static int[] flags(int count, int value)
    {
        int[] flags = new int[count];
        Arrays.fill(flags, value);
        return flags;
    }

    private static List<Block> blocks(SourcePage page, int first, int count)
    {
        return IntStream.range(first, first + count).mapToObj(page::getBlock).collect(toImmutableList());
    }
}
