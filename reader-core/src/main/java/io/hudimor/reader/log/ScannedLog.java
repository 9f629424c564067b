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

import com.google.common.collect.ImmutableList;
import io.hudimor.reader.format.FormatOptions;
import io.hudimor.reader.slice.DataFileName;
import io.hudimor.reader.slice.LogFile;
import io.hudimor.reader.storage.FileBytes;
import io.hudimor.reader.storage.ListedFile;

import java.util.List;
import java.util.Optional;

import static io.hudimor.reader.error.FileErrors.corrupt;

/**
 * The blocks of one log, and the stretches between them that are no block.
 */
public record ScannedLog(LogFile file, String location, List<LogBlock> blocks, List<TornBytes> torn)
{
    /**
     * @param instant where enough of a header is left to tell
     */
    public record TornBytes(long start, long end, Optional<String> instant, String fault) {}

    public ScannedLog
    {
        blocks = ImmutableList.copyOf(blocks);
        torn = ImmutableList.copyOf(torn);
    }

    /**
     * @param index of the log in its slice
     * @param positionsFor the instant of the base file, if record positions are wanted
     */
    public static ScannedLog scan(LogFile file, int index, FileBytes bytes, Optional<String> positionsFor, FormatOptions options)
    {
        if (file.parsedName().kind() == DataFileName.Kind.INLINE_LOG) {
            return new InlineLogScanner(file, index, bytes, positionsFor).scan();
        }
        return new ScannedLog(file, bytes.name(), ImmutableList.of(NativeLog.describe(file.parsedName(), index, bytes, positionsFor, options)), ImmutableList.of());
    }

    /**
     * Returns the blocks of a log that belongs to no slice: a change log, or a part of an archive. No commit says which of its bytes count, so all must.
     */
    public static List<LogBlock> wholeBlocks(ListedFile file, FileBytes bytes)
    {
        ScannedLog log = new InlineLogScanner(new LogFile(file, ImmutableList.of()), 0, bytes, Optional.empty()).scan();
        if (!log.torn().isEmpty()) {
            throw corrupt(bytes.name(), "data at offset %s is lost, as %s".formatted(log.torn().getFirst().start(), log.torn().getFirst().fault()));
        }
        return log.blocks();
    }
}
