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
package io.hudimor.reader.index;

import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.schema.MetaColumns;

import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

import static java.util.Objects.requireNonNull;

/**
 * Explains why planning does not use a metadata table, or some of its indexes.
 */
public final class IndexHealth
{
    private final MetadataTable metadata;
    private final IndexTrust trust;

    public IndexHealth(MetadataTable metadata, TableLayout table, ActiveWrites writes)
    {
        this.metadata = requireNonNull(metadata, "metadata is null");
        this.trust = new IndexTrust(metadata, table, writes, true);
    }

    /**
     * Returns why the metadata table cannot be used, or empty if it can or if the table has none.
     */
    public Optional<String> fault()
    {
        if (!metadata.isDeclared() || new FilesIndex(metadata).partitions().isPresent()) {
            return Optional.empty();
        }
        return Optional.of(metadata.failure(FilesIndex.NAME).orElse("its index of files is not built yet"));
    }

    /**
     * Returns the cause and the way out for each index that prunes nothing.
     */
    public Map<String, String> distrustedIndexes()
    {
        Map<String, String> reasons = new TreeMap<>();
        metadata.declaredIndexes().forEach(index -> reason(index).ifPresent(reason -> reasons.put(index, reason)));
        return reasons;
    }

    private Optional<String> reason(String index)
    {
        if (metadata.read(index, Index::groups).isEmpty()) {
            return Optional.of(metadata.failure(index).orElse("it is half built or of an unknown version") + ". Rebuild it, or drop it");
        }
        boolean expression = index.startsWith(LowerCaseIndex.PREFIX);
        if (expression && metadata.definition(index).filter(LowerCaseIndex::isOne).isEmpty()) {
            return Optional.of("of expression indexes, only statistics on lower mean the same in Trino as in Spark. Drop it, unless other engines use it");
        }
        // The commit time is tested in place of any ordinary column, as every table has it.
        if ((expression || index.endsWith("_stats")) && !IndexTrust.hasTrustedStats(trust.table(), MetaColumns.text(MetaColumns.COMMIT_TIME))) {
            return Optional.of("statistics can be another column's under schema-on-read, and lack the rows of a bootstrapped table. Drop it, unless other engines use it");
        }
        return trust.objection(index);
    }
}
