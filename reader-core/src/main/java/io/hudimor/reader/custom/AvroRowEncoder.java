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
package io.hudimor.reader.custom;

import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.hudimor.reader.schema.AvroSchemas;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.HudiType.Decimal;
import io.hudimor.reader.schema.HudiType.ListOf;
import io.hudimor.reader.schema.HudiType.MapOf;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.HudiType.Struct;
import io.hudimor.reader.schema.HudiType.Timestamp;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.SqlMap;
import io.trino.spi.block.SqlRow;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.BooleanType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.LongTimestamp;
import io.trino.spi.type.MapType;
import io.trino.spi.type.RowType;
import io.trino.spi.type.TimestampType;
import io.trino.spi.type.Type;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.schema.TrinoTypes.trinoType;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.Timestamps.MICROSECONDS_PER_MILLISECOND;
import static io.trino.spi.type.Timestamps.NANOSECONDS_PER_MICROSECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MICROSECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MILLISECOND;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_NANOSECOND;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.lang.Math.floorDiv;
import static java.lang.Math.max;

/**
 * Writes rows of all a table's columns as Avro records.
 */
final class AvroRowEncoder
{
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final BinaryEncoder out = EncoderFactory.get().binaryEncoder(bytes, null);
    private final List<ValueWriter> columns;

    private interface ValueWriter
    {
        void write(Block block, int position)
                throws IOException;
    }

    AvroRowEncoder(AvroSchemas.Parsed schema)
    {
        columns = fieldWriters(schema.schema(), schema.storedType());
    }

    byte[] encode(Page page, int position)
    {
        try {
            for (int channel = 0; channel < columns.size(); channel++) {
                columns.get(channel).write(page.getBlock(channel), position);
            }
            out.flush();
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        byte[] record = bytes.toByteArray();
        bytes.reset();
        return record;
    }

    private List<ValueWriter> fieldWriters(Schema record, Struct type)
    {
        return record.getFields().stream().map(field -> writer(field.name(), field.schema(), type.fields().get(field.pos()).type())).collect(toImmutableList());
    }

    private ValueWriter writer(String name, Schema schema, HudiType type)
    {
        ValueWriter values = schema.isUnion() ? branchWriter(name, schema, type) : valueWriter(name, schema, type);
        Integer nullBranch = schema.isUnion() ? schema.getIndexNamed("null") : null;
        return (block, position) -> {
            if (!block.isNull(position)) {
                values.write(block, position);
                return;
            }
            checkArgument(nullBranch != null, "a row has no value in the required field %s", name);
            out.writeIndex(nullBranch);
        };
    }

    private ValueWriter branchWriter(String name, Schema union, HudiType type)
    {
        List<Schema> branches = AvroSchemas.valueBranches(union);
        List<ValueWriter> writers = new ArrayList<>();
        for (Schema branch : branches) {
            int index = union.getTypes().indexOf(branch);
            ValueWriter values = valueWriter(name, branch, branches.size() == 1 ? type : ((Struct) type).fields().get(writers.size()).type());
            writers.add((block, position) -> {
                out.writeIndex(index);
                values.write(block, position);
            });
        }
        if (writers.size() == 1) {
            return writers.getFirst();
        }
        RowType members = (RowType) trinoType(type);
        return (block, position) -> {
            SqlRow row = members.getObject(block, position);
            int member = IntStream.range(0, writers.size()).filter(index -> !row.getRawFieldBlock(index).isNull(row.getRawIndex())).findFirst().orElseThrow();
            writers.get(member).write(row.getRawFieldBlock(member), row.getRawIndex());
        };
    }

    private ValueWriter valueWriter(String name, Schema schema, HudiType type)
    {
        Type trino = trinoType(type);
        return switch (type) {
            case Scalar.BOOLEAN -> (block, position) -> out.writeBoolean(BooleanType.BOOLEAN.getBoolean(block, position));
            // Avro writes an int as it does a long.
            case Scalar.INT, Scalar.LONG, Scalar.DATE -> (block, position) -> out.writeLong(trino.getLong(block, position));
            case Scalar.FLOAT -> (block, position) -> out.writeFloat(REAL.getFloat(block, position));
            case Scalar.DOUBLE -> (block, position) -> out.writeDouble(DoubleType.DOUBLE.getDouble(block, position));
            case Scalar.TIME_MILLIS -> (block, position) -> out.writeLong(trino.getLong(block, position) / PICOSECONDS_PER_MILLISECOND);
            case Scalar.TIME_MICROS -> (block, position) -> out.writeLong(trino.getLong(block, position) / PICOSECONDS_PER_MICROSECOND);
            case Scalar.STRING, Scalar.BYTES -> (block, position) -> writeBytes(schema, trino.getSlice(block, position));
            case Timestamp timestamp -> (block, position) -> out.writeLong(epochUnits(timestamp, trino, block, position));
            case Decimal _ -> (block, position) -> writeBytes(schema, twosComplement(schema, Decimals.readBigDecimal((DecimalType) trino, block, position).unscaledValue()));
            case ListOf list -> listWriter((ArrayType) trino, writer(name, schema.getElementType(), list.element()));
            case MapOf map -> mapWriter((MapType) trino, writer(name, schema.getValueType(), map.value()));
            case Struct struct -> recordWriter((RowType) trino, fieldWriters(schema, struct));
            default -> throw new IllegalArgumentException("Avro stores no " + type);
        };
    }

    private ValueWriter listWriter(ArrayType type, ValueWriter elements)
    {
        return (block, position) -> {
            Block list = type.getObject(block, position);
            out.setItemCount(list.getPositionCount());
            for (int index = 0; index < list.getPositionCount(); index++) {
                elements.write(list, index);
            }
            out.writeArrayEnd();
        };
    }

    private ValueWriter mapWriter(MapType type, ValueWriter values)
    {
        return (block, position) -> {
            SqlMap map = type.getObject(block, position);
            out.setItemCount(map.getSize());
            for (int index = map.getRawOffset(); index < map.getRawOffset() + map.getSize(); index++) {
                out.writeBytes(VARCHAR.getSlice(map.getRawKeyBlock(), index).getBytes());
                values.write(map.getRawValueBlock(), index);
            }
            out.writeMapEnd();
        };
    }

    private static ValueWriter recordWriter(RowType type, List<ValueWriter> fields)
    {
        return (block, position) -> {
            SqlRow row = type.getObject(block, position);
            for (int field = 0; field < fields.size(); field++) {
                fields.get(field).write(row.getRawFieldBlock(field), row.getRawIndex());
            }
        };
    }

    private void writeBytes(Schema schema, Slice value)
            throws IOException
    {
        switch (schema.getType()) {
            case ENUM -> out.writeEnum(schema.getEnumOrdinal(value.toStringUtf8()));
            case FIXED -> {
                checkArgument(value.length() == schema.getFixedSize(), "a value does not have the size of %s", schema.getName());
                out.writeFixed(value.byteArray(), value.byteArrayOffset(), value.length());
            }
            default -> out.writeBytes(value.byteArray(), value.byteArrayOffset(), value.length());
        }
    }

    private static Slice twosComplement(Schema schema, BigInteger number)
    {
        byte[] shortest = number.toByteArray();
        Slice padded = Slices.allocate(schema.getType() == Schema.Type.FIXED ? max(schema.getFixedSize(), shortest.length) : shortest.length);
        padded.fill((byte) (number.signum() < 0 ? -1 : 0));
        padded.setBytes(padded.length() - shortest.length, shortest);
        return padded;
    }

    private static long epochUnits(Timestamp stored, Type type, Block block, int position)
    {
        if (stored.precision() > TimestampType.MAX_SHORT_PRECISION) {
            LongTimestamp time = (LongTimestamp) type.getObject(block, position);
            return time.getEpochMicros() * NANOSECONDS_PER_MICROSECOND + time.getPicosOfMicro() / PICOSECONDS_PER_NANOSECOND;
        }
        long micros = type.getLong(block, position);
        return stored.precision() == TimestampType.MAX_SHORT_PRECISION ? micros : floorDiv(micros, MICROSECONDS_PER_MILLISECOND);
    }
}
