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
package io.hudimor.reader.format.orc;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import io.airlift.slice.Slice;
import io.hudimor.reader.format.BatchReader;
import io.hudimor.reader.format.ColumnarFile;
import io.hudimor.reader.format.LibraryPage;
import io.hudimor.reader.format.RowBatch;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.HudiType.Decimal;
import io.hudimor.reader.schema.HudiType.ListOf;
import io.hudimor.reader.schema.HudiType.MapOf;
import io.hudimor.reader.schema.HudiType.Opaque;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.HudiType.Struct;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.storage.FileBytes;
import io.trino.memory.context.AggregatedMemoryContext;
import io.trino.orc.AbstractOrcDataSource;
import io.trino.orc.NameBasedFieldMapper;
import io.trino.orc.OrcColumn;
import io.trino.orc.OrcDataSource;
import io.trino.orc.OrcDataSourceId;
import io.trino.orc.OrcReader;
import io.trino.orc.OrcReaderOptions;
import io.trino.orc.OrcRecordReader;
import io.trino.orc.RowGroup;
import io.trino.orc.TupleDomainOrcPredicate;
import io.trino.orc.TupleDomainOrcPredicate.TupleDomainOrcPredicateBuilder;
import io.trino.orc.metadata.CompressionKind;
import io.trino.orc.metadata.Footer;
import io.trino.orc.metadata.OrcType;
import io.trino.orc.metadata.PostScript.HiveWriterVersion;
import io.trino.orc.metadata.StripeInformation;
import io.trino.orc.metadata.statistics.StripeStatistics;
import io.trino.spi.connector.SourcePage;
import io.trino.spi.predicate.TupleDomain;
import org.joda.time.DateTimeZone;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static com.google.common.base.Strings.nullToEmpty;
import static com.google.common.base.Throwables.getRootCause;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.error.FileErrors.corrupt;
import static io.hudimor.reader.error.FileErrors.overLimit;
import static io.hudimor.reader.error.FileErrors.undecodable;
import static io.hudimor.reader.error.FileErrors.unsupported;
import static io.hudimor.reader.schema.TrinoTypes.storedType;
import static io.trino.memory.context.AggregatedMemoryContext.newSimpleAggregatedMemoryContext;
import static io.trino.orc.OrcDecompressor.createOrcDecompressor;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.lang.Math.toIntExact;

public final class OrcFile
        implements ColumnarFile
{
    private static final OrcReaderOptions OPTIONS = new OrcReaderOptions().withReadLegacyShortZoneId(true);
    // Trino reports a codec that it lacks only in the text of its message.
    private static final Pattern MISSING_CODEC = Pattern.compile("(\\w+) compression not implemented yet");
    // Older writers left these statistics wrong for NaN and for long decimals.
    private static final Set<HudiType> PRUNABLE_TYPES = ImmutableSet.of(Scalar.INT, Scalar.LONG, Scalar.DATE, Scalar.STRING);

    private final FileBytes bytes;
    private final Footer footer;
    private final List<OrcColumn> columns;
    private final List<Optional<StripeStatistics>> stripeStatistics;
    private final CompressionKind compression;
    private final int bufferSize;
    private final Struct type;
    private final List<RowGroup> stripes;

    public OrcFile(FileBytes bytes)
    {
        this.bytes = bytes;
        try {
            OrcReader reader = OrcReader.createOrcReader(newSource(), OPTIONS).orElseThrow(() -> corrupt(bytes.name(), "it is empty"));
            footer = reader.getFooter();
            columns = reader.getRootColumn().getNestedColumns();
            stripeStatistics = reader.getMetadata().getStripeStatsList();
            compression = reader.getCompressionKind();
            bufferSize = reader.getBufferSize();
            type = struct(reader.getRootColumn());
        }
        catch (IOException | RuntimeException e) {
            Matcher codec = MISSING_CODEC.matcher(nullToEmpty(getRootCause(e).getMessage()));
            throw codec.matches() ? unsupported(bytes.name(), "the %s codec".formatted(codec.group(1))) : undecodable(bytes.name(), e);
        }
        ImmutableList.Builder<RowGroup> groups = ImmutableList.builder();
        int rows = 0;
        for (int index = 0; index < footer.getStripes().size(); index++) {
            StripeInformation stripe = footer.getStripes().get(index);
            bytes.checkRange(stripe.getOffset(), stripe.getTotalLength());
            if (stripe.getNumberOfRows() >= Integer.MAX_VALUE - rows) {
                throw overLimit(bytes.name(), "the number of rows", rows + stripe.getNumberOfRows(), Integer.MAX_VALUE - 1);
            }
            groups.add(new RowGroup(index, rows, (int) stripe.getNumberOfRows(), stripe.getOffset()));
            rows += (int) stripe.getNumberOfRows();
        }
        stripes = groups.build();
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
    public Struct type()
    {
        return type;
    }

    @Override
    public List<RowGroup> rowGroups()
    {
        return stripes;
    }

    @Override
    public Optional<Slice> metadata(String key)
    {
        return Optional.ofNullable(footer.getUserMetadata().get(key));
    }

    @Override
    public long retainedBytes()
    {
        return bytes.isInMemory() ? bytes.length() : 0;
    }

    @Override
    public BatchReader read(List<Field> fields, List<RowGroup> rowGroups, TupleDomain<ScanColumn> predicate)
    {
        return new StripeReader(fields, rowGroups.iterator(), predicate);
    }

    private OrcDataSource newSource()
    {
        return new AbstractOrcDataSource(new OrcDataSourceId(bytes.name()), bytes.length(), OPTIONS)
        {
            @Override
            protected void readInternal(long position, byte[] buffer, int offset, int length)
            {
                bytes.read(position, buffer, offset, length);
            }
        };
    }

    private static Struct struct(OrcColumn column)
    {
        return new Struct(column.getNestedColumns().stream()
                .map(child -> new Field(child.getColumnName(), type(child)))
                .collect(toImmutableList()));
    }

    private static HudiType type(OrcColumn column)
    {
        OrcType type = column.getColumnType();
        return switch (type.getOrcTypeKind()) {
            case BOOLEAN -> Scalar.BOOLEAN;
            case SHORT, INT -> Scalar.INT;
            case LONG -> Scalar.LONG;
            case FLOAT -> Scalar.FLOAT;
            case DOUBLE -> Scalar.DOUBLE;
            case DECIMAL -> Decimal.of(type.getPrecision().orElse(0), type.getScale().orElse(0));
            case STRING, VARCHAR -> Scalar.STRING;
            case BINARY -> Scalar.BYTES;
            case DATE -> Scalar.DATE;
            case TIMESTAMP -> Scalar.CALENDAR_TIMESTAMP;
            case LIST -> new ListOf(type(column.getNestedColumns().getFirst()));
            case MAP -> new MapOf(type(column.getNestedColumns().getFirst()), type(column.getNestedColumns().getLast()));
            case STRUCT -> struct(column);
            case BYTE, CHAR, TIMESTAMP_INSTANT, UNION -> new Opaque("ORC " + type.getOrcTypeKind());
        };
    }

    private final class StripeReader
            implements BatchReader
    {
        private final List<Field> fields;
        private final Iterator<RowGroup> remaining;
        private final TupleDomain<ScanColumn> predicate;
        private final FixedOffsetStripe stripeMetadata = new FixedOffsetStripe(OPTIONS);
        private final AggregatedMemoryContext memory = newSimpleAggregatedMemoryContext();

        private @Nullable OrcRecordReader stripe;

        StripeReader(List<Field> fields, Iterator<RowGroup> remaining, TupleDomain<ScanColumn> predicate)
        {
            this.fields = fields;
            this.remaining = remaining;
            this.predicate = predicate;
        }

        @Override
        public @Nullable RowBatch next()
        {
            try {
                while (stripe != null || remaining.hasNext()) {
                    if (stripe == null) {
                        stripe = open(remaining.next());
                    }
                    SourcePage page = stripe.nextPage();
                    if (page != null) {
                        return new RowBatch(stripeMetadata.toInstants().of(fields).apply(new LibraryPage(name(), page)), toIntExact(stripe.getFilePosition()));
                    }
                    close();
                }
                return null;
            }
            catch (IOException | RuntimeException e) {
                throw undecodable(name(), e);
            }
        }

        private OrcRecordReader open(RowGroup group)
                throws IOException
        {
            OrcDataSource source = newSource();
            TupleDomainOrcPredicateBuilder filter = TupleDomainOrcPredicate.builder();
            predicate.getDomains().orElseThrow().forEach((column, domain) -> {
                if (column.path().size() == 1 && PRUNABLE_TYPES.contains(column.type())) {
                    filter.addColumn(columns.get(type.indexOf(column.path().getFirst())).getColumnId(), domain);
                }
            });
            return new OrcRecordReader(
                    fields.stream().map(field -> columns.get(type.indexOf(field.name()))).collect(toImmutableList()),
                    fields.stream().map(field -> storedType(field.type())).collect(toImmutableList()),
                    Collections.nCopies(fields.size(), OrcReader.fullyProjectedLayout()),
                    false,
                    filter.build(),
                    footer.getNumberOfRows(),
                    footer.getStripes(),
                    footer.getFileStats(),
                    stripeStatistics,
                    source,
                    group.offset(),
                    1,
                    footer.getTypes(),
                    createOrcDecompressor(source.getId(), compression, bufferSize),
                    footer.getRowsInRowGroup(),
                    DateTimeZone.UTC,
                    // The oldest version is the one whose statistics are trusted least.
                    HiveWriterVersion.ORIGINAL,
                    stripeMetadata,
                    OPTIONS,
                    footer.getUserMetadata(),
                    memory,
                    Optional.empty(),
                    OrcReader.INITIAL_BATCH_SIZE,
                    failure -> undecodable(name(), failure),
                    NameBasedFieldMapper::create);
        }

        @Override
        public long retainedBytes()
        {
            return memory.getBytes();
        }

        @Override
        public void close()
        {
            try (OrcRecordReader _ = stripe) {
                stripe = null;
            }
            catch (IOException e) {
                throw undecodable(name(), e);
            }
        }
    }
}
