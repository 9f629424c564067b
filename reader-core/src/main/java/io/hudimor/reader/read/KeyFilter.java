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
import com.google.common.collect.Maps;
import io.airlift.slice.Slices;
import io.hudimor.reader.format.RowBatch;
import io.hudimor.reader.merge.Changes;
import io.hudimor.reader.schema.DomainFilter;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.MetaColumns;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.table.KeyGenerator;
import io.hudimor.reader.table.TableProperties;
import io.trino.spi.block.Block;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.schema.MetaColumns.RECORD_KEY_COLUMN;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * The part of a predicate on which all versions of a key agree, and which may therefore drop records before the merge.
 */
final class KeyFilter
{
    static final KeyFilter ALL = new KeyFilter(ImmutableMap.of());

    // Of these types, two values never give the same key
    private static final Set<HudiType> KEY_FIELD_TYPES = ImmutableSet.of(Scalar.STRING, Scalar.INT, Scalar.LONG, Scalar.DATE);

    private final Map<ScanColumn, Domain> domains;
    private final List<DomainFilter> filters;

    private KeyFilter(Map<ScanColumn, Domain> domains)
    {
        this.domains = ImmutableMap.copyOf(domains);
        this.filters = this.domains.values().stream().map(DomainFilter::new).collect(toImmutableList());
    }

    static KeyFilter of(TableLayout table, TupleDomain<ScanColumn> predicate)
    {
        TableProperties properties = table.properties();
        // Which key a delete means can then depend on the other keys
        if (!properties.storesRecordKeys() && properties.mayNameOnlyKeyField()) {
            return ALL;
        }
        Set<ScanColumn> columns = new HashSet<>();
        if (properties.storesRecordKeys()) {
            columns.add(RECORD_KEY_COLUMN);
        }
        // A user's generator can give one key to several values
        if (!properties.storesRecordKeys() || properties.keyGenerator() != KeyGenerator.UNKNOWN) {
            properties.recordKeyFields().forEach(field -> table.schema().column(field)
                    .filter(column -> KEY_FIELD_TYPES.contains(column.type()))
                    .ifPresent(columns::add));
        }
        return new KeyFilter(predicate
                .filter((column, domain) -> columns.contains(column) && !domain.isNullAllowed() && !domain.getValues().isAll())
                .getDomains()
                .orElse(ImmutableMap.of()));
    }

    /**
     * Versions of a key differ in this, but an incremental read is defined to drop base rows by it before the merge.
     */
    static KeyFilter ofCommits(Optional<Set<String>> commitTimes)
    {
        return commitTimes
                .map(times -> ValueSet.copyOf(VARCHAR, times.stream().map(Slices::utf8Slice).collect(toImmutableList())))
                .map(times -> new KeyFilter(ImmutableMap.of(MetaColumns.text(MetaColumns.COMMIT_TIME), Domain.create(times, false))))
                .orElse(ALL);
    }

    KeyFilter and(KeyFilter other)
    {
        return other.isAll() ? this : new KeyFilter(ImmutableMap.<ScanColumn, Domain>builder().putAll(domains).putAll(other.domains).buildOrThrow());
    }

    boolean isAll()
    {
        return domains.isEmpty();
    }

    /**
     * For slices with partial blocks, which leave out the key's fields.
     */
    KeyFilter withoutFields()
    {
        return new KeyFilter(Maps.filterKeys(domains, RECORD_KEY_COLUMN::equals));
    }

    /**
     * A log record that marks a delete, or that is filled from another, can have nulls in the key's fields.
     * Where the record key is limited it alone decides, so that a record that changed a key field still replaces its row.
     */
    KeyFilter forLogs()
    {
        if (domains.containsKey(RECORD_KEY_COLUMN)) {
            return withoutFields();
        }
        return new KeyFilter(Maps.transformValues(domains, domain -> Domain.create(domain.getValues(), true)));
    }

    TupleDomain<ScanColumn> predicate()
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
        for (int index = 0; index < filters.size() && batch.size() > 0; index++) {
            DomainFilter filter = filters.get(index);
            Block block = batch.page().getBlock(firstChannel + index);
            batch.retain(batch.positionsWhere(position -> filter.matches(block, position)));
        }
    }

    /**
     * Deletes have a record key, but not its fields.
     */
    Changes retainMatches(Changes deletes, Block recordKeys)
    {
        int index = Iterables.indexOf(domains.keySet(), RECORD_KEY_COLUMN::equals);
        if (index < 0) {
            return deletes;
        }
        DomainFilter filter = filters.get(index);
        return deletes.select(IntStream.range(0, deletes.count()).filter(position -> filter.matches(recordKeys, position)).toArray());
    }
}
