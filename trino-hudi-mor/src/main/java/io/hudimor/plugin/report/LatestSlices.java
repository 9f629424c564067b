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
package io.hudimor.plugin.report;

import com.google.common.collect.Lists;
import com.google.inject.Inject;
import io.hudimor.reader.plan.HudiTable;
import io.hudimor.reader.plan.SlicePlanner;
import io.hudimor.reader.slice.FileSlice;
import io.trino.spi.predicate.TupleDomain;

import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.concurrent.MoreFutures.getFutureValue;
import static java.util.concurrent.CompletableFuture.supplyAsync;

/**
 * Lists a table's latest slices for a report, a few folders at a time.
 */
final class LatestSlices
{
    private static final int PARALLEL_TASKS = 16;

    private final ExecutorService executor;

    @Inject
    LatestSlices(ExecutorService executor)
    {
        this.executor = executor;
    }

    /**
     * Each list has all the slices of some partitions.
     */
    Stream<List<FileSlice>> of(HudiTable table)
    {
        return Lists.partition(new SlicePlanner(table, table.latest(), TupleDomain.all(), true).tasks(), PARALLEL_TASKS).stream()
                .flatMap(tasks -> tasks.stream().map(task -> supplyAsync(task, executor)).collect(toImmutableList()).stream())
                .map(slices -> getFutureValue(slices));
    }
}
