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
package io.hudimor.reader.read;

import io.hudimor.reader.log.LogBlock;
import io.hudimor.reader.storage.FileBytes;
import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

import static java.util.Objects.requireNonNull;

/**
 * One pass over some blocks of a slice. Where a log is streamed, one request fetches a block and those of the pass that follow it closely.
 */
final class BlockWindow
{
    private static final int MAX_BYTES = 8 << 20;

    private final FetchedLogs logs;
    // For each log, this maps the start of each block's content to its end.
    private final Map<Integer, NavigableMap<Long, Long>> contents = new HashMap<>();

    private @Nullable FileBytes window;
    private int file;
    private long start;
    private long end;

    BlockWindow(FetchedLogs logs, List<LogBlock> blocks)
    {
        this.logs = logs;
        blocks.forEach(block -> contents.computeIfAbsent(block.file(), _ -> new TreeMap<>()).put(block.contentOffset(), block.contentOffset() + block.contentLength()));
    }

    /**
     * Returns the log from which to read a block of the pass.
     */
    FileBytes logOf(LogBlock block)
    {
        FileBytes log = logs.get(block.file());
        // A large block has a window of its own, or is read by seeks.
        if (!logs.isStreamed(block.file()) || block.contentLength() > MAX_BYTES) {
            return log;
        }
        if (window == null || file != block.file() || block.contentOffset() < start || block.contentOffset() + block.contentLength() > end) {
            file = block.file();
            start = block.contentOffset();
            end = requireNonNull(contents.get(file)).tailMap(start).values().stream().takeWhile(next -> next - start <= MAX_BYTES).reduce(start, Math::max);
            window = log.fetched(start, (int) (end - start));
        }
        return window;
    }

    long retainedBytes()
    {
        return end - start;
    }
}
