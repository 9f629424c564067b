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
import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import io.trino.spi.TrinoException;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_UNSUPPORTED_TABLE;
import static java.util.Locale.ENGLISH;

/**
 * The part of {@code hoodie.properties} that a reader needs.
 */
public record TableProperties(Map<String, String> values)
{
    public static final String HIVE_STYLE = "hoodie.datasource.write.hive_style_partitioning";

    // Only releases that store a table version write these keys.
    private static final List<String> VERSIONED_KEYS = ImmutableList.of("hoodie.table.checksum", "hoodie.table.initial.version", "hoodie.timeline.path");
    private static final Splitter LIST = Splitter.on(',').trimResults().omitEmptyStrings();

    public TableProperties
    {
        values = ImmutableMap.copyOf(values);
    }

    /**
     * Returns the value of a property. An empty value counts as absent.
     */
    public Optional<String> get(String key)
    {
        return Optional.ofNullable(values.get(key)).filter(value -> !value.isEmpty());
    }

    public List<String> list(String key)
    {
        return LIST.splitToList(values.getOrDefault(key, ""));
    }

    public boolean flag(String key)
    {
        return Boolean.parseBoolean(values.get(key));
    }

    public TableProperties without(String key)
    {
        return new TableProperties(Maps.filterKeys(values, name -> !name.equals(key)));
    }

    public TableVersion tableVersion()
    {
        return versionIn("hoodie.table.version");
    }

    public int version()
    {
        return tableVersion().number();
    }

    /**
     * Returns whether a log is named after the commit that wrote it, and not after its slice.
     */
    public boolean namesLogsByCommit()
    {
        return tableVersion().namesLogsByCommit();
    }

    /**
     * Returns whether the table is of version 8 or later, but may hold files and instants from an earlier version.
     */
    public boolean mayBeUpgraded()
    {
        return namesLogsByCommit() && !initialVersion().namesLogsByCommit();
    }

    /**
     * Returns the version that the table was created with, which is 0 if it is not recorded.
     */
    public TableVersion initialVersion()
    {
        return versionIn("hoodie.table.initial.version");
    }

    public boolean hasTimelineFolder()
    {
        return get("hoodie.timeline.layout.version").map("2"::equals).orElseGet(tableVersion()::hasTimelineFolderByDefault);
    }

    public boolean isMergeOnRead()
    {
        return type().equals("MERGE_ON_READ");
    }

    /**
     * Returns whether the table shows the meta columns.
     */
    public boolean hasMetaColumns()
    {
        Optional<String> mode = get("hoodie.meta.fields.mode");
        if (mode.isPresent()) {
            return !mode.get().equalsIgnoreCase("NONE");
        }
        return Boolean.parseBoolean(get("hoodie.populate.meta.fields").orElse("true"));
    }

    public boolean storesRecordKeys()
    {
        return get("hoodie.meta.fields.mode").map("ALL"::equalsIgnoreCase).orElseGet(this::hasMetaColumns);
    }

    public boolean isTimelineInUtc()
    {
        return get("hoodie.table.timeline.timezone").filter("UTC"::equalsIgnoreCase).isPresent();
    }

    public boolean storesCommitTimes()
    {
        return storesRecordKeys() || get("hoodie.meta.fields.mode").filter(mode -> mode.toUpperCase(ENGLISH).contains("COMMIT_TIME")).isPresent();
    }

    public List<String> recordKeyFields()
    {
        return list("hoodie.table.recordkey.fields");
    }

    public List<String> orderingFields()
    {
        List<String> fields = list("hoodie.table.ordering.fields");
        return fields.isEmpty() ? list("hoodie.table.precombine.field") : fields;
    }

    public List<String> partitionFields()
    {
        return list("hoodie.table.partition.fields").stream()
                .map(entry -> Splitter.on(':').trimResults().splitToList(entry).getFirst())
                .collect(toImmutableList());
    }

    public boolean dropsPartitionColumns()
    {
        return flag("hoodie.datasource.write.drop.partition.columns");
    }

    public KeyGenerator keyGenerator()
    {
        return recordedKeyGenerator().orElse(KeyGenerator.UNKNOWN);
    }

    Optional<KeyGenerator> recordedKeyGenerator()
    {
        return get("hoodie.table.keygenerator.class").or(() -> get("hoodie.table.keygenerator.type")).map(KeyGenerator::of);
    }

    /**
     * Returns whether the key has one field and may be spelled {@code field:value}.
     * The spelling depends on the release and on an option that is not stored, so one table can hold both forms.
     */
    public boolean mayNameOnlyKeyField()
    {
        return new RecordKeyFormat(this).onlyFieldPrefix().isPresent();
    }

    /**
     * Refuses a table whose files could be laid out in a way that we do not know.
     */
    public void checkReadable(String table)
    {
        Optional<String> version = get("hoodie.table.version");
        if (version.isPresent() && version.map(Ints::tryParse).filter(TableVersion.READABLE::contains).isEmpty()) {
            throw unsupported(table, "table version " + version.get(), "Versions %s can be read: have the writer keep to one of them".formatted(TableVersion.READABLE));
        }
        if (version.isEmpty() && (hasTimelineFolder() || VERSIONED_KEYS.stream().anyMatch(values::containsKey))) {
            throw unsupported(table, "no hoodie.table.version", "Its other properties are those of a release that stores one: put it back in hoodie.properties");
        }
        // Branches move the timeline to another folder.
        checkOneOf(table, "hoodie.table.branching.enabled", "false");
        checkOneOf(table, "hoodie.table.type", "COPY_ON_WRITE", "MERGE_ON_READ");
        checkOneOf(table, "hoodie.table.format", "native");
        checkOneOf(table, "hoodie.timeline.layout.version", "0", "1", "2");
        checkOneOf(table, "hoodie.table.storage.layout", "default", "lsm_tree");
        checkOneOf(table, "hoodie.populate.meta.fields", "true", "false");
        checkOneOf(table, "hoodie.datasource.write.drop.partition.columns", "true", "false");
    }

    private TableVersion versionIn(String key)
    {
        return new TableVersion(get(key).map(Ints::tryParse).orElse(0));
    }

    private String type()
    {
        return get("hoodie.table.type").orElse("COPY_ON_WRITE").toUpperCase(ENGLISH);
    }

    private void checkOneOf(String table, String key, String... known)
    {
        Optional<String> value = get(key);
        if (value.isPresent() && Stream.of(known).noneMatch(value.get()::equalsIgnoreCase)) {
            throw unsupported(table, key + "=" + value.get(), "Only %s can be read: correct the property, or read the table with Hudi".formatted(String.join(" or ", known)));
        }
    }

    private static TrinoException unsupported(String table, String found, String wayOut)
    {
        return new TrinoException(HUDI_UNSUPPORTED_TABLE, "Table %s has %s. %s".formatted(table, found, wayOut));
    }
}
