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
package io.hudimor.reader.log;

import com.google.common.primitives.Ints;
import io.airlift.slice.Slice;
import org.roaringbitmap.ContainerPointer;
import org.roaringbitmap.IntIterator;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.RunContainer;

import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Base64;
import java.util.Optional;
import java.util.function.Supplier;

import static com.google.common.base.Preconditions.checkArgument;
import static io.airlift.slice.SizeOf.sizeOf;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

/**
 * The base file row number of each record of a log block or file, in the order of the records.
 * Positions that cannot be used parse as empty, and the caller merges by key.
 */
public final class RecordPositions
{
    private static final int MAX_POSITION = Integer.MAX_VALUE - 1;
    private static final int CONTAINER_OVERHEAD = 48;

    private final int count;
    private final int maximum;
    private final long retainedBytes;
    private final Supplier<Cursor> cursors;

    private RecordPositions(int count, int maximum, long retainedBytes, Supplier<Cursor> cursors)
    {
        this.count = count;
        this.maximum = maximum;
        this.retainedBytes = retainedBytes;
        this.cursors = cursors;
    }

    /**
     * Parses a portable 64-bit Roaring bitmap, as in the header of a log block. The positions stay compressed.
     */
    static Optional<RecordPositions> fromBitmap(Slice base64)
    {
        RoaringBitmap bitmap = new RoaringBitmap();
        try {
            ByteBuffer input = decode(base64).order(LITTLE_ENDIAN);
            // Row numbers fit in one bucket, whose upper 32 bits are zero.
            if (input.getLong() != 1 || input.getInt() != 0) {
                return Optional.empty();
            }
            // The library allocates ahead of the bytes by at most one container and the table of containers.
            bitmap.deserialize(input);
            if (bitmap.isEmpty() || bitmap.serializedSizeInBytes() != input.remaining() || !bitmap.validate() || hasOverflowingRun(bitmap)) {
                return Optional.empty();
            }
        }
        catch (IOException | RuntimeException _) {
            // The library has no single exception for malformed input.
            return Optional.empty();
        }
        if (Integer.toUnsignedLong(bitmap.last()) > MAX_POSITION) {
            return Optional.empty();
        }
        long retainedBytes = bitmap.getLongSizeInBytes() + (long) bitmap.getContainerCount() * CONTAINER_OVERHEAD;
        return Optional.of(new RecordPositions(bitmap.getCardinality(), bitmap.last(), retainedBytes, () -> {
            IntIterator positions = bitmap.getIntIterator();
            return (into, count) -> {
                for (int index = 0; index < count; index++) {
                    into[index] = positions.next();
                }
            };
        }));
    }

    // The library's validation lets a run pass the end of its container.
    private static boolean hasOverflowingRun(RoaringBitmap bitmap)
    {
        for (ContainerPointer pointer = bitmap.getContainerPointer(); pointer.getContainer() != null; pointer.advance()) {
            if (pointer.getContainer() instanceof RunContainer runs) {
                for (int run = 0; run < runs.numberOfRuns(); run++) {
                    if (runs.getValue(run) + runs.getLength(run) > Character.MAX_VALUE) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    /**
     * Parses a count and that many varints, as in the footer of a native log file. They are in no order and may repeat.
     */
    static Optional<RecordPositions> fromList(Slice base64)
    {
        try {
            ByteBuffer input = decode(base64);
            int count = input.getInt();
            if (count <= 0 || count > input.remaining()) {
                return Optional.empty();
            }
            int[] positions = new int[count];
            for (int index = 0; index < count; index++) {
                positions[index] = readPosition(input);
            }
            if (input.hasRemaining()) {
                return Optional.empty();
            }
            return Optional.of(new RecordPositions(count, Ints.max(positions), sizeOf(positions), () -> {
                IntBuffer unread = IntBuffer.wrap(positions);
                return (into, length) -> unread.get(into, 0, length);
            }));
        }
        catch (IllegalArgumentException | BufferUnderflowException _) {
            return Optional.empty();
        }
    }

    private static int readPosition(ByteBuffer input)
    {
        long position = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = input.get();
            position |= (next & 0x7FL) << shift;
            checkArgument(shift < Integer.SIZE && position <= MAX_POSITION, "Position is too large");
            if (next >= 0) {
                return (int) position;
            }
        }
    }

    private static ByteBuffer decode(Slice base64)
    {
        return Base64.getDecoder().decode(base64.toByteBuffer());
    }

    public int count()
    {
        return count;
    }

    int maximum()
    {
        return maximum;
    }

    public long retainedBytes()
    {
        return retainedBytes;
    }

    public Cursor cursor()
    {
        return cursors.get();
    }

    public interface Cursor
    {
        /**
         * Puts the next {@code count} positions at the start of {@code into}. That many must be left.
         */
        void next(int[] into, int count);
    }
}
