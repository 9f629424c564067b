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

import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.Type;
import io.trino.spi.type.TypeOperators;
import it.unimi.dsi.fastutil.ints.IntList;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.List;

import static com.google.common.base.Throwables.throwIfUnchecked;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.trino.spi.function.InvocationConvention.InvocationArgumentConvention.FLAT;
import static io.trino.spi.function.InvocationConvention.InvocationArgumentConvention.VALUE_BLOCK_POSITION_NOT_NULL;
import static io.trino.spi.function.InvocationConvention.InvocationReturnConvention.BLOCK_BUILDER;
import static io.trino.spi.function.InvocationConvention.InvocationReturnConvention.FLAT_RETURN;
import static io.trino.spi.function.InvocationConvention.simpleConvention;
import static java.lang.Math.max;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

/**
 * Spills numbered rows of any types, in Trino's flat encoding.
 */
final class RowCodec
{
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, LITTLE_ENDIAN);
    private static final TypeOperators OPERATORS = new TypeOperators();
    private static final int NULL = -1;

    private final List<Type> types;
    private final List<MethodHandle> writers;
    private final List<MethodHandle> readers;
    private final int[] sizes;

    RowCodec(List<Type> types)
    {
        this.types = types;
        this.writers = types.stream().map(type -> OPERATORS.getReadValueOperator(type, simpleConvention(FLAT_RETURN, VALUE_BLOCK_POSITION_NOT_NULL))).collect(toImmutableList());
        this.readers = types.stream().map(type -> OPERATORS.getReadValueOperator(type, simpleConvention(BLOCK_BUILDER, FLAT))).collect(toImmutableList());
        this.sizes = new int[types.size()];
    }

    void write(int number, Page page, int position, SpillStream stream)
    {
        int length = Integer.BYTES * (1 + types.size());
        for (int channel = 0; channel < sizes.length; channel++) {
            Type type = types.get(channel);
            Block block = page.getBlock(channel);
            sizes[channel] = block.isNull(position) ? NULL : type.getFlatFixedSize() + type.getFlatVariableWidthSize(block, position);
            length += max(0, sizes[channel]);
        }
        int offset = stream.allocate(length);
        byte[] buffer = stream.buffer();
        // The flat encoding of nested values expects zeros.
        Arrays.fill(buffer, offset, offset + length, (byte) 0);
        INTS.set(buffer, offset, number);
        offset += Integer.BYTES;
        for (int channel = 0; channel < sizes.length; channel++) {
            INTS.set(buffer, offset, sizes[channel]);
            offset += Integer.BYTES;
            if (sizes[channel] != NULL) {
                Block block = page.getBlock(channel);
                try {
                    writers.get(channel).invoke(block.getUnderlyingValueBlock(), block.getUnderlyingValuePosition(position), buffer, offset, buffer, offset + types.get(channel).getFlatFixedSize());
                }
                catch (Throwable e) {
                    throw unchecked(e);
                }
                offset += sizes[channel];
            }
        }
    }

    void read(byte[] chunk, IntList numbers, List<BlockBuilder> columns)
    {
        for (int offset = 0; offset < chunk.length; ) {
            numbers.add((int) INTS.get(chunk, offset));
            offset += Integer.BYTES;
            for (int channel = 0; channel < sizes.length; channel++) {
                int size = (int) INTS.get(chunk, offset);
                offset += Integer.BYTES;
                if (size == NULL) {
                    columns.get(channel).appendNull();
                    continue;
                }
                try {
                    readers.get(channel).invoke(chunk, offset, chunk, offset + types.get(channel).getFlatFixedSize(), columns.get(channel));
                }
                catch (Throwable e) {
                    throw unchecked(e);
                }
                offset += size;
            }
        }
    }

    static RuntimeException unchecked(Throwable failure)
    {
        throwIfUnchecked(failure);
        return new IllegalStateException(failure);
    }
}
