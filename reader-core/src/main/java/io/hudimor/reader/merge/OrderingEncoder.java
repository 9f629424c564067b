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

import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.SliceOutput;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.HudiType.Decimal;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.HudiType.Timestamp;
import io.hudimor.reader.schema.ScanColumn;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.ByteArrayBlock;
import io.trino.spi.block.Fixed12Block;
import io.trino.spi.block.Int128ArrayBlock;
import io.trino.spi.block.IntArrayBlock;
import io.trino.spi.block.LongArrayBlock;
import io.trino.spi.block.ValueBlock;
import io.trino.spi.block.VariableWidthBlock;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;

import static io.hudimor.reader.schema.TrinoTypes.trinoType;
import static java.lang.Long.numberOfLeadingZeros;

/**
 * Turns ordering columns into one number for each row, or else one text, that sorts as they do.
 */
final class OrderingEncoder
{
    private final String table;
    private final List<ScanColumn> columns;
    private final Order order;
    private final boolean text;

    enum Order
    {
        VALUE,
        BINLOG_POSITION,
        /**
         * Decimals are ordered by the unsigned bytes of Avro's {@code fixed}, which puts negative numbers above all others.
         */
        DECIMAL_AS_FIXED,
        /**
         * Decimals are ordered by the signed bytes of the shortest two's complement, from the first on, as a {@code ByteBuffer} compares.
         */
        DECIMAL_AS_BYTES,
    }

    OrderingEncoder(String table, List<ScanColumn> columns, Order order)
    {
        this.table = table;
        this.columns = columns;
        this.order = order;
        for (ScanColumn column : columns) {
            HudiType type = column.type();
            boolean comparable = (type instanceof Scalar && type != Scalar.VARIANT) || type instanceof Decimal || type instanceof Timestamp;
            if (!comparable || (order == Order.BINLOG_POSITION && type != Scalar.STRING)) {
                throw MergeRules.refusal(table, "an ordering field %s of type %s".formatted(column.dottedPath(), type));
            }
        }
        this.text = order != Order.VALUE || columns.size() > 1 || (columns.size() == 1 && !trinoType(columns.getFirst().type()).getJavaType().isPrimitive());
    }

    List<ScanColumn> columns()
    {
        return columns;
    }

    boolean isText()
    {
        return text;
    }

    /**
     * Encodes ordering values, and gives {@code nullFlag} to the rows whose value is null. A tuple is never null.
     */
    FlatValues encode(List<Block> blocks, int count, int[] flags, int nullFlag)
    {
        if (blocks.isEmpty()) {
            return FlatValues.ofNumbers(new long[count]);
        }
        Block first = blocks.getFirst();
        if (blocks.size() == 1 && first.mayHaveNull()) {
            for (int position = 0; position < count; position++) {
                flags[position] |= first.isNull(position) ? nullFlag : 0;
            }
        }
        if (!text) {
            return FlatValues.ofNumbers(numbers(columns.getFirst().type(), first));
        }
        if (blocks.size() == 1 && order == Order.VALUE && first.getUnderlyingValueBlock() instanceof VariableWidthBlock) {
            return FlatValues.ofTexts(first);
        }
        DynamicSliceOutput output = new DynamicSliceOutput(count * 2 * Long.BYTES);
        int[] offsets = new int[count + 1];
        for (int position = 0; position < count; position++) {
            for (int field = 0; field < blocks.size(); field++) {
                Block block = blocks.get(field);
                write(columns.get(field).type(), block.getUnderlyingValueBlock(), block.getUnderlyingValuePosition(position), output);
            }
            offsets[position + 1] = output.size();
        }
        return FlatValues.ofTexts(new VariableWidthBlock(count, output.slice(), offsets, Optional.empty()));
    }

    private static long[] numbers(HudiType type, Block block)
    {
        int count = block.getPositionCount();
        if (block instanceof LongArrayBlock longs && type != Scalar.DOUBLE) {
            return Arrays.copyOfRange(longs.getRawValues(), longs.getRawValuesOffset(), longs.getRawValuesOffset() + count);
        }
        long[] numbers = new long[count];
        ValueBlock values = block.getUnderlyingValueBlock();
        for (int position = 0; position < count; position++) {
            numbers[position] = number(type, values, block.getUnderlyingValuePosition(position));
        }
        return numbers;
    }

    private static long number(HudiType type, ValueBlock block, int position)
    {
        return switch (block) {
            case LongArrayBlock longs -> type == Scalar.DOUBLE ? sortable(Double.longBitsToDouble(longs.getLong(position))) : longs.getLong(position);
            case IntArrayBlock ints -> type == Scalar.FLOAT ? sortable(Float.intBitsToFloat(ints.getInt(position))) : ints.getInt(position);
            default -> ((ByteArrayBlock) block).getByte(position);
        };
    }

    /**
     * Returns a number that sorts in Java's order of doubles, in which NaN is highest and -0.0 is below 0.0.
     */
    private static long sortable(double value)
    {
        long bits = Double.doubleToLongBits(value);
        return bits ^ ((bits >> (Long.SIZE - 1)) & Long.MAX_VALUE);
    }

    private void write(HudiType type, ValueBlock block, int position, SliceOutput output)
    {
        output.writeBoolean(!block.isNull(position));
        if (block.isNull(position)) {
            return;
        }
        switch (block) {
            case VariableWidthBlock texts when order == Order.BINLOG_POSITION -> writeBinlogPosition(texts, position, output);
            case LongArrayBlock decimals when order != Order.VALUE -> writeStoredDecimal(decimals.getLong(position) >> (Long.SIZE - 1), decimals.getLong(position), output);
            case Int128ArrayBlock decimals when order != Order.VALUE -> writeStoredDecimal(decimals.getInt128High(position), decimals.getInt128Low(position), output);
            case VariableWidthBlock texts -> {
                // A zero is escaped, so that the two zeros at the end sort below any longer text.
                int start = texts.getRawSliceOffset(position);
                for (int index = start; index < start + texts.getSliceLength(position); index++) {
                    byte next = texts.getRawSlice().getByte(index);
                    output.writeByte(next);
                    if (next == 0) {
                        output.writeByte(1);
                    }
                }
                output.writeShort(0);
            }
            case Int128ArrayBlock decimals -> {
                writeSigned(decimals.getInt128High(position), output);
                output.writeLong(Long.reverseBytes(decimals.getInt128Low(position)));
            }
            case Fixed12Block timestamps -> {
                writeSigned(timestamps.getFixed12First(position), output);
                writeSigned(timestamps.getFixed12Second(position), output);
            }
            default -> writeSigned(number(type, block, position), output);
        }
    }

    private void writeStoredDecimal(long high, long low, SliceOutput output)
    {
        if (order == Order.DECIMAL_AS_FIXED) {
            output.writeLong(Long.reverseBytes(high));
            output.writeLong(Long.reverseBytes(low));
            return;
        }
        long sign = high >> (Long.SIZE - 1);
        int bits = high == sign ? Long.SIZE - numberOfLeadingZeros(low ^ sign) : 2 * Long.SIZE - numberOfLeadingZeros(high ^ sign);
        for (int shift = bits / Byte.SIZE * Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
            long rest = shift >= Long.SIZE ? high >> (shift - Long.SIZE) : low >> shift;
            output.writeByte((int) rest ^ Byte.MIN_VALUE);
        }
    }

    private void writeBinlogPosition(VariableWidthBlock texts, int position, SliceOutput output)
    {
        int index = texts.getRawSliceOffset(position);
        int end = index + texts.getSliceLength(position);
        for (int part = 0; part < 2; part++, index++) {
            int start = index;
            long number = 0;
            for (; index < end && texts.getRawSlice().getByte(index) != '.'; index++) {
                int digit = texts.getRawSlice().getByte(index) - '0';
                if (digit < 0 || digit > 9 || number > (Long.MAX_VALUE - digit) / 10) {
                    throw notBinlogPosition();
                }
                number = number * 10 + digit;
            }
            if (index == start) {
                throw notBinlogPosition();
            }
            writeSigned(number, output);
        }
    }

    private TrinoException notBinlogPosition()
    {
        return MergeRules.refusal(table, "a value of %s that is not two numbers with a dot between".formatted(columns.getFirst().dottedPath()));
    }

    private static void writeSigned(long value, SliceOutput output)
    {
        output.writeLong(Long.reverseBytes(value ^ Long.MIN_VALUE));
    }
}
