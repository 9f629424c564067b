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
import io.hudimor.reader.scan.HudiReader;
import io.trino.spi.connector.ColumnMetadata;

import java.util.List;
import java.util.stream.Stream;

import static io.trino.spi.type.VarcharType.VARCHAR;

final class FindingsReport
        implements TableReport
{
    private final HudiReader reader;

    @Inject
    FindingsReport(HudiReader reader)
    {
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
        return reader.check(subject.table(), subject.options().get(), subject.session().getStart()).stream()
                .map(finding -> ImmutableList.of(finding.code(), finding.status().name(), finding.message()));
    }
}
