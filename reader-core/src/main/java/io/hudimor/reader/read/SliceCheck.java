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

import io.hudimor.reader.format.FormatOptions;
import io.hudimor.reader.log.LogBlock;
import io.hudimor.reader.log.ScannedLog;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.timeline.VisibleInstants;

import java.util.List;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.schema.TrinoTypes.opaquePart;

/**
 * Opens a slice as a scan of all its columns would, but reads only footers and block headers. It throws what that scan would throw on the way.
 */
public final class SliceCheck
{
    private SliceCheck() {}

    /**
     * Throws what any slice of the table would, if it had logs without positions.
     */
    public static void checkMergeable(TableLayout table)
    {
        if (table.newEncoder(false).runsUserClass()) {
            table.newUserMerge();
        }
    }

    /**
     * Returns whether logs must be merged with a base file by key.
     */
    public static boolean run(Storage storage, TableLayout table, FileSlice slice, VisibleInstants visible)
    {
        return run(storage, table, slice, visible, FormatOptions.DEFAULT);
    }

    public static boolean run(Storage storage, TableLayout table, FileSlice slice, VisibleInstants visible, FormatOptions formats)
    {
        SliceFiles files = new SliceFiles(storage, table, slice, formats);
        List<Field> fields = table.schema().fields().stream().filter(field -> opaquePart(field.type()).isEmpty()).collect(toImmutableList());
        if (slice.base().isPresent()) {
            files.baseAs(fields);
        }
        if (slice.logs().isEmpty()) {
            return false;
        }
        List<ScannedLog> logs = IntStream.range(0, slice.logs().size()).mapToObj(index -> files.scanLog(index, files.log(index), true)).collect(toImmutableList());
        AdmittedLogs admitted = new AdmittedLogs(files, logs, visible);
        if (table.mergeRule().runsUserClass()) {
            table.newUserMerge();
        }
        boolean byPosition = admitted.haveUsablePositions();
        List<ScanColumn> deleteFileColumns = table.newEncoder(byPosition).deleteFileColumns();
        for (LogBlock block : admitted.blocks()) {
            OpenBlock.open(files, block, files.log(block.file()), fields, deleteFileColumns);
        }
        return slice.base().isPresent() && !admitted.blocks().isEmpty() && !byPosition;
    }
}
