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
package io.hudimor.reader.schema;

import com.google.common.collect.ImmutableList;
import io.airlift.slice.Slice;
import io.hudimor.reader.schema.HudiType.Decimal;
import io.hudimor.reader.schema.HudiType.ListOf;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.HudiType.Struct;
import io.hudimor.reader.schema.HudiType.Timestamp;
import io.hudimor.reader.schema.HudiType.Timestamp.Zone;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.SqlRow;
import io.trino.spi.block.VariantBlockBuilder;
import io.trino.spi.type.ArrayType;
import io.trino.spi.type.BooleanType;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Decimals;
import io.trino.spi.type.DoubleType;
import io.trino.spi.type.RowType;
import io.trino.spi.variant.Header.BasicType;
import io.trino.spi.variant.Metadata;
import io.trino.spi.variant.Variant;
import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.slice.Slices.utf8Slice;
import static io.hudimor.reader.error.FileErrors.undecodable;
import static io.hudimor.reader.error.FileErrors.unsupported;
import static io.hudimor.reader.schema.TrinoTypes.storedType;
import static io.trino.spi.block.RowBlock.getRowFieldsFromBlock;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.RealType.REAL;
import static io.trino.spi.type.Timestamps.PICOSECONDS_PER_MICROSECOND;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

/**
 * Puts shredded variants together, by Parquet's specification. At each level a value is in {@code typed_value} if it has that column's type, and otherwise in {@code value}.
 * An object can be in both: its shredded fields in the first, and the rest in the second.
 */
record ShreddedVariants(String file, String column)
{
    static final String TYPED_VALUE = "typed_value";
    private static final String VALUE = "value";

    private interface ValueReader
    {
        /**
         * Returns null for a value that is missing, which is not the same as a variant null.
         */
        @Nullable
        Variant read(Metadata names, Block block, int position);
    }

    UnaryOperator<Block> assembler(Struct stored, int metadataField)
    {
        ValueReader reader = group(stored);
        return block -> {
            Block metadata = getRowFieldsFromBlock(block).get(metadataField);
            VariantBlockBuilder variants = new VariantBlockBuilder(null, block.getPositionCount());
            try {
                for (int position = 0; position < block.getPositionCount(); position++) {
                    if (block.isNull(position)) {
                        variants.appendNull();
                    }
                    else {
                        variants.writeEntry(requireNonNullElse(reader.read(Metadata.from(VARBINARY.getSlice(metadata, position)), block, position), Variant.NULL_VALUE));
                    }
                }
            }
            catch (RuntimeException e) {
                throw undecodable(file, e);
            }
            return variants.build();
        };
    }

    private ValueReader group(HudiType type)
    {
        if (!(type instanceof Struct group) || group.field(VALUE).filter(field -> field.type() != Scalar.BYTES).isPresent()) {
            throw refusal(type);
        }
        int valueField = group.indexOf(VALUE);
        int typedField = group.indexOf(TYPED_VALUE);
        ValueReader typedReader = typedField < 0 ? null : typed(group.fields().get(typedField).type());
        RowType rows = (RowType) storedType(group);
        return (names, block, position) -> {
            if (block.isNull(position)) {
                return null;
            }
            SqlRow row = rows.getObject(block, position);
            int index = row.getRawIndex();
            Variant rest = valueField < 0 || row.getRawFieldBlock(valueField).isNull(index) ? null : Variant.from(names, VARBINARY.getSlice(row.getRawFieldBlock(valueField), index));
            if (typedReader == null || row.getRawFieldBlock(typedField).isNull(index)) {
                return rest;
            }
            Variant typed = requireNonNull(typedReader.read(names, row.getRawFieldBlock(typedField), index));
            return rest == null ? typed : unite(typed, rest);
        };
    }

    private static Variant unite(Variant shredded, Variant rest)
    {
        checkArgument(shredded.basicType() == BasicType.OBJECT && rest.basicType() == BasicType.OBJECT, "a variant that is no object has two values");
        Map<Slice, Variant> fields = new HashMap<>();
        for (Variant part : ImmutableList.of(shredded, rest)) {
            part.objectFields().forEach(field -> checkArgument(fields.put(part.metadata().get(field.fieldId()), field.value()) == null, "a field of a variant has two values"));
        }
        return Variant.ofObject(fields);
    }

    private ValueReader typed(HudiType type)
    {
        return switch (type) {
            case Scalar.BOOLEAN -> (_, block, position) -> Variant.ofBoolean(BooleanType.BOOLEAN.getBoolean(block, position));
            case Scalar.INT -> (_, block, position) -> Variant.ofInt(INTEGER.getInt(block, position));
            case Scalar.LONG -> (_, block, position) -> Variant.ofLong(BIGINT.getLong(block, position));
            case Scalar.FLOAT -> (_, block, position) -> Variant.ofFloat(REAL.getFloat(block, position));
            case Scalar.DOUBLE -> (_, block, position) -> Variant.ofDouble(DoubleType.DOUBLE.getDouble(block, position));
            case Scalar.STRING -> (_, block, position) -> Variant.ofString(VARCHAR.getSlice(block, position));
            case Scalar.BYTES -> (_, block, position) -> Variant.ofBinary(VARBINARY.getSlice(block, position));
            case Scalar.DATE -> (_, block, position) -> Variant.ofDate(INTEGER.getInt(block, position));
            case Scalar.TIME_MICROS -> (_, block, position) -> Variant.ofTimeMicrosNtz(BIGINT.getLong(block, position) / PICOSECONDS_PER_MICROSECOND);
            case Decimal decimal -> {
                DecimalType numbers = (DecimalType) storedType(decimal);
                yield (_, block, position) -> Variant.ofDecimal(Decimals.readBigDecimal(numbers, block, position));
            }
            case Timestamp timestamp -> {
                LongFunction<Variant> variant = timestamp(timestamp);
                yield (_, block, position) -> variant.apply(BIGINT.getLong(block, position));
            }
            case ListOf list -> array(list);
            case Struct struct -> object(struct);
            default -> throw refusal(type);
        };
    }

    private LongFunction<Variant> timestamp(Timestamp type)
    {
        boolean isLocal = type.zone() == Zone.LOCAL;
        return switch (type.precision()) {
            case 6 -> isLocal ? Variant::ofTimestampMicrosNtz : Variant::ofTimestampMicrosUtc;
            case 9 -> isLocal ? Variant::ofTimestampNanosNtz : Variant::ofTimestampNanosUtc;
            default -> throw refusal(type);
        };
    }

    private ValueReader array(ListOf type)
    {
        ValueReader reader = group(type.element());
        ArrayType arrays = (ArrayType) storedType(type);
        return (names, block, position) -> {
            Block elements = arrays.getObject(block, position);
            return Variant.ofArray(IntStream.range(0, elements.getPositionCount())
                    .mapToObj(index -> requireNonNullElse(reader.read(names, elements, index), Variant.NULL_VALUE))
                    .collect(toImmutableList()));
        };
    }

    private ValueReader object(Struct type)
    {
        // Trino's Parquet reader finds fields in any case.
        if (type.fields().stream().map(field -> field.name().toLowerCase(ENGLISH)).distinct().count() < type.fields().size()) {
            throw unsupported(file, "shredded fields of variant %s whose names differ only in case".formatted(column));
        }
        List<Slice> fieldNames = type.fields().stream().map(field -> utf8Slice(field.name())).collect(toImmutableList());
        List<ValueReader> readers = type.fields().stream().map(field -> group(field.type())).collect(toImmutableList());
        RowType rows = (RowType) storedType(type);
        return (names, block, position) -> {
            SqlRow row = rows.getObject(block, position);
            Map<Slice, Variant> fields = new HashMap<>();
            for (int field = 0; field < readers.size(); field++) {
                Variant value = readers.get(field).read(names, row.getRawFieldBlock(field), row.getRawIndex());
                if (value != null) {
                    fields.put(fieldNames.get(field), value);
                }
            }
            return Variant.ofObject(fields);
        };
    }

    private TrinoException refusal(HudiType type)
    {
        return unsupported(file, "a variant that is shredded as %s in column %s".formatted(type, column));
    }
}
