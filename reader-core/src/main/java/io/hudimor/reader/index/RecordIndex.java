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

import com.google.common.base.CharMatcher;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import io.hudimor.reader.index.Index.Group;
import io.hudimor.reader.schema.ScanColumn;
import io.trino.spi.Page;
import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;

import static io.airlift.slice.SizeOf.estimatedSizeOf;
import static io.trino.spi.type.BigintType.BIGINT;
import static io.trino.spi.type.IntegerType.INTEGER;
import static java.util.stream.Collectors.joining;

/**
 * Finds the file groups of record keys. Hudi can lose the entry of a live key, so one key without an entry voids the whole answer.
 */
final class RecordIndex
{
    static final String NAME = "record_index";

    private static final Pattern PARTITIONED_FILE_ID = Pattern.compile("record-index-([^-]+)-\\d+-\\d+");
    private static final CharMatcher ESCAPED = CharMatcher.inRange('\0', '\u001F').or(CharMatcher.anyOf("\u007F\"#%'*/:=?\\{[]^_-"));
    private static final EntryDecoder<FileGroupId> LOCATIONS = new LocationDecoder();

    private RecordIndex() {}

    static boolean isPartitioned(Index index)
    {
        return PARTITIONED_FILE_ID.matcher(index.groups().getFirst().fileId()).matches();
    }

    static Optional<Set<FileGroupId>> locate(Index global, RecordKeys keys)
    {
        return ifComplete(keys, global.lookUp(LOCATIONS, keys.texts()));
    }

    /**
     * Returns the file groups of the keys by partition, for those partitions in which every key has an entry.
     */
    static Map<String, Set<FileGroupId>> locate(Index partitioned, RecordKeys keys, Set<String> partitions)
    {
        ListMultimap<String, Group> groups = Multimaps.index(partitioned.groups(), group -> PARTITIONED_FILE_ID.matcher(group.fileId()).replaceFirst("$1"));
        Set<String> texts = keys.texts();
        SetMultimap<String, String> routed = HashMultimap.create();
        for (String partition : partitions) {
            List<Group> own = groups.get(escape(partition));
            if (!own.isEmpty()) {
                texts.forEach(key -> routed.put(Index.route(own, key).fileId(), key));
            }
        }
        Map<String, Map<String, FileGroupId>> found = partitioned.lookUp(LOCATIONS, routed);
        Map<String, Set<FileGroupId>> located = new HashMap<>();
        for (String partition : partitions) {
            Map<String, FileGroupId> entries = new HashMap<>();
            groups.get(escape(partition)).forEach(group -> entries.putAll(found.getOrDefault(group.fileId(), ImmutableMap.of())));
            ifComplete(keys, entries).ifPresent(holders -> located.put(partition, holders));
        }
        return located;
    }

    private static Optional<Set<FileGroupId>> ifComplete(RecordKeys keys, Map<String, FileGroupId> entries)
    {
        boolean complete = keys.spellings().stream().allMatch(key -> key.stream().anyMatch(entries::containsKey));
        return complete ? Optional.of(ImmutableSet.copyOf(entries.values())) : Optional.empty();
    }

    private static String escape(String partition)
    {
        return FilesIndex.keyOf(partition).chars()
                .mapToObj(letter -> ESCAPED.matches((char) letter) ? "%%%02X".formatted(letter) : String.valueOf((char) letter))
                .collect(joining());
    }

    private static final class LocationDecoder
            implements EntryDecoder<FileGroupId>
    {
        private static final List<ScanColumn> COLUMNS =
                MetadataRecords.columns("recordIndexMetadata", "partitionName", "fileIdEncoding", "fileId", "fileIdHighBits", "fileIdLowBits", "fileIndex");
        private static final int UUID_ENCODING = 0;
        private static final int NO_FILE_INDEX = -1;

        @Override
        public List<ScanColumn> columns()
        {
            return COLUMNS;
        }

        @Override
        public @Nullable FileGroupId fold(@Nullable FileGroupId older, Page page, int position)
        {
            if (page.getBlock(0).isNull(position)) {
                return null;
            }
            String partition = MetadataRecords.text(page.getBlock(0), position);
            if (!page.getBlock(1).isNull(position) && INTEGER.getInt(page.getBlock(1), position) != UUID_ENCODING) {
                return new FileGroupId(partition, MetadataRecords.text(page.getBlock(2), position));
            }
            UUID uuid = new UUID(BIGINT.getLong(page.getBlock(3), position), BIGINT.getLong(page.getBlock(4), position));
            int fileIndex = INTEGER.getInt(page.getBlock(5), position);
            return new FileGroupId(partition, fileIndex == NO_FILE_INDEX ? uuid.toString() : uuid + "-" + fileIndex);
        }

        @Override
        public long retainedBytes(FileGroupId group)
        {
            return estimatedSizeOf(group.partition()) + estimatedSizeOf(group.fileId());
        }
    }
}
