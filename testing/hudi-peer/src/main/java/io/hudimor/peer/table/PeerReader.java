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
package io.hudimor.peer.table;

import com.google.common.collect.ImmutableList;
import io.hudimor.peer.row.AvroRows;
import io.hudimor.peer.row.Row;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.avro.HoodieAvroReaderContext;
import org.apache.hudi.common.config.TypedProperties;
import org.apache.hudi.common.engine.HoodieEngineContext;
import org.apache.hudi.common.engine.HoodieLocalEngineContext;
import org.apache.hudi.common.fs.FSUtils;
import org.apache.hudi.common.model.FileSlice;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.HoodieTableConfig;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.TableSchemaResolver;
import org.apache.hudi.common.table.read.HoodieFileGroupReader;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.table.view.HoodieTableFileSystemView;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.common.util.collection.ClosableIterator;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/**
 * Reads a table with Hudi's own file group reader. Files are found by listing, never through the metadata table.
 */
public final class PeerReader
{
    private PeerReader() {}

    public static Snapshot readSnapshot(PeerTable table)
            throws Exception
    {
        HoodieTableMetaClient metaClient = table.openMetaClient();
        HoodieTimeline timeline = timeline(metaClient);
        HoodieInstant lastCommit = timeline.filterCompletedInstants().lastInstant().get();
        // A pending compaction may be the last instant, and already has a slice of its own
        String bound = timeline.lastInstant().get().requestedTime();
        HoodieSchema schema = new TableSchemaResolver(metaClient).getTableSchema(true);
        String checkpoint = hasCompletionTimes(metaClient) ? timeline.filterCompletedInstants().getLatestCompletionTime().get() : lastCommit.requestedTime();
        return new Snapshot(lastCommit.requestedTime(), checkpoint, schema, readRows(metaClient, schema, bound));
    }

    /**
     * What Hudi's time travel now gives for an earlier snapshot.
     */
    public static Snapshot readAgain(PeerTable table, Snapshot earlier)
            throws IOException
    {
        return new Snapshot(earlier.instant(), earlier.checkpoint(), earlier.schema(), readRows(table.openMetaClient(), earlier.schema(), earlier.instant()));
    }

    static boolean hasCompletionTimes(HoodieTableMetaClient metaClient)
    {
        return metaClient.getTableConfig().getTableVersion().versionCode() >= 8;
    }

    private static HoodieTimeline timeline(HoodieTableMetaClient metaClient)
    {
        return metaClient.getCommitsAndCompactionTimeline().filterCompletedAndCompactionInstants();
    }

    private static List<Row> readRows(HoodieTableMetaClient metaClient, HoodieSchema schema, String bound)
            throws IOException
    {
        HoodieEngineContext context = new HoodieLocalEngineContext(metaClient.getStorageConf());

        ImmutableList.Builder<Row> rows = ImmutableList.builder();
        try (HoodieTableFileSystemView view = HoodieTableFileSystemView.fileListingBasedFileSystemView(context, metaClient, timeline(metaClient))) {
            for (String partition : FSUtils.getAllPartitionPaths(context, metaClient, false)) {
                for (FileSlice slice : view.getLatestMergedFileSlicesBeforeOrOn(partition, bound).toList()) {
                    try (ClosableIterator<IndexedRecord> records = open(metaClient, slice, schema, schema, bound)) {
                        records.forEachRemaining(record -> rows.add(AvroRows.toRow(record)));
                    }
                }
            }
        }
        return rows.build();
    }

    /**
     * Streams the latest rows of one partition, without their meta columns. The table must have no pending compaction.
     */
    public static void readPartition(PeerTable table, String partition, Consumer<IndexedRecord> consumer)
            throws Exception
    {
        HoodieTableMetaClient metaClient = table.openMetaClient();
        HoodieTimeline timeline = metaClient.getCommitsTimeline().filterCompletedInstants();
        String bound = timeline.lastInstant().get().requestedTime();
        TableSchemaResolver schemas = new TableSchemaResolver(metaClient);
        try (HoodieTableFileSystemView view = HoodieTableFileSystemView.fileListingBasedFileSystemView(new HoodieLocalEngineContext(metaClient.getStorageConf()), metaClient, timeline)) {
            for (FileSlice slice : view.getLatestMergedFileSlicesBeforeOrOn(partition, bound).toList()) {
                try (ClosableIterator<IndexedRecord> records = open(metaClient, slice, schemas.getTableSchema(true), schemas.getTableSchema(false), bound)) {
                    records.forEachRemaining(consumer);
                }
            }
        }
    }

    private static ClosableIterator<IndexedRecord> open(HoodieTableMetaClient metaClient, FileSlice slice, HoodieSchema schema, HoodieSchema requested, String bound)
            throws IOException
    {
        HoodieTableConfig config = metaClient.getTableConfig();
        return HoodieFileGroupReader.<IndexedRecord>newBuilder()
                .withReaderContext(new HoodieAvroReaderContext(metaClient.getStorageConf(), config, Option.empty(), Option.empty()))
                .withHoodieTableMetaClient(metaClient)
                .withFileSlice(slice)
                .withLatestCommitTime(bound)
                .withDataSchema(schema)
                .withRequestedSchema(requested)
                .withProps(TypedProperties.copy(config.getProps()))
                .build()
                .getClosableIterator();
    }
}
