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
package io.hudimor.reader.format.lance;

import io.airlift.slice.Slice;
import io.airlift.units.DataSize;
import io.hudimor.reader.storage.FileBytes;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

import static com.google.common.base.Preconditions.checkArgument;
import static io.airlift.slice.Slices.utf8Slice;
import static io.hudimor.reader.error.FileErrors.overLimit;
import static io.hudimor.reader.error.FileErrors.unsupported;
import static java.lang.Math.clamp;
import static java.lang.Math.toIntExact;

/**
 * The end of a Lance file: its schema with Hudi's entries, and the pages of each column.
 */
final class LanceFooter
{
    private static final int MAX_BYTES = 256 << 20;
    private static final Slice MAGIC = utf8Slice("LANC");
    private static final int TRAILER_BYTES = 40;
    private static final int COLUMN_TABLE_AT = 8;
    private static final int BUFFER_TABLE_AT = 16;
    private static final int COLUMN_COUNT_AT = 28;
    private static final int VERSION_AT = 32;
    private static final int TABLE_ENTRY_BYTES = 2 * Long.BYTES;

    private static final int DESCRIPTOR_SCHEMA = 1;
    private static final int DESCRIPTOR_ROWS = 2;
    private static final int SCHEMA_METADATA = 5;
    private static final int ENTRY_KEY = 1;
    private static final int ENTRY_VALUE = 2;

    private final FileBytes file;
    private final Message schema;
    private final long rows;
    private final long columnTable;
    private final int columnCount;
    private final long tailStart;
    private final Slice tail;

    LanceFooter(FileBytes file, DataSize readSize)
    {
        this.file = file;
        checkArgument(file.length() >= TRAILER_BYTES, "it is too short for a Lance file");
        int guess = toIntExact(clamp(readSize.toBytes(), TRAILER_BYTES, file.length()));
        Slice end = file.read(file.length() - guess, guess);
        Slice trailer = end.slice(guess - TRAILER_BYTES, TRAILER_BYTES);
        checkArgument(trailer.slice(TRAILER_BYTES - MAGIC.length(), MAGIC.length()).equals(MAGIC), "it does not end as a Lance file does");
        checkVersion(file.name(), trailer.getUnsignedShort(VERSION_AT), trailer.getUnsignedShort(VERSION_AT + Short.BYTES));

        // The first global buffer holds the schema, and the rest of the footer follows it.
        long bufferTable = trailer.getLong(BUFFER_TABLE_AT);
        file.checkRange(bufferTable, TABLE_ENTRY_BYTES);
        end = extend(end, bufferTable);
        end = extend(end, end.getLong(toIntExact(bufferTable - file.length() + end.length())));
        this.tail = end;
        this.tailStart = file.length() - end.length();
        this.columnTable = trailer.getLong(COLUMN_TABLE_AT);
        this.columnCount = trailer.getInt(COLUMN_COUNT_AT);
        Message descriptor = entry(bufferTable);
        this.schema = descriptor.message(DESCRIPTOR_SCHEMA);
        this.rows = descriptor.number(DESCRIPTOR_ROWS);
    }

    int rows()
    {
        checkArgument(rows >= 0, "it has a negative number of rows");
        if (rows >= Integer.MAX_VALUE) {
            throw overLimit(file.name(), "the number of rows", rows, Integer.MAX_VALUE - 1);
        }
        return (int) rows;
    }

    Message schema()
    {
        return schema;
    }

    int columnCount()
    {
        return columnCount;
    }

    Message column(int index)
    {
        return entry(columnTable + (long) index * TABLE_ENTRY_BYTES);
    }

    Optional<Slice> metadata(String key)
    {
        AtomicReference<Slice> value = new AtomicReference<>();
        schema.forEachMessage(SCHEMA_METADATA, entry -> {
            if (entry.text(ENTRY_KEY).equals(key)) {
                value.set(entry.message(ENTRY_VALUE).bytes());
            }
        });
        return Optional.ofNullable(value.get());
    }

    long retainedBytes()
    {
        return tail.length();
    }

    private static void checkVersion(String file, int major, int minor)
    {
        // Files of version 2.0 carry the number 0.3, which it had before its release.
        if (!(major == 0 && minor == 3) && !(major == 2 && minor == 0)) {
            throw unsupported(file, "version %s.%s of the Lance format, and not 2.0".formatted(major, minor));
        }
    }

    /**
     * Returns the end of the file from a position on, or more if that has been read already.
     */
    private Slice extend(Slice end, long position)
    {
        file.checkRange(position, 0);
        long length = file.length() - position;
        if (length > MAX_BYTES) {
            throw overLimit(file.name(), "the footer's size in bytes", length, MAX_BYTES);
        }
        return length <= end.length() ? end : file.read(position, (int) length);
    }

    /**
     * Returns the message whose position and size are stored at this position.
     */
    private Message entry(long position)
    {
        Slice entry = range(position, TABLE_ENTRY_BYTES);
        return new Message(range(entry.getLong(0), entry.getLong(Long.BYTES)));
    }

    private Slice range(long position, long length)
    {
        file.checkRange(position, length);
        checkArgument(position >= tailStart, "its footer points into its data");
        return tail.slice(toIntExact(position - tailStart), toIntExact(length));
    }
}
