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
package io.hudimor.plugin;

import com.google.common.collect.ImmutableSet;
import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.table.TableDescriptor;
import io.hudimor.reader.timeline.VisibleInstants;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.SchemaTableName;
import io.trino.spi.predicate.TupleDomain;

import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Everything that the splits of a scan share.
 *
 * @param baseFilesOnly whether the name is a metastore's read-optimized entry
 * @param range for the scan behind a table function, whose visible instants are those in the range
 * @param predicate only prunes; the engine still applies it
 * @param limit the rows after which a split may stop
 */
public record HudiTableHandle(
        SchemaTableName name,
        boolean baseFilesOnly,
        TableDescriptor descriptor,
        VisibleInstants visible,
        Optional<RangeRead> range,
        TupleDomain<HudiColumnHandle> predicate,
        OptionalLong limit)
        implements ConnectorTableHandle
{
    TableLayout layout()
    {
        return TableLayout.of(descriptor);
    }

    HudiTableHandle withPredicate(TupleDomain<HudiColumnHandle> newPredicate)
    {
        return new HudiTableHandle(name, baseFilesOnly, descriptor, visible, range, newPredicate, limit);
    }

    HudiTableHandle withLimit(long newLimit)
    {
        return new HudiTableHandle(name, baseFilesOnly, descriptor, visible, range, predicate, OptionalLong.of(newLimit));
    }

    @Override
    public String toString()
    {
        StringBuilder text = new StringBuilder(name.toString());
        visible.bound().ifPresent(time -> text.append(" as of ").append(time));
        range.ifPresent(read -> text.append(' ').append(read));
        if (baseFilesOnly) {
            text.append(" read-optimized");
        }
        if (!predicate.isAll()) {
            text.append(" pruned by ").append(predicate.getDomains().map(Map::keySet).orElse(ImmutableSet.of()));
        }
        limit.ifPresent(rows -> text.append(" limit=").append(rows));
        return text.toString();
    }
}
