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
package io.hudimor.reader.slice;

import com.google.common.collect.ImmutableList;
import io.hudimor.reader.storage.ListedFile;

import java.util.List;

/**
 * A log file of a slice.
 *
 * @param committed the byte ranges that active commits say they wrote, which must hold whole blocks
 */
public record LogFile(ListedFile file, List<ByteRange> committed)
{
    public record ByteRange(long start, long end) {}

    public LogFile
    {
        committed = ImmutableList.copyOf(committed);
    }

    public DataFileName parsedName()
    {
        return DataFileName.parse(file.name()).orElseThrow();
    }

    public boolean isCommittedBetween(long start, long end)
    {
        return committed.stream().anyMatch(range -> range.start() < end && start < range.end());
    }
}
