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

import com.google.common.collect.ImmutableList;
import io.airlift.slice.Slice;
import io.hudimor.reader.format.ColumnarFile;
import io.hudimor.reader.format.FileFormat;
import io.hudimor.reader.format.FormatOptions;
import io.hudimor.reader.log.LogBlock;
import io.hudimor.reader.log.ScannedLog;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.MetaColumns;
import io.hudimor.reader.slice.DataFileName;
import io.hudimor.reader.slice.LogFile;
import io.hudimor.reader.storage.FileBytes;
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.timeline.CommitMetadata;
import io.hudimor.reader.timeline.CommitMetadata.WrittenFile;
import io.hudimor.reader.timeline.TimelineInstant;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import java.util.Optional;
import java.util.stream.Stream;

import static io.hudimor.reader.error.HudiErrorCode.HUDI_STORAGE_ERROR;
import static java.util.Comparator.comparingLong;

/**
 * What only a data file says of a table's schema.
 *
 * @param avro the schema as JSON, where the file has it whole
 * @param hasOperation whether the table is a changelog
 */
record WrittenSchema(Optional<String> avro, boolean hasOperation)
{
    private record Cached(Optional<WrittenSchema> schema) {}

    /**
     * From one file with rows that the write made. Empty if it made none that can be read.
     */
    static Optional<WrittenSchema> of(HudiTable table, TimelineInstant write)
    {
        try {
            return table.cache().get(
                    Cached.class,
                    table.timeline().folder(),
                    write.file(),
                    () -> new Cached(read(table, table.commits().get(write))),
                    cached -> cached.schema().flatMap(WrittenSchema::avro).orElse("").length()).schema();
        }
        catch (TrinoException e) {
            if (e.getErrorCode().equals(HUDI_STORAGE_ERROR.toErrorCode())) {
                throw e;
            }
            // The file may have been cleaned. If it is damaged, a scan that needs it says so
            return Optional.empty();
        }
    }

    private static Optional<WrittenSchema> read(HudiTable table, CommitMetadata commit)
    {
        return commit.filesByPartition().entries().stream()
                .filter(file -> file.getValue().records() > 0 && DataFileName.parse(file.getValue().name()).isPresent())
                .min(comparingLong(file -> file.getValue().length()))
                .flatMap(file -> read(table.storage(), Storage.resolve(table.location(), file.getKey()), file.getValue()));
    }

    private static Optional<WrittenSchema> read(Storage storage, Location folder, WrittenFile written)
    {
        DataFileName name = DataFileName.parse(written.name()).orElseThrow();
        ListedFile listed = new ListedFile(written.name(), written.length(), ListedFile.UNKNOWN_TIME);
        FileBytes bytes = storage.open(folder, listed);
        if (name.kind() == DataFileName.Kind.NATIVE_DELETES) {
            return Optional.empty();
        }
        if (name.kind() == DataFileName.Kind.INLINE_LOG) {
            return ScannedLog.scan(new LogFile(listed, ImmutableList.of()), 0, bytes, Optional.empty(), FormatOptions.DEFAULT).blocks().reversed().stream()
                    .filter(block -> block.headers().containsKey(LogBlock.Header.SCHEMA))
                    .findFirst()
                    .map(block -> new WrittenSchema(
                            Optional.ofNullable(block.headers().get(LogBlock.Header.SCHEMA)).filter(_ -> !block.isPartial()),
                            hasOperation(block.schema().storedType())));
        }
        ColumnarFile file = FileFormat.ofExtension(bytes.name(), name.format()).open(bytes, FormatOptions.DEFAULT);
        Optional<String> avro = Stream.of("parquet.avro.schema", "orc.avro.schema", "schema")
                .flatMap(key -> file.metadata(key).stream())
                .findFirst()
                .filter(_ -> name.kind() == DataFileName.Kind.BASE)
                .map(Slice::toStringUtf8);
        return Optional.of(new WrittenSchema(avro, hasOperation(file.type())));
    }

    private static boolean hasOperation(HudiType.Struct schema)
    {
        return schema.field(MetaColumns.OPERATION).isPresent();
    }
}
