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
package io.hudimor.plugin.report;

import com.google.common.collect.ImmutableList;
import com.google.inject.Inject;
import io.hudimor.plugin.NamingConfig;
import io.hudimor.plugin.catalog.TableCatalog;
import io.hudimor.plugin.metastorecolumns.EntryDifferences;
import io.hudimor.reader.finding.Finding;
import io.hudimor.reader.finding.FindingStatus;
import io.hudimor.reader.scan.HudiReader;
import io.trino.spi.connector.ColumnMetadata;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

import static io.trino.spi.type.VarcharType.VARCHAR;

final class FindingsReport
        implements TableReport
{
    private final HudiReader reader;
    private final TableCatalog catalog;
    private final boolean usesMetastoreColumns;

    @Inject
    FindingsReport(HudiReader reader, TableCatalog catalog, NamingConfig config)
    {
        this.catalog = catalog;
        this.usesMetastoreColumns = config.isUseMetastoreColumns();
        this.reader = reader;
    }

    @Override
    public String suffix()
    {
        return "findings";
    }

    @Override
    public List<ColumnMetadata> columns()
    {
        return ImmutableList.of(new ColumnMetadata("code", VARCHAR), new ColumnMetadata("status", VARCHAR), new ColumnMetadata("message", VARCHAR));
    }

    @Override
    public Stream<List<?>> rows(Subject subject)
    {
        List<Finding> findings = reader.check(subject.table(), subject.options().get(), subject.session().getStart());
        boolean comparesEntry = !usesMetastoreColumns && findings.stream().noneMatch(finding -> finding.status() == FindingStatus.BLOCKED || finding.code().equals("CHECK_FAILED"));
        return Stream.concat(findings.stream(), comparesEntry ? compareEntry(subject).stream() : Stream.empty())
                .map(finding -> ImmutableList.of(finding.code(), finding.status().name(), finding.message()));
    }

    private Optional<Finding> compareEntry(Subject subject)
    {
        List<String> differences = EntryDifferences.of(subject.session(), catalog, subject.entry(), subject.table().get().snapshot().schema());
        if (differences.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new Finding("METASTORE_ENTRY_DIFFERS", FindingStatus.ADVISORY, "Queries go by the table, but %s. To go by the metastore as Trino's stock connector does, set hudi.use-metastore-columns"
                .formatted(String.join("; ", differences))));
    }
}
