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
package io.hudimor.reader.index;

import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

import static io.airlift.concurrent.MoreFutures.getFutureValue;

/**
 * Computes a value when it is first asked for. Unlike Guava's supplier it remembers a failure too, so that threads which need the same file do not each try to read it. Thread-safe.
 */
public final class Once<T>
        implements Supplier<T>
{
    private final FutureTask<T> task;

    public Once(Supplier<T> supplier)
    {
        this.task = new FutureTask<>(supplier::get);
    }

    @Override
    public T get()
    {
        // The task runs only for the first caller. Later callers wait for its result.
        task.run();
        return getFutureValue(task);
    }
}
