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

import io.trino.spi.SplitWeight;

import static java.lang.Math.clamp;
import static java.lang.Math.min;
import static java.util.concurrent.TimeUnit.SECONDS;

/**
 * How a scan weighs its splits, and how fast it hands them out.
 *
 * @param standardBytes the size of a split of full weight
 * @param batchesAhead the batches of planning that run at once
 */
record SplitPolicy(long standardBytes, double minimumWeight, int batchesAhead, int maxBatchSize, int maxPerSecond)
{
    SplitWeight weigh(double bytes)
    {
        return SplitWeight.fromProportion(clamp(bytes / standardBytes, minimumWeight, 1));
    }

    /**
     * Returns how many splits to hand out when the engine asks for this many.
     */
    int batchSize(int requested)
    {
        return min(requested, min(maxBatchSize, maxPerSecond));
    }

    /**
     * Returns the time that must pass after this many splits were handed out.
     */
    long pauseNanos(int splits)
    {
        return maxPerSecond == Integer.MAX_VALUE ? 0 : SECONDS.toNanos(splits) / maxPerSecond;
    }
}
