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
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieRecordPayload;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.TableSchemaResolver;
import org.apache.hudi.common.table.log.HoodieMergedLogRecordScanner;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.view.HoodieTableFileSystemView;
import org.apache.hudi.common.util.Option;
import org.apache.parquet.avro.AvroParquetReader;
import org.apache.parquet.hadoop.ParquetReader;

import java.io.IOException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/**
 * Hudi 0.12 and 0.13 have no reader outside an engine. This does what their engines do: Hudi's scanner folds the logs,
 * and the payload class merges each survivor with its base row.
 */
final class TableReader
{
    private final HoodieTableMetaClient table;
    private final Schema schema;

    TableReader(String path)
            throws Exception
    {
        table = HoodieTableMetaClient.builder().setConf(new Configuration()).setBasePath(path).build();
        schema = new TableSchemaResolver(table).getTableAvroSchema();
    }

    Schema schema()
    {
        return schema;
    }

    List<IndexedRecord> read(String partition, boolean withLogs)
            throws IOException, ReflectiveOperationException
    {
        HoodieTimeline timeline = table.getCommitsTimeline().filterCompletedInstants();
        Properties properties = new Properties();
        properties.setProperty("hoodie.payload.ordering.field", table.getTableConfig().getPreCombineField());
        List<IndexedRecord> rows = new ArrayList<>();
        for (FileSlice slice : new HoodieTableFileSystemView(table, timeline).getLatestFileSlices(partition).toList()) {
            Map<String, HoodieRecordPayload<?>> survivors = withLogs ? scan(slice, timeline.lastInstant().get().getTimestamp()) : new HashMap<>();
            try (ParquetReader<GenericRecord> base = AvroParquetReader.<GenericRecord>builder(new org.apache.hadoop.fs.Path(slice.getBaseFile().get().getPath())).build()) {
                for (GenericRecord row = base.read(); row != null; row = base.read()) {
                    HoodieRecordPayload<?> survivor = survivors.remove(row.get(HoodieRecord.RECORD_KEY_METADATA_FIELD).toString());
                    (survivor == null ? Option.<IndexedRecord>of(row) : survivor.combineAndGetUpdateValue(row, schema, properties)).ifPresent(rows::add);
                }
            }
            for (HoodieRecordPayload<?> survivor : survivors.values()) {
                survivor.getInsertValue(schema, properties).ifPresent(rows::add);
            }
        }
        return rows;
    }

    private Map<String, HoodieRecordPayload<?>> scan(FileSlice slice, String latestInstant)
            throws ReflectiveOperationException
    {
        HoodieMergedLogRecordScanner.Builder builder = HoodieMergedLogRecordScanner.newBuilder()
                .withFileSystem(table.getFs())
                .withBasePath(table.getBasePath())
                .withPartition(slice.getPartitionPath())
                .withLogFilePaths(slice.getLogFiles().sorted(HoodieLogFile.getLogFileComparator()).map(log -> log.getPath().toString()).toList())
                .withReaderSchema(schema)
                .withLatestInstantTime(latestInstant)
                .withMaxMemorySizeInBytes(1L << 28)
                .withBufferSize(1 << 16)
                .withSpillableMapBasePath(System.getProperty("java.io.tmpdir"));
        // 0.13 requires a merger, and 0.12 has no such class.
        for (Method method : builder.getClass().getMethods()) {
            if (method.getName().equals("withRecordMerger") && !method.isBridge()) {
                method.invoke(builder, Class.forName("org.apache.hudi.common.model.HoodieAvroRecordMerger").getConstructor().newInstance());
            }
        }
        Map<String, HoodieRecordPayload<?>> survivors = new HashMap<>();
        HoodieMergedLogRecordScanner scanner = builder.build();
        scanner.forEach(record -> survivors.put(record.getRecordKey(), (HoodieRecordPayload<?>) record.getData()));
        scanner.close();
        return survivors;
    }
}
