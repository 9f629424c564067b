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
package io.hudimor.reader.format;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import io.airlift.slice.Slice;
import io.hudimor.reader.format.avro.AvroDecoder;
import io.hudimor.reader.hfile.HFileBlockCache;
import io.hudimor.reader.hfile.HFileEntries;
import io.hudimor.reader.hfile.HFileReader;
import io.hudimor.reader.hfile.HFileScanner;
import io.hudimor.reader.schema.AvroSchemas;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.LazyPage;
import io.hudimor.reader.schema.MetaColumns;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.storage.FileBytes;
import io.trino.orc.RowGroup;
import io.trino.spi.block.Block;
import io.trino.spi.block.VariableWidthBlockBuilder;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.error.FileErrors.corrupt;
import static io.hudimor.reader.error.FileErrors.overLimit;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * An HFile whose values are Avro records. A predicate on the field that its keys stand for becomes a seek.
 */
public final class HFileRecords
        implements ColumnarFile
{
    // Writers blank this field, as the entry's key repeats it.
    private static final String KEY_FIELD = "key";

    private final FileBytes bytes;
    private final HFileReader reader;
    private final AvroSchemas.Parsed schema;
    private final Set<String> keyFields;

    private HFileRecords(FileBytes bytes, HFileReader reader, AvroSchemas.Parsed schema, Set<String> keyFields)
    {
        this.bytes = bytes;
        this.reader = reader;
        this.schema = schema;
        this.keyFields = keyFields;
        if (reader.entryCount() >= Integer.MAX_VALUE) {
            throw overLimit(bytes.name(), "the number of rows", reader.entryCount(), Integer.MAX_VALUE - 1);
        }
    }

    static HFileRecords ofFile(FileBytes bytes, HFileBlockCache cache)
    {
        HFileReader reader = HFileReader.open(bytes, cache, bytes.identity());
        Slice schema = reader.fileInfo("schema").orElseThrow(() -> corrupt(bytes.name(), "it has no schema"));
        return new HFileRecords(bytes, reader, AvroSchemas.parse(bytes.name(), schema.toStringUtf8()), ImmutableSet.of(KEY_FIELD, MetaColumns.RECORD_KEY));
    }

    /**
     * Opens a log block. In the log of a data table an entry's key can be a mere counter, so it does not stand for the record key.
     */
    public static HFileRecords ofLogBlock(FileBytes bytes, AvroSchemas.Parsed schema, HFileBlockCache cache)
    {
        return new HFileRecords(bytes, HFileReader.open(bytes, cache, bytes.identity()), schema, ImmutableSet.of(KEY_FIELD));
    }

    @Override
    public String name()
    {
        return bytes.name();
    }

    @Override
    public long length()
    {
        return bytes.length();
    }

    @Override
    public HudiType.Struct type()
    {
        return schema.storedType();
    }

    @Override
    public List<RowGroup> rowGroups()
    {
        return ImmutableList.of(new RowGroup(0, 0, (int) reader.entryCount(), 0));
    }

    @Override
    public Optional<Slice> metadata(String key)
    {
        return reader.fileInfo(key);
    }

    @Override
    public boolean appliesDefaults()
    {
        return true;
    }

    @Override
    public boolean hasFixedRowNumbers()
    {
        return false;
    }

    @Override
    public BatchReader read(List<Field> fields, List<RowGroup> rowGroups, TupleDomain<ScanColumn> predicate)
    {
        ValueSet keys = rowGroups.isEmpty() ? ValueSet.none(VARCHAR) : ValueSet.all(VARCHAR);
        for (String field : keyFields) {
            Domain domain = predicate.getDomains().orElseThrow().get(MetaColumns.text(field));
            keys = domain == null ? keys : keys.intersect(domain.getValues());
        }
        return new EntryReader(fields, reader.scan(keys));
    }

    private boolean isKey(Field field)
    {
        return keyFields.contains(field.name()) && field.type() == HudiType.Scalar.STRING;
    }

    private final class EntryReader
            implements BatchReader
    {
        private final List<Field> fields;
        private final List<Field> valueFields;
        private final AvroDecoder decoder;
        private final HFileScanner scanner;
        private int row;
        private long retainedBytes;

        EntryReader(List<Field> fields, HFileScanner scanner)
        {
            this.fields = fields;
            this.valueFields = fields.stream().filter(field -> !isKey(field)).collect(toImmutableList());
            this.decoder = new AvroDecoder(name(), schema.schema(), valueFields);
            this.scanner = scanner;
        }

        @Override
        public @Nullable RowBatch next()
        {
            HFileEntries entries = scanner.next();
            if (entries == null) {
                return null;
            }
            if (entries.count() > reader.entryCount() - row) {
                throw corrupt(name(), "it holds more entries than its trailer counts");
            }
            retainedBytes = entries.data().length;
            row += entries.count();
            return new RowBatch(new EntryPage(entries), row - entries.count());
        }

        @Override
        public long retainedBytes()
        {
            return retainedBytes;
        }

        private final class EntryPage
                extends LazyPage
        {
            private final HFileEntries entries;
            private final SourcePage values;
            private int[] selected;

            EntryPage(HFileEntries entries)
            {
                super(fields.size(), entries.count());
                this.entries = entries;
                this.values = decoder.page(entries.data(), entries.valueStarts(), entries.valueEnds(), entries.count());
                this.selected = IntStream.range(0, entries.count()).toArray();
            }

            @Override
            protected Block load(int channel)
            {
                if (!isKey(fields.get(channel))) {
                    return values.getBlock(valueFields.indexOf(fields.get(channel)));
                }
                VariableWidthBlockBuilder keys = VARCHAR.createBlockBuilder(null, selected.length);
                for (int entry : selected) {
                    keys.writeEntry(entries.data(), entries.keyStarts()[entry], entries.keyEnds()[entry] - entries.keyStarts()[entry]);
                }
                return keys.build();
            }

            @Override
            protected void narrow(int[] positions)
            {
                values.selectPositions(positions, 0, positions.length);
                int[] previous = selected;
                selected = Arrays.stream(positions).map(position -> previous[position]).toArray();
            }
        }
    }
}
