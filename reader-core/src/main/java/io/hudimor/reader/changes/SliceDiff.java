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
package io.hudimor.reader.changes;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import io.hudimor.reader.format.RowBatch;
import io.hudimor.reader.merge.ChangeType;
import io.hudimor.reader.merge.MergeRules;
import io.hudimor.reader.merge.RowComparison;
import io.hudimor.reader.merge.RowComparison.Difference;
import io.hudimor.reader.merge.RowComparison.Side;
import io.hudimor.reader.merge.SpillStore;
import io.hudimor.reader.read.ChangeScan;
import io.hudimor.reader.read.ReadOptions;
import io.hudimor.reader.read.RowFilter;
import io.hudimor.reader.read.RowSource;
import io.hudimor.reader.schema.DomainFilter;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.MetaColumns;
import io.hudimor.reader.schema.PageMapping;
import io.hudimor.reader.schema.Projection;
import io.hudimor.reader.schema.ScanColumn;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.schema.TrinoTypes.trinoType;

/**
 * The differences between a file group's rows before and after a write. Every column is compared, so that no projection changes what counts as a change.
 */
final class SliceDiff
        implements RowSource
{
    private final String name;
    private final ReadOptions options;
    private final RowSource before;
    private final RowSource after;
    private final RowComparison comparison;
    private final PageMapping toColumns;
    private final Optional<DomainFilter> onlyKeys;
    private final int keyChannel;
    private final boolean hasPreimages;

    interface SideOpener
    {
        RowSource open(Side side, List<ScanColumn> columns, TupleDomain<ScanColumn> predicate);
    }

    /**
     * @param onlyKeys the stored keys to compare, if no other row can differ
     */
    SliceDiff(ChangeScan scan, SideOpener sides, Optional<Domain> onlyKeys, boolean hasPreimages, String name, ReadOptions options, long budgetBytes, SpillStore spill)
    {
        this.hasPreimages = hasPreimages;
        this.name = name;
        this.options = options;
        List<ScanColumn> key = keyColumns(scan);
        List<ScanColumn> read = ImmutableSet.<ScanColumn>builder().addAll(scan.tableColumns()).addAll(key).build().asList();
        this.onlyKeys = onlyKeys.map(DomainFilter::new);
        this.keyChannel = read.indexOf(key.getFirst());
        // A condition on any other column could hide one image of an update, and the other would pass for an insert or a delete.
        TupleDomain<ScanColumn> predicate = RowFilter.ofKeys(scan.table(), scan.predicate()).predicate();
        this.before = sides.open(Side.BEFORE, read, predicate);
        this.after = sides.open(Side.AFTER, read, predicate);
        this.comparison = new RowComparison(
                read.stream().map(column -> trinoType(column.type())).collect(toImmutableList()),
                IntStream.range(0, read.size()).filter(channel -> !read.get(channel).equals(MetaColumns.text(MetaColumns.FILE_NAME))).toArray(),
                key.stream().mapToInt(read::indexOf).toArray(),
                budgetBytes,
                spill);
        List<PageMapping.Output> outputs = Projection.of(scan.table().schema(), ImmutableList.copyOf(Iterables.concat(scan.tableColumns(), scan.columns()))).toColumns().outputs();
        this.toColumns = new PageMapping(outputs.subList(scan.tableColumns().size(), outputs.size()));
    }

    private static List<ScanColumn> keyColumns(ChangeScan scan)
    {
        HudiType.Struct schema = new HudiType.Struct(Projection.of(scan.table().schema(), scan.tableColumns()).fields());
        return MergeRules.keyColumns(scan.table().location().toString(), scan.table().properties(), schema);
    }

    @Override
    public @Nullable SourcePage nextPage()
    {
        Optional<Side> wanted = comparison.wanted();
        wanted.ifPresent(this::feed);
        Difference difference = wanted.isPresent() ? null : comparison.next();
        options.checkMemory(name, comparison.retainedBytes());
        if (difference == null || (difference.type() == ChangeType.UPDATE_PREIMAGE && !hasPreimages)) {
            return null;
        }
        return ChangeLabeller.label(toColumns.apply(SourcePage.create(difference.rows())), difference.type());
    }

    private void feed(Side side)
    {
        RowSource rows = rows(side);
        SourcePage page = rows.nextPage();
        if (page != null) {
            RowBatch batch = new RowBatch(page, 0);
            onlyKeys.ifPresent(keys -> batch.retainMatches(keyChannel, keys));
            if (batch.size() > 0) {
                comparison.add(side, page.getPage());
            }
        }
        else if (rows.isFinished()) {
            rows.close();
            comparison.finish(side);
        }
    }

    private RowSource rows(Side side)
    {
        return side == Side.BEFORE ? before : after;
    }

    @Override
    public boolean isFinished()
    {
        return comparison.isFinished();
    }

    @Override
    public CompletableFuture<?> blocked()
    {
        return comparison.wanted().<CompletableFuture<?>>map(side -> rows(side).blocked()).orElse(NOT_BLOCKED);
    }

    @Override
    public long retainedBytes()
    {
        return before.retainedBytes() + after.retainedBytes() + comparison.retainedBytes();
    }

    @Override
    public void close()
    {
        try (before; after) {
            comparison.close();
        }
    }
}
