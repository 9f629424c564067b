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

import io.hudimor.reader.format.BatchReader;
import io.hudimor.reader.format.ColumnarFile;
import io.hudimor.reader.format.TableFile;
import io.hudimor.reader.log.DeleteBlockDecoder;
import io.hudimor.reader.log.LogBlock;
import io.hudimor.reader.log.LogBlock.Kind;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.storage.FileBytes;
import io.trino.spi.predicate.TupleDomain;

import java.util.List;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.error.FileErrors.unsupported;

/**
 * A log block whose content has been opened. Opening refuses a block whose format or schema cannot be read.
 */
sealed interface OpenBlock
{
    /**
     * A data block, or a native delete file, whose rows are keys with their ordering values.
     */
    record Records(ColumnarFile stored, TableFile fields)
            implements OpenBlock
    {
        BatchReader read(TupleDomain<ScanColumn> pruning)
        {
            return fields.read(stored.rowGroups(), pruning);
        }
    }

    record DeleteBlock(DeleteBlockDecoder decoder)
            implements OpenBlock {}

    /**
     * @param recordFields the fields to read from a data block
     * @param deleteFileColumns the columns to read from a native delete file
     */
    static OpenBlock open(SliceFiles files, LogBlock block, FileBytes log, List<Field> recordFields, List<ScanColumn> deleteFileColumns)
    {
        if (block.kind() == Kind.DELETES) {
            return new DeleteBlock(block.openDeletes(log));
        }
        ColumnarFile stored = files.openBlock(block, log);
        return new Records(stored, files.blockAs(block, stored, block.holdsRows() ? recordFields : topLevelFields(block, deleteFileColumns)));
    }

    private static List<Field> topLevelFields(LogBlock block, List<ScanColumn> columns)
    {
        if (columns.stream().anyMatch(column -> column.path().size() > 1)) {
            throw unsupported(block.name(), "deletes that are ordered by a nested field");
        }
        return columns.stream().map(column -> new Field(column.path().getFirst(), column.type())).collect(toImmutableList());
    }
}
