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
package io.hudimor.reader.changes;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.hudimor.reader.changes.CommitChangeReader.SliceOpener;
import io.hudimor.reader.format.BatchReader;
import io.hudimor.reader.format.RowBatch;
import io.hudimor.reader.format.TableFile;
import io.hudimor.reader.log.LogBlock;
import io.hudimor.reader.log.ScannedLog;
import io.hudimor.reader.merge.ChangeType;
import io.hudimor.reader.read.ChangeScan;
import io.hudimor.reader.read.RowSource;
import io.hudimor.reader.read.SliceFiles;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.FieldNaming;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.MetaColumns;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.slice.SliceChange;
import io.hudimor.reader.slice.SliceChange.Version;
import io.hudimor.reader.storage.FileBytes;
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.timeline.CommitMetadata.ChangeLogs;
import io.trino.spi.Page;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;

import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

import static io.airlift.slice.SizeOf.instanceSize;
import static io.airlift.slice.Slices.utf8Slice;
import static io.hudimor.reader.schema.MetaColumns.RECORD_KEY_COLUMN;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;

/**
 * The changes that a writer logged while it rewrote a base file. An image that the logging mode leaves out is looked up by key
 * in the base file before or after.
 */
final class CdcLogs
{
    private static final String RECORD_KEY = "record_key";
    // The keys' lengths are not known before they are read, so each counts as a long one: a hash table's entry with 200 bytes.
    private static final long KEY_BYTES = instanceSize(AbstractMap.SimpleEntry.class) + Slices.allocate(200).getRetainedSize();
    private static final int MAX_PRUNING_KEYS = 10_000;

    private final SliceFiles files;
    private final ChangeScan scan;
    private final List<CdcImageReader.Part> parts;

    private enum Image
    {
        BEFORE(ImmutableMap.of(utf8Slice("u"), ChangeType.UPDATE_PREIMAGE, utf8Slice("d"), ChangeType.DELETE)),
        AFTER(ImmutableMap.of(utf8Slice("u"), ChangeType.UPDATE_POSTIMAGE, utf8Slice("i"), ChangeType.INSERT));

        private final ImmutableMap<Slice, ChangeType> typesByOperation;

        Image(ImmutableMap<Slice, ChangeType> typesByOperation)
        {
            this.typesByOperation = typesByOperation;
        }

        String field()
        {
            return name().toLowerCase(ENGLISH);
        }
    }

    private CdcLogs(SliceFiles files, ChangeScan scan, List<CdcImageReader.Part> parts)
    {
        this.files = files;
        this.scan = scan;
        this.parts = parts;
    }

    /**
     * Returns readers of the logged changes. The result is empty if there are no change logs, or if they cannot give the whole answer within the budget.
     */
    static Optional<List<RowSource>> open(Storage storage, SliceFiles files, ChangeScan scan, long budgetBytes, SliceOpener slices)
    {
        SliceChange change = scan.change();
        if (change.logged().isEmpty() || change.slices().stream().anyMatch(slice -> !slice.logs().isEmpty())) {
            return Optional.empty();
        }
        ChangeLogs logs = change.logged().get();
        List<CdcImageReader.Part> parts = new ArrayList<>();
        for (ListedFile log : logs.files()) {
            FileBytes bytes = storage.open(Storage.resolve(scan.table().location(), files.slice().partition()), log);
            ScannedLog.wholeBlocks(log, bytes).stream()
                    .filter(block -> block.kind() == LogBlock.Kind.CHANGES && block.instant().equals(change.commitTime()))
                    .forEach(block -> parts.add(new CdcImageReader.Part(block, files.openBlock(block, bytes))));
        }
        // The writer logs one change for a key, however many rows have it.
        if (parts.stream().mapToLong(part -> part.records().rowCount()).sum() != logs.changes()) {
            return Optional.empty();
        }
        CdcLogs changes = new CdcLogs(files, scan, parts);
        boolean canLookUp = changes.hasField(RECORD_KEY) && scan.table().properties().storesRecordKeys() && logs.changes() * KEY_BYTES <= budgetBytes;
        if (!canLookUp && !Stream.of(Image.values()).allMatch(changes::isLogged)) {
            return Optional.empty();
        }
        return Optional.of(ImmutableList.of(
                changes.read(Image.BEFORE, change.before().orElseThrow(), slices),
                changes.read(Image.AFTER, change.after().orElseThrow(), slices)));
    }

    private boolean hasField(String name)
    {
        return parts.stream().allMatch(part -> part.records().type().field(name).isPresent());
    }

    /**
     * Returns whether the logs hold this image with all the wanted columns. A logged image has no meta columns.
     */
    private boolean isLogged(Image image)
    {
        return hasField(image.field()) && scan.columns().stream()
                .map(column -> column.path().getFirst())
                .noneMatch(name -> MetaColumns.LEADING.contains(name) || name.equals(MetaColumns.OPERATION));
    }

    private RowSource read(Image image, Version version, SliceOpener slices)
    {
        if (isLogged(image)) {
            return ChangeLabeller.byLastColumn(new CdcImageReader(files, parts, image.field(), scan.columns()), image.typesByOperation, 0);
        }
        Map<Slice, ChangeType> typesByKey = typesByKey(image);
        ScanColumn key = RECORD_KEY_COLUMN;
        TupleDomain<ScanColumn> predicate = scan.predicate();
        if (typesByKey.size() <= MAX_PRUNING_KEYS) {
            predicate = predicate.intersect(TupleDomain.withColumnDomains(ImmutableMap.of(key, Domain.create(ValueSet.copyOf(VARCHAR, typesByKey.keySet()), false))));
        }
        RowSource rows = slices.open(version, ImmutableList.<ScanColumn>builder().addAll(scan.columns()).add(key).build(), predicate);
        return ChangeLabeller.byLastColumn(rows, typesByKey, KEY_BYTES * typesByKey.size());
    }

    private Map<Slice, ChangeType> typesByKey(Image image)
    {
        List<Field> fields = ImmutableList.of(CdcImageReader.OPERATION, new Field(RECORD_KEY, HudiType.Scalar.STRING));
        Map<Slice, ChangeType> types = new HashMap<>();
        for (CdcImageReader.Part part : parts) {
            try (BatchReader reader = new TableFile(part.records(), FieldNaming.BY_NAME, fields, ImmutableMap.of()).readAll()) {
                for (RowBatch batch = reader.next(); batch != null; batch = reader.next()) {
                    Page page = batch.page().getPage();
                    for (int row = 0; row < batch.size(); row++) {
                        ChangeType type = image.typesByOperation.get(VARCHAR.getSlice(page.getBlock(0), row));
                        if (type != null) {
                            types.put(VARCHAR.getSlice(page.getBlock(1), row).copy(), type);
                        }
                    }
                }
            }
        }
        return types;
    }
}
