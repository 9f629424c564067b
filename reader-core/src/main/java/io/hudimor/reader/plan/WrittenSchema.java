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
package io.hudimor.reader.plan;

import io.airlift.slice.SizeOf;
import io.airlift.slice.Slice;
import io.hudimor.reader.format.ColumnarFile;
import io.hudimor.reader.log.LogBlock;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.MetaColumns;
import io.hudimor.reader.slice.DataFileName;
import io.hudimor.reader.timeline.TimelineInstant;

import java.util.Optional;
import java.util.stream.Stream;

import static io.airlift.slice.SizeOf.sizeOf;

/**
 * The facts about a table's schema that are read from a data file.
 *
 * @param avro the schema as JSON, where the file has it whole
 * @param hasOperation whether the table is a changelog
 */
record WrittenSchema(Optional<String> avro, boolean hasOperation)
{
    private record Cached(Optional<WrittenSchema> schema) {}

    /**
     * Reads the schema of one file with rows that the write made. Returns empty if it made none that can be read.
     */
    static Optional<WrittenSchema> of(HudiTable table, TimelineInstant write)
    {
        return WrittenSample.unlessUnreadable(() -> table.cache().get(
                Cached.class,
                table.timeline().folder(),
                write.file(),
                () -> new Cached(WrittenSample.smallest(table, write).stream().findFirst().flatMap(sample -> read(table, sample))),
                cached -> sizeOf(cached.schema().flatMap(WrittenSchema::avro), SizeOf::estimatedSizeOf)).schema());
    }

    private static Optional<WrittenSchema> read(HudiTable table, WrittenSample sample)
    {
        DataFileName name = sample.name();
        if (name.kind() == DataFileName.Kind.NATIVE_DELETES) {
            return Optional.empty();
        }
        if (name.kind() == DataFileName.Kind.INLINE_LOG) {
            return sample.readLastBlock(table, block -> block.headers().containsKey(LogBlock.Header.SCHEMA), (block, _) -> new WrittenSchema(
                    Optional.ofNullable(block.headers().get(LogBlock.Header.SCHEMA)).filter(_ -> !block.isPartial()),
                    hasOperation(block.schema().storedType())));
        }
        ColumnarFile file = sample.openWhole(table);
        if (name.kind() != DataFileName.Kind.BASE) {
            return Optional.of(new WrittenSchema(Optional.empty(), hasOperation(file.type())));
        }
        Optional<String> avro = Stream.of("parquet.avro.schema", "orc.avro.schema", "schema")
                .flatMap(key -> file.metadata(key).stream())
                .findFirst()
                .map(Slice::toStringUtf8);
        return Optional.of(new WrittenSchema(avro, hasOperation(file.type())));
    }

    private static boolean hasOperation(HudiType.Struct schema)
    {
        return schema.field(MetaColumns.OPERATION).isPresent();
    }
}
