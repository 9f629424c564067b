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
package io.hudimor.corpus.flink;

import io.hudimor.corpus.TableFolder;
import org.apache.flink.configuration.Configuration;
import org.apache.hudi.client.HoodieFlinkWriteClient;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.util.CompactionUtil;
import org.apache.hudi.util.FlinkWriteClients;
import org.apache.hudi.util.StreamerUtil;

import java.util.Map;
import java.util.Properties;

/**
 * Compacts all of a table's logs with Flink's write client, set up as the table's own job sets it up.
 */
final class OfflineCompaction
{
    private OfflineCompaction() {}

    static void run(TableFolder table, Map<String, String> options)
            throws Exception
    {
        Properties stored = table.properties();
        Configuration settings = Configuration.fromMap(options);
        settings.setString("hoodie.table.name", stored.getProperty("hoodie.table.name"));
        settings.setString("hoodie.datasource.write.recordkey.field", stored.getProperty("hoodie.table.recordkey.fields"));
        settings.setString("hoodie.datasource.write.partitionpath.field", stored.getProperty("hoodie.table.partition.fields", ""));
        settings.setString("precombine.field", stored.getProperty("hoodie.table.precombine.field", "no_precombine"));
        settings.setString("compaction.trigger.strategy", "time_elapsed");
        settings.setString("compaction.delta_seconds", "0");
        HoodieTableMetaClient metaClient = StreamerUtil.createMetaClient(settings);
        CompactionUtil.setAvroSchema(settings, metaClient);
        CompactionUtil.inferChangelogMode(settings, metaClient);
        try (HoodieFlinkWriteClient<?> client = FlinkWriteClients.createWriteClient(settings)) {
            // A stopped job leaves its next instant open, and the metadata table waits for that.
            for (HoodieInstant open : metaClient.getCommitsTimeline().filterPendingExcludingCompaction().getInstants()) {
                client.rollback(open.getTimestamp());
            }
            runPlans(client, metaClient);
            client.scheduleCompaction(Option.empty());
            runPlans(client, metaClient);
        }
    }

    private static void runPlans(HoodieFlinkWriteClient<?> client, HoodieTableMetaClient metaClient)
    {
        for (HoodieInstant plan : metaClient.reloadActiveTimeline().filterPendingCompactionTimeline().getInstants()) {
            client.compact(plan.getTimestamp());
        }
    }
}
