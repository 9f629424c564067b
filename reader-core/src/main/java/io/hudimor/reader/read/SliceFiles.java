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
import com.google.common.collect.ImmutableSet;
import io.hudimor.reader.format.BootstrapFile;
import io.hudimor.reader.format.ColumnarFile;
import io.hudimor.reader.format.ColumnarFile.Bounds;
import io.hudimor.reader.format.FileFormat;
import io.hudimor.reader.format.FormatOptions;
import io.hudimor.reader.format.TableFile;
import io.hudimor.reader.log.LogBlock;
import io.hudimor.reader.log.ScannedLog;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.Projection;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.slice.BaseFile;
import io.hudimor.reader.slice.DataFileName;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.storage.FileBytes;
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.storage.Storage;
import io.trino.filesystem.Location;
import io.trino.spi.block.Block;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.error.FileErrors.corrupt;
import static java.lang.Math.max;
import static java.lang.Math.min;

/**
 * Opens the files of a slice as parts of their table. Thread-safe.
 */
public final class SliceFiles
{
    private static final Set<String> FORMATS_WITH_POSITIONS = ImmutableSet.of("parquet", "lance");

    private final Storage storage;
    private final TableLayout table;
    private final FileSlice slice;
    private final FormatOptions options;
    private final Location folder;
    private final String name;
    private final Supplier<Optional<ColumnarFile>> base;
    private final Optional<HeldLogs> heldLogs;
    private final Predicate<LogBlock> mayMatter;
    private volatile long retainedBytes;

    private record HeldLogs(List<FileBytes> contents, List<ScannedLog> scans) {}

    public SliceFiles(Storage storage, TableLayout table, FileSlice slice, FormatOptions options)
    {
        this.storage = storage;
        this.table = table;
        this.slice = slice;
        this.options = options;
        this.folder = Storage.resolve(table.location(), slice.partition());
        this.name = folder.appendPath(slice.firstFile().path()).toString();
        this.base = Suppliers.memoize(() -> {
            Optional<ColumnarFile> opened = slice.base().map(this::openBase);
            retainedBytes = opened.map(ColumnarFile::retainedBytes).orElse(0L);
            return opened;
        });
        this.heldLogs = Optional.empty();
        this.mayMatter = _ -> true;
    }

    private SliceFiles(SliceFiles files, Supplier<Optional<ColumnarFile>> base, Optional<HeldLogs> heldLogs, Predicate<LogBlock> mayMatter)
    {
        this.storage = files.storage;
        this.table = files.table;
        this.slice = files.slice;
        this.options = files.options;
        this.folder = files.folder;
        this.name = files.name;
        this.base = base;
        this.heldLogs = heldLogs;
        this.mayMatter = mayMatter;
    }

    /**
     * Returns the same files, with logs that have been fetched and scanned already.
     */
    SliceFiles withLogs(List<FileBytes> contents, List<ScannedLog> scans)
    {
        return new SliceFiles(this, base, Optional.of(new HeldLogs(contents, scans)), mayMatter);
    }

    /**
     * Returns the same files for a read of certain keys, given a base file and the blocks that have all the versions of those keys.
     */
    SliceFiles narrowedTo(Optional<ColumnarFile> baseRows, Predicate<LogBlock> blocks)
    {
        return new SliceFiles(this, () -> baseRows, heldLogs, blocks);
    }

    boolean mayMatter(LogBlock block)
    {
        return mayMatter.test(block);
    }

    public TableLayout table()
    {
        return table;
    }

    public FileSlice slice()
    {
        return slice;
    }

    /**
     * Returns the slice's name for messages.
     */
    public String name()
    {
        return name;
    }

    /**
     * Says whether a {@link HeldSlice} has already fetched the logs, or reserved the memory to stream them.
     */
    boolean areLogsHeld()
    {
        return heldLogs.isPresent();
    }

    Optional<ColumnarFile> base()
    {
        return base.get();
    }

    /**
     * Returns the size of the base file's footer once the file is open, or of the whole file if it is small.
     */
    long retainedBytes()
    {
        return retainedBytes;
    }

    public int baseRows()
    {
        return base().map(ColumnarFile::rowCount).orElse(0);
    }

    /**
     * Returns the lowest and the highest value of a column in the base file, if its footer has them and the column has no nulls.
     */
    public Optional<Bounds> baseBounds(ScanColumn column)
    {
        TableFile file = baseAs(column);
        List<Optional<Bounds>> groups = base().orElseThrow().rowGroups().stream().map(group -> file.bounds(group, column)).collect(toImmutableList());
        if (groups.stream().anyMatch(Optional::isEmpty)) {
            return Optional.empty();
        }
        return groups.stream().flatMap(Optional::stream).reduce((left, right) -> new Bounds(min(left.minimum(), right.minimum()), max(left.maximum(), right.maximum())));
    }

    /**
     * Returns the counts of a column in the base file's first row group.
     */
    public Optional<ColumnarFile.ValueCounts> baseCounts(ScanColumn column)
    {
        return base().orElseThrow().rowGroups().stream().findFirst().flatMap(group -> baseAs(column).counts(group, column));
    }

    private TableFile baseAs(ScanColumn column)
    {
        return baseAs(Projection.of(table.schema(), ImmutableList.of(column)).fields());
    }

    TableFile baseAs(List<Field> fields)
    {
        BaseFile file = slice.base().orElseThrow();
        return asTable(base().orElseThrow(), file.parsedName().instant(), fields, file.isSkeleton() || table.properties().dropsPartitionColumns());
    }

    FileBytes log(int index)
    {
        return heldLogs.isPresent() ? heldLogs.get().contents().get(index) : storage.open(folder, slice.logs().get(index).file());
    }

    ScannedLog scanLog(int index, FileBytes log, boolean withPositions)
    {
        if (heldLogs.isPresent()) {
            return heldLogs.get().scans().get(index);
        }
        Optional<String> positionsFor = slice.base()
                .map(BaseFile::parsedName)
                .filter(name -> withPositions && FORMATS_WITH_POSITIONS.contains(name.format()))
                .map(DataFileName::instant);
        return ScannedLog.scan(slice.logs().get(index), index, log, positionsFor, options);
    }

    public ColumnarFile openBlock(LogBlock block, FileBytes log)
    {
        return block.openRows(log, options);
    }

    public TableFile blockAs(LogBlock block, ColumnarFile rows, List<Field> fields)
    {
        return asTable(rows, block.instant(), fields, table.properties().dropsPartitionColumns());
    }

    private TableFile asTable(ColumnarFile file, String instant, List<Field> fields, boolean mayLackPartitionColumns)
    {
        Map<String, Block> fromPath = new HashMap<>();
        for (Field field : mayLackPartitionColumns ? fields : ImmutableList.<Field>of()) {
            if (file.type().field(field.name()).isEmpty() && table.partitions().fields().stream().anyMatch(field.name()::equalsIgnoreCase)) {
                fromPath.put(field.name(), table.partitions().value(table.location().toString(), slice.partition(), field));
            }
        }
        return new TableFile(file, table.namingAt(instant), fields, fromPath);
    }

    private ColumnarFile openBase(BaseFile file)
    {
        FileBytes bytes = storage.open(folder, file.file());
        FileFormat format = FileFormat.ofExtension(bytes.name(), file.parsedName().format());
        ColumnarFile opened = format.open(bytes, options);
        if (!file.isSkeleton()) {
            return opened;
        }
        BaseFile.BootstrapSource source = file.bootstrapSource().orElseThrow(() -> corrupt(bytes.name(), "the bootstrap index does not name its source file"));
        return new BootstrapFile(opened, format.open(storage.open(Location.of(source.location()), source.length(), ListedFile.UNKNOWN_TIME), options));
    }
}
