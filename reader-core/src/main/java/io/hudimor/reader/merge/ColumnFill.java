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

import com.fasterxml.jackson.databind.JsonNode;
import io.hudimor.reader.merge.MergeRule.Fill;
import io.hudimor.reader.schema.DefaultValues;
import io.hudimor.reader.schema.DomainFilter;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.trino.spi.block.Block;
import io.trino.spi.predicate.Domain;
import io.trino.spi.type.Type;

import java.util.Objects;

import static io.airlift.slice.Slices.utf8Slice;
import static io.hudimor.reader.schema.TrinoTypes.trinoType;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * Whether a value of a whole record stands for "keep the other version's".
 */
@FunctionalInterface
interface ColumnFill
{
    ColumnFill NEVER = (_, _) -> false;

    boolean isPlaceholder(Block block, int position);

    static ColumnFill of(MergeRule rule, Field field)
    {
        return switch (rule.fill()) {
            case NONE, HISTORY, BY_USER_CLASS_OF_HUDI_0, BY_USER_CLASS_OF_HUDI_1 -> NEVER;
            case NULLS_UNDER_LATEST_META -> Block::isNull;
            case DEFAULTS, IDENTICAL_DEFAULTS -> field.defaultValue().isEmpty() ? Block::isNull : equalToDefault(rule, field, field.defaultValue().get());
            case PLACEHOLDERS -> field.type() == Scalar.STRING || field.type() == Scalar.BYTES
                    ? new DomainFilter(Domain.singleValue(VARCHAR, utf8Slice(rule.placeholder())))::matches
                    : NEVER;
        };
    }

    private static ColumnFill equalToDefault(MergeRule rule, Field field, JsonNode json)
    {
        boolean sharedBox = field.type() == Scalar.BOOLEAN || ((field.type() == Scalar.INT || field.type() == Scalar.LONG) && json.asLong() == (byte) json.asLong());
        Type type = trinoType(field.type());
        if ((rule.fill() == Fill.IDENTICAL_DEFAULTS && !sharedBox) || !type.isComparable()) {
            return NEVER;
        }
        Object value = type.getObjectValue(DefaultValues.of(field), 0);
        return (block, position) -> Objects.equals(value, type.getObjectValue(block, position));
    }
}
