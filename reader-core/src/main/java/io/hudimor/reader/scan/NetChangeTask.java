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
import io.hudimor.reader.read.SlicePart;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.slice.SliceChange;

import java.util.List;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Reads the net changes of one partition. A key can move between its file groups, so all the touched ones are compared together.
 *
 * @param groups each before the range and after it
 */
public record NetChangeTask(List<SliceChange> groups)
        implements ScanTask
{
    public NetChangeTask
    {
        groups = ImmutableList.copyOf(groups);
    }

    @Override
    public List<FileSlice> slices()
    {
        return groups.stream().flatMap(group -> group.slices().stream()).collect(toImmutableList());
    }

    @Override
    public SlicePart part()
    {
        return SlicePart.WHOLE;
    }
}
