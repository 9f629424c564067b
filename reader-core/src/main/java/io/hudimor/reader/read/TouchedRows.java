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

import com.google.common.collect.ImmutableSet;
import io.hudimor.reader.format.BatchReader;
import io.hudimor.reader.format.ColumnarFile;
import io.hudimor.reader.format.RowBatch;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.MetaColumns;
import io.hudimor.reader.schema.PageMapping;
import io.hudimor.reader.schema.ScanColumn;
import io.trino.orc.RowGroup;
import io.trino.spi.Page;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.TupleDomain;
import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.slice.SizeOf.sizeOf;
import static io.hudimor.reader.schema.MetaColumns.RECORD_KEY_COLUMN;

/**
 * A base file of which only the rows with certain keys are returned. Each projection of them is decoded once, and then served from memory.
 * Unlike other files, it serves one thread.
 */
final class TouchedRows
        implements ColumnarFile
{
    private static final Field KEY = new Field(MetaColumns.RECORD_KEY, RECORD_KEY_COLUMN.type());

    private final ColumnarFile file;
    private final RowFilter keys;
    private final Map<List<Field>, Decoded> projections = new HashMap<>();

    private record Rows(Page page, int[] numbers) {}

    TouchedRows(ColumnarFile file, RowFilter keys)
    {
        this.file = file;
        this.keys = keys;
    }

    @Override
    public BatchReader read(List<Field> fields, List<RowGroup> rowGroups, TupleDomain<ScanColumn> predicate)
    {
        Decoded decoded = projections.computeIfAbsent(fields, Decoded::new);
        return new BatchReader()
        {
            private int next;

            @Override
            public @Nullable RowBatch next()
            {
                for (Rows rows = decoded.get(next++); rows != null; rows = decoded.get(next++)) {
                    int first = rows.numbers()[0];
                    if (rowGroups.stream().anyMatch(group -> first >= group.firstRow() && first < group.endRow())) {
                        return new RowBatch(SourcePage.create(rows.page()), 0, rows.numbers());
                    }
                }
                return null;
            }
        };
    }

    @Override
    public String name()
    {
        return file.name();
    }

    @Override
    public long length()
    {
        return file.length();
    }

    @Override
    public HudiType.Struct type()
    {
        return file.type();
    }

    @Override
    public List<RowGroup> rowGroups()
    {
        return file.rowGroups();
    }

    @Override
    public boolean provesMicroseconds(List<String> path)
    {
        return file.provesMicroseconds(path);
    }

    long decodedBytes()
    {
        return projections.values().stream().mapToLong(decoded -> decoded.bytes + decoded.source.retainedBytes()).sum();
    }

    void close()
    {
        projections.values().forEach(decoded -> decoded.source.close());
        projections.clear();
    }

    private final class Decoded
    {
        private final int fieldCount;
        private final BatchReader source;
        private final List<Rows> batches = new ArrayList<>();
        private long bytes;
        private boolean isComplete;

        Decoded(List<Field> fields)
        {
            fieldCount = fields.size();
            List<Field> read = ImmutableSet.<Field>builder().addAll(fields).add(KEY).build().asList();
            PageMapping keyLast = new PageMapping(IntStream.concat(IntStream.range(0, fieldCount), IntStream.of(read.indexOf(KEY)))
                    .mapToObj(PageMapping.Derived::new)
                    .collect(toImmutableList()));
            source = file.read(read, file.rowGroups(), keys.predicate()).mapping(keyLast::apply);
        }

        /**
         * Returns null past the last batch.
         */
        @Nullable
        Rows get(int index)
        {
            while (index >= batches.size() && !isComplete) {
                RowBatch batch = source.next();
                isComplete = batch == null;
                if (batch != null) {
                    keep(batch);
                }
            }
            return index < batches.size() ? batches.get(index) : null;
        }

        private void keep(RowBatch batch)
        {
            keys.retainMatches(batch);
            if (batch.size() > 0) {
                int[] all = IntStream.range(0, batch.size()).toArray();
                Page page = batch.page().getColumns(IntStream.range(0, fieldCount).toArray()).copyPositions(all, 0, all.length);
                batches.add(new Rows(page, Arrays.stream(all).map(batch::row).toArray()));
                bytes += page.getRetainedSizeInBytes() + sizeOf(all);
            }
        }
    }
}
