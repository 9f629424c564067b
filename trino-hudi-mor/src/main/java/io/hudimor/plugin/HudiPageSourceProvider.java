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

import com.google.common.collect.Lists;
import com.google.inject.Inject;
import io.hudimor.plugin.metastorecolumns.RegisteredPages;
import io.hudimor.reader.scan.ColumnMapping;
import io.hudimor.reader.scan.HudiReader;
import io.hudimor.reader.scan.Scan;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.parquet.ParquetReaderOptions;
import io.trino.plugin.hive.parquet.ParquetReaderConfig;
import io.trino.spi.connector.ColumnHandle;
import io.trino.spi.connector.ConnectorPageSource;
import io.trino.spi.connector.ConnectorPageSourceProvider;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.ConnectorSplit;
import io.trino.spi.connector.ConnectorTableCredentials;
import io.trino.spi.connector.ConnectorTableHandle;
import io.trino.spi.connector.ConnectorTransactionHandle;
import io.trino.spi.connector.DynamicFilter;
import io.trino.spi.connector.EmptyPageSource;
import io.trino.spi.connector.MemoryContext;

import java.util.List;
import java.util.Optional;

final class HudiPageSourceProvider
        implements ConnectorPageSourceProvider
{
    private final TrinoFileSystemFactory fileSystems;
    private final HudiReader reader;
    private final ParquetReaderOptions parquet;

    @Inject
    HudiPageSourceProvider(TrinoFileSystemFactory fileSystems, HudiReader reader, ParquetReaderConfig parquet)
    {
        this.fileSystems = fileSystems;
        this.reader = reader;
        this.parquet = parquet.toParquetReaderOptions();
    }

    @Override
    public ConnectorPageSource createPageSource(
            ConnectorTransactionHandle transaction,
            ConnectorSession session,
            ConnectorSplit split,
            ConnectorTableHandle table,
            Optional<ConnectorTableCredentials> credentials,
            List<ColumnHandle> columns,
            DynamicFilter dynamicFilter,
            MemoryContext memory)
    {
        if (((HudiTableHandle) table).isAnswered()) {
            return AggregationPushdown.pageSource(columns);
        }
        Scan scan = ((HudiTableHandle) table).scan();
        ColumnMapping mapping = RegisteredPages.mapping(scan, Lists.transform(columns, HudiColumnHandle::columnOf), ((HudiSplit) split).partitionValues());
        return reader.read(
                        fileSystems.create(session),
                        scan,
                        ((HudiSplit) split).task(),
                        mapping.readColumns(),
                        dynamicFilter.getCurrentPredicate().transformKeys(HudiColumnHandle::columnOf),
                        HudiSessionProperties.taskOptions(session, parquet))
                .<ConnectorPageSource>map(pages -> new HudiPageSource(pages, mapping.build(), memory))
                .orElseGet(EmptyPageSource::new);
    }
}
