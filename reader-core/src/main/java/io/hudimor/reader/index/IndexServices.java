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

import io.hudimor.reader.hfile.HFileBlockCache;
import io.hudimor.reader.read.SliceReaders;
import io.hudimor.reader.storage.ParallelReads;
import io.hudimor.reader.timeline.ImmutableFileCache;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Function;

/**
 * The caches, readers and threads that all reads of metadata tables share.
 *
 * @param executor must be unbounded, as its tasks wait for one another
 */
public record IndexServices(SliceReaders readers, ImmutableFileCache files, HFileBlockCache blocks, SnapshotCache snapshots, Executor executor)
{
    /**
     * Runs reads that mostly wait for storage, and gives their results in order.
     */
    public <T, R> List<R> inParallel(Collection<T> inputs, Function<T, R> read)
    {
        return ParallelReads.readAll(executor, inputs, read);
    }
}
