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

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import io.hudimor.reader.plan.HudiTable;
import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.table.TableDescriptor;
import io.hudimor.reader.timeline.VisibleInstants;
import io.trino.filesystem.Location;
import io.trino.spi.predicate.TupleDomain;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

import static java.util.Comparator.naturalOrder;

/**
 * What to read of a table. It travels to workers as JSON, and holds everything that its tasks share. A {@link Table} makes it.
 *
 * @param range is present for an incremental or a change scan, whose visible instants are those that it reads
 * @param showsTimeZones whether zone-adjusted timestamps are read as {@code timestamp with time zone}
 * @param filter holds for all returned rows in its {@link #enforcedFilter} part. The rest only saves work, and the caller must drop the rows that fail it
 * @param limit the rows after which a task may stop
 */
public record Scan(TableDescriptor descriptor, VisibleInstants visible, Optional<RangeRead> range, boolean showsTimeZones, TupleDomain<TableColumn> filter, OptionalLong limit)
{
    static Scan of(HudiTable.Snapshot snapshot)
    {
        return new Scan(snapshot.table(), snapshot.visible(), Optional.empty(), false, TupleDomain.all(), OptionalLong.empty());
    }

    static Scan of(TableDescriptor descriptor, VisibleInstants visible, RangeRead range)
    {
        return new Scan(descriptor, visible, Optional.of(range), false, TupleDomain.all(), OptionalLong.empty());
    }

    public Location location()
    {
        return Location.of(descriptor.location());
    }

    public TableSchema schema()
    {
        return new TableSchema(layout(), showsTimeZones);
    }

    public Scan showingTimeZones(boolean shows)
    {
        return new Scan(descriptor, visible, range, shows, filter, limit);
    }

    /**
     * Adds those conditions that can save work. The result equals this scan if none is new.
     */
    public Scan withFilter(TupleDomain<TableColumn> conditions)
    {
        TupleDomain<TableColumn> usable = conditions.filter((column, _) -> column.type().getTypeParameters().isEmpty() && column.type().isOrderable());
        return new Scan(descriptor, visible, range, showsTimeZones, filter.intersect(usable), limit);
    }

    public Scan withLimit(long rows)
    {
        return new Scan(descriptor, visible, range, showsTimeZones, filter, OptionalLong.of(rows));
    }

    /**
     * Returns the conditions on columns that follow their folders. Where a folder settles one, its column is not read.
     */
    public TupleDomain<TableColumn> enforcedFilter()
    {
        TableSchema schema = schema();
        return filter.filter((column, _) -> schema.followsFolders(column));
    }

    /**
     * Says how this scan differs from one of the whole latest snapshot, for query plans.
     */
    public List<String> describe()
    {
        ImmutableList.Builder<String> traits = ImmutableList.builder();
        visible.bound().ifPresent(time -> traits.add("as of " + time));
        range.ifPresent(read -> traits.add(read.toString()));
        if (!filter.isAll()) {
            traits.add("pruned by " + filter.getDomains().map(Map::keySet).orElse(ImmutableSet.of()));
        }
        limit.ifPresent(rows -> traits.add("limit=" + rows));
        return traits.build();
    }

    /**
     * Returns the requested time of the latest commit that the scan reads, unless that is archived.
     */
    public Optional<String> latestCommit()
    {
        return visible.completed().stream().filter(visible::contains).max(naturalOrder());
    }

    Optional<String> snapshotTime()
    {
        return range.flatMap(RangeRead::snapshotTime);
    }

    TableLayout layout()
    {
        return TableLayout.of(descriptor);
    }
}
