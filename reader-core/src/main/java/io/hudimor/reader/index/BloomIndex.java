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

import com.google.common.collect.Lists;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.hudimor.reader.hfile.KeyBloomFilter;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.slice.FileSlice;
import io.trino.spi.Page;
import io.trino.spi.type.VarbinaryType;
import org.jspecify.annotations.Nullable;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * The bloom filters over the record keys of base files.
 */
final class BloomIndex
{
    static final String NAME = "bloom_filters";

    // A filter takes some 300 kB by default. For more files than this, it is cheaper that workers read the filters in the footers.
    private static final int MAX_FILES = 256;
    private static final int FILES_AT_ONCE = 32;
    private static final EntryDecoder<KeyBloomFilter> FILTERS = new FilterDecoder();

    private BloomIndex() {}

    /**
     * Returns the slices whose base file surely has none of the keys. Their logs may still have some.
     */
    static Set<FileGroupId> lacking(Index index, List<FileSlice> slices, RecordKeys keys)
    {
        Set<FileGroupId> lacking = new HashSet<>();
        if (slices.size() > MAX_FILES) {
            return lacking;
        }
        List<Slice> texts = keys.texts().stream().map(Slices::utf8Slice).collect(toImmutableList());
        for (List<FileSlice> some : Lists.partition(slices, FILES_AT_ONCE)) {
            Map<String, FileGroupId> groups = new HashMap<>();
            some.forEach(slice -> slice.base().ifPresent(base -> groups.put(HashedKeys.ofFile(slice.partition(), base.file()).getFirst(), FileGroupId.of(slice))));
            index.lookUp(FILTERS, groups.keySet()).forEach((key, filter) -> {
                if (texts.stream().noneMatch(filter::mightContain)) {
                    lacking.add(groups.get(key));
                }
            });
        }
        return lacking;
    }

    private static final class FilterDecoder
            implements EntryDecoder<KeyBloomFilter>
    {
        private static final List<ScanColumn> COLUMNS = MetadataRecords.columns("BloomFilterMetadata", "isDeleted", "bloomFilter");

        @Override
        public List<ScanColumn> columns()
        {
            return COLUMNS;
        }

        @Override
        public @Nullable KeyBloomFilter fold(@Nullable KeyBloomFilter older, Page page, int position)
        {
            if (MetadataRecords.isTrue(page.getBlock(0), position) || page.getBlock(1).isNull(position)) {
                return null;
            }
            // The recorded type is the writer's setting, and need not be the filter's. Both types are tried, as only one can fit the length.
            Slice text = VarbinaryType.VARBINARY.getSlice(page.getBlock(1), position);
            return KeyBloomFilter.parse(text, Optional.of("DYNAMIC_V0")).or(() -> KeyBloomFilter.parse(text, Optional.of("SIMPLE"))).orElse(null);
        }

        @Override
        public long retainedBytes(KeyBloomFilter filter)
        {
            return filter.retainedBytes();
        }
    }
}
