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

import io.hudimor.reader.merge.HashSpiller.Input;
import io.hudimor.reader.merge.HashSpiller.Partitions;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

/**
 * Lets a {@link HashSpiller} run a merge. Log records are its first input, and base rows its second.
 */
final class SpillableSurvivors
        implements HashSpiller.Contents<Changes>
{
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
    private static final int MIN_ENTRY_BYTES = 2 * Integer.BYTES + 2 * Long.BYTES;

    private final ChangeEncoder encoder;
    private final Survivors survivors;
    private final Resolution.Builder resolution;

    SpillableSurvivors(ChangeEncoder encoder, KeyIndex index, Resolution.Builder resolution)
    {
        this.encoder = encoder;
        this.survivors = new Survivors(encoder, index);
        this.resolution = resolution;
    }

    @Override
    public boolean add(Input input, Changes batch)
    {
        switch (input) {
            case FIRST -> survivors.fold(batch);
            case SECOND -> survivors.resolve(batch, resolution);
        }
        return input == Input.FIRST;
    }

    @Override
    public boolean needsSecondInput()
    {
        return !survivors.allConsumed();
    }

    @Override
    public void finish()
    {
        survivors.finish(resolution);
    }

    @Override
    public long retainedBytes()
    {
        return survivors.retainedBytes();
    }

    @Override
    public void writeHeld(Partitions partitions)
    {
        survivors.export((row, flags, keys, orderings, index) -> write(partitions.streamOf(Input.FIRST, keys.hash(index)), row, flags, keys, orderings, index));
    }

    @Override
    public void write(Input input, Changes batch, Partitions partitions)
    {
        for (int index = 0; index < batch.count; index++) {
            write(partitions.streamOf(input, batch.keys.hash(index)), batch.rows[index], batch.flags[index], batch.keys, batch.orderings, index);
        }
    }

    private static void write(SpillStream stream, int row, int flags, FlatValues keys, Orderings orderings, int index)
    {
        int offset = stream.allocate(2 * Integer.BYTES + keys.writtenSize(index) + orderings.writtenSize(index));
        byte[] buffer = stream.buffer();
        INTS.set(buffer, offset, row);
        INTS.set(buffer, offset + Integer.BYTES, flags);
        orderings.write(index, buffer, keys.write(index, buffer, offset + 2 * Integer.BYTES));
    }

    @Override
    public Changes read(Input input, byte[] chunk)
    {
        int capacity = chunk.length / MIN_ENTRY_BYTES;
        int[] rows = new int[capacity];
        int[] flags = new int[capacity];
        FlatValues keys = FlatValues.over(chunk, encoder.hasTextKeys(), capacity);
        Orderings orderings = (input == Input.FIRST ? encoder.noRecordOrderings() : encoder.noBaseOrderings()).over(chunk, capacity);
        int count = 0;
        for (int offset = 0; offset < chunk.length; count++) {
            rows[count] = (int) INTS.get(chunk, offset);
            flags[count] = (int) INTS.get(chunk, offset + Integer.BYTES);
            offset = orderings.read(count, keys.read(count, offset + 2 * Integer.BYTES));
        }
        return new Changes(count, rows, flags, keys, orderings);
    }
}
