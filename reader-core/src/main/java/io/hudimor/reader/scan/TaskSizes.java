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
package io.hudimor.reader.scan;

import io.hudimor.reader.slice.BaseFile;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.slice.LogFile;
import io.hudimor.reader.storage.ListedFile;

import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.SizeOf.instanceSize;

/**
 * The heap that a task's slices take while it waits for a worker.
 */
final class TaskSizes
{
    private static final int SLICE_SIZE = instanceSize(FileSlice.class) + instanceSize(BaseFile.class);
    private static final int LOG_SIZE = instanceSize(LogFile.class);
    private static final int RANGE_SIZE = instanceSize(LogFile.ByteRange.class);
    private static final int FILE_SIZE = instanceSize(ListedFile.class);

    private TaskSizes() {}

    static long of(FileSlice slice)
    {
        return SLICE_SIZE
                + estimatedSizeOf(slice.partition())
                + estimatedSizeOf(slice.fileId())
                + estimatedSizeOf(slice.logs(), log -> LOG_SIZE + estimatedSizeOf(log.committed(), _ -> RANGE_SIZE))
                + slice.files().mapToLong(file -> FILE_SIZE + estimatedSizeOf(file.path())).sum();
    }
}
