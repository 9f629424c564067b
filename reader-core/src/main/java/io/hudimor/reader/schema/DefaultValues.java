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

import com.fasterxml.jackson.databind.JsonNode;
import io.hudimor.reader.schema.HudiType.Decimal;
import io.hudimor.reader.schema.HudiType.ListOf;
import io.hudimor.reader.schema.HudiType.MapOf;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.HudiType.Struct;
import io.hudimor.reader.schema.HudiType.Timestamp;
import io.trino.spi.TrinoException;
import io.trino.spi.block.ArrayBlockBuilder;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.block.MapBlockBuilder;
import io.trino.spi.block.RowBlockBuilder;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;

import static io.airlift.slice.Slices.wrappedBuffer;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_INCOMPATIBLE_SCHEMA;
import static io.hudimor.reader.schema.TrinoTypes.trinoType;
import static io.trino.spi.type.IntegerType.INTEGER;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarbinaryType.VARBINARY;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

/**
 * Avro field defaults as Trino values.
 */
public final class DefaultValues
{
    private DefaultValues() {}

    /**
     * Returns a block of one position, which is null where the field has no default.
     */
    public static Block of(Field field)
    {
        BlockBuilder builder = trinoType(field.type()).createBlockBuilder(null, 1);
        try {
            field.defaultValue().ifPresentOrElse(value -> append(field.type(), value, builder), builder::appendNull);
        }
        catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            throw new TrinoException(HUDI_INCOMPATIBLE_SCHEMA, "The default of column %s is no %s. Correct it in the writer's schema".formatted(field.name(), field.type()), e);
        }
        return builder.build();
    }

    private static void append(HudiType type, JsonNode value, BlockBuilder to)
    {
        if (value.isNull() || value.isMissingNode()) {
            to.appendNull();
            return;
        }
        switch (type) {
            case Struct struct -> ((RowBlockBuilder) to).buildEntry(fields -> {
                for (int index = 0; index < fields.size(); index++) {
                    Field field = struct.fields().get(index);
                    append(field.type(), value.path(field.name()), fields.get(index));
                }
            });
            case ListOf list -> ((ArrayBlockBuilder) to).buildEntry(elements -> value.forEach(element -> append(list.element(), element, elements)));
            case MapOf map -> ((MapBlockBuilder) to).buildEntry((keys, values) -> value.properties().forEach(entry -> {
                VARCHAR.writeString(keys, entry.getKey());
                append(map.value(), entry.getValue(), values);
            }));
            case Scalar.BYTES -> VARBINARY.writeSlice(to, wrappedBuffer(bytes(value)));
            case Decimal decimal -> ScalarConversions.writeDecimal(decimal, new BigDecimal(new BigInteger(bytes(value)), decimal.scale()), to);
            case Scalar.DATE -> INTEGER.writeInt(to, Integer.parseInt(value.asText()));
            case Scalar.TIME_MILLIS -> appendNumber(Scalar.INT, type, value, to);
            case Scalar.TIME_MICROS -> appendNumber(Scalar.LONG, type, value, to);
            case Timestamp _ -> appendNumber(type, type, value, to);
            default -> ScalarConversions.parse(type, value.asText(), to);
        }
    }

    private static void appendNumber(HudiType stored, HudiType type, JsonNode value, BlockBuilder to)
    {
        Block number = writeNativeValue(TrinoTypes.storedType(stored), Long.parseLong(value.asText()));
        to.appendBlockRange(ScalarConversions.find(stored, type).orElseThrow().apply(number), 0, 1);
    }

    private static byte[] bytes(JsonNode value)
    {
        return value.asText().getBytes(ISO_8859_1);
    }
}
