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
package io.hudimor.reader.hfile;

import com.google.common.collect.ImmutableList;
import io.airlift.slice.Slice;
import io.hudimor.reader.hfile.FieldInput.ProtobufField;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

import static io.hudimor.reader.error.FileErrors.corrupt;
import static io.hudimor.reader.error.FileErrors.overLimit;
import static io.hudimor.reader.error.FileErrors.unsupported;

/**
 * The fixed-size end of an HFile, which says where its index is and how its blocks are compressed.
 *
 * @param indexLevels is 1 if the root index points at data blocks
 * @param writtenByHudi is true for Hudi's own writer, and false for HBase's
 */
record Trailer(long loadOnOpenOffset, int rootEntries, long entryCount, int indexLevels, boolean gzip, boolean writtenByHudi)
{
    static final int SIZE = 4096;

    private static final int MAX_INDEX_LEVELS = 16;
    private static final int MAJOR_VERSION = 3;
    private static final List<String> CODECS = ImmutableList.of("LZO", "GZIP", "NONE", "SNAPPY", "LZ4", "BZIP2", "ZSTD");
    private static final int GZIP = 1;
    private static final int NONE = 2;

    private static final int LOAD_ON_OPEN_FIELD = 2;
    private static final int ROOT_ENTRIES_FIELD = 5;
    private static final int ENTRY_COUNT_FIELD = 7;
    private static final int INDEX_LEVELS_FIELD = 8;
    private static final int CODEC_FIELD = 12;
    private static final int ENCRYPTION_KEY_FIELD = 13;

    static Trailer parse(String file, Slice bytes)
    {
        FieldInput input = new FieldInput(file, "trailer", bytes);
        if (input.readLong() != BlockKind.TRAILER.magic()) {
            throw corrupt(file, "it does not end with an HFile trailer");
        }
        int version = Integer.reverseBytes(bytes.getInt(SIZE - Integer.BYTES));
        if ((version & 0xFF_FFFF) != MAJOR_VERSION) {
            throw unsupported(file, "HFile version " + (version & 0xFF_FFFF));
        }

        Map<Long, Long> numbers = new HashMap<>();
        for (ProtobufField field : input.readMessage()) {
            if (field.id() == ENCRYPTION_KEY_FIELD) {
                throw unsupported(file, "HFile encryption");
            }
            numbers.put(field.id(), field.number());
        }
        long codec = numbers.getOrDefault((long) CODEC_FIELD, (long) NONE);
        input.check(codec >= 0 && codec < CODECS.size());
        if (codec != GZIP && codec != NONE) {
            throw unsupported(file, "HFile compression " + CODECS.get((int) codec));
        }
        int levels = (int) number(input, numbers, INDEX_LEVELS_FIELD, Integer.MAX_VALUE);
        input.check(levels > 0);
        if (levels > MAX_INDEX_LEVELS) {
            throw overLimit(file, "the number of HFile index levels", levels, MAX_INDEX_LEVELS);
        }
        return new Trailer(
                number(input, numbers, LOAD_ON_OPEN_FIELD, Long.MAX_VALUE),
                (int) number(input, numbers, ROOT_ENTRIES_FIELD, Integer.MAX_VALUE),
                number(input, numbers, ENTRY_COUNT_FIELD, Long.MAX_VALUE),
                levels,
                codec == GZIP,
                version >>> 24 == 0);
    }

    private static long number(FieldInput input, Map<Long, Long> numbers, long field, long maximum)
    {
        long value = numbers.getOrDefault(field, 0L);
        input.check(value >= 0 && value <= maximum);
        return value;
    }
}
