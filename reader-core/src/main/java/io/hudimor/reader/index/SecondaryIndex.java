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
package io.hudimor.reader.index;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ImmutableSortedSet;
import io.hudimor.reader.hfile.HFileReader;
import io.hudimor.reader.index.Index.Group;
import io.hudimor.reader.schema.ScanColumn;
import io.trino.spi.Page;
import io.trino.spi.predicate.ValueSet;
import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.slice.Slices.utf8Slice;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * Finds the record keys of the rows that hold some values. An entry's key is a value, a {@code $} and a record key.
 */
final class SecondaryIndex
{
    static final String PREFIX = "secondary_index_";

    private static final int MAX_KEYS = 10_000;
    private static final Pattern SPECIAL = Pattern.compile("[\\\\$]");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(.)", Pattern.DOTALL);
    private static final EntryDecoder<Boolean> ENTRIES = new PresenceDecoder();

    private SecondaryIndex() {}

    /**
     * Returns the keys of the rows that hold the values, or empty if they are too many to look up.
     * The result is also empty if a value has no entry, since Hudi can lose entries.
     */
    static Optional<RecordKeys> keysOf(Index index, IndexDefinition definition, Set<String> values)
    {
        // Releases of Hudi differ in how they escape a NUL character.
        if (values.stream().anyMatch(value -> value.indexOf('\0') >= 0)) {
            return Optional.empty();
        }
        List<String> prefixes = values.stream().map(value -> SPECIAL.matcher(value).replaceAll("\\\\$0") + "$").collect(toImmutableList());
        boolean routesByValue = definition.version().equals("V2");
        Function<Group, ValueSet> ranges = group -> ValueSet.copyOfRanges(VARCHAR, prefixes.stream()
                .filter(prefix -> !routesByValue || Index.route(index.groups(), prefix).fileId().equals(group.fileId()))
                .map(prefix -> HFileReader.prefixRange(utf8Slice(prefix)))
                .collect(toImmutableList()));
        Optional<Map<String, Boolean>> entries = index.scan(ENTRIES, ranges, MAX_KEYS);
        if (entries.isEmpty() || entries.get().size() > MAX_KEYS) {
            return Optional.empty();
        }
        return recordKeys(ImmutableSortedSet.copyOf(entries.get().keySet()), prefixes);
    }

    private static Optional<RecordKeys> recordKeys(NavigableSet<String> entries, List<String> prefixes)
    {
        List<Set<String>> keys = new ArrayList<>();
        for (String prefix : prefixes) {
            int before = keys.size();
            entries.tailSet(prefix).stream()
                    .takeWhile(entry -> entry.startsWith(prefix))
                    .forEach(entry -> keys.add(ImmutableSet.of(ESCAPE.matcher(entry.substring(prefix.length())).replaceAll("$1"))));
            if (keys.size() == before) {
                return Optional.empty();
            }
        }
        return Optional.of(new RecordKeys(keys));
    }

    private static final class PresenceDecoder
            implements EntryDecoder<Boolean>
    {
        private static final List<ScanColumn> COLUMNS = MetadataRecords.columns("SecondaryIndexMetadata", "isDeleted");

        @Override
        public List<ScanColumn> columns()
        {
            return COLUMNS;
        }

        @Override
        public @Nullable Boolean fold(@Nullable Boolean older, Page page, int position)
        {
            return MetadataRecords.isTrue(page.getBlock(0), position) ? null : true;
        }

        @Override
        public long retainedBytes(Boolean entry)
        {
            return 0;
        }
    }
}
