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

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import io.airlift.slice.Slice;
import io.airlift.slice.Slices;
import io.hudimor.reader.read.TableLayout;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.table.TableProperties;
import io.trino.filesystem.Location;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Properties;
import java.util.Set;

import static io.hudimor.reader.error.FileErrors.undecodable;

/**
 * What a table's writer says of its bucket index. Hudi stores none of it with the table, so it comes from a catalog or from the user.
 *
 * @param hashFields are fields of the record key
 */
public record BucketSettings(OptionalInt count, List<String> hashFields)
{
    public static final String INDEX_TYPE = "hoodie.index.type";
    public static final String COUNT = "hoodie.bucket.index.num.buckets";
    public static final String HASH_FIELDS = "hoodie.bucket.index.hash.field";

    private static final String FLINK_INDEX_TYPE = "index.type";
    private static final String ENGINE = "hoodie.index.bucket.engine";
    private static final Set<String> KEYS = ImmutableSet.of(INDEX_TYPE, FLINK_INDEX_TYPE, ENGINE, COUNT, HASH_FIELDS);
    private static final String FLINK_OPTIONS = ".hoodie/.aux/table_option.properties";
    private static final int MAX_FILE_BYTES = 16 << 20;

    /**
     * Returns the entries that bear on buckets. Any other could be a secret.
     */
    public static Map<String, String> among(Map<String, String> properties)
    {
        return ImmutableMap.copyOf(Maps.filterKeys(properties, KEYS::contains));
    }

    /**
     * Takes the first source that names a bucket index: the catalog, {@code hoodie.properties}, and then the options of Flink's own catalog.
     */
    static Optional<BucketSettings> find(Storage storage, TableLayout table, Map<String, String> catalogProperties)
    {
        List<String> keyFields = table.properties().recordKeyFields();
        return parse(new TableProperties(catalogProperties), keyFields)
                .or(() -> parse(table.properties(), keyFields))
                .or(() -> parse(flinkOptions(storage, table.location()), keyFields));
    }

    private static Optional<BucketSettings> parse(TableProperties properties, List<String> keyFields)
    {
        if (properties.get(INDEX_TYPE).or(() -> properties.get(FLINK_INDEX_TYPE)).filter(type -> type.strip().equalsIgnoreCase("BUCKET")).isEmpty()) {
            return Optional.empty();
        }
        List<String> stated = properties.list(HASH_FIELDS);
        // Under consistent hashing the number is only the one that a partition starts with.
        boolean isFixed = properties.get(ENGINE).orElse("SIMPLE").strip().equalsIgnoreCase("SIMPLE");
        int count = properties.get(COUNT).map(String::strip).map(Ints::tryParse).orElse(0);
        return Optional.of(new BucketSettings(isFixed && count > 0 ? OptionalInt.of(count) : OptionalInt.empty(), stated.isEmpty() ? keyFields : stated));
    }

    private static TableProperties flinkOptions(Storage storage, Location table)
    {
        Properties options = new Properties();
        Optional<Slice> content = storage.readIfExists(table.appendPath(FLINK_OPTIONS), MAX_FILE_BYTES);
        try {
            options.load(content.orElse(Slices.EMPTY_SLICE).getInput());
        }
        catch (IOException | IllegalArgumentException e) {
            throw undecodable(table.appendPath(FLINK_OPTIONS).toString(), e);
        }
        return new TableProperties(among(Maps.fromProperties(options)));
    }
}
