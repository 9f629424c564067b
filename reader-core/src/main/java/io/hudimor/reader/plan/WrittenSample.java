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

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.hudimor.reader.format.BatchReader;
import io.hudimor.reader.format.ColumnarFile;
import io.hudimor.reader.format.FileFormat;
import io.hudimor.reader.format.FormatOptions;
import io.hudimor.reader.format.RowBatch;
import io.hudimor.reader.format.TableFile;
import io.hudimor.reader.log.LogBlock;
import io.hudimor.reader.log.ScannedLog;
import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.schema.FieldNaming;
import io.hudimor.reader.schema.Projection;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.slice.DataFileName;
import io.hudimor.reader.slice.LogFile;
import io.hudimor.reader.storage.FileBytes;
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.timeline.CommitMetadata;
import io.hudimor.reader.timeline.CommitMetadata.WrittenFile;
import io.hudimor.reader.timeline.TimelineInstant;
import io.trino.spi.Page;
import io.trino.spi.TrinoException;

import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;

import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.SizeOf.instanceSize;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_EXCEEDED_PLANNING_MEMORY;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_STORAGE_ERROR;
import static java.lang.Math.max;
import static java.util.Comparator.comparing;

/**
 * A file that a commit wrote, opened as a sample to learn facts about the table that only its data files hold.
 */
record WrittenSample(String partition, WrittenFile written, DataFileName name)
{
    private static final int FILES_PER_WRITE = 3;
    private static final int INSTANCE_SIZE = instanceSize(WrittenSample.class) + instanceSize(WrittenFile.class) + instanceSize(DataFileName.class);
    private static final int MAX_FETCHED_BYTES = 256 << 10;

    private record Smallest(List<WrittenSample> files)
    {
        long retainedBytes()
        {
            // A file's name is held twice: whole, and divided into parts.
            return estimatedSizeOf(files, file -> INSTANCE_SIZE + estimatedSizeOf(file.partition()) + 2 * estimatedSizeOf(file.written().name()));
        }
    }

    /**
     * Returns the few files to which a write added the fewest bytes. Files with rows come before files with only deletes.
     */
    static List<WrittenSample> smallest(HudiTable table, TimelineInstant write)
    {
        return table.cache().get(Smallest.class, table.timeline().folder(), write.file(), () -> choose(table.commit(write)), Smallest::retainedBytes).files();
    }

    /**
     * Runs a read, and returns empty if its file is missing or damaged. The file may have been cleaned, and a scan that needs a damaged file reports it.
     */
    static <T> Optional<T> unlessUnreadable(Supplier<Optional<T>> read)
    {
        try {
            return read.get();
        }
        catch (TrinoException e) {
            if (HUDI_STORAGE_ERROR.isCodeOf(e) || HUDI_EXCEEDED_PLANNING_MEMORY.isCodeOf(e)) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /**
     * Returns some columns of the file's first rows, or empty if it has none or cannot be read.
     */
    Optional<Page> firstRows(HudiTable table, TableLayout layout, List<ScanColumn> columns)
    {
        if (written.rows() == 0) {
            return Optional.empty();
        }
        Projection projection = Projection.of(layout.schema(), columns);
        return unlessUnreadable(() -> openRows(table).map(file -> {
            try (BatchReader reader = new TableFile(file, FieldNaming.BY_NAME, projection.fields(), ImmutableMap.of()).readAll()) {
                RowBatch batch = reader.next();
                return batch == null ? null : projection.toColumns().apply(batch.page()).getPage();
            }
        }));
    }

    private Optional<ColumnarFile> openRows(HudiTable table)
    {
        if (name.kind() == DataFileName.Kind.BASE) {
            return Optional.of(openWhole(table));
        }
        return readLastBlock(
                table,
                block -> block.holdsRows() && block.kind() != LogBlock.Kind.ROLLBACK && block.kind() != LogBlock.Kind.UNKNOWN,
                (block, log) -> block.openRows(log, FormatOptions.DEFAULT));
    }

    /**
     * Opens a base file or a native log.
     */
    ColumnarFile openWhole(HudiTable table)
    {
        FileBytes bytes = bytes(table);
        return FileFormat.ofExtension(bytes.name(), name.format()).open(bytes, FormatOptions.DEFAULT);
    }

    /**
     * Reads the last wanted block of a log. The search starts with what this write appended, and goes back from there one block at a time.
     *
     * @param reader gets the block, and the bytes that its offsets refer to
     */
    <T> Optional<T> readLastBlock(HudiTable table, Predicate<LogBlock> wanted, BiFunction<LogBlock, FileBytes, T> reader)
    {
        FileBytes log = bytes(table);
        long end = log.length();
        long start = name.kind() == DataFileName.Kind.INLINE_LOG && end > MAX_FETCHED_BYTES && written.offset() < end ? max(0, written.offset()) : 0;
        while (end > 0) {
            FileBytes region = log.region(log.name(), start, end - start);
            FileBytes part = region.length() <= MAX_FETCHED_BYTES ? region.fetched() : region;
            Optional<List<LogBlock>> blocks = start == 0 ? Optional.of(scan(part)) : unlessUnreadable(() -> Optional.of(scan(part)));
            if (blocks.isEmpty()) {
                // No block starts at that offset, so the blocks must be found by walking from the start of the log.
                start = 0;
                continue;
            }
            Optional<LogBlock> last = blocks.get().reversed().stream().filter(wanted).findFirst();
            if (last.isPresent()) {
                return Optional.of(reader.apply(last.get(), part));
            }
            end = start;
            start = startOfBlockBefore(log, end);
        }
        return Optional.empty();
    }

    private static Smallest choose(CommitMetadata commit)
    {
        return new Smallest(commit.files()
                .filter(file -> file.getValue().records() > 0)
                .flatMap(file -> DataFileName.parse(file.getValue().name()).map(name -> new WrittenSample(file.getKey(), file.getValue(), name)).stream())
                .collect(Comparators.least(FILES_PER_WRITE, comparing((WrittenSample file) -> file.written().rows() == 0)
                        .thenComparingLong(file -> file.written().length() - file.written().offset())
                        .thenComparing(WrittenSample::partition)
                        .thenComparing(file -> file.written().name()))));
    }

    /**
     * Returns the start of the block that ends at an offset, from the length in the block's trailer. Returns 0 if that length is impossible.
     */
    private static long startOfBlockBefore(FileBytes log, long end)
    {
        long trailer = end - Long.BYTES;
        long length = trailer <= 0 ? 0 : Long.reverseBytes(log.read(trailer, Long.BYTES).getLong(0));
        return length > 0 && length <= trailer ? trailer - length : 0;
    }

    private List<LogBlock> scan(FileBytes part)
    {
        return ScannedLog.scan(new LogFile(listed(), ImmutableList.of()), 0, part, Optional.empty(), FormatOptions.DEFAULT).blocks();
    }

    private FileBytes bytes(HudiTable table)
    {
        return table.storage().open(Storage.resolve(table.location(), partition), listed());
    }

    private ListedFile listed()
    {
        return new ListedFile(written.name(), written.length(), ListedFile.UNKNOWN_TIME);
    }
}
