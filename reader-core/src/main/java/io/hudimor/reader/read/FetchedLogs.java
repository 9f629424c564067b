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

import io.hudimor.reader.log.LogBlock;
import io.hudimor.reader.slice.LogFile.ByteRange;
import io.hudimor.reader.storage.FileBytes;
import io.hudimor.reader.storage.NodeMemory;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

import static io.airlift.concurrent.MoreFutures.getFutureValue;
import static java.lang.Math.max;
import static java.lang.Math.min;

/**
 * The logs of a slice. Once the node has memory for them, as many as fit an allowance are fetched in the background, in one request each. The others are streamed.
 */
final class FetchedLogs
        implements AutoCloseable
{
    private static final long MAX_FETCH_BYTES = 64 << 20;
    // This bounds the windows through which the other logs are read.
    private static final long MAX_STREAMING_BYTES = 32 << 20;

    private final List<CompletableFuture<FileBytes>> logs = new ArrayList<>();
    private final List<ByteRange> fetched = new ArrayList<>();
    private final Set<Integer> wantedLogs;
    private final NodeMemory.Lease lease;
    private final CompletableFuture<Boolean> admission;
    private final long fetchedBytes;

    private FetchedLogs(SliceFiles files, Map<Integer, ByteRange> wanted, long budget, NodeMemory.Allowance memory, Executor executor)
    {
        long allowance = min(budget, memory.admissionLimit());
        long held = 0;
        long streamed = 0;
        for (int index = 0; index < files.slice().logs().size(); index++) {
            // A reader that queued again for held logs would wait for its own reservation.
            ByteRange range = files.areLogsHeld() || files.log(index).isInMemory() ? new ByteRange(0, 0) : wanted.getOrDefault(index, new ByteRange(0, 0));
            long length = range.end() - range.start();
            boolean fits = length <= min(MAX_FETCH_BYTES, allowance - held);
            fetched.add(fits ? range : new ByteRange(0, 0));
            held += fits ? length : 0;
            streamed += fits ? 0 : length;
        }
        wantedLogs = wanted.keySet();
        fetchedBytes = held;
        lease = memory.newLease();
        admission = lease.admit(held + min(streamed, MAX_STREAMING_BYTES));
        for (ByteRange range : fetched) {
            FileBytes log = files.log(logs.size());
            if (range.end() == 0) {
                logs.add(admission.thenApply(_ -> log));
            }
            else {
                logs.add(admission.thenApplyAsync(granted -> granted ? log.fetched(range.start(), (int) (range.end() - range.start())) : log, executor));
            }
        }
    }

    static FetchedLogs whole(SliceFiles files, IntPredicate isWanted, long budget, NodeMemory.Allowance memory, Executor executor)
    {
        Map<Integer, ByteRange> ranges = new HashMap<>();
        IntStream.range(0, files.slice().logs().size()).filter(isWanted).forEach(index -> ranges.put(index, new ByteRange(0, files.slice().logs().get(index).file().length())));
        return new FetchedLogs(files, ranges, budget, memory, executor);
    }

    /**
     * Fetches, of each log, only the part from the first of these blocks to the last.
     */
    static FetchedLogs around(List<LogBlock> blocks, SliceFiles files, long budget, NodeMemory.Allowance memory, Executor executor)
    {
        Map<Integer, ByteRange> ranges = new HashMap<>();
        blocks.forEach(block -> ranges.merge(
                block.file(),
                new ByteRange(block.contentOffset(), block.contentOffset() + block.contentLength()),
                (left, right) -> new ByteRange(min(left.start(), right.start()), max(left.end(), right.end()))));
        return new FetchedLogs(files, ranges, budget, memory, executor);
    }

    /**
     * Returns a future that is done when the reader may start to take memory.
     */
    CompletableFuture<?> admission()
    {
        return admission;
    }

    CompletableFuture<FileBytes> future(int index)
    {
        return logs.get(index);
    }

    FileBytes get(int index)
    {
        return getFutureValue(logs.get(index));
    }

    /**
     * Returns whether the logs of all these blocks were asked for.
     */
    boolean covers(List<LogBlock> blocks)
    {
        return blocks.stream().allMatch(block -> wantedLogs.contains(block.file()));
    }

    boolean isStreamed(int index)
    {
        return fetched.get(index).end() == 0 || !isGranted();
    }

    long retainedBytes()
    {
        return isGranted() ? fetchedBytes : 0;
    }

    private boolean isGranted()
    {
        return !admission.isCompletedExceptionally() && admission.getNow(false);
    }

    /**
     * Gives the memory back. Requests that have not begun are never made.
     */
    @Override
    public void close()
    {
        logs.forEach(log -> log.cancel(false));
        lease.close();
    }
}
