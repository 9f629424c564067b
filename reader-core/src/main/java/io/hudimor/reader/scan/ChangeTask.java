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

import com.google.common.collect.ImmutableList;
import io.airlift.units.DataSize;
import io.hudimor.reader.read.SlicePart;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.slice.SliceChange;

import java.util.List;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Reads the changes that one commit made to one file group.
 */
public record ChangeTask(SliceChange change, SlicePart part)
        implements ScanTask
{
    static List<ScanTask> divide(SliceChange change, DataSize maxSize)
    {
        List<FileSlice> slices = change.slices();
        // Two slices are compared by key, which cannot be done in parts.
        List<SlicePart> parts = slices.size() == 1 ? SlicePart.divide(slices.getFirst(), maxSize.toBytes()) : ImmutableList.of(SlicePart.WHOLE);
        return parts.stream().map(part -> new ChangeTask(change, part)).collect(toImmutableList());
    }

    @Override
    public List<FileSlice> slices()
    {
        return change.slices();
    }
}
