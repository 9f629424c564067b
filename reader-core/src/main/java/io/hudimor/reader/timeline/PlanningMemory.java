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
package io.hudimor.reader.timeline;

import com.google.common.primitives.Ints;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import java.util.IdentityHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

import static io.airlift.units.DataSize.succinctBytes;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_EXCEEDED_PLANNING_MEMORY;
import static java.lang.Math.clamp;
import static java.lang.Math.min;

/**
 * Bounds the heap that timelines take on a coordinator, over all catalogs, tables and queries. Thread-safe.
 * <p>
 * A parse waits until there is memory for it. That cannot deadlock, because a running parse never waits for another one.
 * Queries that hold parsed results could wait for each other for ever, so a query that would exceed that limit fails instead.
 */
public final class PlanningMemory
{
    private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();
    private static final long MAX_PARSED_BYTES = min(HEAP_BYTES / 32, 1 << 29);
    // This factor covers the read buffer, and a result whose array doubles as it grows.
    private static final int KILOBYTES_PER_KILOBYTE_READ = 4;
    private static final int MIN_PARSE_KILOBYTES = 64;

    static final PlanningMemory NODE = new PlanningMemory(HEAP_BYTES / 8, HEAP_BYTES / 5);

    private final int maxParseKilobytes;
    private final Semaphore parsing;
    private final long heldLimit;
    private final IdentityHashMap<Object, Integer> holders = new IdentityHashMap<>();
    private long heldBytes;

    PlanningMemory(long parsingLimit, long heldLimit)
    {
        int kilobytes = Ints.saturatedCast(parsingLimit >> 10);
        // One large file must not stop the planning of all other tables.
        this.maxParseKilobytes = kilobytes - kilobytes / 4;
        this.parsing = new Semaphore(kilobytes, true);
        this.heldLimit = heldLimit;
    }

    /**
     * Fails if the parsed form of one file exceeds the limit for a file.
     */
    public static void checkParsed(String file, long retainedBytes)
    {
        if (retainedBytes > MAX_PARSED_BYTES) {
            throw new TrinoException(HUDI_EXCEEDED_PLANNING_MEMORY, "What planning keeps of %s takes more than %s, the limit for one file. Give the coordinator a larger heap"
                    .formatted(file, succinctBytes(MAX_PARSED_BYTES)));
        }
    }

    /**
     * Runs a parse once there is memory for it. The parse must not start or wait for another one.
     */
    public <T> T whileParsing(long fileLength, Supplier<T> parse)
    {
        int kilobytes = clamp(MIN_PARSE_KILOBYTES + (fileLength >> 10) * KILOBYTES_PER_KILOBYTE_READ, 0, maxParseKilobytes);
        // Other queries can be waiting for the same result, and must not fail because this one is cancelled.
        // A parse that fits the spare quarter passes the queue, where it would wait behind every large one.
        if (kilobytes > maxParseKilobytes / 16 || !parsing.tryAcquire(kilobytes)) {
            parsing.acquireUninterruptibly(kilobytes);
        }
        try {
            return parse.get();
        }
        finally {
            parsing.release(kilobytes);
        }
    }

    public void runParse(long fileLength, Runnable parse)
    {
        whileParsing(fileLength, () -> {
            parse.run();
            return true;
        });
    }

    /**
     * Counts a value against the limit. A value that several queries hold is counted once.
     */
    synchronized void hold(Location timeline, Object value, long bytes)
    {
        if (!holders.containsKey(value)) {
            if (bytes > heldLimit - heldBytes) {
                throw new TrinoException(HUDI_EXCEEDED_PLANNING_MEMORY, ("The commits in %s do not fit the %s that running queries share for commit metadata. "
                        + "Run the query again when fewer are running, have Hudi archive commits sooner, or give the coordinator a larger heap").formatted(timeline, succinctBytes(heldLimit)));
            }
            heldBytes += bytes;
        }
        holders.merge(value, 1, Integer::sum);
    }

    synchronized void release(Object value, long bytes)
    {
        if (holders.computeIfPresent(value, (_, count) -> count == 1 ? null : count - 1) == null) {
            heldBytes -= bytes;
        }
    }
}
