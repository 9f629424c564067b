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

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.hudimor.reader.read.SlicePart;
import io.hudimor.reader.slice.FileSlice;

import java.util.List;

/**
 * The part of a scan that one worker reads at a time. It travels as JSON, and names only the files that it reads.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
@JsonSubTypes({
        @JsonSubTypes.Type(value = SliceTask.class, name = "slice"),
        @JsonSubTypes.Type(value = ChangeTask.class, name = "change"),
        @JsonSubTypes.Type(value = NetChangeTask.class, name = "netChange"),
})
public sealed interface ScanTask
        permits ChangeTask,
                NetChangeTask,
                SliceTask
{
    /**
     * Returns the slices that the task reads: one, or those before and after a commit.
     */
    List<FileSlice> slices();

    SlicePart part();

    default String partition()
    {
        return slices().getFirst().partition();
    }

    /**
     * Returns about how many bytes of files the task reads.
     */
    default double fileBytes()
    {
        return (double) slices().stream().mapToLong(slice -> slice.baseBytes() + slice.logBytes()).sum() / part().count();
    }

    default boolean mergesLogs()
    {
        return slices().stream().anyMatch(slice -> !slice.logs().isEmpty());
    }

    /**
     * Says whether other tasks of this scan need the same merge. A worker runs it once for all of them, even if it caches none.
     */
    default boolean sharesMerge()
    {
        return mergesLogs() && part().count() > 1;
    }

    /**
     * Returns a text that is equal for tasks that need the same merge or the same bytes. The slice after one commit
     * is the slice before the next, so the changes of a file group have one key. Parts without logs share nothing, and have a key each.
     */
    default String localityKey()
    {
        FileSlice slice = slices().getLast();
        return "%s/%s#%s".formatted(slice.partition(), slice.fileId(), slice.logs().isEmpty() ? part().index() : 0);
    }

    default long retainedBytes()
    {
        return slices().stream().mapToLong(FileSlice::retainedBytes).sum();
    }
}
