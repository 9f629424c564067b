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
package io.hudimor.reader.table;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.MetaColumns;
import io.hudimor.reader.schema.ScalarConversions;
import io.hudimor.reader.schema.ScanColumn;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.TupleDomain;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;

import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static io.airlift.slice.Slices.utf8Slice;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_UNSUPPORTED_TABLE;
import static io.hudimor.reader.schema.TrinoTypes.trinoType;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;
import static java.util.Objects.requireNonNull;

/**
 * What a partition's path says about the values in it.
 */
public final class PartitionScheme
{
    private static final String DEFAULT_PARTITION = "__HIVE_DEFAULT_PARTITION__";
    private static final String OLD_DEFAULT_PARTITION = "default";
    private static final Pattern ESCAPE = Pattern.compile("%([0-7][0-9A-Fa-f])");
    private static final Set<HudiType> TYPES_WITH_ONE_SPELLING = ImmutableSet.of(Scalar.STRING, Scalar.INT, Scalar.LONG, Scalar.DATE, Scalar.BOOLEAN);

    private final TableProperties properties;
    private final List<String> fields;
    private final Map<Integer, ScanColumn> prunableColumns;

    public PartitionScheme(TableProperties properties, HudiType.Struct schema)
    {
        this.properties = requireNonNull(properties, "properties is null");
        this.fields = properties.partitionFields();
        ImmutableMap.Builder<Integer, ScanColumn> prunable = ImmutableMap.builder();
        for (int index = 0; index < fields.size(); index++) {
            int level = index;
            schema.column(fields.get(level))
                    .filter(column -> TYPES_WITH_ONE_SPELLING.contains(column.type()) && isPlain(level, column))
                    .ifPresent(column -> prunable.put(level, column));
        }
        this.prunableColumns = prunable.buildOrThrow();
    }

    public List<String> fields()
    {
        return fields;
    }

    /**
     * Whether the path is, or is made from, this column.
     */
    public boolean isPartitionColumn(ScanColumn column)
    {
        return column.dottedPath().equals(MetaColumns.PARTITION_PATH) || fields.stream().anyMatch(column.dottedPath()::equalsIgnoreCase);
    }

    /**
     * The values that rows of this partition can hold. It may allow more than they do hold, and never fewer.
     */
    public TupleDomain<ScanColumn> possibleValues(String partition)
    {
        Map<ScanColumn, Domain> domains = new HashMap<>();
        if (properties.storesRecordKeys()) {
            domains.put(MetaColumns.text(MetaColumns.PARTITION_PATH), Domain.singleValue(VARCHAR, utf8Slice(partition)));
        }
        levels(partition).ifPresent(levels -> prunableColumns.forEach((level, column) -> domains.put(column, possibleValues(column, fields.get(level), levels.get(level)))));
        return TupleDomain.withColumnDomains(domains);
    }

    public boolean mayMatch(String partition, TupleDomain<ScanColumn> predicate)
    {
        return predicate.isAll() || predicate.overlaps(possibleValues(partition));
    }

    /**
     * Whether a folder can be or hold a matching partition.
     */
    public boolean mayMatchBelow(String topFolder, TupleDomain<ScanColumn> predicate)
    {
        ScanColumn column = prunableColumns.get(0);
        if (column == null || predicate.isAll() || hasSlashDates()) {
            return true;
        }
        Domain possible = possibleValues(column, fields.getFirst(), topFolder);
        if (column.type() == Scalar.STRING) {
            // A slash in the value starts another level
            for (String spelling : spellings(fields.getFirst(), topFolder)) {
                Range deeper = Range.range(VARCHAR, utf8Slice(spelling + '/'), true, utf8Slice(spelling + (char) ('/' + 1)), false);
                possible = possible.union(Domain.create(ValueSet.ofRanges(deeper), false));
            }
        }
        return predicate.overlaps(TupleDomain.withColumnDomains(ImmutableMap.of(column, possible)));
    }

    /**
     * The value of a partition column that files do not store, as a block of one position.
     */
    public Block value(String table, String partition, Field column)
    {
        int level = Iterables.indexOf(fields, column.name()::equalsIgnoreCase);
        try {
            String text = levels(partition).orElseThrow(() -> new IllegalArgumentException("levels do not match fields")).get(level);
            String prefix = fields.get(level) + "=";
            if (properties.flag("hoodie.datasource.write.hive_style_partitioning") && text.startsWith(prefix)) {
                text = text.substring(prefix.length());
            }
            if (text.equals(DEFAULT_PARTITION)) {
                return trinoType(column.type()).createNullBlock();
            }
            return parse(column.type(), properties.flag("hoodie.datasource.write.partitionpath.urlencode") ? unescape(text) : text);
        }
        catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
            throw new TrinoException(HUDI_UNSUPPORTED_TABLE, "Table %s does not store column %s, and the path of partition '%s' does not give its %s value. Leave the column out"
                    .formatted(table, column.name(), partition, column.type()), e);
        }
    }

    private Optional<List<String>> levels(String partition)
    {
        if (fields.size() == 1 && !partition.isEmpty()) {
            return Optional.of(ImmutableList.of(hasSlashDates() ? partition.replace('/', '-') : partition));
        }
        return Optional.of(Splitter.on('/').splitToList(partition)).filter(levels -> !partition.isEmpty() && levels.size() == fields.size());
    }

    private boolean isPlain(int level, ScanColumn column)
    {
        if (hasSlashDates() && column.type() != Scalar.DATE) {
            return false;
        }
        List<String> entries = properties.list("hoodie.table.partition.fields");
        return switch (properties.keyGenerator()) {
            case SIMPLE, COMPLEX -> true;
            case CUSTOM -> entries.get(level).toUpperCase(ENGLISH).endsWith(":SIMPLE");
            case NON_PARTITIONED, TIMESTAMP, UNKNOWN -> false;
        };
    }

    private boolean hasSlashDates()
    {
        return properties.flag("hoodie.datasource.write.slash.separated.date.partitioning");
    }

    private static Domain possibleValues(ScanColumn column, String field, String level)
    {
        Type type = trinoType(column.type());
        List<Domain> possible = new ArrayList<>();
        for (String spelling : spellings(field, level)) {
            if (spelling.equals(DEFAULT_PARTITION) || spelling.equals(OLD_DEFAULT_PARTITION)) {
                possible.add(Domain.onlyNull(type));
                single(column.type(), "").ifPresent(possible::add);
            }
            single(column.type(), spelling).ifPresent(possible::add);
        }
        return possible.isEmpty() ? Domain.all(type) : Domain.union(possible);
    }

    /**
     * Every way to read one level. A writer's options can differ from the stored ones, so those are not relied on.
     */
    private static Set<String> spellings(String field, String level)
    {
        boolean hiveStyle = level.regionMatches(true, 0, field + "=", 0, field.length() + 1);
        String value = hiveStyle ? level.substring(field.length() + 1) : level;
        return ImmutableSet.of(level, unescape(level), value, unescape(value));
    }

    private static Optional<Domain> single(HudiType type, String text)
    {
        try {
            return Optional.of(Domain.singleValue(trinoType(type), readNativeValue(trinoType(type), parse(type, text), 0)));
        }
        catch (IllegalArgumentException | ArithmeticException | DateTimeException _) {
            return Optional.empty();
        }
    }

    private static Block parse(HudiType type, String text)
    {
        BlockBuilder value = trinoType(type).createBlockBuilder(null, 1);
        ScalarConversions.parse(type, text, value);
        return value.build();
    }

    private static String unescape(String text)
    {
        return ESCAPE.matcher(text).replaceAll(escape -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16))));
    }
}
