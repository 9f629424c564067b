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
import io.hudimor.reader.merge.MergeRule.PreCombine;
import io.hudimor.reader.merge.MergeRule.Precedence;
import io.hudimor.reader.merge.OrderingEncoder.Order;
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
    // The key encoder is absent when rows are matched by position.
    private final Optional<KeyEncoder> keys;
    private final List<ScanColumn> keyColumns;
    private final OrderingEncoder baseOrderings;
    private final OrderingEncoder recordOrderings;
    // This is true if a log record is ordered by one value among log records, and by another against the base row.
    private final boolean hasTwoOrderings;
    private final VersionOrder order;
    private final DeleteMarkers markers;

    private boolean fillsByValue;
    private long lowestOrdering = Long.MAX_VALUE;

    public ChangeEncoder(String table, TableProperties properties, HudiType.Struct schema, MergeRule rule, boolean byPosition)
    {
        requireNonNull(rule, "rule is null");
        this.keys = byPosition ? Optional.empty() : Optional.of(new KeyEncoder(table, properties, schema));
        this.keyColumns = keys.map(KeyEncoder::columns).orElse(ImmutableList.of());
        List<ScanColumn> baseColumns = comparedWithBase(table, rule, columns(schema, rule.orderingFields()));
        List<ScanColumn> recordColumns = rule.preCombine().map(preCombine -> columns(schema, preCombine.orderingField().stream().toList())).orElse(baseColumns);
        this.rule = baseColumns.isEmpty() ? rule.orderedBy(Precedence.LATEST, ImmutableList.of()) : rule;
        boolean binlog = this.rule.precedence() == Precedence.HIGHEST_BINLOG_POSITION || this.rule.precedence() == Precedence.HIGHEST_BINLOG_POSITION_FIRST_ON_TIE;
        this.baseOrderings = new OrderingEncoder(table, baseColumns, binlog ? Order.BINLOG_POSITION : Order.VALUE);
        Order recordOrder = rule.preCombine().map(preCombine -> orderAmongRecords(preCombine, recordColumns)).orElse(Order.VALUE);
        this.recordOrderings = rule.preCombine().isPresent() ? new OrderingEncoder(table, recordColumns, recordOrder) : baseOrderings;
        this.hasTwoOrderings = rule.preCombine().isPresent() && !baseColumns.isEmpty() && (binlog || recordOrder != Order.VALUE || !baseColumns.equals(recordColumns));
        this.order = new VersionOrder(this.rule);
        this.markers = new DeleteMarkers(table, rule, schema);
        this.fillsByValue = rule.fill() != Fill.NONE;
    }

    /**
     * Writers can name an ordering field that the table lacks, and then all rows tie.
     */
    private static List<ScanColumn> columns(HudiType.Struct schema, List<String> fields)
    {
        return fields.stream().flatMap(field -> schema.column(field).stream()).collect(toImmutableList());
    }

    /**
     * The log scanner of Hudi 0.x compares a decimal as Avro decodes it, without making a number of it.
     */
    private static Order orderAmongRecords(PreCombine preCombine, List<ScanColumn> columns)
    {
        if (columns.isEmpty() || !(columns.getFirst().type() instanceof HudiType.Decimal)) {
            return Order.VALUE;
        }
        return preCombine.readsByteBuffers() ? Order.DECIMAL_AS_BYTES : Order.DECIMAL_AS_FIXED;
    }

    /**
     * Where Hudi 0.x combines log records, it compares the value that ordered them with the base row's, and only if the two have the
     * same Java class. It converts the base row's date or decimal and not the record's, and gives a record the int 0 for a nested field.
     */
    private static List<ScanColumn> comparedWithBase(String table, MergeRule rule, List<ScanColumn> columns)
    {
        Optional<PreCombine> combining = rule.preCombine().filter(PreCombine::fills);
        if (combining.isEmpty() || columns.isEmpty()) {
            return columns;
        }
        HudiType type = columns.getFirst().type();
        boolean nested = combining.get().orderingField().isEmpty();
        if (nested && type == HudiType.Scalar.INT) {
            throw MergeRules.refusal(table, "partial updates by Hudi 0.x that are ordered by the nested integer " + columns.getFirst().dottedPath());
        }
        return nested || type == HudiType.Scalar.DATE || type instanceof HudiType.Decimal ? ImmutableList.of() : columns;
    }

    /**
     * Returns the columns that order a base row.
     */
    public List<ScanColumn> orderingColumns()
    {
        return baseOrderings.columns();
    }

    public List<ScanColumn> baseColumns()
    {
        return ImmutableList.copyOf(Iterables.concat(keyColumns, orderingColumns()));
    }

    public List<ScanColumn> recordColumns()
    {
        return ImmutableList.copyOf(Iterables.concat(keyColumns, recordOrderings.columns(), secondOrderingColumns(), markers.columns()));
    }

    public List<ScanColumn> deleteFileColumns()
    {
        return ImmutableList.<ScanColumn>builder().add(RECORD_KEY_COLUMN).addAll(recordOrderings.columns()).build();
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
        boolean fills = fillsByValue && rule.preCombine().map(PreCombine::fills).orElse(true);
        int[] flags = flags(count, (partial ? VersionFlags.PARTIAL : 0) | (fills ? VersionFlags.FILLS : 0));
        FlatValues keyValues = positions != null ? FlatValues.ofNumbers(positions) : keys.orElseThrow().ofRows(file, blocks(page, 0, keyColumns.size()));
        List<Block> first = blocks(page, keyColumns.size(), recordOrderings.columns().size());
        List<Block> second = blocks(page, keyColumns.size() + first.size(), secondOrderingColumns().size());
        markers.flag(blocks(page, keyColumns.size() + first.size() + second.size(), markers.columns().size()), flags);
        return logged(numbers, flags, keyValues, first, second);
    }

    public Changes ofDeleteEntries(String file, DeleteEntries entries, long @Nullable [] positions)
    {
        int count = entries.count();
        int[] flags = deleteEntryFlags(count);
        List<Block> values = ignoresEntryValues() ? nulls(recordOrderings.columns(), count) : DeleteOrderings.convert(entries, recordOrderings.columns(), rule.preCombine(), flags);
        return logged(new int[count], flags, deletedKeys(file, entries.keys(), positions), values, nulls(secondOrderingColumns(), count));
    }

    /**
     * Returns the entries of a delete block as records that have numbers, for a rule that leaves deletes to a user's class.
     */
    public Changes ofDeleteEntriesAsRecords(String file, DeleteEntries entries, int firstNumber, long @Nullable [] positions)
    {
        int[] numbers = IntStream.range(firstNumber, firstNumber + entries.count()).toArray();
        return logged(numbers, flags(numbers.length, VersionFlags.FILLS), deletedKeys(file, entries.keys(), positions), ImmutableList.of(), ImmutableList.of());
    }

    public Changes ofDeleteFile(String file, SourcePage page, long @Nullable [] positions)
    {
        int count = page.getPositionCount();
        int[] flags = deleteEntryFlags(count);
        List<Block> values = ignoresEntryValues() ? nulls(recordOrderings.columns(), count) : blocks(page, 1, recordOrderings.columns().size());
        for (int position = 0; position < count; position++) {
            boolean allNull = true;
            for (int field = 0; field < values.size(); field++) {
                allNull &= values.get(field).isNull(position);
            }
            flags[position] |= allNull ? VersionFlags.NATURAL : 0;
        }
        return logged(new int[count], flags, deletedKeys(file, page.getBlock(0), positions), values, nulls(secondOrderingColumns(), count));
    }

    /**
     * @param bounds of the ordering column in the rows' row group. Where they decide every pair, the column is not loaded
     */
    public Changes ofBaseRows(String file, RowBatch batch, Optional<Bounds> bounds)
    {
        int count = batch.size();
        int[] flags = flags(count, fillsByValue ? VersionFlags.FILLS : 0);
        int[] rows = new int[count];
        Arrays.setAll(rows, batch::row);
        FlatValues keyValues = keys.isPresent() ? keys.get().ofRows(file, blocks(batch.page(), 0, keyColumns.size())) : FlatValues.ofNumbers(Arrays.stream(rows).asLongStream().toArray());
        if (bounds.isPresent() && decides(bounds.get())) {
            long[] highest = new long[count];
            Arrays.fill(highest, bounds.get().maximum());
            return new Changes(count, rows, flags, keyValues, Orderings.of(FlatValues.ofNumbers(highest)));
        }
        FlatValues orderings = baseOrderings.encode(blocks(batch.page(), keyColumns.size(), orderingColumns().size()), count, flags, VersionFlags.NULL_ORDERING);
        return new Changes(count, rows, flags, keyValues, Orderings.of(orderings));
    }

    VersionOrder order()
    {
        return order;
    }

    public boolean runsUserClass()
    {
        return rule.runsUserClass();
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

    /**
     * Returns an empty column for the kinds of value that log records have.
     */
    Orderings noRecordOrderings()
    {
        FlatValues first = FlatValues.empty(recordOrderings.isText());
        return new Orderings(first, hasTwoOrderings ? FlatValues.empty(baseOrderings.isText()) : first);
    }

    Orderings noBaseOrderings()
    {
        return Orderings.of(FlatValues.empty(baseOrderings.isText()));
    }

    private List<ScanColumn> secondOrderingColumns()
    {
        return hasTwoOrderings ? baseOrderings.columns() : ImmutableList.of();
    }

    private boolean decides(Bounds bounds)
    {
        return !baseOrderings.isText() && (bounds.minimum() == bounds.maximum() || (rule.precedence() == Precedence.HIGHEST && bounds.maximum() <= lowestOrdering));
    }

    /**
     * Builds the changes of some log records. It also flags the natural deletes, which have no ordering value or the 32-bit 0 that SQL's DELETE writes.
     */
    private Changes logged(int[] numbers, int[] flags, FlatValues keyValues, List<Block> first, List<Block> second)
    {
        FlatValues amongRecords = recordOrderings.encode(first, flags.length, flags, VersionFlags.NULL_ORDERING);
        FlatValues againstBase = hasTwoOrderings ? baseOrderings.encode(second, flags.length, flags, VersionFlags.NULL_BASE_ORDERING) : amongRecords;
        int nullAgainstBase = hasTwoOrderings ? VersionFlags.NULL_BASE_ORDERING : VersionFlags.NULL_ORDERING;
        boolean zeroIsNatural = first.size() == 1 && recordOrderings.columns().getFirst().type() == HudiType.Scalar.INT;
        long lowest = lowestOrdering;
        for (int index = 0; index < flags.length; index++) {
            int flag = flags[index];
            if (VersionFlags.has(flag, VersionFlags.DELETE) && (VersionFlags.has(flag, VersionFlags.NULL_ORDERING) || (zeroIsNatural && amongRecords.number(index) == 0))) {
                flags[index] = flag | VersionFlags.NATURAL;
            }
            // A null loses to any base value, so it loses to the highest one too.
            if (!VersionFlags.has(flag, nullAgainstBase)) {
                lowest = min(lowest, againstBase.number(index));
            }
        }
        lowestOrdering = lowest;
        return new Changes(flags.length, numbers, flags, keyValues, new Orderings(amongRecords, againstBase));
    }

    private int[] deleteEntryFlags(int count)
    {
        return flags(count, VersionFlags.DELETE | VersionFlags.ENTRY | (ignoresEntryValues() ? VersionFlags.NATURAL : 0));
    }

    private boolean ignoresEntryValues()
    {
        // Hudi 0.x weighs an entry against a log record without asking the payload.
        boolean weighed = rule.preCombine().isPresent() || rule.deletes() == Deletes.ORDERED || rule.deletes() == Deletes.ENTRIES_ARE_FORGOTTEN;
        return !weighed || recordOrderings.columns().isEmpty();
    }

    private FlatValues deletedKeys(String file, Block keyTexts, long @Nullable [] positions)
    {
        return positions != null ? FlatValues.ofNumbers(positions) : keys.orElseThrow().ofDeletes(file, keyTexts);
    }

    private static List<Block> nulls(List<ScanColumn> columns, int count)
    {
        return columns.stream().map(column -> RunLengthEncodedBlock.create(TrinoTypes.trinoType(column.type()), null, count)).collect(toImmutableList());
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
