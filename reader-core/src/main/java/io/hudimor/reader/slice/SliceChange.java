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

import io.hudimor.reader.timeline.CommitMetadata.ChangeLogs;
import io.hudimor.reader.timeline.VisibleInstants;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * One file group just before and just after one write.
 *
 * @param before absent where the write began the group
 * @param after absent where the write replaced it
 * @param logged present if the writer logged the changes and those logs still exist
 */
public record SliceChange(String commitTime, String completionTime, Optional<Version> before, Optional<Version> after, Optional<ChangeLogs> logged)
{
    /**
     * @param visible the instants to read. It is accurate only for instants that wrote a block of this slice
     */
    public record Version(FileSlice slice, VisibleInstants visible) {}

    public SliceChange
    {
        checkArgument(before.isPresent() || after.isPresent(), "change has no slice");
    }

    /**
     * Returns the slices before and after the write, where they exist.
     */
    public List<FileSlice> slices()
    {
        return Stream.of(before, after).flatMap(Optional::stream).map(Version::slice).collect(toImmutableList());
    }
}
