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
package io.hudimor.reader.read;

import com.google.common.base.Suppliers;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.hudimor.reader.custom.UserClasses;
import io.hudimor.reader.custom.UserMerge;
import io.hudimor.reader.merge.ChangeEncoder;
import io.hudimor.reader.merge.MergeRule;
import io.hudimor.reader.merge.MergeRules;
import io.hudimor.reader.schema.AvroSchemas;
import io.hudimor.reader.schema.FieldNaming;
import io.hudimor.reader.schema.HudiType.Struct;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.schema.SchemaHistory;
import io.hudimor.reader.table.PartitionScheme;
import io.hudimor.reader.table.TableDescriptor;
import io.hudimor.reader.table.TableProperties;
import io.trino.cache.SafeCaches;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import java.util.List;
import java.util.function.Supplier;

import static io.hudimor.reader.error.HudiErrorCode.HUDI_INCOMPATIBLE_SCHEMA;
import static io.hudimor.reader.schema.TrinoTypes.opaquePart;

/**
 * A table's descriptor, parsed.
 */
public final class TableLayout
{
    // Every task of a query brings its own copy of the descriptor.
    private static final Cache<TableDescriptor, TableLayout> PARSED = SafeCaches.buildNonEvictableCache(CacheBuilder.newBuilder()
            .maximumWeight(8 << 20)
            .weigher((TableDescriptor table, TableLayout _) -> 4096 + table.schema().length() + table.schemaHistory().map(history -> history.versions().length()).orElse(0)));

    private final TableDescriptor descriptor;
    private final Location location;
    private final Struct schema;
    private final SchemaHistory history;
    private final PartitionScheme partitions;
    private final Supplier<MergeRule> mergeRule;
    private final Supplier<TableLayout> byHudi1;
    private final UserClasses userClasses;

    private TableLayout(TableDescriptor descriptor, Supplier<MergeRule> mergeRule)
    {
        this.descriptor = descriptor;
        this.location = Location.of(descriptor.location());
        this.schema = AvroSchemas.parse(descriptor.location(), descriptor.schema()).tableType();
        this.history = descriptor.schemaHistory().map(json -> SchemaHistory.parse(descriptor.location(), json)).orElse(SchemaHistory.NONE);
        this.partitions = new PartitionScheme(descriptor.properties(), schema);
        this.mergeRule = mergeRule;
        this.byHudi1 = Suppliers.memoize(() -> new TableLayout(descriptor, Suppliers.memoize(() -> MergeRules.of(descriptor, true))));
        this.userClasses = UserClasses.NONE;
    }

    private TableLayout(TableLayout table, boolean version6ByHudi1, UserClasses userClasses)
    {
        this.descriptor = table.descriptor;
        this.location = table.location;
        this.schema = table.schema;
        this.history = table.history;
        this.partitions = table.partitions;
        this.mergeRule = Suppliers.memoize(() -> MergeRules.of(descriptor, version6ByHudi1, true));
        this.byHudi1 = () -> new TableLayout(table, true, userClasses);
        this.userClasses = userClasses;
    }

    public static TableLayout of(TableDescriptor descriptor)
    {
        TableLayout layout = PARSED.getIfPresent(descriptor);
        if (layout == null) {
            layout = new TableLayout(descriptor, Suppliers.memoize(() -> MergeRules.of(descriptor, false)));
            PARSED.put(descriptor, layout);
        }
        return layout;
    }

    /**
     * Returns the layout of a table whose merge rule does not follow from its properties.
     */
    public static TableLayout withRule(TableDescriptor descriptor, MergeRule rule)
    {
        return new TableLayout(descriptor, () -> rule);
    }

    /**
     * Returns the same table, on the user's word that Hudi 1.x writes it if it has version 6. Only the merge rule can differ.
     */
    public TableLayout withVersion6WrittenByHudi1()
    {
        return properties().tableVersion().isWrittenByHudi0AndHudi1() ? byHudi1.get() : this;
    }

    /**
     * Returns the same table, whose own payload or merger class is run if it has one.
     */
    public TableLayout running(UserClasses classes)
    {
        return classes.isEmpty() ? this : new TableLayout(this, false, classes);
    }

    public TableDescriptor descriptor()
    {
        return descriptor;
    }

    public Location location()
    {
        return location;
    }

    public TableProperties properties()
    {
        return descriptor.properties();
    }

    public Struct schema()
    {
        return schema;
    }

    /**
     * Refuses a column that has no Trino type.
     */
    public ScanColumn readableColumn(List<String> path)
    {
        ScanColumn column = schema.column(path).orElseThrow();
        opaquePart(column.type()).ifPresent(part -> {
            throw new TrinoException(HUDI_INCOMPATIBLE_SCHEMA, "Column %s of table %s holds a %s, for which Trino has no type. Leave the column out"
                    .formatted(column.dottedPath(), location, part));
        });
        return column;
    }

    public PartitionScheme partitions()
    {
        return partitions;
    }

    FieldNaming namingAt(String instant)
    {
        return history.namingAt(instant);
    }

    /**
     * Refuses a table that cannot be merged, so only slices with logs ask for it.
     */
    MergeRule mergeRule()
    {
        return mergeRule.get();
    }

    UserMerge newUserMerge()
    {
        return userClasses.open(descriptor, mergeRule());
    }

    /**
     * Returns an encoder for one merge. It refuses a table whose keys or ordering values cannot be compared.
     */
    ChangeEncoder newEncoder(boolean byPosition)
    {
        return new ChangeEncoder(location.toString(), properties(), schema, mergeRule(), byPosition);
    }
}
