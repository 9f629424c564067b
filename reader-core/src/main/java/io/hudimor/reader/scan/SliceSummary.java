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
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import io.hudimor.reader.slice.DataFileName;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.timeline.CommitMetadata.WrittenFile;
import io.trino.filesystem.Location;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

import static java.util.Comparator.naturalOrder;

/**
 * One file slice, for reports.
 *
 * @param baseRows is present only if it was asked for
 * @param logRecords the records and deletes in the logs. It is absent if an archived commit wrote any
 * @param lastWrite the requested time of the latest commit that is known to have written to the slice
 */
public record SliceSummary(String partition, String fileId, Optional<String> baseInstant, Optional<Location> baseFile, long baseBytes, List<Location> logFiles, long logBytes, Optional<Long> baseRows, Optional<Long> logRecords, String lastWrite)
{
    public SliceSummary
    {
        logFiles = ImmutableList.copyOf(logFiles);
    }

    /**
     * @param writes what active commits wrote to the slice's partition, by the name of the file
     */
    static SliceSummary of(Location table, FileSlice slice, Optional<Long> baseRows, ListMultimap<String, Map.Entry<String, WrittenFile>> writes)
    {
        List<List<Map.Entry<String, WrittenFile>>> ofLogs = Lists.transform(slice.logs(), log -> writes.get(log.file().name()));
        boolean areAllKnown = ofLogs.stream().allMatch(ofLog -> ofLog.stream().anyMatch(write -> write.getValue().offset() == 0));
        Stream<String> named = slice.files().flatMap(file -> DataFileName.parse(file.name()).stream()).map(DataFileName::instant);
        Location folder = Storage.resolve(table, slice.partition());
        return new SliceSummary(
                slice.partition(),
                slice.fileId(),
                slice.base().map(base -> base.parsedName().instant()),
                slice.base().map(base -> folder.appendPath(base.file().path())),
                slice.baseBytes(),
                Lists.transform(slice.logs(), log -> folder.appendPath(log.file().path())),
                slice.logBytes(),
                baseRows,
                areAllKnown ? Optional.of(ofLogs.stream().flatMap(List::stream).mapToLong(write -> write.getValue().records()).sum()) : Optional.empty(),
                Stream.concat(named, ofLogs.stream().flatMap(List::stream).map(Map.Entry::getKey)).max(naturalOrder()).orElseThrow());
    }
}
