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
import java.util.Optional;
import java.util.stream.Stream;

import static com.google.common.base.Preconditions.checkArgument;
import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.SizeOf.instanceSize;

/**
 * The files that hold one file group's rows at some time. Their paths are relative to the partition.
 *
 * @param logs in the order that they apply
 */
public record FileSlice(String partition, String fileId, Optional<BaseFile> base, List<LogFile> logs)
{
    private static final int INSTANCE_SIZE = instanceSize(FileSlice.class) + instanceSize(BaseFile.class);
    private static final int LOG_SIZE = instanceSize(LogFile.class);
    private static final int RANGE_SIZE = instanceSize(LogFile.ByteRange.class);
    private static final int FILE_SIZE = instanceSize(ListedFile.class);

    public FileSlice
    {
        logs = ImmutableList.copyOf(logs);
        checkArgument(base.isPresent() || !logs.isEmpty(), "slice has no files");
    }

    public long baseBytes()
    {
        if (base.isEmpty()) {
            return 0;
        }
        return base.get().file().length() + base.get().bootstrapSource().map(BaseFile.BootstrapSource::length).orElse(0L);
    }

    /**
     * Returns the heap that this description of the slice takes.
     */
    public long retainedBytes()
    {
        return INSTANCE_SIZE
                + estimatedSizeOf(partition)
                + estimatedSizeOf(fileId)
                + estimatedSizeOf(logs, log -> LOG_SIZE + estimatedSizeOf(log.committed(), _ -> RANGE_SIZE))
                + files().mapToLong(file -> FILE_SIZE + estimatedSizeOf(file.path())).sum();
    }

    public long logBytes()
    {
        return logs.stream().mapToLong(log -> log.file().length()).sum();
    }

    /**
     * Returns the base file, followed by the logs.
     */
    public Stream<ListedFile> files()
    {
        return Stream.concat(base.map(BaseFile::file).stream(), logs.stream().map(LogFile::file));
    }

    /**
     * Returns the base file, or the first log of a slice that has none.
     */
    public ListedFile firstFile()
    {
        return base.map(BaseFile::file).orElseGet(() -> logs.getFirst().file());
    }
}
