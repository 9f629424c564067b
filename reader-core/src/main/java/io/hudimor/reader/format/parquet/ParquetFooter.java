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

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.airlift.slice.Slice;
import io.hudimor.reader.storage.FileBytes;
import io.trino.parquet.ParquetDataSourceId;
import io.trino.parquet.ParquetReaderOptions;
import io.trino.parquet.crypto.FileDecryptionProperties;
import io.trino.parquet.metadata.ParquetMetadata;
import io.trino.parquet.reader.MetadataReader;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

import static com.google.common.base.Strings.nullToEmpty;
import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.airlift.slice.Slices.utf8Slice;
import static io.hudimor.reader.error.FileErrors.corrupt;
import static io.hudimor.reader.error.FileErrors.overLimit;
import static io.hudimor.reader.error.FileErrors.undecodable;
import static io.hudimor.reader.error.FileErrors.undecryptable;
import static io.hudimor.reader.error.FileErrors.unsupported;
import static java.lang.Math.clamp;
import static java.lang.Math.toIntExact;
import static java.util.Objects.requireNonNullElse;

/**
 * The footer of a Parquet file. Trino's own parser would call a large footer, encryption or an unknown codec damage.
 *
 * @param metadata in which LZ4_RAW chunks are labelled LZ4, as {@link Lz4RawSource} presents them
 * @param lz4RawChunks the offsets of those chunks' bytes
 * @param keyFilter Hudi's bloom filter, which {@code metadata} lacks. Its text is empty where it has been left out
 * @param metadataBytes the memory that {@code metadata} takes
 */
record ParquetFooter(ParquetMetadata metadata, RangeSet<Long> lz4RawChunks, Optional<String> keyFilter, long metadataBytes)
{
    // Hudi keeps its bloom filter in the footer, so Trino's default limit is too low.
    private static final int MAX_BYTES = 256 << 20;
    private static final int MAX_CONFIGURED_BYTES = 1 << 30;
    private static final Slice MAGIC = utf8Slice("PAR1");
    private static final Slice ENCRYPTED_MAGIC = utf8Slice("PARE");
    private static final int MAGIC_BYTES = 4;
    private static final int POSTSCRIPT_BYTES = Integer.BYTES + MAGIC_BYTES;
    private static final String KEY_FILTER = "org.apache.hudi.bloomfilter";
    // The Thrift objects of one column chunk have no size of their own. This estimate covers them with short statistics.
    private static final int COLUMN_BYTES = 600;

    static ParquetFooter read(FileBytes file, ParquetReaderOptions options, Optional<FileDecryptionProperties> keys)
            throws IOException
    {
        Slice content = fetch(file, options);
        boolean isHidden = content.slice(content.length() - MAGIC_BYTES, MAGIC_BYTES).equals(ENCRYPTED_MAGIC);
        FileMetaData footer = isHidden ? null : parse(file.name(), content.slice(0, content.length() - POSTSCRIPT_BYTES));
        if (footer == null || footer.isSetEncryption_algorithm()) {
            return decrypt(file, content, keys.orElseThrow(() -> undecryptable(file.name(), "the catalog has no keys")));
        }
        RangeSet<Long> lz4RawChunks = TreeRangeSet.create();
        for (RowGroup group : footer.getRow_groups()) {
            for (ColumnChunk column : group.getColumns()) {
                ColumnMetaData chunk = column.getMeta_data();
                if (chunk.getCodec() == CompressionCodec.BROTLI) {
                    throw unsupported(file.name(), "the BROTLI codec");
                }
                if (chunk.getCodec() == CompressionCodec.LZ4_RAW) {
                    chunk.setCodec(CompressionCodec.LZ4);
                    lz4RawChunks.add(Range.closedOpen(start(chunk), start(chunk) + chunk.getTotal_compressed_size()));
                }
            }
        }
        List<KeyValue> entries = requireNonNullElse(footer.getKey_value_metadata(), new ArrayList<>());
        Optional<String> keyFilter = entries.stream().filter(entry -> entry.getKey().equals(KEY_FILTER)).findFirst().map(KeyValue::getValue).filter(text -> !text.isEmpty());
        entries.removeIf(entry -> entry.getKey().equals(KEY_FILTER));
        long bytes = (long) COLUMN_BYTES * footer.getSchemaSize() * (1 + footer.getRow_groupsSize()) + entries.stream().mapToLong(entry -> estimatedSizeOf(entry.getValue())).sum();
        return new ParquetFooter(new ParquetMetadata(footer, new ParquetDataSourceId(file.name()), Optional.empty()), ImmutableRangeSet.copyOf(lz4RawChunks), keyFilter, bytes);
    }

    private static ParquetFooter decrypt(FileBytes file, Slice content, FileDecryptionProperties keys)
            throws IOException
    {
        ParquetMetadata metadata = MetadataReader.parseFooter(new ParquetDataSourceId(file.name()), file.length(), content, Optional.empty(), Optional.of(keys));
        return new ParquetFooter(metadata, ImmutableRangeSet.of(), Optional.ofNullable(metadata.getFileMetaData().getKeyValueMetaData().get(KEY_FILTER)), content.length());
    }

    /**
     * The footer of an encrypted file holds its ciphers, which only one thread may use.
     */
    boolean isShareable()
    {
        return metadata.getDecryptionContext().isEmpty();
    }

    ParquetFooter withoutKeyFilter()
    {
        return new ParquetFooter(metadata, lz4RawChunks, keyFilter.map(_ -> ""), metadataBytes);
    }

    /**
     * Reads the footer again if the filter has been left out.
     */
    Optional<String> keyFilterOf(Supplier<FileBytes> file, ParquetReaderOptions options)
    {
        try {
            return keyFilter.filter(String::isEmpty).isPresent() ? read(file.get(), options, Optional.empty()).keyFilter() : keyFilter;
        }
        catch (IOException e) {
            throw undecodable(file.get().name(), e);
        }
    }

    long retainedBytes()
    {
        return metadataBytes + keyFilter.map(String::length).orElse(0);
    }

    private static Slice fetch(FileBytes file, ParquetReaderOptions options)
    {
        if (file.length() < MAGIC_BYTES + POSTSCRIPT_BYTES) {
            throw corrupt(file.name(), "it is too short for a Parquet file");
        }
        int tailBytes = toIntExact(clamp(options.getFooterReadSize().toBytes(), POSTSCRIPT_BYTES, file.length()));
        Slice tail = file.read(file.length() - tailBytes, tailBytes);
        Slice magic = tail.slice(tailBytes - MAGIC_BYTES, MAGIC_BYTES);
        if (!magic.equals(MAGIC) && !magic.equals(ENCRYPTED_MAGIC)) {
            throw corrupt(file.name(), "it does not end as a Parquet file does");
        }
        int length = tail.getInt(tailBytes - POSTSCRIPT_BYTES);
        long start = file.length() - POSTSCRIPT_BYTES - length;
        if (length <= 0 || start < MAGIC_BYTES) {
            throw corrupt(file.name(), "a footer of %s bytes does not fit in it".formatted(length));
        }
        int limit = clamp(options.getMaxFooterReadSize().toBytes(), MAX_BYTES, MAX_CONFIGURED_BYTES);
        if (length > limit) {
            throw overLimit(file.name(), "the footer's size in bytes", length, limit);
        }
        int whole = length + POSTSCRIPT_BYTES;
        return whole <= tailBytes ? tail.slice(tailBytes - whole, whole) : file.read(start, whole);
    }

    private static FileMetaData parse(String file, Slice footer)
            throws IOException
    {
        try {
            return Util.readFileMetaData(footer.getInput(), footer.length());
        }
        catch (IOException e) {
            // Thrift reads an unknown member of an enum as an absent field, and says so only in its message.
            if (nullToEmpty(e.getMessage()).contains("Required field 'codec' was not present")) {
                throw unsupported(file, "an unknown codec");
            }
            throw e;
        }
    }

    private static long start(ColumnMetaData chunk)
    {
        long dictionary = chunk.getDictionary_page_offset();
        return dictionary > 0 && dictionary < chunk.getData_page_offset() ? dictionary : chunk.getData_page_offset();
    }
}
