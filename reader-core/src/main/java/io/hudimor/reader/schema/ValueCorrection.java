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

import io.hudimor.reader.schema.HudiType.ListOf;
import io.hudimor.reader.schema.HudiType.MapOf;
import io.hudimor.reader.schema.HudiType.Struct;
import io.trino.spi.block.Block;
import io.trino.spi.block.RowBlock;
import io.trino.spi.type.MapType;
import io.trino.spi.type.Type;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.schema.TrinoTypes.storedType;
import static io.hudimor.reader.schema.TypeResolver.UNCHANGED;
import static io.trino.spi.block.RowBlock.getRowFieldsFromBlock;

/**
 * Turns the dates or timestamps that a file's decoder delivers into those that the writer meant, at any depth. Types stay as they are.
 */
@FunctionalInterface
public interface ValueCorrection
{
    /**
     * Returns the correction for a type, or empty if its values are right.
     */
    Optional<LongUnaryOperator> forType(HudiType stored);

    default PageMapping of(List<Field> stored)
    {
        return new PageMapping(IntStream.range(0, stored.size())
                .<PageMapping.Output>mapToObj(channel -> new PageMapping.Derived(channel, conversion(stored.get(channel).type())))
                .collect(toImmutableList()));
    }

    private UnaryOperator<Block> conversion(HudiType type)
    {
        return switch (type) {
            case Struct struct -> eachField(struct.fields().stream().map(field -> conversion(field.type())).collect(toImmutableList()));
            case ListOf list -> NestedBlocks.eachElement(conversion(list.element()));
            case MapOf map -> {
                UnaryOperator<Block> key = conversion(map.key());
                UnaryOperator<Block> value = conversion(map.value());
                yield key.equals(UNCHANGED) && value.equals(UNCHANGED) ? UNCHANGED : NestedBlocks.eachEntry((MapType) storedType(map), key, value);
            }
            default -> forType(type).map(correction -> eachValue(storedType(type), correction)).orElse(UNCHANGED);
        };
    }

    private static UnaryOperator<Block> eachField(List<UnaryOperator<Block>> conversions)
    {
        if (conversions.stream().allMatch(UNCHANGED::equals)) {
            return UNCHANGED;
        }
        return block -> {
            List<Block> stored = getRowFieldsFromBlock(block);
            Block[] fields = new Block[stored.size()];
            Arrays.setAll(fields, index -> conversions.get(index).apply(stored.get(index)));
            return RowBlock.fromNotNullSuppressedFieldBlocks(block.getPositionCount(), NestedBlocks.validity(block), fields);
        };
    }

    private static UnaryOperator<Block> eachValue(Type type, LongUnaryOperator correction)
    {
        return ScalarConversions.eachValue(type, (block, position, builder) -> type.writeLong(builder, correction.applyAsLong(type.getLong(block, position))));
    }
}
