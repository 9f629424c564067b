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

import java.util.List;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Reads the rows of a file slice, or of a part of one.
 *
 * @param baseLacksKeys an index says that the base file has none of the keys that the scan looks for
 */
public record SliceTask(FileSlice slice, SlicePart part, boolean baseLacksKeys)
        implements ScanTask
{
    static List<ScanTask> divide(FileSlice slice, DataSize maxSize)
    {
        return SlicePart.divide(slice, maxSize.toBytes()).stream().map(part -> new SliceTask(slice, part, false)).collect(toImmutableList());
    }

    @Override
    public List<FileSlice> slices()
    {
        return ImmutableList.of(slice);
    }

    @Override
    public double fileBytes()
    {
        return baseLacksKeys ? slice.logBytes() : ScanTask.super.fileBytes();
    }
}
