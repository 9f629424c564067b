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
package io.hudimor.reader.format;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.io.Files;
import com.google.common.io.Resources;
import io.airlift.slice.DynamicSliceOutput;
import io.airlift.slice.Slice;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.FieldNaming;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.storage.FileBytes;
import io.trino.spi.block.Block;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.Util;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

import static io.airlift.slice.Slices.wrappedBuffer;
import static io.hudimor.reader.schema.TrinoTypes.trinoType;

/**
 * One of the files that the resource {@code files/WriteFiles.java} wrote, perhaps with its footer edited.
 */
record HandmadeFile(String name, Slice bytes)
{
    static HandmadeFile named(String name)
    {
        try {
            return new HandmadeFile(name, wrappedBuffer(Resources.toByteArray(Resources.getResource("files/" + name))));
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    HandmadeFile withMetadata(String key, String value)
    {
        return withFooter(footer -> footer.addToKey_value_metadata(new KeyValue(key).setValue(value)));
    }

    HandmadeFile withFooter(Consumer<FileMetaData> edit)
    {
        int length = bytes.getInt(bytes.length() - 8);
        int start = bytes.length() - 8 - length;
        DynamicSliceOutput output = new DynamicSliceOutput(bytes.length());
        output.writeBytes(bytes, 0, start);
        try {
            FileMetaData footer = Util.readFileMetaData(bytes.slice(start, length).getInput());
            edit.accept(footer);
            Util.writeFileMetaData(footer, output);
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        output.writeInt(output.size() - start);
        output.writeBytes(bytes, 0, 4);
        return new HandmadeFile(name, output.slice());
    }

    ColumnarFile open()
    {
        return FileFormat.ofExtension(name, Files.getFileExtension(name)).open(FileBytes.inMemory(name, bytes), FormatOptions.DEFAULT);
    }

    TableFile as(Field field)
    {
        return new TableFile(open(), FieldNaming.BY_NAME, ImmutableList.of(field), ImmutableMap.of());
    }

    List<String> read(Field field)
    {
        return read(field, TupleDomain.all());
    }

    /**
     * The values that pruning leaves.
     */
    List<String> read(Field field, Range range)
    {
        return read(field, Domain.create(ValueSet.ofRanges(range), false));
    }

    List<String> read(Field field, Domain domain)
    {
        return read(field, TupleDomain.withColumnDomains(ImmutableMap.of(column(field), domain)));
    }

    static ScanColumn column(Field field)
    {
        return new ScanColumn(ImmutableList.of(field.name()), field.type());
    }

    private List<String> read(Field field, TupleDomain<ScanColumn> predicate)
    {
        return values(field, as(field).read(open().rowGroups(), predicate));
    }

    static List<String> values(Field field, BatchReader reader)
    {
        List<String> values = new ArrayList<>();
        try (reader) {
            for (RowBatch batch = reader.next(); batch != null; batch = reader.next()) {
                Block block = batch.page().getBlock(0);
                for (int position = 0; position < batch.size(); position++) {
                    values.add(String.valueOf(trinoType(field.type()).getObjectValue(block, position)));
                }
            }
        }
        return values;
    }
}
