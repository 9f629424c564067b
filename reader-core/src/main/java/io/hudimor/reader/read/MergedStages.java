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

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import io.hudimor.reader.format.ColumnarFile;
import io.hudimor.reader.format.ColumnarFile.RowGroup;
import io.hudimor.reader.format.RowBatch;
import io.hudimor.reader.format.TableFile;
import io.hudimor.reader.log.LogBlock;
import io.hudimor.reader.merge.Combinations;
import io.hudimor.reader.merge.MergeRule;
import io.hudimor.reader.merge.RowCombiner;
import io.hudimor.reader.merge.SpillStore;
import io.hudimor.reader.read.ReadMetrics.Counter;
import io.hudimor.reader.read.ResolvedSlice.NumberedBlock;
import io.hudimor.reader.schema.ScanColumn;
import io.trino.spi.Page;
import io.trino.spi.predicate.TupleDomain;
import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * Lays out one part of a resolved slice as stages: the base rows that are alive, then the live log records, then the combined rows.
 */
final class MergedStages
        implements AutoCloseable
{
    private final PartLayout rows;
    private final ResolvedSlice resolved;
    private final List<RowGroup> rowGroups;
    private final Optional<RowCombiner> combiner;
    private final Optional<UserMergeStages> userMerge;
    // Combined rows of which no column is wanted are only counted.
    private final int countedRows;
    private final Optional<MergeCache.Rows> cache;

    private @Nullable BlockWindow window;

    /**
     * @param cache the place for these fields of the live log records, if they may be kept
     */
    MergedStages(PartLayout rows, ResolvedSlice resolved, Optional<MergeCache.Rows> cache, LongSupplier reserveBudget, SpillStore spill)
    {
        this.rows = rows;
        this.resolved = resolved;
        this.rowGroups = rows.ownedRowGroups();
        // A part's row groups follow one another.
        int firstRow = rowGroups.isEmpty() ? 0 : rowGroups.getFirst().firstRow();
        int endRow = rowGroups.isEmpty() ? 0 : rowGroups.getLast().endRow();
        Combinations owned = resolved.resolution().combinations()
                .withBaseRows(row -> row == Combinations.NO_BASE_ROW ? rows.part().index() == 0 : row >= firstRow && row < endRow);
        MergeRule rule = rows.files().table().mergeRule();
        this.countedRows = rows.fields().isEmpty() && rule.fill() != MergeRule.Fill.HISTORY && !rule.runsUserClass() ? owned.size() : 0;
        boolean combines = owned.size() > countedRows;
        this.userMerge = combines && rule.runsUserClass() ? Optional.of(new UserMergeStages(rows, resolved, owned, reserveBudget.getAsLong(), spill)) : Optional.empty();
        this.combiner = combines && !rule.runsUserClass() ? Optional.of(new RowCombiner(owned, rule, rows.fields(), reserveBudget.getAsLong(), spill)) : Optional.empty();
        this.cache = cache.filter(_ -> !combines && !rows.fields().isEmpty());
    }

    /**
     * @param fetch is told which blocks will be read
     */
    List<Stage> stages(Function<List<LogBlock>, FetchedLogs> fetch, ReadMetrics metrics)
    {
        List<Stage> stages = new ArrayList<>(baseStages());
        if (rows.fields().isEmpty() && combiner.isEmpty() && userMerge.isEmpty()) {
            stages.add(Stage.ofPages(ImmutableList.of(new Page(countedRows + resolved.blocks().stream().mapToInt(this::ownedLiveRecords).sum()))));
            return stages;
        }
        List<NumberedBlock> live = resolved.blocks().stream().filter(block -> ownedLiveRecords(block) > 0 || isCombined(block)).collect(toImmutableList());
        List<NumberedBlock> uncached = new ArrayList<>();
        for (NumberedBlock block : live) {
            cache.flatMap(place -> place.get(block.block(), liveRecords(block))).ifPresentOrElse(stages::add, () -> uncached.add(block));
        }
        metrics.add(Counter.LOG_ROW_CACHE_HITS, uncached.size() < live.size() ? 1 : 0);

        List<LogBlock> wanted = Lists.transform(userMerge.map(UserMergeStages::blocks).orElse(uncached), NumberedBlock::block);
        if (!wanted.isEmpty()) {
            FetchedLogs logs = fetch.apply(wanted);
            BlockWindow pass = new BlockWindow(logs, wanted);
            window = pass;
            for (NumberedBlock block : uncached) {
                stages.add(logStage(block, logs, pass));
                cache.ifPresent(place -> stages.add(Stage.ofAction(() -> place.publish(block.block(), liveRecords(block)))));
            }
            combiner.ifPresent(source -> stages.add(Stage.ofPages(source::nextPage)));
            userMerge.ifPresent(merge -> stages.addAll(merge.stages(logs, pass)));
        }
        return stages;
    }

    private BitSet liveRecords(NumberedBlock block)
    {
        return resolved.resolution().liveLogRecords().get(block.firstRecord(), block.endRecord());
    }

    private List<Stage> baseStages()
    {
        BitSet dead = resolved.resolution().deadBaseRows();
        BitSet paired = combiner.map(RowCombiner::neededBaseRows).orElseGet(BitSet::new);
        Consumer<RowBatch> dropDead = batch -> batch.retain(batch.positionsWhere(dead, 0, false));
        boolean fixedRowNumbers = rows.files().base().map(ColumnarFile::hasFixedRowNumbers).orElse(true);
        // The statistics of a row group that holds half of a pair say nothing of the combined row.
        return ImmutableList.<Stage>builder()
                .addAll(rows.baseStages(
                        rowGroups.stream().filter(group -> group.holdsAny(paired)).collect(toImmutableList()),
                        fixedRowNumbers ? TupleDomain.all() : resolved.keys().predicate(),
                        batch -> {
                            combiner.orElseThrow().offerBaseRows(batch);
                            dropDead.accept(batch);
                        }))
                .addAll(rows.baseStages(
                        rowGroups.stream().filter(group -> !group.holdsAny(paired) && dead.nextClearBit(group.firstRow()) < group.endRow()).collect(toImmutableList()),
                        fixedRowNumbers ? rows.predicate() : resolved.keys().predicate(),
                        dropDead))
                .build();
    }

    private Stage logStage(NumberedBlock numbered, FetchedLogs logs, BlockWindow pass)
    {
        LogBlock block = numbered.block();
        boolean combined = isCombined(numbered);
        BitSet returned = rows.owns(block) ? resolved.resolution().liveLogRecords() : new BitSet();
        Supplier<ColumnarFile> file = Suppliers.memoize(() -> rows.files().openBlock(block, pass.logOf(block)));
        Supplier<TableFile> fields = Suppliers.memoize(() -> rows.files().blockAs(block, file.get(), rows.fields()));
        return new Stage(
                logs.future(block.file()),
                () -> {
                    TupleDomain<ScanColumn> pruning = combined || cache.isPresent() ? TupleDomain.all() : rows.predicate();
                    return fields.get().read(file.get().rowGroups(), file.get().hasFixedRowNumbers() ? pruning : resolved.keys().forLogs().predicate());
                },
                batch -> {
                    if (combined) {
                        combiner.orElseThrow().offerLogRecords(batch, numbered.firstRecord(), block.isPartial() ? fields.get().presentFields() : null);
                    }
                    batch.retain(batch.positionsWhere(returned, numbered.firstRecord(), true));
                    if (batch.size() > 0) {
                        cache.ifPresent(place -> place.collect(batch.page()));
                    }
                });
    }

    private int ownedLiveRecords(NumberedBlock block)
    {
        return rows.owns(block.block()) ? block.countAmong(resolved.resolution().liveLogRecords()) : 0;
    }

    private boolean isCombined(NumberedBlock block)
    {
        return combiner.isPresent() && block.countAmong(combiner.get().neededLogRecords()) > 0;
    }

    long retainedBytes()
    {
        return combiner.map(RowCombiner::retainedBytes).orElse(0L) + userMerge.map(UserMergeStages::retainedBytes).orElse(0L) + cache.map(MergeCache.Rows::retainedBytes).orElse(0L) + (window == null ? 0 : window.retainedBytes());
    }

    @Override
    public void close()
    {
        combiner.ifPresent(RowCombiner::close);
        userMerge.ifPresent(UserMergeStages::close);
    }
}
