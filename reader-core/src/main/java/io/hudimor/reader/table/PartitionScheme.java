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
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.hudimor.reader.schema.Field;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.MetaColumns;
import io.hudimor.reader.schema.PageMapping;
import io.hudimor.reader.schema.ScanColumn;
import io.trino.spi.TrinoException;
import io.trino.spi.block.Block;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.TupleDomain;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_UNSUPPORTED_TABLE;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.util.Locale.ENGLISH;

/**
 * What a partition's path says about the values in it. Folders either spell a column's values, or are only derived from them, as by a timestamp key generator.
 */
public final class PartitionScheme
{
    private static final ScanColumn PATH_COLUMN = MetaColumns.text(MetaColumns.PARTITION_PATH);
    private static final Splitter LEVELS = Splitter.on('/').omitEmptyStrings();

    private final List<String> fields;
    private final FolderSpellings spellings;
    private final boolean storesPath;
    // The keys are the fields' places among the partition fields.
    private final Map<Integer, ScanColumn> spelledColumns;

    public PartitionScheme(TableProperties properties, HudiType.Struct schema)
    {
        this.fields = properties.partitionFields();
        this.spellings = new FolderSpellings(properties);
        this.storesPath = properties.storesRecordKeys();
        ImmutableMap.Builder<Integer, ScanColumn> spelled = ImmutableMap.builder();
        for (int index = 0; index < fields.size(); index++) {
            Optional<Field> field = schema.field(fields.get(index));
            if (field.isPresent() && FolderSpellings.TYPES.contains(field.get().type()) && isWrittenAsItIs(properties, index)) {
                spelled.put(index, new ScanColumn(field.get().name(), field.get().type()));
            }
        }
        this.spelledColumns = spelled.buildOrThrow();
    }

    public List<String> fields()
    {
        return fields;
    }

    /**
     * Returns whether the path is, or is made from, this column.
     */
    public boolean isPartitionColumn(ScanColumn column)
    {
        return column.dottedPath().equals(MetaColumns.PARTITION_PATH) || fields.stream().anyMatch(column.dottedPath()::equalsIgnoreCase);
    }

    /**
     * Returns whether a row can show its folder's value in this column. Statistics and indexes, which describe stored values, then cannot prune by it.
     */
    public boolean isSpelledByFolders(ScanColumn column)
    {
        return (storesPath && column.equals(PATH_COLUMN)) || spelledColumns.containsValue(column);
    }

    /**
     * Returns the values that rows of this partition can show. It may allow more than they do show, and never fewer.
     */
    public TupleDomain<ScanColumn> possibleValues(String partition)
    {
        return possibleValues(partition, _ -> true);
    }

    /**
     * Returns the same for some columns only, which costs less.
     */
    public TupleDomain<ScanColumn> possibleValues(String partition, Predicate<ScanColumn> wanted)
    {
        return TupleDomain.withColumnDomains(ImmutableMap.copyOf(Maps.transformValues(folderValues(partition, wanted), FolderValue::shownValues)));
    }

    public boolean mayMatch(String partition, TupleDomain<ScanColumn> predicate)
    {
        return PartitionFilter.of(this, predicate).test(partition);
    }

    /**
     * Returns whether a folder can be or hold a matching partition.
     */
    public boolean mayMatchBelow(String topFolder, TupleDomain<ScanColumn> predicate)
    {
        return PartitionFilter.of(this, predicate).mayMatchBelow(topFolder);
    }

    /**
     * Turns pages of stored values into those that the rows of a partition show.
     */
    public PageMapping toShownValues(String partition, List<ScanColumn> columns)
    {
        Map<ScanColumn, FolderValue> values = folderValues(partition, columns::contains);
        ImmutableList.Builder<PageMapping.Output> outputs = ImmutableList.builder();
        for (int channel = 0; channel < columns.size(); channel++) {
            FolderValue value = values.get(columns.get(channel));
            outputs.add(value == null ? new PageMapping.Derived(channel) : value.show(channel));
        }
        return new PageMapping(outputs.build());
    }

    /**
     * Returns the value of a partition column that files do not store, as a block of one position.
     */
    public Block value(String table, String partition, Field column)
    {
        int index = Iterables.indexOf(fields, column.name()::equalsIgnoreCase);
        List<String> names = namesOfFields(LEVELS.splitToList(partition));
        Optional<Block> value = names.size() == fields.size() ? spellings.value(fields.get(index), column.type(), names.get(index)) : Optional.empty();
        return value.orElseThrow(() -> new TrinoException(
                HUDI_UNSUPPORTED_TABLE,
                "Table %s does not store column %s, and the path of partition '%s' does not give its %s value. Leave the column out".formatted(table, column.name(), partition, column.type())));
    }

    /**
     * Covers {@link #possibleValues} of the folder and of every partition below it.
     */
    TupleDomain<ScanColumn> possibleValuesBelow(String folder)
    {
        List<String> names = leadingNames(LEVELS.splitToList(folder));
        Map<ScanColumn, Domain> domains = new HashMap<>();
        if (storesPath && !folder.isEmpty()) {
            domains.put(PATH_COLUMN, FolderSpellings.pathsFrom(folder));
        }
        for (int index = 0; index < names.size(); index++) {
            ScanColumn column = spelledColumns.get(index);
            if (column != null && column.type() == Scalar.STRING) {
                domains.put(column, spellings.textsFrom(fields.get(index), names.get(index)));
            }
            else if (column != null) {
                spellings.read(fields.get(index), column.type(), names.get(index)).ifPresent(value -> domains.put(column, value.shownValues()));
            }
        }
        return TupleDomain.withColumnDomains(domains);
    }

    /**
     * Returns how many levels of a path there are, at least, up to the end of a column's part of it.
     */
    int levelsUpTo(ScanColumn column)
    {
        return column.equals(PATH_COLUMN) ? fields.size() : 1 + indexOf(column);
    }

    /**
     * Returns the levels of a partition's path that belong to a partition column, or nothing if the path does not say which they are.
     */
    List<String> levelsOf(ScanColumn column, String partition)
    {
        List<String> names = namesOfFields(LEVELS.splitToList(partition));
        return names.isEmpty() ? ImmutableList.of() : LEVELS.splitToList(names.get(indexOf(column)));
    }

    /**
     * Returns the levels of any folder's path from the first of a partition column on, or nothing if that is not certain.
     */
    List<String> levelsFrom(ScanColumn column, String folder)
    {
        List<String> levels = LEVELS.splitToList(folder);
        List<Integer> starts = firstLevels(levels);
        return indexOf(column) < starts.size() ? levels.subList(starts.get(indexOf(column)), levels.size()) : ImmutableList.of();
    }

    private int indexOf(ScanColumn column)
    {
        return Iterables.indexOf(fields, column.dottedPath()::equalsIgnoreCase);
    }

    private Map<ScanColumn, FolderValue> folderValues(String partition, Predicate<ScanColumn> wanted)
    {
        Map<ScanColumn, FolderValue> values = new HashMap<>();
        if (storesPath && wanted.test(PATH_COLUMN)) {
            values.put(PATH_COLUMN, FolderSpellings.ofPath(partition));
        }
        List<String> levels = LEVELS.splitToList(partition);
        List<String> names = namesOfFields(levels);
        List<String> leading = leadingNames(levels);
        Maps.filterValues(spelledColumns, wanted::test).forEach((index, column) -> {
            String field = fields.get(index);
            Optional<FolderValue> value = index < names.size() ? spellings.read(field, column.type(), names.get(index)) : Optional.empty();
            if (value.isEmpty() && index < leading.size()) {
                value = readLeadingName(field, column.type(), leading.get(index));
            }
            value.ifPresent(found -> values.put(column, found));
        });
        return values;
    }

    /**
     * Reads a field of a path with too many or too few levels, in which only the first level of the field is certain.
     */
    private Optional<FolderValue> readLeadingName(String field, HudiType type, String name)
    {
        if (type != Scalar.STRING) {
            return spellings.read(field, type, name);
        }
        return spellings.value(field, type, name).map(value -> new FolderValue(VARCHAR, value, spellings.textsFrom(field, name)));
    }

    /**
     * Returns the part of a path that belongs to each field. The result is empty if the path does not say where each ends.
     */
    private List<String> namesOfFields(List<String> levels)
    {
        List<Integer> starts = firstLevels(levels);
        if (starts.size() < fields.size() || fields.isEmpty()) {
            return levels.size() == fields.size() ? levels : ImmutableList.of();
        }
        return IntStream.range(0, starts.size())
                .mapToObj(index -> String.join("/", levels.subList(starts.get(index), index + 1 < starts.size() ? starts.get(index + 1) : levels.size())))
                .collect(toImmutableList());
    }

    private List<String> leadingNames(List<String> levels)
    {
        return Lists.transform(firstLevels(levels), levels::get);
    }

    /**
     * Returns the level at which each of the first fields starts, as far as no further level could change that.
     * A field's start is certain if it is named in Hive style, or if the field before it cannot hold a slash.
     */
    private List<Integer> firstLevels(List<String> levels)
    {
        List<Integer> starts = new ArrayList<>();
        for (int level = 0; level < levels.size() && starts.size() < fields.size(); level++) {
            int field = starts.size();
            if (field == 0 || takesOneLevel(field - 1, levels.get(starts.getLast())) || (isNamed(field - 1, levels.get(starts.getLast())) && isNamed(field, levels.get(level)))) {
                starts.add(level);
            }
        }
        return starts;
    }

    private boolean takesOneLevel(int field, String name)
    {
        ScanColumn column = spelledColumns.get(field);
        return column != null && column.type() != Scalar.STRING && spellings.value(fields.get(field), column.type(), name).isPresent();
    }

    private boolean isNamed(int field, String level)
    {
        return FolderSpellings.namesField(level, fields.get(field));
    }

    private static boolean isWrittenAsItIs(TableProperties properties, int field)
    {
        // From table version 8 on, an entry can name the generator of its own field.
        String entry = properties.list("hoodie.table.partition.fields").get(field).toUpperCase(ENGLISH);
        return switch (properties.keyGenerator()) {
            case SIMPLE, COMPLEX -> !entry.endsWith(":TIMESTAMP");
            case CUSTOM -> entry.endsWith(":SIMPLE");
            case NON_PARTITIONED, TIMESTAMP, UNKNOWN -> false;
        };
    }
}
