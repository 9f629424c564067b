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

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import io.airlift.slice.Slice;
import io.hudimor.reader.log.LogBlock.Header;
import io.hudimor.reader.log.LogBlock.Kind;
import io.hudimor.reader.log.ScannedLog.TornBytes;
import io.hudimor.reader.slice.DataFileName;
import io.hudimor.reader.slice.LogFile;
import io.hudimor.reader.storage.ByteWindow;
import io.hudimor.reader.storage.FileBytes;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Strings.nullToEmpty;
import static io.airlift.slice.Slices.utf8Slice;
import static io.hudimor.reader.error.FileErrors.corrupt;
import static io.hudimor.reader.error.FileErrors.overLimit;
import static io.hudimor.reader.error.FileErrors.unsupported;
import static java.lang.Math.min;

/**
 * Walks the framing of a log and reads each block's header, but not its content.
 */
final class InlineLogScanner
{
    private static final Slice MAGIC = utf8Slice("#HUDI#");
    private static final int PREFIX_BYTES = 14;
    // The smallest block has a version, a type, a header count, a content length, a footer count and a trailer.
    private static final int MIN_BODY_BYTES = 32;
    private static final int FORMAT_VERSION = 1;
    private static final int MAX_AVRO_CONTENT_VERSION = 3;
    private static final int MAX_HEADER_ENTRIES = 1_000;
    private static final int MAX_HEADER_VALUE_BYTES = 64 << 20;
    private static final int MAX_BLOCKS = 1_000_000;
    private static final int MAX_FALSE_STARTS = 10_000;
    private static final int FIRST_FETCH_BYTES = 32 << 10;
    private static final int MAX_FETCH_BYTES = 4 << 20;
    private static final int SEARCH_BYTES = 1 << 20;
    private static final Interner<String> SCHEMAS = Interners.newWeakInterner();
    private static final Header[] HEADERS = Header.values();

    private final LogFile file;
    private final int index;
    private final FileBytes bytes;
    private final Optional<String> positionsFor;
    // This is false for the log of an archive, whose blocks name no instant.
    private final boolean inSlice;
    private final ByteWindow window;
    private final List<LogBlock> blocks = new ArrayList<>();
    private final List<TornBytes> torn = new ArrayList<>();

    InlineLogScanner(LogFile file, int index, FileBytes bytes, Optional<String> positionsFor)
    {
        this.file = file;
        this.index = index;
        this.bytes = bytes;
        this.positionsFor = positionsFor;
        this.inSlice = DataFileName.parse(file.file().name()).isPresent();
        this.window = new ByteWindow(bytes, FIRST_FETCH_BYTES, MAX_FETCH_BYTES);
    }

    ScannedLog scan()
    {
        if (bytes.length() >= MAGIC.length() && !hasMagic(0)) {
            throw corrupt(bytes.name(), "it does not start as a Hudi log does");
        }
        for (long start = 0; start < bytes.length(); ) {
            start = readBlock(start);
            if (blocks.size() > MAX_BLOCKS) {
                throw overLimit(bytes.name(), "the number of blocks", blocks.size(), MAX_BLOCKS);
            }
            if (torn.size() > MAX_FALSE_STARTS) {
                throw overLimit(bytes.name(), "the number of torn blocks", torn.size(), MAX_FALSE_STARTS);
            }
        }
        return new ScannedLog(file, bytes.name(), blocks, torn);
    }

    /**
     * Returns where to go on.
     */
    private long readBlock(long start)
    {
        Map<Header, String> headers = new EnumMap<>(Header.class);
        try {
            checkArgument(bytes.length() - start >= PREFIX_BYTES + MIN_BODY_BYTES && hasMagic(start), "no block starts there");
            long length = window.bigEndianLong(start + MAGIC.length());
            int version = window.bigEndianInt(start + PREFIX_BYTES);
            int type = window.bigEndianInt(start + PREFIX_BYTES + Integer.BYTES);
            if (version != FORMAT_VERSION) {
                checkFraming(start, length);
                throw unsupported(bytes.name(), "log format version " + version);
            }
            // The header is read before the framing is checked, as it says which commit wrote a truncated block.
            long contentStart = readHeaders(start + PREFIX_BYTES + 2 * Integer.BYTES, headers) + Long.BYTES;
            checkArgument(contentStart <= bytes.length(), "the block is cut short");
            long contentLength = window.bigEndianLong(contentStart - Long.BYTES);
            long lead = contentStart + Long.BYTES <= bytes.length() ? window.bigEndianLong(contentStart) : 0;
            long end = checkFraming(start, length);
            checkArgument(contentLength >= 0 && contentLength <= end - Long.BYTES - Integer.BYTES - contentStart, "the block's content does not fit in it");
            checkArgument(!inSlice || headers.containsKey(Header.INSTANT_TIME), "the block has no instant");
            blocks.add(block(start, type, headers, contentStart, contentLength, lead));
            return end;
        }
        catch (IllegalArgumentException e) {
            long next = findMagic(start + 1);
            torn.add(new TornBytes(start, next, Optional.ofNullable(headers.get(Header.INSTANT_TIME)), nullToEmpty(e.getMessage())));
            return next;
        }
    }

    private long checkFraming(long start, long length)
    {
        checkArgument(length >= MIN_BODY_BYTES && length <= bytes.length() - start - PREFIX_BYTES, "the block is cut short");
        long end = start + PREFIX_BYTES + length;
        checkArgument(window.bigEndianLong(end - Long.BYTES) == length + MAGIC.length(), "the block's trailer does not match its length");
        return end;
    }

    private long readHeaders(long start, Map<Header, String> headers)
    {
        int count = window.bigEndianInt(start);
        checkArgument(count >= 0 && count <= MAX_HEADER_ENTRIES, "the block's header counts %s entries", count);
        long position = start + Integer.BYTES;
        for (int entry = 0; entry < count; entry++) {
            checkArgument(position + 2 * Integer.BYTES <= bytes.length(), "the block is cut short");
            int key = window.bigEndianInt(position);
            int length = window.bigEndianInt(position + Integer.BYTES);
            position += 2 * Integer.BYTES;
            checkArgument(length >= 0 && length <= min(MAX_HEADER_VALUE_BYTES, bytes.length() - position), "a value in the block's header claims %s bytes", length);
            if (key >= 0 && key < HEADERS.length && (HEADERS[key] != Header.RECORD_POSITIONS || positionsFor.isPresent())) {
                headers.put(HEADERS[key], window.slice(position, length).toStringUtf8());
            }
            position += length;
        }
        return position;
    }

    /**
     * @param lead the first eight bytes of the content
     */
    private LogBlock block(long start, int type, Map<Header, String> headers, long contentStart, long contentLength, long lead)
    {
        Kind kind = switch (type) {
            case 0 -> Kind.ROLLBACK;
            case 1 -> Kind.DELETES;
            case 3 -> Kind.AVRO;
            case 4 -> Kind.HFILE;
            case 5 -> Kind.PARQUET;
            case 6 -> Kind.CHANGES;
            default -> Kind.UNKNOWN;
        };
        // A command applies whatever its instant is, so it cannot be passed over as uncommitted.
        if (kind == Kind.ROLLBACK && !"0".equals(headers.get(Header.COMMAND_BLOCK_TYPE))) {
            throw unsupported(bytes.name(), "an unknown command at offset " + start);
        }
        int skipped = 0;
        if (kind == Kind.AVRO || kind == Kind.CHANGES) {
            checkArgument(contentLength >= Long.BYTES, "the block's content is cut short");
            long version = lead >> Integer.SIZE;
            kind = version >= 1 && version <= MAX_AVRO_CONTENT_VERSION ? kind : Kind.UNKNOWN;
            skipped = Long.BYTES;
        }
        Optional<RecordPositions> positions = LogBlock.takePositions(headers, positionsFor).flatMap(RecordPositions::fromBitmap);
        headers.computeIfPresent(Header.SCHEMA, (_, schema) -> SCHEMAS.intern(schema));
        String name = "%s (block of type %s at offset %s)".formatted(bytes.name(), type, start);
        return new LogBlock(name, index, kind, headers, contentStart + skipped, contentLength - skipped, skipped == 0 ? 0 : (int) lead, positions);
    }

    private boolean hasMagic(long position)
    {
        return window.slice(position, MAGIC.length()).equals(MAGIC);
    }

    private long findMagic(long from)
    {
        for (long position = from; bytes.length() - position >= MAGIC.length(); ) {
            int length = (int) min(SEARCH_BYTES, bytes.length() - position);
            int found = window.slice(position, length).indexOf(MAGIC);
            if (found >= 0) {
                return position + found;
            }
            position += length - MAGIC.length() + 1;
        }
        return bytes.length();
    }
}
