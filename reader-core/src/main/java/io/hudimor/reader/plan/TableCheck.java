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
package io.hudimor.reader.plan;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import io.airlift.log.Logger;
import io.hudimor.reader.custom.UserClasses;
import io.hudimor.reader.finding.Finding;
import io.hudimor.reader.finding.Findings;
import io.hudimor.reader.format.FormatOptions;
import io.hudimor.reader.index.BucketPruner;
import io.hudimor.reader.index.IndexHealth;
import io.hudimor.reader.index.IndexServices;
import io.hudimor.reader.index.PlanMetrics;
import io.hudimor.reader.index.PlannedSlice;
import io.hudimor.reader.index.ScanFilter;
import io.hudimor.reader.read.SliceCheck;
import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.slice.BaseFile;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.table.FolderBounds;
import io.hudimor.reader.timeline.Timeline;
import io.hudimor.reader.timeline.TimelineInstant;
import io.trino.spi.TrinoException;
import io.trino.spi.predicate.TupleDomain;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static java.lang.Math.max;
import static java.lang.Math.min;
import static java.util.Comparator.comparingLong;
import static java.util.function.Function.identity;

/**
 * Says whether a table's latest snapshot can be read, and what makes it slow. It runs the steps of a scan up to the first row, and reports what they refuse.
 */
public final class TableCheck
{
    private static final Logger log = Logger.get(TableCheck.class);

    private static final int MAX_OPENED_SLICES = 2_000;
    private static final int MAX_LOGS_PER_SLICE = 20;
    // A new file group of a streaming writer has only logs, which cost nothing worth reporting while they are small.
    private static final long MIN_DEBT_BYTES = 1 << 20;
    private static final Duration LONG_PENDING = Duration.ofHours(12);

    private final IndexServices services;
    private final Findings findings = new Findings();

    /**
     * @param isWhole false if some slices could not be planned
     */
    private record Slices(List<FileSlice> found, boolean isWhole) {}

    /**
     * The options of the session whose scans are checked.
     */
    public record Settings(boolean usesMetadataTable, boolean keysFollowFields, Map<String, String> writerProperties, UserClasses userClasses, FormatOptions formats) {}

    private record StoredFile(String partition, String name, long length) {}

    private TableCheck(IndexServices services)
    {
        this.services = services;
    }

    /**
     * Returns at least one finding, with the worst first.
     *
     * @param table throws if the table is refused
     * @param usesMetadataTable whether the session's scans use the metadata table
     */
    public static List<Finding> run(IndexServices services, Supplier<HudiTable> table, boolean usesMetadataTable, Instant now)
    {
        return run(services, table, new Settings(usesMetadataTable, false, ImmutableMap.of(), UserClasses.NONE, FormatOptions.DEFAULT), now);
    }

    public static List<Finding> run(IndexServices services, Supplier<HudiTable> table, Settings settings, Instant now)
    {
        return new TableCheck(services).check(table, settings, now);
    }

    private List<Finding> check(Supplier<HudiTable> source, Settings settings, Instant now)
    {
        attempt(() -> {
            HudiTable table = source.get();
            checkPendingWrites(table.timeline(), now);
            TableLayout layout = TableLayout.of(table.latest().table()).running(settings.userClasses());
            checkColumns(layout);
            SnapshotPlanner planner = new SnapshotPlanner(services, table, new ScanFilter(TupleDomain.all(), ImmutableMap.of(), true), settings.usesMetadataTable(), new PlanMetrics());
            Slices slices = plan(planner.tasks(), PlannedSlice::slice);
            if (planner.findsFilesByIndex()) {
                compareWithListing(table, slices);
            }
            checkFutureMerge(layout, slices);
            checkCompactionDebt(slices.found());
            openSlices(table, layout, settings.formats(), slices.found());
            checkIndexes(planner.indexHealth());
            checkFolders(table, layout, slices.found());
            checkBuckets(table, layout, settings, slices.found());
            return table;
        });
        if (findings.failure().isEmpty()) {
            findings.add(TableFinding.READABLE, "Nothing in the table's metadata, footers or log headers stands in the way of a scan");
        }
        return findings.toList();
    }

    private void checkPendingWrites(Timeline timeline, Instant now)
    {
        for (TimelineInstant instant : timeline.instants()) {
            // The file's time is used, because an instant's own time is in a zone that the table need not record.
            Instant since = Instant.ofEpochMilli(instant.file().modifiedMillis());
            if (instant.isWrite() && !instant.isCompleted() && since.plus(LONG_PENDING).isBefore(now)) {
                report(TableFinding.WRITE_PENDING_FOR_LONG, "The %s %s has been pending since %s, which holds up archival and can hold up time travel and range reads. Finish it or roll it back"
                        .formatted(instant.action(), instant.time(), since));
            }
        }
    }

    private void checkColumns(TableLayout layout)
    {
        for (Field field : layout.schema().fields()) {
            attempt(() -> layout.readableColumn(ImmutableList.of(field.name())), refusal -> report(TableFinding.UNSUPPORTED_COLUMN, refusal.getRawMessage()));
        }
    }

    /**
     * Plans all slices, and orders them with the largest logs first.
     */
    private <T> Slices plan(List<Supplier<List<T>>> tasks, Function<T, FileSlice> toSlice)
    {
        List<Optional<List<T>>> results = services.inParallel(tasks, this::attempt);
        List<FileSlice> found = results.stream()
                .flatMap(result -> result.orElse(ImmutableList.of()).stream())
                .map(toSlice)
                .sorted(comparingLong(FileSlice::logBytes).reversed())
                .collect(toImmutableList());
        return new Slices(found, results.stream().allMatch(Optional::isPresent));
    }

    /**
     * Compares the files index with a listing. Nothing else shows that storage or the index has lost a file of an archived commit.
     */
    private void compareWithListing(HudiTable table, Slices indexed)
    {
        Slices listed = plan(new SlicePlanner(table, table.latest(), TupleDomain.all(), true).tasks(), identity());
        if (!indexed.isWhole() || !listed.isWhole()) {
            return;
        }
        Set<StoredFile> differing = Sets.symmetricDifference(settledFiles(table, indexed), settledFiles(table, listed));
        differing.stream().findFirst().ifPresent(file -> report(
                TableFinding.METADATA_TABLE_DISAGREES,
                ("The metadata table and storage differ on files of the latest snapshot, such as %s in partition '%s', so the rows can depend on metadata_table_enabled. "
                        + "Put back lost files, remove stray ones, or rebuild the metadata table").formatted(file.name(), file.partition())));
    }

    /**
     * Returns the files that two listings must agree on. Before version 8 that excludes logs, which a pending write can add or lengthen.
     */
    private static Set<StoredFile> settledFiles(HudiTable table, Slices slices)
    {
        boolean withLogs = table.properties().namesLogsByCommit();
        return slices.found().stream()
                .flatMap(slice -> (withLogs ? slice.files() : slice.base().map(BaseFile::file).stream()).map(file -> new StoredFile(slice.partition(), file.name(), file.length())))
                .collect(toImmutableSet());
    }

    private void checkFutureMerge(TableLayout layout, Slices slices)
    {
        if (layout.properties().isMergeOnRead() && slices.isWhole() && slices.found().stream().allMatch(slice -> slice.logs().isEmpty())) {
            try {
                SliceCheck.checkMergeable(layout);
            }
            catch (TrinoException e) {
                report(TableFinding.UNSUPPORTED_FUTURE_MERGE, "Once the table has logs, a scan can fail with: " + e.getRawMessage());
            }
        }
    }

    private void checkCompactionDebt(List<FileSlice> slices)
    {
        List<FileSlice> indebted = slices.stream()
                .filter(slice -> slice.logBytes() > max(slice.baseBytes(), MIN_DEBT_BYTES) || slice.logs().size() > MAX_LOGS_PER_SLICE)
                .collect(toImmutableList());
        if (!indebted.isEmpty()) {
            report(TableFinding.COMPACTION_DEBT, "%s of %s file slices have over 1 MB and more bytes in logs than in the base file, or more than %s logs, such as file group %s in partition '%s'. Compact more often"
                    .formatted(indebted.size(), slices.size(), MAX_LOGS_PER_SLICE, indebted.getFirst().fileId(), indebted.getFirst().partition()));
        }
    }

    private void openSlices(HudiTable table, TableLayout layout, FormatOptions formats, List<FileSlice> slices)
    {
        List<FileSlice> opened = slices.subList(0, min(slices.size(), MAX_OPENED_SLICES));
        if (opened.size() < slices.size()) {
            report(TableFinding.SLICES_NOT_CHECKED, "Only the %s of %s file slices with the largest logs were opened. A scan checks the others".formatted(opened.size(), slices.size()));
        }
        long byKey = services.inParallel(opened, slice -> attempt(() -> SliceCheck.run(table.storage(), layout, slice, table.latest().visible(), formats))).stream()
                .filter(Optional.of(true)::equals)
                .count();
        if (byKey > 0) {
            report(TableFinding.LOGS_WITHOUT_POSITIONS, ("%s file slices have logs without usable record positions, so a merge reads every key of their base files. "
                    + "Write with hoodie.write.record.positions=true, on table version 8 or later and with an index that looks rows up, such as the simple or the bloom index").formatted(byKey));
        }
    }

    private void checkFolders(HudiTable table, TableLayout layout, List<FileSlice> slices)
    {
        Set<ScanColumn> columns = layout.partitions().fields().stream().flatMap(field -> layout.schema().column(field).stream()).collect(toImmutableSet());
        Set<String> partitions = slices.stream().map(FileSlice::partition).collect(toImmutableSet());
        if (partitions.size() < 2) {
            return;
        }
        FolderBounds bounds = table.folderBounds(layout, columns);
        for (ScanColumn column : columns) {
            if (partitions.stream().allMatch(partition -> bounds.valuesIn(partition, ImmutableSet.of(column)).isAll())) {
                report(TableFinding.FOLDERS_DO_NOT_PRUNE, ("A filter on partition column %s reads every folder, as their names neither spell its values nor name a time that fits them. "
                        + "Filter on \"$partition\" as well").formatted(column.dottedPath()));
            }
        }
    }

    private void checkBuckets(HudiTable table, TableLayout layout, Settings settings, List<FileSlice> slices)
    {
        attempt(() -> BucketPruner.obstacle(table.storage(), layout, settings.writerProperties(), settings.keysFollowFields(), slices),
                failure -> report(TableFinding.BUCKETS_DO_NOT_PRUNE, "A look-up reads every bucket: " + failure.getRawMessage()))
                .flatMap(identity())
                .ifPresent(obstacle -> report(TableFinding.BUCKETS_DO_NOT_PRUNE, "A look-up reads every bucket, as " + obstacle));
    }

    private void checkIndexes(IndexHealth health)
    {
        Optional<String> fault = health.fault();
        if (fault.isPresent()) {
            report(TableFinding.METADATA_TABLE_UNUSABLE, "Queries list the table and use no index: %s. Have every writer keep the metadata table, or rebuild it".formatted(fault.get()));
            return;
        }
        health.distrustedIndexes().forEach((index, reason) -> report(TableFinding.INDEX_NOT_TRUSTED, "Index %s prunes nothing: %s".formatted(index, reason)));
    }

    private <T> Optional<T> attempt(Supplier<T> step)
    {
        return attempt(step, refusal -> report(TableFinding.of(refusal), refusal.getRawMessage()));
    }

    private <T> Optional<T> attempt(Supplier<T> step, Consumer<TrinoException> onRefusal)
    {
        try {
            return Optional.of(step.get());
        }
        catch (TrinoException e) {
            onRefusal.accept(e);
        }
        catch (RuntimeException e) {
            log.warn(e, "A check of a table failed");
            report(TableFinding.CHECK_FAILED, "The check failed with %s, and a scan may too. The server's log has the details".formatted(e));
        }
        return Optional.empty();
    }

    private synchronized void report(TableFinding finding, String message)
    {
        findings.add(finding, message);
    }
}
