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

import io.airlift.slice.SizeOf;
import io.hudimor.reader.scan.ScanTask;
import io.trino.spi.SplitWeight;
import io.trino.spi.connector.ConnectorSplit;

import java.util.List;
import java.util.Optional;

import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.SizeOf.instanceSize;

/**
 * @param partitionValues those of the metastore, if its columns are shown
 */
public record HudiSplit(ScanTask task, SplitWeight weight, boolean hasAffinity, List<String> partitionValues)
        implements ConnectorSplit
{
    private static final int INSTANCE_SIZE = instanceSize(HudiSplit.class);

    @Override
    public SplitWeight getSplitWeight()
    {
        return weight;
    }

    @Override
    public Optional<String> getAffinityKey()
    {
        return hasAffinity ? Optional.of(task.localityKey()) : Optional.empty();
    }

    @Override
    public long getRetainedSizeInBytes()
    {
        return INSTANCE_SIZE + task.retainedBytes() + weight.getRetainedSizeInBytes() + estimatedSizeOf(partitionValues, SizeOf::estimatedSizeOf);
    }
}
