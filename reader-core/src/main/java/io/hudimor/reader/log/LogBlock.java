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
package io.hudimor.reader.log;

import com.google.common.collect.Maps;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.hudimor.reader.format.AvroRecords;
import io.hudimor.reader.format.ColumnarFile;
import io.hudimor.reader.format.FileFormat;
import io.hudimor.reader.format.FormatOptions;
import io.hudimor.reader.format.HFileRecords;
import io.hudimor.reader.schema.AvroSchemas;
import io.hudimor.reader.storage.FileBytes;

import java.util.Map;
import java.util.Optional;

import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.SizeOf.instanceSize;
import static io.hudimor.reader.error.FileErrors.corrupt;

/**
 * A whole block of a log, without its content. A native log is one block.
 *
 * @param file the index of its log in the slice
 * @param recordCount of an Avro block
 * @param positions the base row of each record, if the block has them for this slice's base file
 */
public record LogBlock(
        String name,
        int file,
        Kind kind,
        Map<Header, String> headers,
        long contentOffset,
        long contentLength,
        int recordCount,
        Optional<RecordPositions> positions)
{
    private static final int INSTANCE_SIZE = instanceSize(LogBlock.class);

    public enum Kind
    {
        AVRO,
        PARQUET,
        HFILE,
        DELETES,
        NATIVE_DATA,
        NATIVE_DELETES,
        ROLLBACK,
        CHANGES,
        UNKNOWN,
    }

    /**
     * In the order of the keys that inline blocks use.
     */
    public enum Header
    {
        INSTANT_TIME,
        TARGET_INSTANT_TIME,
        SCHEMA,
        COMMAND_BLOCK_TYPE,
        COMPACTED_BLOCK_TIMES,
        RECORD_POSITIONS,
        BLOCK_IDENTIFIER,
        IS_PARTIAL,
        BASE_FILE_INSTANT_TIME_OF_RECORD_POSITIONS,
    }

    public LogBlock
    {
        headers = Maps.immutableEnumMap(headers);
    }

    public String instant()
    {
        return require(Header.INSTANT_TIME);
    }

    public boolean holdsRows()
    {
        return kind != Kind.DELETES && kind != Kind.NATIVE_DELETES;
    }

    public boolean isPartial()
    {
        return Boolean.parseBoolean(headers.get(Header.IS_PARTIAL));
    }

    public AvroSchemas.Parsed schema()
    {
        return AvroSchemas.parse(name, require(Header.SCHEMA));
    }

    public LogBlock withoutPositions()
    {
        return new LogBlock(name, file, kind, headers, contentOffset, contentLength, recordCount, Optional.empty());
    }

    /**
     * Leaves out the schema, which blocks share.
     */
    public long retainedBytes()
    {
        return INSTANCE_SIZE + estimatedSizeOf(name) + estimatedSizeOf(headers, _ -> 0, _ -> 0) + positions.map(RecordPositions::retainedBytes).orElse(0L);
    }

    /**
     * @param log the whole log that this block is in
     */
    public ColumnarFile openRows(FileBytes log, FormatOptions options)
    {
        FileBytes content = log.region(name, contentOffset, contentLength);
        return switch (kind) {
            case AVRO, CHANGES -> new AvroRecords(content, schema(), recordCount);
            case PARQUET -> FileFormat.PARQUET.open(content, options);
            case HFILE -> HFileRecords.ofLogBlock(content, schema(), options.hfileBlocks());
            case NATIVE_DATA, NATIVE_DELETES -> NativeLog.open(log, options);
            case DELETES, ROLLBACK, UNKNOWN -> throw new IllegalStateException("A block of kind %s has no rows".formatted(kind));
        };
    }

    public DeleteBlockDecoder openDeletes(FileBytes log)
    {
        return new DeleteBlockDecoder(log.region(name, contentOffset, contentLength));
    }

    /**
     * Removes the positions from a header, and returns them if they refer to the given base file.
     */
    static Optional<Slice> takePositions(Map<Header, String> headers, Optional<String> baseInstant)
    {
        return Optional.ofNullable(headers.remove(Header.RECORD_POSITIONS))
                .filter(_ -> baseInstant.isPresent() && baseInstant.get().equals(headers.get(Header.BASE_FILE_INSTANT_TIME_OF_RECORD_POSITIONS)))
                .map(Slices::utf8Slice);
    }

    String require(Header header)
    {
        String value = headers.get(header);
        if (value == null) {
            throw corrupt(name, "the block's header has no " + header);
        }
        return value;
    }
}
