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
package io.hudimor.reader.testing;

import com.google.common.collect.Lists;
import io.hudimor.reader.schema.AvroSchemas;
import io.hudimor.reader.schema.Field;
import io.trino.parquet.writer.ParquetSchemaConverter;
import io.trino.parquet.writer.ParquetWriter;
import io.trino.parquet.writer.ParquetWriterOptions;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.type.Type;
import org.apache.avro.Schema;
import org.apache.parquet.format.CompressionCodec;
import org.joda.time.DateTimeZone;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.airlift.slice.Slices.utf8Slice;
import static io.airlift.slice.Slices.wrappedBuffer;
import static io.hudimor.reader.schema.TrinoTypes.trinoType;
import static io.trino.spi.type.TypeUtils.writeNativeValue;

/**
 * Writes flat rows with Trino's Parquet writer.
 */
public final class HandmadeParquet
{
    private HandmadeParquet() {}

    public static byte[] write(Schema schema, List<Map<String, Object>> rows, int rowGroupRows)
    {
        List<Field> fields = AvroSchemas.parse("handmade", schema.toString()).tableType().fields();
        List<Type> types = fields.stream().map(field -> trinoType(field.type())).toList();
        Block[] blocks = new Block[fields.size()];
        for (int channel = 0; channel < blocks.length; channel++) {
            BlockBuilder builder = types.get(channel).createBlockBuilder(null, rows.size());
            for (Map<String, Object> row : rows) {
                writeNativeValue(types.get(channel), builder, toNative(row.get(fields.get(channel).name())));
            }
            blocks[channel] = builder.build();
        }

        ParquetSchemaConverter converter = new ParquetSchemaConverter(types, Lists.transform(fields, Field::name), false, false);
        ParquetWriterOptions options = ParquetWriterOptions.builder().setMaxRowGroupRowCount(rowGroupRows).build();
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ParquetWriter writer = new ParquetWriter(
                bytes, converter.getMessageType(), converter.getPrimitiveTypes(), options, CompressionCodec.UNCOMPRESSED, "test", Optional.of(DateTimeZone.UTC), Optional.empty())) {
            writer.write(new Page(rows.size(), blocks));
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private static Object toNative(Object value)
    {
        return switch (value) {
            case String text -> utf8Slice(text);
            case Integer number -> (long) number;
            case Float number -> (long) Float.floatToRawIntBits(number);
            case ByteBuffer bytes -> wrappedBuffer(bytes.array());
            case null, default -> value;
        };
    }
}
