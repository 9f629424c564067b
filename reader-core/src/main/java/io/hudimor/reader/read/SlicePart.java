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

import io.hudimor.reader.slice.FileSlice;

import java.util.List;
import java.util.stream.IntStream;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static java.lang.Math.ceilDiv;
import static java.lang.Math.clamp;
import static java.lang.Math.max;

/**
 * One of the equal byte ranges of a slice's files, laid end to end. It owns the row groups and log blocks that start in it.
 */
public record SlicePart(int index, int count)
{
    public static final SlicePart WHOLE = new SlicePart(0, 1);

    // Parts can each need the whole of the logs, so their number must not grow with them.
    private static final int MAX_PARTS_WITH_LOGS = 32;
    private static final int MAX_PARTS = 10_000;

    public SlicePart
    {
        checkArgument(index >= 0 && index < count, "no part %s of %s", index, count);
    }

    public static List<SlicePart> divide(FileSlice slice, long maxBytes)
    {
        int count = clamp(ceilDiv(slice.baseBytes() + slice.logBytes(), maxBytes), 1, slice.logs().isEmpty() ? MAX_PARTS : MAX_PARTS_WITH_LOGS);
        return IntStream.range(0, count).mapToObj(index -> new SlicePart(index, count)).collect(toImmutableList());
    }

    boolean isWhole()
    {
        return count == 1;
    }

    boolean owns(long offset, long sliceBytes)
    {
        return clamp(offset / max(1, ceilDiv(sliceBytes, count)), 0, count - 1) == index;
    }
}
