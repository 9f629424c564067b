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
package io.hudimor.benchmark.scan;

import com.google.common.collect.ImmutableList;
import com.google.common.math.Quantiles;

import java.util.List;

/**
 * The timed runs of one query, read one way.
 *
 * @param cpuSeconds the mean for a run, of the whole process, so with its background threads, compiler and garbage collector
 */
record Figure(Shape shape, Query query, Way way, List<Double> wallSeconds, double cpuSeconds, long peakBytes, long bytesRead)
{
    Figure
    {
        wallSeconds = ImmutableList.copyOf(wallSeconds);
    }

    double seconds()
    {
        return Quantiles.median().compute(wallSeconds);
    }

    boolean measures(Shape shape, Query query, Way way)
    {
        return this.shape == shape && this.query == query && this.way == way;
    }
}
