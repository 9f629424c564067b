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

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import io.hudimor.reader.schema.HudiType;
import io.hudimor.reader.schema.HudiType.Scalar;
import io.hudimor.reader.schema.ScalarConversions;
import io.trino.spi.block.Block;
import io.trino.spi.block.BlockBuilder;
import io.trino.spi.predicate.Domain;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;
import io.trino.spi.type.Type;

import java.net.URLDecoder;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static io.airlift.slice.Slices.utf8Slice;
import static io.hudimor.reader.schema.TrinoTypes.trinoType;
import static io.trino.spi.type.TypeUtils.readNativeValue;
import static io.trino.spi.type.TypeUtils.writeNativeValue;
import static io.trino.spi.type.VarcharType.VARCHAR;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * The values that a writer files under one folder name. A writer's options can differ from the stored ones, so every known style counts as a spelling.
 * The stored options only choose which reading is the folder's own value.
 */
final class FolderSpellings
{
    static final Set<HudiType> TYPES = ImmutableSet.of(Scalar.STRING, Scalar.INT, Scalar.LONG, Scalar.DATE, Scalar.BOOLEAN);

    static final String DEFAULT_PARTITION = "__HIVE_DEFAULT_PARTITION__";

    private static final CharMatcher IN_DATES = CharMatcher.inRange('0', '9').or(CharMatcher.anyOf("/-"));
    private static final List<String> TRAILING_SLASHES = ImmutableList.of("", "/", "//");
    private static final String OLD_DEFAULT_PARTITION = "default";
    private static final Pattern ESCAPE = Pattern.compile("%([0-7][0-9A-Fa-f])");
    private static final Pattern DATE = Pattern.compile("(\\d{4})([-/]?)(\\d{2})\\2(\\d{2})");
    // The timestamp generator files a null under the epoch's first day or millisecond, in the writer's zone.
    private static final Set<String> NULL_DATES = ImmutableSet.of("1969-12-31", "1970-01-01", "1970-01-02");

    private final boolean hiveStyle;
    private final boolean urlEncoded;
    private final boolean slashDates;

    FolderSpellings(TableProperties properties)
    {
        hiveStyle = properties.flag(TableProperties.HIVE_STYLE);
        urlEncoded = properties.flag("hoodie.datasource.write.partitionpath.urlencode");
        slashDates = properties.flag("hoodie.datasource.write.slash.separated.date.partitioning");
    }

    static boolean namesField(String level, String field)
    {
        return level.regionMatches(true, 0, field + "=", 0, field.length() + 1);
    }

    /**
     * Returns the folder's own value as a block of one position, or empty if the name is no value of the type.
     *
     * @param name the levels of a partition's path that belong to the field
     */
    Optional<Block> value(String field, HudiType type, String name)
    {
        String text = withoutField(field, name);
        if (text.equals(DEFAULT_PARTITION)) {
            return Optional.of(trinoType(type).createNullBlock());
        }
        String value = urlEncoded ? unescape(text) : text;
        return parse(type, slashDates ? value.replace('/', '-') : value)
                .or(() -> text.equals(OLD_DEFAULT_PARTITION) ? Optional.of(trinoType(type).createNullBlock()) : Optional.empty());
    }

    /**
     * Returns what the folder's rows show, or empty if the name does not say which values they have.
     */
    Optional<FolderValue> read(String field, HudiType type, String name)
    {
        String text = withoutField(field, name);
        // Under slash dates, any slash of another text can stand for a dash or for itself.
        if (slashDates && type != Scalar.DATE && !DATE.matcher(text).matches()) {
            return Optional.empty();
        }
        return value(field, type, name).map(value -> new FolderValue(trinoType(type), value, spellings(field, type, name)));
    }

    /**
     * Returns what a text field can hold in this folder and in all below it, as a slash in a value starts another level.
     */
    Domain textsFrom(String field, String name)
    {
        if (slashDates) {
            return Domain.all(VARCHAR);
        }
        List<Range> deeper = new ArrayList<>();
        for (String text : readings(field, name)) {
            leadingSlashes(text, name).forEach(start -> deeper.add(startingWith(start + text + '/')));
            deeper.add(startingWith(text.replace('/', '-') + '-'));
        }
        return spellings(field, Scalar.STRING, name).union(Domain.create(ValueSet.copyOfRanges(VARCHAR, deeper), false));
    }

    /**
     * Returns the value of {@code _hoodie_partition_path}, which keeps the slashes that a file system drops.
     */
    static FolderValue ofPath(String partition)
    {
        Domain spellings = Domain.create(ValueSet.copyOfRanges(VARCHAR, withDroppedSlashes(partition, partition)), false);
        return new FolderValue(VARCHAR, writeNativeValue(VARCHAR, utf8Slice(partition)), spellings);
    }

    /**
     * Returns what {@code _hoodie_partition_path} can hold in a folder and in all below it.
     */
    static Domain pathsFrom(String folder)
    {
        List<Range> ranges = withAnySlashes(folder, folder);
        leadingSlashes(folder, folder).forEach(start -> ranges.add(startingWith(start + folder + '/')));
        return Domain.create(ValueSet.copyOfRanges(VARCHAR, ranges), false);
    }

    private Domain spellings(String field, HudiType type, String name)
    {
        Type trinoType = trinoType(type);
        List<Range> ranges = new ArrayList<>();
        boolean spellsNull = false;
        for (String text : readings(field, name)) {
            boolean isDefault = text.equals(DEFAULT_PARTITION) || text.equals(OLD_DEFAULT_PARTITION);
            spellsNull |= isDefault || (type == Scalar.DATE && NULL_DATES.contains(withDashes(text)));
            if (type != Scalar.STRING) {
                parse(type, text).ifPresent(value -> ranges.add(Range.equal(trinoType, readNativeValue(trinoType, value, 0))));
                continue;
            }
            ranges.addAll(withDroppedSlashes(text, name));
            ranges.add(Range.equal(VARCHAR, utf8Slice(isDefault ? "" : text.replace('/', '-'))));
        }
        return Domain.create(ValueSet.copyOfRanges(trinoType, ranges), spellsNull);
    }

    private Set<String> readings(String field, String name)
    {
        String text = withoutField(field, name);
        ImmutableSet.Builder<String> readings = ImmutableSet.<String>builder().add(text, unescape(text), decodeForm(text));
        // Without Hive style, a value can itself start with the field's name.
        return (hiveStyle ? readings : readings.add(name, unescape(name))).build();
    }

    /**
     * Returns the text, and those that differ from it by slashes which a file system drops from a path.
     */
    private static List<Range> withDroppedSlashes(String text, String name)
    {
        if (text.indexOf('/') >= 0 && !IN_DATES.matchesAllOf(text)) {
            return withAnySlashes(text, name);
        }
        // A number, or a date with dashes, has only one spelling, or no filter such as day <> '2024-01-05' would prune.
        if (text.indexOf('/') < 0 && !text.isEmpty() && IN_DATES.matchesAllOf(text)) {
            return ImmutableList.of(Range.equal(VARCHAR, utf8Slice(text)));
        }
        // A word, or a date with slashes, has few spellings, so that an expression can be tried on each of them.
        List<Range> ranges = new ArrayList<>();
        for (String start : leadingSlashes(text, name)) {
            TRAILING_SLASHES.forEach(end -> ranges.add(Range.equal(VARCHAR, utf8Slice(start + text + end))));
        }
        return ranges;
    }

    private static List<Range> withAnySlashes(String text, String name)
    {
        List<Range> ranges = new ArrayList<>();
        for (String start : leadingSlashes(text, name)) {
            String folder = start + text + '/';
            ranges.add(Range.equal(VARCHAR, utf8Slice(start + text)));
            ranges.add(Range.equal(VARCHAR, utf8Slice(folder)));
            for (int slash = folder.indexOf('/', start.length()); slash >= 0; slash = folder.indexOf('/', slash + 1)) {
                ranges.add(startingWith(folder.substring(0, slash) + "//"));
            }
        }
        return ranges;
    }

    /**
     * A slash sorts before all digits. If it could lead a date or a number, no upper bound would ever prune their folders.
     */
    private static List<String> leadingSlashes(String text, String name)
    {
        boolean mayLead = text.equals(name) && !text.isEmpty() && !Character.isDigit(text.charAt(0));
        return mayLead ? ImmutableList.of("", "/") : ImmutableList.of("");
    }

    /**
     * @param prefix ends in an ASCII character
     */
    static Range startingWith(String prefix)
    {
        String after = prefix.substring(0, prefix.length() - 1) + (char) (prefix.charAt(prefix.length() - 1) + 1);
        return Range.range(VARCHAR, utf8Slice(prefix), true, utf8Slice(after), false);
    }

    static String withoutField(String field, String name)
    {
        return namesField(name, field) ? name.substring(field.length() + 1) : name;
    }

    private static String withDashes(String date)
    {
        Matcher parts = DATE.matcher(date);
        return parts.matches() ? parts.replaceFirst("$1-$3-$4") : date;
    }

    private static Optional<Block> parse(HudiType type, String text)
    {
        try {
            BlockBuilder value = trinoType(type).createBlockBuilder(null, 1);
            ScalarConversions.parse(type, type == Scalar.DATE ? withDashes(text) : text, value);
            return Optional.of(value.build());
        }
        catch (IllegalArgumentException | ArithmeticException | DateTimeException _) {
            return Optional.empty();
        }
    }

    /**
     * Early releases encoded a value as a web form does, with a plus for a space and escapes beyond ASCII. Upgrades keep those folders.
     */
    private static String decodeForm(String text)
    {
        try {
            return URLDecoder.decode(text, UTF_8);
        }
        catch (IllegalArgumentException _) {
            return text;
        }
    }

    static String unescape(String text)
    {
        return ESCAPE.matcher(text).replaceAll(escape -> Matcher.quoteReplacement(Character.toString(Integer.parseInt(escape.group(1), 16))));
    }
}
