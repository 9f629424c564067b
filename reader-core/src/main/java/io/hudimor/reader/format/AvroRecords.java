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
import com.google.common.primitives.Ints;
import io.hudimor.reader.format.avro.AvroDecoder;
import io.hudimor.reader.schema.AvroSchemas;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.storage.ByteWindow;
import io.hudimor.reader.storage.FileBytes;
import io.trino.orc.RowGroup;
import io.trino.spi.predicate.TupleDomain;
import org.jspecify.annotations.Nullable;

import java.util.List;

import static io.hudimor.reader.error.FileErrors.corrupt;
import static io.hudimor.reader.error.FileErrors.overLimit;
import static java.lang.Math.max;
import static java.lang.Math.min;
import static java.util.Objects.requireNonNull;

/**
 * The records of an Avro log block, each behind its length. They are read as a stream.
 */
public final class AvroRecords
        implements ColumnarFile
{
    private static final int MAX_RECORD_BYTES = 256 << 20;
    private static final int FETCH_BYTES = 4 << 20;
    private static final int BATCH_RECORDS = 2048;
    private static final int BATCH_BYTES = 256 << 10;
    private static final int CACHE_LINE_BYTES = 64;

    private final FileBytes bytes;
    private final AvroSchemas.Parsed schema;
    private final int count;

    public AvroRecords(FileBytes bytes, AvroSchemas.Parsed schema, int count)
    {
        this.bytes = requireNonNull(bytes, "bytes is null");
        this.schema = requireNonNull(schema, "schema is null");
        this.count = count;
        if (count < 0 || count > bytes.length() / Integer.BYTES || (count == 0 && bytes.length() > 0)) {
            throw corrupt(bytes.name(), "%s bytes are not %s records".formatted(bytes.length(), count));
        }
    }

    @Override
    public String name()
    {
        return bytes.name();
    }

    @Override
    public long length()
    {
        return bytes.length();
    }

    @Override
    public HudiType.Struct type()
    {
        return schema.storedType();
    }

    @Override
    public List<RowGroup> rowGroups()
    {
        return ImmutableList.of(new RowGroup(0, 0, count, 0));
    }

    @Override
    public boolean appliesDefaults()
    {
        return true;
    }

    @Override
    public BatchReader read(List<Field> fields, List<RowGroup> rowGroups, TupleDomain<ScanColumn> predicate)
    {
        return new RecordReader(new AvroDecoder(name(), schema.schema(), fields), rowGroups.isEmpty() ? count : 0);
    }

    private final class RecordReader
            implements BatchReader
    {
        private final AvroDecoder decoder;
        private final ByteWindow window = new ByteWindow(bytes, FETCH_BYTES);
        private int row;
        private long position;

        RecordReader(AvroDecoder decoder, int row)
        {
            this.decoder = decoder;
            this.row = row;
        }

        @Override
        public @Nullable RowBatch next()
        {
            if (row == count) {
                return null;
            }
            int firstLength = window.bigEndianInt(position);
            bytes.checkRange(position + Integer.BYTES, firstLength);
            if (firstLength > MAX_RECORD_BYTES) {
                throw overLimit(name(), "the size of a record in bytes", firstLength, MAX_RECORD_BYTES);
            }
            int first = window.require(position, Integer.BYTES + firstLength);
            int limit = first + (int) min(window.heldFrom(position), max(BATCH_BYTES, Integer.BYTES + firstLength));
            byte[] data = window.data();
            int[] starts = new int[min(BATCH_RECORDS, count - row)];
            int[] ends = new int[starts.length];
            // This loop brings the batch into the processor's cache.
            // Loads in sequence are fetched ahead, while following the lengths would wait for memory at each record.
            for (int line = first; line < limit; line += CACHE_LINE_BYTES) {
                ends[0] += data[line];
            }
            int size = 0;
            int offset = first;
            while (size < starts.length && offset <= limit - Integer.BYTES) {
                int length = Ints.fromBytes(data[offset], data[offset + 1], data[offset + 2], data[offset + 3]);
                if (length < 0 || length > limit - offset - Integer.BYTES) {
                    break;
                }
                starts[size] = offset + Integer.BYTES;
                offset += Integer.BYTES + length;
                ends[size] = offset;
                size++;
            }
            position += offset - first;
            row += size;
            if (row == count && position != bytes.length()) {
                throw corrupt(name(), "it holds more than the %s records that it counts".formatted(count));
            }
            return new RowBatch(decoder.page(data, starts, ends, size), row - size);
        }

        @Override
        public long retainedBytes()
        {
            return window.retainedBytes();
        }
    }
}
