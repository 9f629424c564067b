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

import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.table.timeline.HoodieTimeline;
import org.apache.hudi.common.util.CleanerUtils;
import org.apache.hudi.common.util.ClusteringUtils;

import java.io.IOException;
import java.util.List;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * What decides which of a table's versions and ranges can be read.
 *
 * @param completed requested times of the active commits
 * @param blocking pending writes that a range cannot pass; from table version 8 there are none
 * @param earliestRetained by the last active clean, or empty
 */
public record TimelineState(Set<String> completed, Set<String> blocking, String earliestRetained)
{
    public static TimelineState read(PeerTable table)
            throws IOException
    {
        HoodieTableMetaClient metaClient = table.openMetaClient();
        HoodieTimeline commits = metaClient.getCommitsTimeline();
        List<HoodieInstant> cleans = metaClient.getActiveTimeline().getCleanerTimeline().filterCompletedInstants().getInstants();
        return new TimelineState(
                commits.filterCompletedInstants().getInstantsAsStream().map(HoodieInstant::requestedTime).collect(toImmutableSet()),
                commits.filterPendingExcludingCompaction().getInstantsAsStream()
                        .filter(write -> !PeerReader.hasCompletionTimes(metaClient) && !ClusteringUtils.isClusteringInstant(commits, write, metaClient.getInstantGenerator()))
                        .map(HoodieInstant::requestedTime)
                        .collect(toImmutableSet()),
                cleans.isEmpty() ? "" : CleanerUtils.getCleanerMetadata(metaClient, cleans.getLast()).getEarliestCommitToRetain());
    }
}
