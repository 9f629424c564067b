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
package io.hudimor.reader.read;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.hudimor.reader.format.RowBatch;
import io.hudimor.reader.merge.Changes;
import io.hudimor.reader.schema.DomainFilter;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.MetaColumns;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.table.RecordKeyFormat;
import io.trino.spi.block.Block;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.slice.Slices.utf8Slice;
import static io.hudimor.reader.schema.MetaColumns.RECORD_KEY_COLUMN;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * Conditions by which the reader itself drops rows, before a merge or after it.
 */
public final class RowFilter
{
    static final RowFilter ALL = new RowFilter(ImmutableMap.of());

    // Of these types, two values never give the same text.
    private static final Set<HudiType> KEY_FIELD_TYPES = ImmutableSet.of(Scalar.STRING, Scalar.INT, Scalar.LONG, Scalar.DATE);

    private final Map<ScanColumn, Domain> domains;
    private final List<DomainFilter> filters;

    private RowFilter(Map<ScanColumn, Domain> domains)
    {
        this.domains = ImmutableMap.copyOf(domains);
        this.filters = this.domains.values().stream().map(DomainFilter::new).collect(toImmutableList());
    }

    /**
     * Returns the part of a predicate on which all versions of a key agree, and which may therefore drop records before the merge.
     */
    public static RowFilter ofKeys(TableLayout table, TupleDomain<ScanColumn> predicate)
    {
        if (table.properties().storesRecordKeys()) {
            return of(predicate, ImmutableList.of(RECORD_KEY_COLUMN));
        }
        List<ScanColumn> fields = keyFields(table);
        boolean fieldsAreKey = new RecordKeyFormat(table.properties()).keepsValuesApart(Lists.transform(fields, ScanColumn::type));
        return fieldsAreKey ? of(predicate, fields) : ALL;
    }

    /**
     * Returns the part of a predicate that a {@link KeySearch} can turn into stored keys. An update can change these fields and keep the key.
     */
    static RowFilter ofKeyFields(TableLayout table, TupleDomain<ScanColumn> predicate)
    {
        return table.properties().storesRecordKeys() ? of(predicate, keyFields(table)) : ALL;
    }

    static RowFilter ofStoredKeys(Collection<Slice> keys)
    {
        return new RowFilter(ImmutableMap.of(RECORD_KEY_COLUMN, Domain.create(ValueSet.copyOf(VARCHAR, keys), false)));
    }

    /**
     * Drops retracted rows. Flink's compaction of a changelog keeps a key's last record even if that retracts or deletes the row.
     */
    static RowFilter ofUnretractedRows(TableLayout table)
    {
        return table.schema().column(MetaColumns.OPERATION)
                .map(column -> new RowFilter(ImmutableMap.of(column, Domain.multipleValues(VARCHAR, ImmutableList.of(utf8Slice("D"), utf8Slice("-U"))).complement())))
                .orElse(ALL);
    }

    private static RowFilter of(TupleDomain<ScanColumn> predicate, List<ScanColumn> columns)
    {
        return new RowFilter(predicate
                .filter((column, domain) -> columns.contains(column) && KEY_FIELD_TYPES.contains(column.type()) && !domain.isNullAllowed() && !domain.getValues().isAll())
                .getDomains()
                .orElse(ImmutableMap.of()));
    }

    private static List<ScanColumn> keyFields(TableLayout table)
    {
        return table.properties().recordKeyFields().stream().flatMap(field -> table.schema().column(field).stream()).collect(toImmutableList());
    }

    /**
     * Keeps the rows of some commits. Versions of a key differ in their commit, but an incremental read is defined to drop base rows by it before the merge.
     */
    static RowFilter ofCommits(Optional<Set<String>> commitTimes)
    {
        return commitTimes
                .map(times -> ValueSet.copyOf(VARCHAR, times.stream().map(Slices::utf8Slice).collect(toImmutableList())))
                .map(times -> new RowFilter(ImmutableMap.of(MetaColumns.text(MetaColumns.COMMIT_TIME), Domain.create(times, false))))
                .orElse(ALL);
    }

    RowFilter and(RowFilter other)
    {
        return other.isAll() ? this : new RowFilter(ImmutableMap.<ScanColumn, Domain>builder().putAll(domains).putAll(other.domains).buildOrThrow());
    }

    boolean isAll()
    {
        return domains.isEmpty();
    }

    boolean isNone()
    {
        return domains.values().stream().anyMatch(Domain::isNone);
    }

    /**
     * Keeps the condition on one column only, for rows that can take each column from another version of their key.
     */
    RowFilter withOneColumn()
    {
        return new RowFilter(ImmutableMap.copyOf(Iterables.limit(domains.entrySet(), 1)));
    }

    /**
     * Drops the conditions on the fields of a virtual key, for a slice whose records need not have their row's key fields.
     */
    RowFilter withoutFields()
    {
        return new RowFilter(Maps.filterKeys(domains, RECORD_KEY_COLUMN::equals));
    }

    /**
     * Allows nulls in the fields of a virtual key, as a log record that marks a delete or is filled from another can have them.
     */
    RowFilter forLogs()
    {
        if (domains.containsKey(RECORD_KEY_COLUMN)) {
            return this;
        }
        return new RowFilter(Maps.transformValues(domains, domain -> Domain.create(domain.getValues(), true)));
    }

    public TupleDomain<ScanColumn> predicate()
    {
        return TupleDomain.withColumnDomains(domains);
    }

    List<ScanColumn> appendColumnsTo(List<ScanColumn> columns)
    {
        return ImmutableList.<ScanColumn>builder().addAll(columns).addAll(domains.keySet()).build();
    }

    /**
     * @param batch whose last channels are those of {@link #appendColumnsTo}
     */
    void retainMatches(RowBatch batch)
    {
        int firstChannel = batch.page().getChannelCount() - filters.size();
        for (int index = 0; index < filters.size(); index++) {
            batch.retainMatches(firstChannel + index, filters.get(index));
        }
    }

    /**
     * Deletes have a record key, but not its fields.
     */
    Changes retainMatches(Changes deletes, Block recordKeys)
    {
        return domains.containsKey(RECORD_KEY_COLUMN) ? deletes.select(positionsOfRecordKeys(recordKeys)) : deletes;
    }

    /**
     * Returns the positions of the matching keys. The filter must have a condition on the record key.
     */
    int[] positionsOfRecordKeys(Block recordKeys)
    {
        DomainFilter filter = filters.get(Iterables.indexOf(domains.keySet(), RECORD_KEY_COLUMN::equals));
        return IntStream.range(0, recordKeys.getPositionCount()).filter(position -> filter.matches(recordKeys, position)).toArray();
    }
}
