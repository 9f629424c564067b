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
package io.hudimor.reader.format.lance;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import io.airlift.slice.Slice;
import io.airlift.slice.SliceUtf8;
import io.hudimor.reader.format.BatchReader;
import io.hudimor.reader.format.ColumnarFile;
import io.hudimor.reader.format.FileFormat;
import io.hudimor.reader.format.FormatOptions;
import io.hudimor.reader.hfile.KeyBloomFilter;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.storage.FileBytes;
import io.trino.spi.block.Block;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.error.FileErrors.undecodable;
import static io.hudimor.reader.schema.MetaColumns.RECORD_KEY_COLUMN;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.lang.Math.clamp;
import static java.lang.Math.max;
import static java.lang.Math.min;

/**
 * A Lance file. It has no row groups of its own and any of its rows can be read alone, so it is divided into equal ranges of rows.
 */
public final class LanceFile
        implements ColumnarFile
{
    private static final int GROUP_BYTES = 16 << 20;
    private static final int MAX_GROUP_ROWS = 1 << 17;

    private final FileBytes bytes;
    private final FormatOptions options;
    private final LanceFooter footer;
    private final LanceField root;
    private final ColumnDecoder decoder;
    private final List<RowGroup> rowGroups;
    private final Supplier<Optional<KeyBloomFilter>> keyFilter = Suppliers.memoize(this::readKeyFilter);

    public LanceFile(FileBytes file, FormatOptions options)
    {
        this.bytes = FileFormat.isSmall(file, options) ? file.fetched() : file;
        this.options = options;
        try {
            footer = new LanceFooter(bytes, options.parquet().getFooterReadSize());
            root = LanceField.root(bytes.name(), footer);
            decoder = new ColumnDecoder(bytes, footer);
            // A count reads no column, so the number of rows is checked against one here.
            checkArgument(!root.children().isEmpty() && decoder.length(root.children().getFirst()) == footer.rows(), "it has more or fewer rows than its first column has values");
            rowGroups = rowGroups(footer.rows(), bytes.length());
        }
        catch (RuntimeException e) {
            throw undecodable(bytes.name(), e);
        }
    }

    private static List<RowGroup> rowGroups(int rows, long length)
    {
        int groupRows = clamp((long) ((double) GROUP_BYTES * rows / length), 1, MAX_GROUP_ROWS);
        ImmutableList.Builder<RowGroup> groups = ImmutableList.builder();
        for (long first = 0; first < rows; first += groupRows) {
            groups.add(new RowGroup((int) (first / groupRows), (int) first, (int) min(groupRows, rows - first), (long) ((double) (length - 1) * first / rows)));
        }
        return groups.build();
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
        return (HudiType.Struct) root.type();
    }

    @Override
    public List<RowGroup> rowGroups()
    {
        return rowGroups;
    }

    @Override
    public Optional<Slice> metadata(String key)
    {
        try {
            return footer.metadata(key);
        }
        catch (RuntimeException e) {
            throw undecodable(name(), e);
        }
    }

    @Override
    public long retainedBytes()
    {
        return bytes.isInMemory() ? bytes.length() : footer.retainedBytes();
    }

    @Override
    public BatchReader read(List<Field> fields, List<RowGroup> wanted, TupleDomain<ScanColumn> predicate)
    {
        return new LanceBatchReader(
                fields.stream().<Function<RowGroup, Block>>map(field -> group -> decode(field, group)).collect(toImmutableList()),
                mayHoldKeys(predicate.getDomain(RECORD_KEY_COLUMN, VARCHAR)) ? wanted : ImmutableList.of(),
                options.parquet().getMaxReadBlockRowCount(),
                (double) length() / max(1, rowCount()),
                options.prefetch().filter(_ -> !bytes.isInMemory()));
    }

    private Block decode(Field field, RowGroup group)
    {
        try {
            return decoder.decode(root.child(field.name()), field.type(), group.firstRow(), group.rowCount());
        }
        catch (RuntimeException e) {
            throw undecodable(name(), e);
        }
    }

    private boolean mayHoldKeys(Domain keys)
    {
        if (keys.isNullAllowed()) {
            return true;
        }
        if (keyRange().filter(range -> !keys.getValues().overlaps(range)).isPresent()) {
            return false;
        }
        return !keys.getValues().isDiscreteSet() || keyFilter.get()
                .map(filter -> keys.getValues().getDiscreteSet().stream().anyMatch(key -> filter.mightContain((Slice) key)))
                .orElse(true);
    }

    /**
     * Writers order keys as UTF-16 or as UTF-8. The two orders agree on where any text lies between bounds in ASCII.
     */
    private Optional<ValueSet> keyRange()
    {
        Slice lowest = metadata("hoodie_min_record_key").filter(SliceUtf8::isAscii).orElse(null);
        Slice highest = metadata("hoodie_max_record_key").filter(SliceUtf8::isAscii).orElse(null);
        if (lowest == null || highest == null || lowest.compareTo(highest) > 0) {
            return Optional.empty();
        }
        return Optional.of(ValueSet.ofRanges(Range.range(VARCHAR, lowest, true, highest, true)));
    }

    private Optional<KeyBloomFilter> readKeyFilter()
    {
        return metadata("org.apache.hudi.bloomfilter").flatMap(text -> KeyBloomFilter.parse(text, metadata("hoodie_bloom_filter_type_code").map(Slice::toStringUtf8)));
    }
}
