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
package io.hudimor.corpus.avro;

import org.apache.avro.Schema;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.avro.HoodieAvroReaderContext;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.engine.HoodieLocalEngineContext;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.TableSchemaResolver;
import org.apache.hudi.common.table.read.HoodieFileGroupReader;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.view.HoodieTableFileSystemView;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Reads through the file group reader of Hudi's Java engine.
 */
final class TableReader
{
    private final HoodieTableMetaClient table;
    private final HoodieSchema schema;

    TableReader(String path)
            throws Exception
    {
        table = HoodieTableMetaClient.builder().setConf(new HadoopStorageConfiguration(new Configuration())).setBasePath(path).build();
        schema = new TableSchemaResolver(table).getTableSchema();
    }

    Schema schema()
    {
        return schema.toAvroSchema();
    }

    List<IndexedRecord> read(String partition, boolean withLogs)
            throws IOException
    {
        HoodieTimeline timeline = table.getCommitsTimeline().filterCompletedInstants();
        List<IndexedRecord> rows = new ArrayList<>();
        try (HoodieTableFileSystemView view = HoodieTableFileSystemView.fileListingBasedFileSystemView(new HoodieLocalEngineContext(table.getStorageConf()), table, timeline)) {
            for (FileSlice slice : view.getLatestFileSlices(partition).toList()) {
                HoodieFileGroupReader<IndexedRecord> reader = HoodieFileGroupReader.<IndexedRecord>newBuilder()
                        .withReaderContext(new HoodieAvroReaderContext(table.getStorageConf(), table.getTableConfig(), Option.empty(), Option.empty()))
                        .withHoodieTableMetaClient(table)
                        .withLatestCommitTime(timeline.lastInstant().get().requestedTime())
                        .withPartitionPath(partition)
                        .withBaseFileOption(slice.getBaseFile())
                        .withLogFiles(withLogs ? slice.getLogFiles() : Stream.empty())
                        .withDataSchema(schema)
                        .withRequestedSchema(schema)
                        .withProps(TypedProperties.copy(table.getTableConfig().getProps()))
                        .build();
                try (ClosableIterator<IndexedRecord> records = reader.getClosableIterator()) {
                    records.forEachRemaining(rows::add);
                }
            }
        }
        return rows;
    }
}
