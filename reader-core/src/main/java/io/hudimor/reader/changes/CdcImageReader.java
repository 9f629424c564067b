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
import io.hudimor.reader.format.BatchReader;
import io.hudimor.reader.format.ColumnarFile;
import io.hudimor.reader.format.RowBatch;
import io.hudimor.reader.log.LogBlock;
import io.hudimor.reader.read.RowSource;
import io.hudimor.reader.read.SliceFiles;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.HudiType.Struct;
import io.hudimor.reader.schema.MetaColumns;
import io.hudimor.reader.schema.PageMapping;
import io.hudimor.reader.schema.Projection;
import io.hudimor.reader.schema.ScanColumn;
import io.trino.orc.RowGroup;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.TupleDomain;
import org.jspecify.annotations.Nullable;

import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.error.FileErrors.corrupt;
import static io.trino.spi.block.RowBlock.getRowFieldsFromBlock;

/**
 * One image of every record of some change logs: the columns asked for, and then the record's operation.
 */
final class CdcImageReader
        implements RowSource
{
    static final Field OPERATION = new Field("op", HudiType.Scalar.STRING);

    // No column of an image can have this name in Avro.
    private static final String OPERATION_COLUMN = "$op";

    private final SliceFiles files;
    private final Iterator<Part> parts;
    private final String image;
    private final Projection projection;
    private final PageMapping toShownValues;
    private @Nullable BatchReader reader;

    record Part(LogBlock block, ColumnarFile records) {}

    CdcImageReader(SliceFiles files, List<Part> parts, String image, List<ScanColumn> columns)
    {
        this.files = files;
        this.parts = parts.iterator();
        this.image = image;
        List<ScanColumn> read = ImmutableList.<ScanColumn>builder().addAll(columns).add(MetaColumns.text(OPERATION_COLUMN)).build();
        this.projection = Projection.of(files.table().schema(), read);
        this.toShownValues = files.table().partitions().toShownValues(files.slice().partition(), read);
    }

    @Override
    public @Nullable SourcePage nextPage()
    {
        if (reader == null && parts.hasNext()) {
            Part part = parts.next();
            reader = files.blockAs(part.block(), new ImageFile(part.records(), image), projection.fields()).readAll();
        }
        RowBatch batch = reader == null ? null : reader.next();
        if (batch == null) {
            close();
            return null;
        }
        return toShownValues.apply(projection.toColumns().apply(batch.page()));
    }

    @Override
    public boolean isFinished()
    {
        return reader == null && !parts.hasNext();
    }

    @Override
    public CompletableFuture<?> blocked()
    {
        return NOT_BLOCKED;
    }

    @Override
    public long retainedBytes()
    {
        return reader == null ? 0 : reader.retainedBytes();
    }

    @Override
    public void close()
    {
        if (reader != null) {
            reader.close();
            reader = null;
        }
    }

    /**
     * Shows an image's fields as the columns of a file, so that they evolve with the table as those of any log do.
     */
    private record ImageFile(ColumnarFile records, String image)
            implements ColumnarFile
    {
        @Override
        public String name()
        {
            return records.name();
        }

        @Override
        public long length()
        {
            return records.length();
        }

        @Override
        public Struct type()
        {
            if (!(records.type().field(image).orElseThrow().type() instanceof Struct row)) {
                throw corrupt(name(), "its %s image is not a record".formatted(image));
            }
            return new Struct(ImmutableList.<Field>builder().addAll(row.fields()).add(new Field(OPERATION_COLUMN, OPERATION.type())).build());
        }

        @Override
        public List<RowGroup> rowGroups()
        {
            return records.rowGroups();
        }

        @Override
        public boolean appliesDefaults()
        {
            return records.appliesDefaults();
        }

        @Override
        public BatchReader read(List<Field> fields, List<RowGroup> rowGroups, TupleDomain<ScanColumn> predicate)
        {
            Struct row = new Struct(fields.stream().filter(field -> !field.name().equals(OPERATION_COLUMN)).collect(toImmutableList()));
            PageMapping toFields = new PageMapping(fields.stream()
                    .map(field -> row.indexOf(field.name()))
                    .<PageMapping.Output>map(index -> index < 0 ? new PageMapping.Derived(0) : new PageMapping.Derived(1, block -> getRowFieldsFromBlock(block).get(index)))
                    .collect(toImmutableList()));
            List<Field> stored = row.fields().isEmpty() ? ImmutableList.of(OPERATION) : ImmutableList.of(OPERATION, new Field(image, row));
            return records.read(stored, rowGroups, TupleDomain.all()).mapping(toFields::apply);
        }
    }
}
