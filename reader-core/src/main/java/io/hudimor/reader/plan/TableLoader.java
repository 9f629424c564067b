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
package io.hudimor.reader.plan;

import com.google.common.collect.ImmutableMap;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.table.PropertiesFile;
import io.hudimor.reader.timeline.HeldFiles;
import io.hudimor.reader.timeline.ImmutableFileCache;
import io.trino.filesystem.Location;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;

import static java.util.Objects.requireNonNull;

/**
 * Opens tables for planning. Thread-safe.
 */
public final class TableLoader
{
    private final ImmutableFileCache cache;
    private final Executor executor;
    private final Map<String, String> payloadAliases;

    public TableLoader(ImmutableFileCache cache, Executor executor)
    {
        this(cache, executor, ImmutableMap.of());
    }

    /**
     * @param executor for requests to storage
     * @param payloadAliases the standard payload that each of some classes is declared to merge as
     */
    public TableLoader(ImmutableFileCache cache, Executor executor, Map<String, String> payloadAliases)
    {
        this.payloadAliases = ImmutableMap.copyOf(payloadAliases);
        this.cache = requireNonNull(cache, "cache is null");
        this.executor = requireNonNull(executor, "executor is null");
    }

    /**
     * Opens a table, or returns empty if there is none at this location.
     */
    public Optional<HudiTable> load(Storage storage, Location location)
    {
        return load(storage, location, HeldFiles.uncounted(cache));
    }

    /**
     * Opens a table within a transaction, or returns empty if there is none at this location.
     *
     * @param held from {@link #beginTransaction}
     */
    public Optional<HudiTable> load(Storage storage, Location location, HeldFiles held)
    {
        return PropertiesFile.read(storage, location).map(properties -> {
            properties.checkReadable(location.toString());
            return new HudiTable(storage, location, properties, payloadAliases, held, executor);
        });
    }

    /**
     * Returns the files that one transaction holds. The caller must release them when it is done with its tables.
     */
    public HeldFiles beginTransaction()
    {
        return HeldFiles.counted(cache);
    }
}
