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
package io.hudimor.peer.history;

import org.apache.hudi.client.HoodieJavaWriteClient;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.data.HoodieData;
import org.apache.hudi.common.model.WriteOperationType;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.table.HoodieJavaTable;
import org.apache.hudi.table.HoodieTable;
import org.apache.hudi.table.action.HoodieWriteMetadata;
import org.apache.hudi.table.action.compact.HoodieJavaMergeOnReadTableCompactor;
import org.apache.hudi.table.action.compact.RunCompactionActionExecutor;

/**
 * Hudi's Java client schedules and commits a log compaction, but does not run one. This runs the code that all of Hudi's engines share for it.
 */
final class LogCompaction
{
    private LogCompaction() {}

    static void run(HoodieJavaWriteClient<Object> client, String instant)
    {
        HoodieJavaTable<Object> table = HoodieJavaTable.create(client.getConfig(), client.getEngineContext());
        HoodieWriteMetadata<HoodieData<WriteStatus>> result = new RunCompactionActionExecutor<>(
                client.getEngineContext(), client.getConfig(), table, instant, new LogCompactor(), WriteOperationType.LOG_COMPACT).execute();
        client.commitLogCompaction(instant, HoodieJavaTable.convertMetadata(result), Option.of(table));
    }

    private static final class LogCompactor
            extends HoodieJavaMergeOnReadTableCompactor<Object>
    {
        // A plan that was only just scheduled has no earlier attempt to roll back
        @Override
        public void preCompact(HoodieTable table, HoodieTimeline pending, WriteOperationType operation, String instant) {}
    }
}
