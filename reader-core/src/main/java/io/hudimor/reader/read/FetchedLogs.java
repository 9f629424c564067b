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
package io.hudimor.reader.read;

import io.hudimor.reader.storage.FileBytes;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.IntPredicate;

import static io.airlift.concurrent.MoreFutures.getFutureValue;
import static java.lang.Math.min;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.supplyAsync;

/**
 * The logs of a slice. As many as fit an allowance are fetched whole, in the background and in one request each. The others are streamed.
 */
final class FetchedLogs
{
    private static final long MAX_WHOLE_LOG_BYTES = 64 << 20;

    private final List<CompletableFuture<FileBytes>> logs = new ArrayList<>();
    private final long retainedBytes;

    FetchedLogs(SliceFiles files, IntPredicate wanted, long allowance, Executor executor)
    {
        long held = 0;
        for (int index = 0; index < files.slice().logs().size(); index++) {
            FileBytes log = files.log(index);
            boolean whole = wanted.test(index) && log.length() <= min(MAX_WHOLE_LOG_BYTES, allowance - held);
            logs.add(whole ? supplyAsync(log::fetched, executor) : completedFuture(log));
            held += whole ? log.length() : 0;
        }
        retainedBytes = held;
    }

    CompletableFuture<FileBytes> future(int index)
    {
        return logs.get(index);
    }

    FileBytes get(int index)
    {
        return getFutureValue(logs.get(index));
    }

    long retainedBytes()
    {
        return retainedBytes;
    }

    /**
     * Requests that have not begun are never made.
     */
    void cancel()
    {
        logs.forEach(log -> log.cancel(false));
    }
}
