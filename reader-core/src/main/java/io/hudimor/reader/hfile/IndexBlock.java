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
package io.hudimor.reader.hfile;

import io.trino.spi.TrinoException;

import java.util.Arrays;
import java.util.function.ToLongFunction;

import static io.airlift.slice.SizeOf.instanceSize;
import static io.airlift.slice.SizeOf.sizeOf;
import static io.airlift.slice.Slices.wrappedBuffer;

/**
 * One node of the data index. The keys under an entry are at least its key, and below the key of the next entry.
 */
final class IndexBlock
        extends KeyedBlock
{
    private static final int INSTANCE_SIZE = instanceSize(IndexBlock.class);
    private static final int HANDLE_SIZE = Long.BYTES + Integer.BYTES;
    private static final int MID_KEY_SIZE = 16;

    private final byte[] data;
    private final long[] offsets;
    private final int[] sizes;
    private final int[] keyStarts;
    private final int[] keyEnds;

    private IndexBlock(FieldInput input, byte[] data, int count)
    {
        input.check(count >= 0 && count <= data.length / HANDLE_SIZE);
        this.data = data;
        this.offsets = new long[count];
        this.sizes = new int[count];
        this.keyStarts = new int[count];
        this.keyEnds = new int[count];
    }

    static IndexBlock parseRoot(String file, byte[] payload, Trailer trailer)
    {
        try {
            return parseRoot(file, payload, trailer, FieldInput::readHadoopLength);
        }
        catch (TrinoException e) {
            if (!trailer.writtenByHudi()) {
                throw e;
            }
            // Hudi 1.1.1 writes key lengths as protobuf varints, which differ from Hadoop's for lengths of 128 or more. Nothing in the file says so.
            return parseRoot(file, payload, trailer, FieldInput::readVarint);
        }
    }

    private static IndexBlock parseRoot(String file, byte[] payload, Trailer trailer, ToLongFunction<FieldInput> keyLength)
    {
        FieldInput input = new FieldInput(file, "root index", wrappedBuffer(payload));
        IndexBlock block = new IndexBlock(input, payload, trailer.rootEntries());
        for (int entry = 0; entry < block.count(); entry++) {
            block.readHandle(input, entry);
            block.readKey(input, entry, keyLength.applyAsLong(input));
        }
        input.check(input.remaining() == (trailer.indexLevels() > 1 ? MID_KEY_SIZE : 0));
        return block;
    }

    static IndexBlock parseNonRoot(String file, byte[] payload, long offset)
    {
        String structure = "index block at offset " + offset;
        FieldInput input = new FieldInput(file, structure, wrappedBuffer(payload));
        IndexBlock block = new IndexBlock(input, payload, input.readInt());
        input.check(block.count() > 0 && input.readInt() == 0);
        FieldInput entryEnds = new FieldInput(file, structure, input.readSlice((long) block.count() * Integer.BYTES));
        long base = input.position();
        for (int entry = 0; entry < block.count(); entry++) {
            block.readHandle(input, entry);
            block.readKey(input, entry, base + entryEnds.readInt() - input.position());
        }
        input.check(input.remaining() == 0);
        return block;
    }

    private void readHandle(FieldInput input, int entry)
    {
        offsets[entry] = input.readLong();
        sizes[entry] = input.readInt();
    }

    private void readKey(FieldInput input, int entry, long length)
    {
        int rowLength = input.readUnsignedShort();
        keyStarts[entry] = input.skip(rowLength);
        keyEnds[entry] = input.position();
        input.skip(length - Short.BYTES - rowLength);
    }

    @Override
    int count()
    {
        return offsets.length;
    }

    @Override
    int compareKey(int entry, byte[] other)
    {
        return Arrays.compareUnsigned(data, keyStarts[entry], keyEnds[entry], other, 0, other.length);
    }

    byte[] key(int entry)
    {
        return Arrays.copyOfRange(data, keyStarts[entry], keyEnds[entry]);
    }

    BlockHandle handle(int entry)
    {
        return new BlockHandle(offsets[entry], sizes[entry]);
    }

    @Override
    public long retainedBytes()
    {
        return INSTANCE_SIZE + sizeOf(data) + sizeOf(offsets) + sizeOf(sizes) + sizeOf(keyStarts) + sizeOf(keyEnds);
    }
}
