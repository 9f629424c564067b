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

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.hudimor.reader.custom.UserMerge;
import io.hudimor.reader.format.BatchReader;
import io.hudimor.reader.format.ColumnarFile;
import io.hudimor.reader.format.ColumnarFile.RowGroup;
import io.hudimor.reader.format.RowBatch;
import io.hudimor.reader.format.TableFile;
import io.hudimor.reader.log.DeleteBlockDecoder;
import io.hudimor.reader.log.DeleteEntries;
import io.hudimor.reader.log.LogBlock;
import io.hudimor.reader.merge.Combinations;
import io.hudimor.reader.merge.RowCombiner;
import io.hudimor.reader.merge.SpillStore;
import io.hudimor.reader.read.ResolvedSlice.NumberedBlock;
import io.hudimor.reader.schema.FieldNaming;
import io.hudimor.reader.storage.FileBytes;
import io.trino.spi.Page;
import io.trino.spi.block.Block;
import io.trino.spi.block.RunLengthEncodedBlock;
import io.trino.spi.connector.SourcePage;
import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.schema.TrinoTypes.trinoType;

/**
 * The rows of the keys that have log records, in a table that has a merge class of its own. Every column of their versions is read and passed through that class.
 */
final class UserMergeStages
        implements AutoCloseable
{
    private static final int DELETE_BATCH = 4096;
    private static final int[] NO_ROWS = {};

    private final PartLayout rows;
    private final ResolvedSlice resolved;
    private final UserMerge merge;
    private final RowCombiner combiner;
    // These are the versions that were last given to the user's class, and the rows that it returned.
    private long batchBytes;

    UserMergeStages(PartLayout rows, ResolvedSlice resolved, Combinations owned, long budgetBytes, SpillStore spill)
    {
        this.rows = rows;
        this.resolved = resolved;
        this.merge = rows.files().table().newUserMerge();
        this.combiner = new RowCombiner(owned, rows.files().table().mergeRule(), merge.fields(), budgetBytes, spill);
    }

    List<NumberedBlock> blocks()
    {
        return resolved.blocks().stream().filter(block -> block.countAmong(combiner.neededLogRecords()) > 0).collect(toImmutableList());
    }

    List<Stage> stages(FetchedLogs logs, BlockWindow window)
    {
        List<Stage> stages = new ArrayList<>();
        List<RowGroup> groups = rows.ownedRowGroups().stream().filter(group -> group.holdsAny(combiner.neededBaseRows())).collect(toImmutableList());
        if (!groups.isEmpty()) {
            stages.add(new Stage(Stage.READY, () -> rows.files().baseAs(merge.fields()).read(groups, resolved.keys().predicate()), batch -> {
                batch.retain(batch.positionsWhere(combiner.neededBaseRows(), 0, true));
                combiner.offerBaseRows(batch);
                batch.retain(NO_ROWS);
            }));
        }
        for (NumberedBlock numbered : blocks()) {
            LogBlock block = numbered.block();
            stages.add(new Stage(logs.future(block.file()), () -> open(numbered, window.logOf(block)), batch -> {
                combiner.offerLogRecords(batch, numbered.firstRecord(), null);
                batch.retain(NO_ROWS);
            }));
        }
        stages.add(new Stage(Stage.READY, MergedRows::new, _ -> {}));
        return stages;
    }

    long retainedBytes()
    {
        return combiner.retainedBytes() + merge.retainedBytes() + batchBytes;
    }

    @Override
    public void close()
    {
        combiner.close();
    }

    private BatchReader open(NumberedBlock numbered, FileBytes log)
    {
        return switch (OpenBlock.open(rows.files(), numbered.block(), log, merge.fields(), ImmutableList.of())) {
            case OpenBlock.Records records -> records.read(resolved.keys().forLogs().predicate());
            case OpenBlock.DeleteBlock deletes -> new Deletes(deletes.decoder(), numbered.firstRecord());
        };
    }

    /**
     * Hands the entries of a delete block to the merge, and holds their places among the versions with rows of nulls.
     */
    private final class Deletes
            implements BatchReader
    {
        private final DeleteBlockDecoder decoder;
        private final int firstRecord;
        private int row;

        Deletes(DeleteBlockDecoder decoder, int firstRecord)
        {
            this.decoder = decoder;
            this.firstRecord = firstRecord;
        }

        @Override
        public @Nullable RowBatch next()
        {
            DeleteEntries entries = decoder.next(DELETE_BATCH);
            if (entries == null) {
                return null;
            }
            merge.addDeletes(firstRecord + row, entries);
            Block[] nulls = merge.fields().stream().map(field -> RunLengthEncodedBlock.create(trinoType(field.type()), null, entries.count())).toArray(Block[]::new);
            row += entries.count();
            return new RowBatch(SourcePage.create(new Page(nulls)), row - entries.count());
        }
    }

    private final class MergedRows
            implements BatchReader
    {
        private BatchReader current = () -> null;

        @Override
        public @Nullable RowBatch next()
        {
            RowBatch batch = current.next();
            if (batch != null) {
                return batch;
            }
            RowCombiner.Versions versions = combiner.nextVersions();
            if (versions == null) {
                return null;
            }
            ColumnarFile merged = merge.merge(versions);
            batchBytes = versions.page().getRetainedSizeInBytes() + merged.length();
            current = new TableFile(merged, FieldNaming.BY_NAME, rows.fields(), ImmutableMap.of()).readAll();
            // An empty batch lets the query yield after each call of the user's class.
            return new RowBatch(SourcePage.create(0), 0);
        }
    }
}
