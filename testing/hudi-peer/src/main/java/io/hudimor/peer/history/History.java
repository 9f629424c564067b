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
package io.hudimor.peer.history;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import io.hudimor.peer.table.PeerReader;
import io.hudimor.peer.table.PeerTable;
import org.apache.hudi.client.HoodieJavaWriteClient;
import org.apache.hudi.client.WriteStatus;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.table.timeline.HoodieInstant;
import org.apache.hudi.common.util.Option;
import org.apache.hudi.index.inmemory.HoodieInMemoryHashIndex;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A random table and the random steps that Hudi's writer takes on it. It knows nothing of readers, so it may run in a thread of its own.
 * A seed fixes the design, the steps and the records, but not instant times or file names.
 */
public final class History
{
    private final Dice dice;
    private final TableDesign design;
    private final RecordGenerator generator;
    private final PeerTable table;
    private final List<Step> steps = new ArrayList<>();

    private Optional<String> undoableWrite = Optional.empty();
    private Optional<String> savepoint = Optional.empty();

    public History(long seed, Path location)
            throws IOException
    {
        this.dice = new Dice(seed);
        this.design = TableDesign.random(dice);
        this.generator = new RecordGenerator(design, dice);
        this.table = PeerTable.create(location, design.properties());
        // This index is one static map for all tables
        HoodieInMemoryHashIndex.clear();
    }

    public PeerTable table()
    {
        return table;
    }

    /**
     * The steps begun so far, including one that failed.
     */
    public List<Step> steps()
    {
        return ImmutableList.copyOf(steps);
    }

    public void take(Step step)
            throws Exception
    {
        steps.add(step);
        if (step == Step.ADD_COLUMN) {
            generator.addColumn();
        }
        if (step == Step.PROMOTE_COLUMN) {
            generator.promoteColumn();
        }
        Optional<String> previousWrite = undoableWrite;
        undoableWrite = Optional.empty();
        try (HoodieJavaWriteClient<Object> client = table.openWriteClient(generator.schema())) {
            switch (step) {
                case INSERT -> write(client, instant -> client.insert(inserts(), instant));
                case UPSERT, ADD_COLUMN, PROMOTE_COLUMN -> write(client, instant -> client.upsert(upserts(), instant));
                case ORDERED_DELETE -> write(client, instant -> client.upsert(generator.records(generator.usedKeys(), _ -> dice.oneIn(2)), instant));
                case NATURAL_DELETE -> write(client, instant -> client.delete(new ArrayList<>(Lists.transform(generator.usedKeys(), generator::hoodieKey)), instant));
                case FAILED_WRITE -> {
                    String instant = client.startCommit();
                    client.upsert(upserts(), instant);
                    undoableWrite = Optional.of(instant);
                }
                case ROLLBACK -> client.rollback(previousWrite.orElseThrow());
                case SCHEDULE_COMPACTION -> client.scheduleCompaction(Option.empty());
                case FAILED_COMPACTION -> compactionToRun(client).ifPresent(instant -> client.compact(instant, false));
                case COMPACTION -> compactionToRun(client).ifPresent(instant -> client.compact(instant, true));
                case LOG_COMPACTION -> client.scheduleLogCompaction(Option.empty()).ifPresent(instant -> LogCompaction.run(client, instant));
                case CLUSTERING -> client.scheduleClustering(Option.empty()).ifPresent(instant -> client.cluster(instant, true));
                case SAVEPOINT -> {
                    savepoint = previousWrite;
                    client.savepoint(savepoint.orElseThrow(), "peer", "");
                }
                case RESTORE -> {
                    client.restoreToSavepoint(savepoint.orElseThrow());
                    client.deleteSavepoint(savepoint.orElseThrow());
                    savepoint = Optional.empty();
                }
                case CLEAN_AND_ARCHIVE -> {
                    client.clean();
                    client.archive();
                }
            }
        }
    }

    public Step chooseStep()
            throws Exception
    {
        if (steps.isEmpty()) {
            return Step.INSERT;
        }
        while (true) {
            Step step = dice.pickWeighted(ImmutableList.copyOf(Step.values()), Step::weight);
            if (isPossible(step)) {
                return step;
            }
        }
    }

    private boolean isPossible(Step step)
            throws Exception
    {
        // Eager rollback gives up on a failed write that a completed instant follows
        boolean mayComplete = design.lazyRollback() || !hasFailedWrite();
        return switch (step) {
            case INSERT, UPSERT, NATURAL_DELETE, ADD_COLUMN, FAILED_WRITE, CLEAN_AND_ARCHIVE -> true;
            // Hudi's Avro code cannot write a delete ordered by a date, nor compare one ordered by a decimal with a row
            case ORDERED_DELETE -> design.orderingType() != ColumnType.DATE && design.orderingType() != ColumnType.DECIMAL;
            // Hudi updates the record index by reading the new logs with the old schema
            case PROMOTE_COLUMN -> design.metadataTable() != TableDesign.MetadataTable.RECORD_INDEX;
            // Hudi refuses to undo a commit that the metadata table has already compacted
            case ROLLBACK -> undoableWrite.isPresent() && steps.size() > 1 && (steps.getLast() == Step.FAILED_WRITE || design.metadataTable() == TableDesign.MetadataTable.OFF);
            case SCHEDULE_COMPACTION, FAILED_COMPACTION -> design.isMergeOnRead();
            case COMPACTION, LOG_COMPACTION -> design.isMergeOnRead() && mayComplete;
            // Once a base file repeats a key, merging by position and by key differ, and Hudi's Avro reader only merges by key
            case CLUSTERING -> mayComplete && !PeerReader.readSnapshot(table).hasRepeatedKeys();
            case SAVEPOINT -> savepoint.isEmpty() && undoableWrite.isPresent() && steps.getLast() != Step.FAILED_WRITE;
            case RESTORE -> savepoint.isPresent() && steps.getLast() != Step.SAVEPOINT;
        };
    }

    private boolean hasFailedWrite()
    {
        return !table.openMetaClient().getCommitsTimeline().filterPendingExcludingCompaction().empty();
    }

    private List<HoodieRecord<Object>> inserts()
    {
        // Parquet's writer starts a new row group after 100 rows at the earliest
        int count = design.tinyBlocks() && steps.size() == 1 ? 330 : dice.between(5, 30);
        return generator.records(generator.newKeys(count), _ -> false);
    }

    private List<HoodieRecord<Object>> upserts()
    {
        List<Integer> keys = ImmutableList.<Integer>builder()
                .addAll(generator.usedKeys())
                .addAll(generator.newKeys(dice.oneIn(3) ? dice.between(1, 4) : 0))
                .build();
        return generator.records(keys, _ -> false);
    }

    private void write(HoodieJavaWriteClient<Object> client, Function<String, List<WriteStatus>> operation)
    {
        String instant = client.startCommit();
        PeerTable.commit(client, instant, operation.apply(instant));
        undoableWrite = Optional.of(instant);
    }

    private Option<String> compactionToRun(HoodieJavaWriteClient<Object> client)
    {
        Option<HoodieInstant> pending = table.openMetaClient().getActiveTimeline().filterPendingCompactionTimeline().firstInstant();
        return pending.isPresent() ? pending.map(HoodieInstant::requestedTime) : client.scheduleCompaction(Option.empty());
    }

    @Override
    public String toString()
    {
        return design + "\n  steps: " + steps;
    }
}
