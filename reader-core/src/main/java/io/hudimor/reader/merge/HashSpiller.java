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
package io.hudimor.reader.merge;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.Supplier;

import static java.lang.Math.max;

/**
 * Brings together the entries of two inputs that have equal keys, within a memory budget. Past the budget, the entries are dealt out to
 * partitions on disk by the hash of their key, and each partition is then handled in the same way. That writes and reads each entry once and
 * in sequence, where looking up keys on disk would cost a search for every row.
 *
 * @param <B> a batch of entries
 */
final class HashSpiller<B>
{
    private static final int PARTITION_BITS = 6;
    private static final int PARTITIONS = 1 << PARTITION_BITS;
    // Partitions take the top bits of the hash, and must leave the low 32 to the hash table.
    private static final int MAX_DEPTH = 3;
    // Below this size, another level of partitions would take more memory than it saves.
    private static final long MIN_PARTITION_BUDGET = 16 << 20;

    enum Input
    {
        FIRST,
        SECOND,
    }

    interface Partitions
    {
        SpillStream streamOf(Input input, long hash);
    }

    /**
     * The entries that are in memory, and their form on disk.
     */
    interface Contents<B>
    {
        /**
         * Returns false if the batch was used up at once, and so took no memory.
         */
        boolean add(Input input, B batch);

        boolean needsSecondInput();

        void finish();

        long retainedBytes();

        void writeHeld(Partitions partitions);

        void write(Input input, B batch, Partitions partitions);

        B read(Input input, byte[] chunk);
    }

    private final Supplier<Contents<B>> newContents;
    private final long budgetBytes;
    private final LongPredicate nodeHasRoom;
    private final SpillStore store;
    private final int depth;
    // The list has the partitions of the first input, and then those of the second.
    private final List<SpillStream> streams = new ArrayList<>();
    private Contents<B> contents;
    private @Nullable HashSpiller<B> partition;
    private int finishedPartitions;

    /**
     * @param nodeHasRoom is given the bytes that are held, and can cause a spill within the budget
     */
    HashSpiller(Contents<B> contents, Supplier<Contents<B>> newContents, long budgetBytes, LongPredicate nodeHasRoom, SpillStore store)
    {
        this(contents, newContents, budgetBytes, nodeHasRoom, store, 0);
    }

    private HashSpiller(Contents<B> contents, Supplier<Contents<B>> newContents, long budgetBytes, LongPredicate nodeHasRoom, SpillStore store, int depth)
    {
        this.contents = contents;
        this.newContents = newContents;
        this.budgetBytes = budgetBytes;
        this.nodeHasRoom = nodeHasRoom;
        this.store = store;
        this.depth = depth;
    }

    void add(Input input, B batch)
    {
        if (hasSpilled()) {
            contents.write(input, batch, this::streamOf);
        }
        else if (contents.add(input, batch) && depth < MAX_DEPTH && !fits(contents.retainedBytes())) {
            for (int index = 0; index < Input.values().length * PARTITIONS; index++) {
                streams.add(new SpillStream(store));
            }
            contents.writeHeld(this::streamOf);
            contents = newContents.get();
            // Asking for no memory gives the node all of it back.
            boolean _ = nodeHasRoom.test(0);
        }
    }

    /**
     * Frees the write buffers of an input that has no more batches.
     */
    void endInput(Input input)
    {
        for (int index = 0; hasSpilled() && index < PARTITIONS; index++) {
            stream(input, index).finishWriting();
        }
    }

    boolean needsSecondInput()
    {
        return hasSpilled() || contents.needsSecondInput();
    }

    /**
     * Does a bounded amount of work, which finishes at most one {@link Contents}. Returns true when all are finished.
     */
    boolean finishSome()
    {
        if (!hasSpilled()) {
            contents.finish();
            return true;
        }
        if (partition == null) {
            streams.forEach(SpillStream::finishWriting);
            partition = new HashSpiller<>(newContents.get(), newContents, max(budgetBytes, MIN_PARTITION_BUDGET), nodeHasRoom, store, depth + 1);
        }
        SpillStream first = stream(Input.FIRST, finishedPartitions);
        SpillStream second = stream(Input.SECOND, finishedPartitions);
        if (first.hasNextChunk()) {
            partition.add(Input.FIRST, contents.read(Input.FIRST, first.nextChunk()));
        }
        else if (second.hasNextChunk() && partition.needsSecondInput()) {
            partition.add(Input.SECOND, contents.read(Input.SECOND, second.nextChunk()));
        }
        else if (partition.finishSome()) {
            partition = null;
            finishedPartitions++;
        }
        return finishedPartitions == PARTITIONS;
    }

    long retainedBytes()
    {
        long bytes = contents.retainedBytes() + (partition == null ? 0 : partition.retainedBytes());
        for (SpillStream stream : streams) {
            bytes += stream.retainedBytes();
        }
        return bytes;
    }

    private boolean fits(long bytes)
    {
        return bytes <= budgetBytes && nodeHasRoom.test(bytes);
    }

    private boolean hasSpilled()
    {
        return !streams.isEmpty();
    }

    private SpillStream streamOf(Input input, long hash)
    {
        return stream(input, (int) (hash >>> (Long.SIZE - PARTITION_BITS * (depth + 1))) & (PARTITIONS - 1));
    }

    private SpillStream stream(Input input, int index)
    {
        return streams.get(input.ordinal() * PARTITIONS + index);
    }
}
