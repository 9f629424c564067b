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
package io.hudimor.reader.format.parquet;

import com.google.common.base.Suppliers;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.RangeSet;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.hudimor.reader.format.BatchReader;
import io.hudimor.reader.format.ColumnarFile;
import io.hudimor.reader.format.FileFormat;
import io.hudimor.reader.format.FormatOptions;
import io.hudimor.reader.hfile.KeyBloomFilter;
import io.hudimor.reader.schema.DisputedUnit;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.storage.FileBytes;
import io.trino.orc.RowGroup;
import io.trino.parquet.Column;
import io.trino.parquet.ParquetDataSource;
import io.trino.parquet.ParquetReaderOptions;
import io.trino.parquet.ParquetReaderUtils;
import io.trino.parquet.PrimitiveField;
import io.trino.parquet.metadata.BlockMetadata;
import io.trino.parquet.metadata.ColumnChunkMetadata;
import io.trino.parquet.metadata.HiddenColumnChunkMetadata;
import io.trino.parquet.metadata.ParquetMetadata;
import io.trino.parquet.predicate.TupleDomainParquetPredicate;
import io.trino.parquet.reader.ParquetReader;
import io.trino.parquet.reader.RowGroupInfo;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.statistics.LongStatistics;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.PrimitiveColumnIO;
import org.apache.parquet.schema.MessageType;
import org.joda.time.DateTimeZone;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.collect.ImmutableMap.toImmutableMap;
import static com.google.common.collect.ImmutableSet.toImmutableSet;
import static io.hudimor.reader.error.FileErrors.corrupt;
import static io.hudimor.reader.error.FileErrors.overLimit;
import static io.hudimor.reader.error.FileErrors.undecodable;
import static io.hudimor.reader.schema.MetaColumns.RECORD_KEY_COLUMN;
import static io.hudimor.reader.schema.TrinoTypes.storedType;
import static io.trino.parquet.ParquetTypeUtils.constructField;
import static io.trino.parquet.ParquetTypeUtils.getColumnIO;
import static io.trino.parquet.ParquetTypeUtils.lookupColumnByName;
import static io.trino.parquet.predicate.PredicateUtils.getFilteredRowGroups;
import static java.lang.Math.max;
import static java.lang.Math.min;
import static java.util.Objects.requireNonNull;

public final class ParquetFile
        implements ColumnarFile
{
    private static final int DOMAIN_COMPACTION_THRESHOLD = 1_000;
    private static final int DICTIONARY_HEADER_BYTES = 64;

    private final FileBytes bytes;
    // A small file is fetched whole, but only if more than a remembered footer is needed.
    private final Supplier<FileBytes> content;
    private final ParquetReaderOptions options;
    private final Optional<FormatOptions.Prefetch> prefetch;
    private final Supplier<Optional<String>> keyFilterText;
    private final ParquetMetadata footer;
    private final RangeSet<Long> lz4RawChunks;
    private final List<BlockMetadata> blocks;
    private final MessageColumnIO columns;
    private final HudiType.Struct type;
    private final List<RowGroup> rowGroups;
    private final long retainedBytes;
    private final Supplier<Optional<KeyBloomFilter>> keyFilter = Suppliers.memoize(this::readKeyFilter);

    public static ColumnarFile open(FileBytes bytes, FormatOptions formats)
    {
        return LegacyCalendarFile.rebaseIfNeeded(new ParquetFile(bytes, formats));
    }

    private ParquetFile(FileBytes bytes, FormatOptions formats)
    {
        this.bytes = bytes;
        this.options = formats.parquet();
        boolean isHeld = bytes.isInMemory() || FileFormat.isSmall(bytes, formats);
        this.content = Suppliers.memoize(() -> isHeld ? bytes.fetched() : bytes);
        this.prefetch = formats.prefetch().filter(_ -> !isHeld);
        long footerBytes;
        try {
            Optional<ParquetFooter> remembered = bytes.isInMemory() ? Optional.empty() : formats.footers().find(bytes);
            ParquetFooter parsed = remembered.isPresent() ? remembered.get() : ParquetFooter.read(content.get(), options, formats.decryption());
            if (remembered.isEmpty() && !bytes.isInMemory() && parsed.isShareable()) {
                formats.footers().keep(bytes, parsed.withoutKeyFilter());
            }
            keyFilterText = () -> parsed.keyFilterOf(content, options);
            footerBytes = parsed.retainedBytes();
            footer = parsed.metadata();
            lz4RawChunks = parsed.lz4RawChunks();
            blocks = footer.getBlocks();
            MessageType schema = footer.getFileMetaData().getSchema();
            columns = getColumnIO(schema, schema);
            type = ParquetTypes.struct(columns);
        }
        catch (IOException | RuntimeException e) {
            throw undecodable(bytes.name(), e);
        }
        rowGroups = rowGroups(bytes, blocks);
        retainedBytes = (isHeld ? bytes.length() : 0) + footerBytes;
    }

    private static List<RowGroup> rowGroups(FileBytes bytes, List<BlockMetadata> blocks)
    {
        ImmutableList.Builder<RowGroup> groups = ImmutableList.builder();
        for (int index = 0; index < blocks.size(); index++) {
            BlockMetadata block = blocks.get(index);
            if (block.rowCount() < 0) {
                throw corrupt(bytes.name(), "a row group has a negative number of rows");
            }
            if (block.rowCount() >= Integer.MAX_VALUE - block.fileRowCountOffset()) {
                throw overLimit(bytes.name(), "the number of rows", block.fileRowCountOffset() + block.rowCount(), Integer.MAX_VALUE - 1);
            }
            block.columns().stream().filter(ParquetFile::hasKey).forEach(chunk -> bytes.checkRange(chunk.getStartingPos(), chunk.getTotalSize()));
            if (block.rowCount() > 0) {
                groups.add(new RowGroup(index, (int) block.fileRowCountOffset(), (int) block.rowCount(), block.columns().getFirst().getStartingPos()));
            }
        }
        return groups.build();
    }

    /**
     * A column whose key is missing fails only a query that reads it.
     */
    private static boolean hasKey(ColumnChunkMetadata chunk)
    {
        return !(chunk instanceof HiddenColumnChunkMetadata);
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
        return type;
    }

    @Override
    public List<RowGroup> rowGroups()
    {
        return rowGroups;
    }

    @Override
    public Optional<Slice> metadata(String key)
    {
        return Optional.ofNullable(footer.getFileMetaData().getKeyValueMetaData().get(key)).map(Slices::utf8Slice);
    }

    @Override
    public long retainedBytes()
    {
        return retainedBytes;
    }

    @Override
    public Optional<Bounds> bounds(RowGroup rowGroup, ScanColumn column)
    {
        for (ColumnChunkMetadata chunk : blocks.get(rowGroup.index()).columns()) {
            Statistics<?> statistics = hasKey(chunk) ? chunk.getStatistics() : null;
            if (!options.isIgnoreStatistics() && Arrays.asList(chunk.getPath().toArray()).equals(column.path()) &&
                    statistics != null && statistics.hasNonNullValue() && statistics.getNumNulls() == 0 &&
                    statistics.genericGetMin() instanceof Number minimum && statistics.genericGetMax() instanceof Number maximum) {
                return Optional.of(new Bounds(minimum.longValue(), maximum.longValue()));
            }
        }
        return Optional.empty();
    }

    @Override
    public Optional<ValueCounts> counts(RowGroup rowGroup, ScanColumn column)
    {
        return blocks.get(rowGroup.index()).columns().stream()
                .filter(chunk -> footer.getDecryptionContext().isEmpty() && chunk.getPath().toList().equals(column.path()))
                .findFirst()
                .map(chunk -> new ValueCounts(chunk.getValueCount(), chunk.getStatistics() == null ? 0 : max(0, chunk.getStatistics().getNumNulls()), dictionarySize(chunk)));
    }

    private OptionalLong dictionarySize(ColumnChunkMetadata chunk)
    {
        if (!ParquetReaderUtils.isOnlyDictionaryEncodingPages(chunk)) {
            return OptionalLong.empty();
        }
        try {
            PageHeader header = Util.readPageHeader(content.get().read(chunk.getStartingPos(), (int) min(chunk.getTotalSize(), DICTIONARY_HEADER_BYTES)).getInput());
            return header.isSetDictionary_page_header() ? OptionalLong.of(max(0, header.getDictionary_page_header().getNum_values())) : OptionalLong.empty();
        }
        catch (IOException | RuntimeException e) {
            throw undecodable(name(), e);
        }
    }

    @Override
    public boolean provesMicroseconds(List<String> path)
    {
        ColumnPath leaf = ColumnPath.get(((PrimitiveColumnIO) ParquetTypes.leaf(columns, path)).getColumnDescriptor().getPath());
        LongSummaryStatistics bounds = new LongSummaryStatistics();
        for (BlockMetadata block : blocks) {
            for (ColumnChunkMetadata chunk : block.columns()) {
                if (hasKey(chunk) && chunk.getPath().equals(leaf) && chunk.getStatistics() instanceof LongStatistics statistics && statistics.hasNonNullValue()) {
                    bounds.accept(statistics.getMin());
                    bounds.accept(statistics.getMax());
                }
            }
        }
        return bounds.getCount() > 0 && DisputedUnit.provesMicroseconds(bounds.getMin(), bounds.getMax());
    }

    @Override
    public BatchReader read(List<Field> fields, List<RowGroup> wanted, TupleDomain<ScanColumn> predicate)
    {
        try {
            List<Column> read = fields.stream()
                    .map(field -> new Column(field.name(), constructField(storedType(field.type()), lookupColumnByName(columns, field.name())).orElseThrow()))
                    .collect(toImmutableList());
            Map<List<String>, ColumnDescriptor> leaves = ParquetReader.getPrimitiveFields(Lists.transform(read, Column::field)).stream()
                    .map(PrimitiveField::getDescriptor)
                    .collect(toImmutableMap(leaf -> ImmutableList.copyOf(leaf.getPath()), leaf -> leaf));
            TupleDomain<ScanColumn> pruning = options.isIgnoreStatistics() ? TupleDomain.all() : predicate;
            TupleDomain<ColumnDescriptor> domains = pruning.simplify(DOMAIN_COMPACTION_THRESHOLD)
                    .filter((column, _) -> leaves.containsKey(column.path()))
                    .transformKeys(column -> requireNonNull(leaves.get(column.path())));
            TupleDomainParquetPredicate filter = new RowGroupFilter(domains, ImmutableList.copyOf(leaves.values()));
            ParquetDataSource stored = prefetch.isPresent()
                    ? new PrefetchingSource(name(), length(), content, options, prefetch.get())
                    : new ParquetSource(name(), length(), content, options);
            ParquetDataSource source = lz4RawChunks.isEmpty() ? stored : new Lz4RawSource(stored, lz4RawChunks);
            List<RowGroupInfo> matching = new ArrayList<>();
            if (!wanted.isEmpty()) {
                Set<Long> firstRows = wanted.stream().map(group -> (long) group.firstRow()).collect(toImmutableSet());
                LongSummaryStatistics offsets = wanted.stream().mapToLong(RowGroup::offset).summaryStatistics();
                matching.addAll(getFilteredRowGroups(
                        offsets.getMin(),
                        offsets.getMax() - offsets.getMin() + 1,
                        source,
                        footer,
                        ImmutableList.of(domains),
                        ImmutableList.of(filter),
                        leaves,
                        DateTimeZone.UTC,
                        DOMAIN_COMPACTION_THRESHOLD,
                        options));
                matching.removeIf(group -> !firstRows.contains(group.fileRowOffset()));
            }
            if (!matching.isEmpty() && !mayHoldKeys(predicate)) {
                matching.clear();
            }
            Optional<String> createdBy = Optional.ofNullable(footer.getFileMetaData().getCreatedBy());
            return new ParquetBatchReader(createdBy, read, matching, source, options, domains, filter, footer.getDecryptionContext());
        }
        catch (IOException | RuntimeException e) {
            throw undecodable(bytes.name(), e);
        }
    }

    private boolean mayHoldKeys(TupleDomain<ScanColumn> predicate)
    {
        Domain keys = predicate.getDomains().orElseThrow().get(RECORD_KEY_COLUMN);
        if (keys == null || keys.isNullAllowed() || !keys.getValues().isDiscreteSet() || !options.useBloomFilter() || options.isIgnoreStatistics()) {
            return true;
        }
        return keyFilter.get()
                .map(filter -> keys.getValues().getDiscreteSet().stream().anyMatch(key -> filter.mightContain((Slice) key)))
                .orElse(true);
    }

    private Optional<KeyBloomFilter> readKeyFilter()
    {
        return keyFilterText.get()
                .map(Slices::utf8Slice)
                .flatMap(text -> KeyBloomFilter.parse(text, metadata("hoodie_bloom_filter_type_code").map(Slice::toStringUtf8)));
    }
}
