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
import com.google.common.collect.Lists;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.storage.Storage;
import io.trino.filesystem.Location;

import java.util.List;
import java.util.Optional;

/**
 * One file slice, for reports.
 */
public record SliceSummary(String partition, String fileId, Optional<String> baseInstant, Optional<Location> baseFile, long baseBytes, List<Location> logFiles, long logBytes)
{
    public SliceSummary
    {
        logFiles = ImmutableList.copyOf(logFiles);
    }

    static SliceSummary of(Location table, FileSlice slice)
    {
        Location folder = Storage.resolve(table, slice.partition());
        return new SliceSummary(
                slice.partition(),
                slice.fileId(),
                slice.base().map(base -> base.parsedName().instant()),
                slice.base().map(base -> folder.appendPath(base.file().path())),
                slice.baseBytes(),
                Lists.transform(slice.logs(), log -> folder.appendPath(log.file().path())),
                slice.logBytes());
    }
}
