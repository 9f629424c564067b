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

import io.hudimor.reader.schema.AvroSchemas;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.HudiType.Decimal;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.LazyPage;
import io.trino.spi.block.Block;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.type.DecimalType;
import io.trino.spi.type.Type;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

import static io.hudimor.reader.error.FileErrors.undecodable;
import static io.hudimor.reader.schema.TrinoTypes.storedType;
import static io.trino.spi.type.BigintType.BIGINT;
import static java.util.Objects.requireNonNull;

/**
 * Turns batches of Avro records into lazy pages. A record is decoded only as far as the last column that is asked for,
 * and not at all once it is dropped from its page.
 */
public final class AvroDecoder
{
    private static final int SKIPPED = -1;

    private final String file;
    // These three are indexed by the field's place in the writer's schema.
    private final int[] channels;
    private final int[] valueBranches;
    private final List<Function<AvroCursors, @Nullable Block>> steps = new ArrayList<>();
    private final int[] fieldOfChannel;

    public AvroDecoder(String file, Schema record, List<Field> wanted)
    {
        this.file = file;
        fieldOfChannel = wanted.stream().mapToInt(field -> record.getField(field.name()).pos()).toArray();
        int length = Arrays.stream(fieldOfChannel).max().orElse(-1) + 1;
        channels = new int[length];
        valueBranches = new int[length];
        Arrays.fill(channels, SKIPPED);
        for (int channel = 0; channel < wanted.size(); channel++) {
            channels[fieldOfChannel[channel]] = channel;
        }
        for (int field = 0; field < length; field++) {
            Schema schema = record.getFields().get(field).schema();
            Schema value = AvroSchemas.withoutNull(schema);
            boolean optional = schema.isUnion() && schema.getTypes().size() == 2 && !value.isUnion();
            valueBranches[field] = optional ? schema.getTypes().indexOf(value) : -1;
            Schema rest = optional ? value : schema;
            steps.add(channels[field] == SKIPPED ? skipping(rest) : reading(rest, wanted.get(channels[field]).type()));
        }
    }

    /**
     * Returns a lazy page of some records. The page takes over the array of starts, and changes it.
     */
    public SourcePage page(byte[] data, int[] starts, int[] ends, int count)
    {
        return new AvroPage(new AvroCursors(data, starts, ends, count));
    }

    private static Function<AvroCursors, @Nullable Block> skipping(Schema schema)
    {
        Consumer<AvroCursors> skip = switch (schema.getType()) {
            case BOOLEAN -> cursors -> cursors.skipFixed(1);
            case FLOAT -> cursors -> cursors.skipFixed(Float.BYTES);
            case DOUBLE -> cursors -> cursors.skipFixed(Double.BYTES);
            case FIXED -> cursors -> cursors.skipFixed(schema.getFixedSize());
            case INT, LONG, ENUM -> AvroCursors::skipNumbers;
            case STRING, BYTES -> AvroCursors::skipBytes;
            case NULL, RECORD, ARRAY, MAP, UNION -> cursors -> cursors.skipValues(schema);
        };
        return cursors -> {
            skip.accept(cursors);
            return null;
        };
    }

    private static Function<AvroCursors, @Nullable Block> reading(Schema schema, HudiType type)
    {
        Schema.Type encoding = schema.getType();
        Type stored = storedType(type);
        if (encoding == Schema.Type.LONG && stored.equals(BIGINT)) {
            return AvroCursors::readLongs;
        }
        if (encoding == Schema.Type.INT && type != Scalar.TIME_MILLIS) {
            return AvroCursors::readInts;
        }
        if (encoding == Schema.Type.FLOAT) {
            return AvroCursors::readFloats;
        }
        if (encoding == Schema.Type.DOUBLE) {
            return AvroCursors::readDoubles;
        }
        if (encoding == Schema.Type.STRING || (encoding == Schema.Type.BYTES && !(type instanceof Decimal))) {
            return AvroCursors::readBytes;
        }
        if (encoding == Schema.Type.FIXED && stored instanceof DecimalType decimal && decimal.isShort() && schema.getFixedSize() > 0 && schema.getFixedSize() <= Long.BYTES) {
            return cursors -> cursors.readShortDecimals(schema.getFixedSize());
        }
        AvroValueReader reader = AvroValueReader.of(schema, type);
        return cursors -> cursors.readValues(reader, stored);
    }

    private @Nullable Block decode(int field, AvroCursors cursors)
    {
        int[] present = valueBranches[field] < 0 ? null : cursors.readPresence(valueBranches[field]);
        if (present == null) {
            return steps.get(field).apply(cursors);
        }
        AvroCursors withValue = cursors.select(present);
        Block values = steps.get(field).apply(withValue);
        cursors.catchUpWith(withValue, present);
        if (values == null) {
            return null;
        }
        int[] sources = new int[cursors.count()];
        Arrays.fill(sources, present.length);
        for (int index = 0; index < present.length; index++) {
            sources[present[index]] = index;
        }
        return values.copyWithAppendedNull().copyPositions(sources, 0, sources.length);
    }

    private final class AvroPage
            extends LazyPage
    {
        private AvroCursors cursors;
        private int nextField;

        AvroPage(AvroCursors cursors)
        {
            super(fieldOfChannel.length, cursors.count());
            this.cursors = cursors;
        }

        @Override
        protected Block load(int channel)
        {
            try {
                Block block = null;
                for (; nextField <= fieldOfChannel[channel]; nextField++) {
                    block = decode(nextField, cursors);
                    if (block != null) {
                        keep(channels[nextField], block);
                    }
                }
                cursors.checkInBounds();
                return requireNonNull(block);
            }
            catch (RuntimeException e) {
                throw undecodable(file, e);
            }
        }

        @Override
        protected void narrow(int[] positions)
        {
            cursors = cursors.select(positions);
        }
    }
}
