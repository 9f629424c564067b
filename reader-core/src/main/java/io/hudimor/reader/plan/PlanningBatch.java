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
package io.hudimor.reader.plan;

import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * A part of the planning of a scan, such as the listing of one folder. No storage is read for it until {@link #plan} is called,
 * so splits can be handed out while planning continues. The batches of a scan may be planned in any order and at once.
 *
 * @param <T> what is planned: file slices, or changes to them
 */
@FunctionalInterface
public interface PlanningBatch<T>
{
    List<T> plan();

    /**
     * Returns a batch that passes the results of this one through a further step, which is just as lazy.
     */
    default <R> PlanningBatch<R> andThen(Function<List<T>, List<R>> step)
    {
        return () -> step.apply(plan());
    }

    static <T> List<Supplier<List<T>>> asSuppliers(List<PlanningBatch<T>> batches)
    {
        return batches.stream().<Supplier<List<T>>>map(batch -> batch::plan).collect(toImmutableList());
    }
}
