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
package io.hudimor.reader.testing;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.primitives.Bytes;
import io.airlift.units.DataSize;
import io.hudimor.reader.format.FormatOptions;
import io.hudimor.reader.merge.SpillSpace;
import io.hudimor.reader.read.CachePolicy;
import io.hudimor.reader.read.ReadOptions;
import io.hudimor.reader.read.SlicePart;
import io.hudimor.reader.read.SliceReader;
import io.hudimor.reader.read.SliceReaders;
import io.hudimor.reader.read.SliceScan;
import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.schema.MetaColumns;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.slice.BaseFile;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.slice.LogFile;
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.table.TableDescriptor;
import io.hudimor.reader.table.TableProperties;
import io.hudimor.reader.timeline.VisibleInstants;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoInputFile;
import io.trino.filesystem.memory.MemoryFileSystem;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.TupleDomain;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

import static com.google.common.util.concurrent.MoreExecutors.directExecutor;
import static io.airlift.units.DataSize.Unit.MEGABYTE;
import static io.hudimor.reader.schema.TrinoTypes.trinoType;
import static java.util.Arrays.asList;

/**
 * One file slice in memory, made without Hudi, and the means to read it.
 */
public final class HandmadeSlice
{
    public static final String BASE_INSTANT = "100";
    public static final String KEY = MetaColumns.RECORD_KEY;
    public static final long UNLIMITED = 1 << 30;

    private static final Location TABLE = Location.of("memory:///table");

    private final MemoryFileSystem fileSystem = new MemoryFileSystem()
    {
        @Override
        public TrinoInputFile newInputFile(Location location, long length, Instant lastModified)
        {
            beforeRead.accept(location.fileName());
            return super.newInputFile(location, length, lastModified);
        }
    };
    private final Storage storage = new Storage(fileSystem);
    private final Schema schema;
    private final TableLayout layout;
    private final Map<String, LogFile> logs = new LinkedHashMap<>();
    private Optional<BaseFile> base = Optional.empty();
    private long clock;
    private volatile Consumer<String> beforeRead = _ -> {};

    /**
     * @param properties of a table of version 9, unless they say otherwise
     */
    public HandmadeSlice(Schema schema, Map<String, String> properties)
    {
        this.schema = schema;
        TableProperties all = new TableProperties(ImmutableMap.<String, String>builder().put("hoodie.table.version", "9").putAll(properties).buildKeepingLast());
        this.layout = TableLayout.of(new TableDescriptor(TABLE.toString(), all, schema.toString(), Optional.empty()));
    }

    /**
     * The record key, and then nullable fields, each as its name, a space and an Avro type or JSON.
     */
    public static Schema schema(String... fields)
    {
        SchemaBuilder.FieldAssembler<Schema> record = SchemaBuilder.record("row").fields().optionalString(KEY);
        for (String field : fields) {
            List<String> parts = Splitter.on(' ').limit(2).splitToList(field);
            String type = parts.getLast();
            record.name(parts.getFirst()).type().optional().type(new Schema.Parser().parse(type.startsWith("{") ? type : '"' + type + '"'));
        }
        return record.endRecord();
    }

    public static Map<String, Object> row(Schema schema, Object... values)
    {
        Map<String, Object> row = new LinkedHashMap<>();
        schema.getFields().forEach(field -> row.put(field.name(), values[field.pos()]));
        return row;
    }

    public static VisibleInstants completed(String... instants)
    {
        return new VisibleInstants(ImmutableSet.copyOf(instants), "", Optional.empty());
    }

    public static SliceReaders newReaders(Path spillPath)
    {
        return new SliceReaders(directExecutor(), new SpillSpace(spillPath), DataSize.of(16, MEGABYTE));
    }

    public static ReadOptions options(boolean usesPositions, long memoryBudget, long memoryCeiling, boolean cached)
    {
        return new ReadOptions(FormatOptions.DEFAULT, usesPositions, memoryBudget, memoryCeiling, cached ? CachePolicy.SHARED : CachePolicy.withinQuery(UUID.randomUUID().toString()));
    }

    public static ReadOptions cached()
    {
        return options(true, UNLIMITED, UNLIMITED, true);
    }

    /**
     * Takes one step, and adds the rows that it gave.
     */
    public static void step(SliceReader reader, List<ScanColumn> columns, List<List<Object>> rows)
    {
        reader.blocked().join();
        SourcePage page = reader.nextPage();
        for (int position = 0; page != null && position < page.getPositionCount(); position++) {
            Object[] row = new Object[columns.size()];
            for (int channel = 0; channel < row.length; channel++) {
                row[channel] = trinoType(columns.get(channel).type()).getObjectValue(page.getBlock(channel), position);
            }
            rows.add(asList(row));
        }
    }

    public static List<List<Object>> finish(SliceReader reader, List<ScanColumn> columns)
    {
        List<List<Object>> rows = new ArrayList<>();
        while (!reader.isFinished()) {
            step(reader, columns, rows);
        }
        return rows;
    }

    public HandmadeSlice withBase(List<Map<String, Object>> rows, int rowGroupRows)
    {
        return withBase("parquet", HandmadeParquet.write(schema, rows, rowGroupRows));
    }

    public HandmadeSlice withBase(String extension, byte[] content)
    {
        base = Optional.of(new BaseFile(write("group_0-0-0_%s.%s".formatted(BASE_INSTANT, extension), content), Optional.empty()));
        return this;
    }

    /**
     * Adds a log, or replaces the one of that version.
     */
    public HandmadeSlice withLog(int version, byte[]... blocks)
    {
        return withLog(".group_%s.log.%s_0-0-0".formatted(BASE_INSTANT, version), Bytes.concat(blocks));
    }

    public HandmadeSlice withLog(String name, byte[] content)
    {
        logs.put(name, new LogFile(write(name, content), ImmutableList.of()));
        return this;
    }

    /**
     * @param listener is given the file's name, and can delay or fail the read
     */
    public void beforeEachRead(Consumer<String> listener)
    {
        beforeRead = listener;
    }

    public Storage storage()
    {
        return storage;
    }

    /**
     * All columns but the record key.
     */
    public List<ScanColumn> dataColumns()
    {
        return layout.schema().fields().stream().skip(1).map(field -> column(field.name())).toList();
    }

    public ScanColumn column(String name)
    {
        return layout.schema().column(name).orElseThrow();
    }

    public SliceScan scan(VisibleInstants visible)
    {
        return scan(visible, SlicePart.WHOLE, dataColumns(), TupleDomain.all(), TupleDomain.all());
    }

    public SliceScan scan(VisibleInstants visible, SlicePart part, List<ScanColumn> columns, TupleDomain<ScanColumn> predicate, TupleDomain<ScanColumn> pruning)
    {
        return new SliceScan(layout, visible, new FileSlice("", "group", base, ImmutableList.copyOf(logs.values())), part, columns, predicate, pruning);
    }

    public List<List<Object>> read(SliceReaders readers, SliceScan scan, ReadOptions options)
    {
        try (SliceReader reader = readers.open(storage, scan, options)) {
            return finish(reader, scan.columns());
        }
    }

    /**
     * The data columns of each row as a text, with nothing cached.
     */
    public List<String> read(String... completedInstants)
    {
        return read(newReaders(Path.of("unused")), scan(completed(completedInstants)), cached()).stream().map(List::toString).toList();
    }

    private ListedFile write(String name, byte[] content)
    {
        try {
            fileSystem.newOutputFile(TABLE.appendPath(name)).createOrOverwrite(content);
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        clock++;
        return new ListedFile(name, content.length, clock);
    }
}
