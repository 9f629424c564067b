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
import io.hudimor.reader.error.FileErrors;
import io.hudimor.reader.schema.HudiType.ListOf;
import io.hudimor.reader.schema.HudiType.MapOf;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.HudiType.Struct;
import io.hudimor.reader.schema.HudiType.Timestamp;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.DictionaryBlock;
import io.trino.spi.block.RowBlock;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.block.VariantBlock;
import io.trino.spi.type.MapType;

import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_INCOMPATIBLE_SCHEMA;
import static io.hudimor.reader.schema.NestedBlocks.validity;
import static io.hudimor.reader.schema.TrinoTypes.opaquePart;
import static io.hudimor.reader.schema.TrinoTypes.trinoType;
import static io.trino.spi.block.RowBlock.getRowFieldsFromBlock;

/**
 * Works out which part of a stored type to read, and how to turn its blocks into the table's type.
 *
 * @param appliesDefaults whether an optional field that the file lacks reads as its default, as in Avro, or as null
 * @param provesMicroseconds whether the file shows that the column at a stored path holds true microseconds
 * @param path the stored names of the struct fields that lead to the type
 */
record TypeResolver(String file, boolean appliesDefaults, Predicate<List<String>> provesMicroseconds, List<String> path)
{
    static final UnaryOperator<Block> UNCHANGED = UnaryOperator.identity();

    record Resolved(HudiType stored, UnaryOperator<Block> conversion) {}

    TypeResolver inside(Field stored)
    {
        return new TypeResolver(file, appliesDefaults, provesMicroseconds, ImmutableList.<String>builder().addAll(path).add(stored.name()).build());
    }

    Resolved resolve(String column, HudiType stored, HudiType target, FieldNaming naming)
    {
        return switch (target) {
            case Struct to when stored instanceof Struct from -> struct(column, from, to, naming);
            case ListOf to when stored instanceof ListOf from -> list(resolve(column + ".element", from.element(), to.element(), naming));
            case MapOf to when stored instanceof MapOf from -> map(
                    (MapType) trinoType(to),
                    resolve(column + ".key", from.key(), to.key(), naming),
                    resolve(column + ".value", from.value(), to.value(), naming));
            case Scalar to when to == Scalar.VARIANT && stored instanceof Struct from -> variant(column, from);
            default -> scalar(column, stored, target);
        };
    }

    Block absentValue(Field field)
    {
        return appliesDefaults || field.required() ? DefaultValues.of(field) : trinoType(field.type()).createNullBlock();
    }

    private Resolved scalar(String column, HudiType stored, HudiType target)
    {
        UnaryOperator<Block> conversion = target instanceof Timestamp timestamp && TimestampConversions.isUnitDisputed(stored, timestamp)
                ? TimestampConversions.fromDisputedUnit(timestamp, provesMicroseconds.test(path), () -> ambiguousUnit(column))
                : ScalarConversions.find(stored, target).orElseThrow(() -> incompatible(column, stored, target));
        if (conversion.equals(UNCHANGED)) {
            return new Resolved(stored, UNCHANGED);
        }
        return new Resolved(stored, block -> {
            try {
                return conversion.apply(block);
            }
            catch (IllegalArgumentException | ArithmeticException | DateTimeException _) {
                // The cause would put the value itself into the message.
                throw new TrinoException(HUDI_INCOMPATIBLE_SCHEMA, "Column %s is %s in the table, but file %s holds a %s value that does not convert. Rewrite or delete that row"
                        .formatted(column, target, file, stored));
            }
        });
    }

    private Resolved struct(String column, Struct from, Struct to, FieldNaming naming)
    {
        // A user's merge class is given a variant as its two binary fields, which would lack all that was shredded.
        if (from.field("metadata").isPresent() && from.field("typed_value").isPresent() && to.field("metadata").isPresent() && to.field("value").isPresent() && to.field("typed_value").isEmpty()) {
            throw FileErrors.unsupported(file, "a shredded variant in column %s under a merge class of the table's own".formatted(column));
        }
        List<Field> read = new ArrayList<>();
        List<Function<List<Block>, Block>> outputs = new ArrayList<>();
        boolean unchanged = true;
        for (Field field : to.fields()) {
            Optional<FieldNaming.Stored> name = naming.find(field.name());
            Optional<Field> stored = name.flatMap(found -> from.field(found.name()));
            if (stored.isEmpty()) {
                Block absent = absentValue(field);
                outputs.add(blocks -> RunLengthEncodedBlock.create(absent, blocks.getFirst().getPositionCount()));
                unchanged = false;
                continue;
            }
            Resolved resolved = inside(stored.get()).resolve(column + "." + field.name(), stored.get().type(), field.type(), name.orElseThrow().inner());
            int index = read.size();
            read.add(stored.get().withType(resolved.stored()));
            outputs.add(blocks -> resolved.conversion().apply(blocks.get(index)));
            unchanged &= resolved.conversion().equals(UNCHANGED);
        }
        if (read.isEmpty()) {
            // Only a field can tell a null struct from a struct of nulls.
            read.add(from.fields().stream()
                    .filter(field -> opaquePart(field.type()).isEmpty())
                    .findFirst()
                    .orElseThrow(() -> incompatible(column, from, to)));
        }
        return new Resolved(new Struct(read), unchanged ? UNCHANGED : block -> {
            List<Block> stored = getRowFieldsFromBlock(block);
            Optional<long[]> validity = validity(block);
            Block[] fields = outputs.stream()
                    .map(output -> nullWhereParentIs(block, output.apply(stored)))
                    .toArray(Block[]::new);
            return RowBlock.fromNotNullSuppressedFieldBlocks(block.getPositionCount(), validity, fields);
        });
    }

    private static Block nullWhereParentIs(Block parent, Block field)
    {
        if (!(field instanceof RunLengthEncodedBlock constant) || constant.isNull(0) || !parent.mayHaveNull()) {
            return field;
        }
        int[] ids = IntStream.range(0, parent.getPositionCount()).map(position -> parent.isNull(position) ? 1 : 0).toArray();
        return DictionaryBlock.create(ids.length, constant.getValue().copyWithAppendedNull(), ids);
    }

    private static Resolved list(Resolved element)
    {
        return new Resolved(new ListOf(element.stored()), NestedBlocks.eachElement(element.conversion()));
    }

    private static Resolved map(MapType type, Resolved key, Resolved value)
    {
        MapOf stored = new MapOf(key.stored(), value.stored());
        // A map block carries the hash function of its key type.
        boolean unchanged = key.conversion().equals(UNCHANGED) && value.conversion().equals(UNCHANGED) && type.equals(TrinoTypes.storedType(stored));
        return new Resolved(stored, unchanged ? UNCHANGED : NestedBlocks.eachEntry(type, key.conversion(), value.conversion()));
    }

    private Resolved variant(String column, Struct from)
    {
        if (from.field(ShreddedVariants.TYPED_VALUE).isPresent()) {
            if (from.field("metadata").filter(field -> field.type() == Scalar.BYTES).isEmpty()) {
                throw incompatible(column, from, Scalar.VARIANT);
            }
            return new Resolved(from, new ShreddedVariants(file, column).assembler(from, from.indexOf("metadata")));
        }
        List<Field> parts = Stream.of("metadata", "value")
                .map(name -> from.field(name).filter(field -> field.type() == Scalar.BYTES).orElseThrow(() -> incompatible(column, from, Scalar.VARIANT)))
                .collect(toImmutableList());
        return new Resolved(new Struct(parts), block -> {
            List<Block> fields = getRowFieldsFromBlock(block);
            return VariantBlock.create(block.getPositionCount(), fields.get(0), fields.get(1), validity(block));
        });
    }

    private TrinoException ambiguousUnit(String column)
    {
        return new TrinoException(HUDI_INCOMPATIBLE_SCHEMA, "Column %s is in milliseconds, but file %s labels it as microseconds, and holds a value that could be in either unit. Leave the column out, or write its values again in milliseconds"
                .formatted(column, file));
    }

    private TrinoException incompatible(String column, HudiType stored, HudiType target)
    {
        return new TrinoException(HUDI_INCOMPATIBLE_SCHEMA, "Column %s is %s in the table but %s in file %s, which is no change that Hudi allows. Leave the column out, or rewrite the file"
                .formatted(column, target, stored, file));
    }
}
