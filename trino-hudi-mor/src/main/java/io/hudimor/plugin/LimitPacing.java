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

import com.google.common.collect.ImmutableList;
import io.hudimor.reader.scan.ScanTask;

import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.OptionalLong;

import static java.lang.Math.max;
import static java.util.Comparator.comparing;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

/**
 * Hands out the tasks of a scan with a limit a few at a time, as the first ones usually satisfy it. The engine does not say whether they did,
 * so each further round comes after a pause, and is larger.
 */
final class LimitPacing
{
    private static final long PAUSE_NANOS = MILLISECONDS.toNanos(250);
    private static final int GROWTH = 4;
    private static final int BYTES_PER_ROW = 1024;
    private static final long MIN_BYTES = 1 << 20;

    private final boolean hasLimit;
    private double roundBytes;
    private double remainingBytes;

    LimitPacing(OptionalLong limit)
    {
        hasLimit = limit.isPresent();
        roundBytes = hasLimit ? max(MIN_BYTES, (double) limit.orElseThrow() * BYTES_PER_ROW) : Double.POSITIVE_INFINITY;
        remainingBytes = roundBytes;
    }

    /**
     * Removes the tasks to hand out now, and returns them. There is at least one, if any is ready.
     */
    List<ScanTask> take(Deque<ScanTask> ready, int maxSize)
    {
        if (hasLimit) {
            // A slice without logs gives its first rows without a merge.
            List<ScanTask> sorted = ImmutableList.sortedCopyOf(comparing(ScanTask::mergesLogs), ready);
            ready.clear();
            ready.addAll(sorted);
        }
        List<ScanTask> taken = new ArrayList<>();
        while (!ready.isEmpty() && taken.size() < maxSize && remainingBytes > 0) {
            taken.add(ready.removeFirst());
            remainingBytes -= taken.getLast().fileBytes();
        }
        return taken;
    }

    /**
     * Returns the time that must pass before more tasks are taken.
     */
    long startPause()
    {
        if (remainingBytes > 0) {
            return 0;
        }
        roundBytes = GROWTH * (roundBytes - remainingBytes);
        remainingBytes = roundBytes;
        return PAUSE_NANOS;
    }
}
