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

import io.airlift.slice.Slice;
import io.trino.spi.block.VariableWidthBlock;
import org.jspecify.annotations.Nullable;

import java.util.BitSet;
import java.util.List;

import static io.airlift.slice.SizeOf.sizeOf;
import static java.util.Objects.requireNonNull;

/**
 * Consecutive entries of a delete block: record keys, and the ordering values that they are deleted at.
 */
public final class DeleteEntries
{
    // This covers a boxed number or a decimal.
    private static final int VALUE_BYTES = 96;

    private final VariableWidthBlock keys;
    private final DeleteValueKind[] kinds;
    private final long[] numbers;
    private final @Nullable Object[] values;
    private final BitSet utf8Strings;

    DeleteEntries(VariableWidthBlock keys, DeleteValueKind[] kinds, long[] numbers, @Nullable Object[] values, BitSet utf8Strings)
    {
        this.keys = keys;
        this.kinds = kinds;
        this.numbers = numbers;
        this.values = values;
        this.utf8Strings = utf8Strings;
    }

    public int count()
    {
        return keys.getPositionCount();
    }

    public VariableWidthBlock keys()
    {
        return keys;
    }

    public DeleteValueKind kind(int index)
    {
        return kinds[index];
    }

    public long number(int index)
    {
        return numbers[index];
    }

    /**
     * Returns an entry's value. The entry must be of a kind that has a value, and not a number.
     */
    public Object value(int index)
    {
        return requireNonNull(values[index], "this kind has no value");
    }

    /**
     * Returns whether Hudi reads the value as a {@code java.lang.String}. Only Kryo keeps the other classes of text.
     */
    public boolean isJavaString(int index)
    {
        return kinds[index] == DeleteValueKind.STRING && !utf8Strings.get(index);
    }

    public long retainedBytes()
    {
        long bytes = keys.getRetainedSizeInBytes() + sizeOf(kinds) + sizeOf(numbers) + sizeOf(values);
        for (Object value : values) {
            bytes += switch (value) {
                case null -> 0;
                case Slice text -> text.getRetainedSize();
                case List<?> parts -> (long) parts.size() * VALUE_BYTES;
                default -> VALUE_BYTES;
            };
        }
        return bytes;
    }

    public DeleteValue valueAt(int index)
    {
        return new DeleteValue(kinds[index], numbers[index], values[index]);
    }
}
