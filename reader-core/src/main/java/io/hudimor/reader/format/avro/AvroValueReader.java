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
package io.hudimor.reader.format.avro;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.hudimor.reader.schema.AvroSchemas;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.HudiType.Decimal;
import io.hudimor.reader.schema.HudiType.ListOf;
import io.hudimor.reader.schema.HudiType.MapOf;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.HudiType.Struct;
import io.trino.spi.block.ArrayBlockBuilder;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.Int128ArrayBlockBuilder;
import io.trino.spi.block.IntArrayBlockBuilder;
import io.trino.spi.block.LongArrayBlockBuilder;
import io.trino.spi.block.MapBlockBuilder;
import io.trino.spi.block.RowBlockBuilder;
import io.trino.spi.block.VariableWidthBlockBuilder;
import io.trino.spi.type.BooleanType;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

import java.util.List;

import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MICROSECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MILLISECOND;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.lang.Math.multiplyExact;

/**
 * Decodes one value of any type. Flat columns have a faster way, in {@link AvroCursors}.
 */
@FunctionalInterface
interface AvroValueReader
{
    void read(AvroInput input, BlockBuilder to);

    /**
     * @param type the schema's stored type, with structs cut down to the fields wanted
     */
    static AvroValueReader of(Schema schema, HudiType type)
    {
        return switch (schema.getType()) {
            case NULL -> (_, to) -> to.appendNull();
            case BOOLEAN -> (input, to) -> BooleanType.BOOLEAN.writeBoolean(to, input.readBoolean());
            case INT, LONG -> wholeNumber(type);
            case FLOAT -> (input, to) -> ((IntArrayBlockBuilder) to).writeInt((int) input.readLittleEndian(Float.BYTES));
            case DOUBLE -> (input, to) -> ((LongArrayBlockBuilder) to).writeLong(input.readLittleEndian(Double.BYTES));
            case STRING, BYTES, FIXED -> bytes(schema.getType() == Schema.Type.FIXED ? schema.getFixedSize() : -1, type);
            case ENUM -> {
                Slice[] symbols = schema.getEnumSymbols().stream().map(Slices::utf8Slice).toArray(Slice[]::new);
                yield (input, to) -> VARCHAR.writeSlice(to, symbols[input.readIndex(symbols.length)]);
            }
            case ARRAY -> list(of(schema.getElementType(), ((ListOf) type).element()));
            case MAP -> map(of(schema.getValueType(), ((MapOf) type).value()));
            case RECORD -> record(schema, (Struct) type);
            case UNION -> union(schema, type);
        };
    }

    private static AvroValueReader wholeNumber(HudiType type)
    {
        if (type == Scalar.INT || type == Scalar.DATE) {
            return (input, to) -> ((IntArrayBlockBuilder) to).writeInt(input.readInt());
        }
        long scale = switch (type) {
            case Scalar.TIME_MILLIS -> PICOSECONDS_PER_MILLISECOND;
            case Scalar.TIME_MICROS -> PICOSECONDS_PER_MICROSECOND;
            default -> 1;
        };
        return (input, to) -> ((LongArrayBlockBuilder) to).writeLong(multiplyExact(input.readLong(), scale));
    }

    private static AvroValueReader bytes(int fixedLength, HudiType type)
    {
        boolean decimal = type instanceof Decimal;
        return (input, to) -> {
            int length = fixedLength < 0 ? input.readLength() : fixedLength;
            int start = input.take(length);
            if (decimal) {
                writeDecimal(input.data(), start, length, to);
            }
            else {
                ((VariableWidthBlockBuilder) to).writeEntry(input.data(), start, length);
            }
        };
    }

    private static void writeDecimal(byte[] data, int start, int length, BlockBuilder to)
    {
        long high = length > 0 && data[start] < 0 ? -1 : 0;
        long low = high;
        for (int index = start; index < start + length; index++) {
            high = (high << Byte.SIZE) | (low >>> (Long.SIZE - Byte.SIZE));
            low = (low << Byte.SIZE) | (data[index] & 0xFF);
        }
        if (to instanceof Int128ArrayBlockBuilder longDecimals) {
            longDecimals.writeInt128(high, low);
        }
        else {
            ((LongArrayBlockBuilder) to).writeLong(low);
        }
    }

    private static AvroValueReader list(AvroValueReader element)
    {
        return (input, to) -> ((ArrayBlockBuilder) to).buildEntry(elements -> {
            for (int count = input.readBlockCount(); count > 0; count = input.readBlockCount()) {
                for (int item = 0; item < count; item++) {
                    element.read(input, elements);
                }
            }
        });
    }

    private static AvroValueReader map(AvroValueReader value)
    {
        AvroValueReader key = bytes(-1, Scalar.STRING);
        return (input, to) -> ((MapBlockBuilder) to).buildEntry((keys, values) -> {
            for (int count = input.readBlockCount(); count > 0; count = input.readBlockCount()) {
                for (int item = 0; item < count; item++) {
                    key.read(input, keys);
                    value.read(input, values);
                }
            }
        });
    }

    private static AvroValueReader record(Schema schema, Struct type)
    {
        List<Schema.Field> written = schema.getFields();
        int[] channels = new int[written.size()];
        @Nullable AvroValueReader[] readers = new AvroValueReader[written.size()];
        for (int channel = 0; channel < type.fields().size(); channel++) {
            Field wanted = type.fields().get(channel);
            Schema.Field field = schema.getField(wanted.name());
            channels[field.pos()] = channel;
            readers[field.pos()] = of(field.schema(), wanted.type());
        }
        return (input, to) -> ((RowBlockBuilder) to).buildEntry(fields -> {
            for (int index = 0; index < readers.length; index++) {
                AvroValueReader reader = readers[index];
                if (reader == null) {
                    input.skip(written.get(index).schema(), 0);
                }
                else {
                    reader.read(input, fields.get(channels[index]));
                }
            }
        });
    }

    private static AvroValueReader union(Schema schema, HudiType type)
    {
        List<Schema> values = AvroSchemas.valueBranches(schema);
        AvroValueReader[] branches = schema.getTypes().stream()
                .map(branch -> values.size() == 1 || !values.contains(branch) ? of(branch, type) : member(branch, values.indexOf(branch), (Struct) type))
                .toArray(AvroValueReader[]::new);
        return (input, to) -> branches[input.readIndex(branches.length)].read(input, to);
    }

    private static AvroValueReader member(Schema branch, int number, Struct members)
    {
        int channel = members.indexOf(AvroSchemas.memberName(number));
        AvroValueReader reader = channel < 0 ? null : of(branch, members.fields().get(channel).type());
        return (input, to) -> ((RowBlockBuilder) to).buildEntry(fields -> {
            if (reader == null) {
                input.skip(branch, 0);
            }
            else {
                reader.read(input, fields.get(channel));
            }
            for (int other = 0; other < fields.size(); other++) {
                if (other != channel) {
                    fields.get(other).appendNull();
                }
            }
        });
    }
}
