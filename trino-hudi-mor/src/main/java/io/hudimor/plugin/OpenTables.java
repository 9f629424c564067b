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
package io.hudimor.plugin;

import com.google.common.base.Suppliers;
import io.hudimor.reader.plan.HudiTable;
import io.hudimor.reader.plan.TableLoader;
import io.hudimor.reader.storage.Storage;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystemFactory;
import io.trino.spi.connector.ConnectorSession;
import io.trino.spi.connector.TableNotFoundException;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * The tables of one transaction. Each timeline is listed once, so all scans of a table see the same commit.
 */
final class OpenTables
{
    private final TrinoFileSystemFactory fileSystems;
    private final TableLoader loader;
    private final Map<Location, Supplier<Optional<HudiTable>>> tables = new ConcurrentHashMap<>();

    OpenTables(TrinoFileSystemFactory fileSystems, TableLoader loader)
    {
        this.fileSystems = fileSystems;
        this.loader = loader;
    }

    /**
     * Empty if there is no table at this location.
     */
    Optional<HudiTable> open(ConnectorSession session, Location location)
    {
        return tables.computeIfAbsent(location, _ -> Suppliers.memoize(() -> loader.load(new Storage(fileSystems.create(session)), location))).get();
    }

    HudiTable get(ConnectorSession session, HudiTableHandle table)
    {
        return open(session, Location.of(table.descriptor().location())).orElseThrow(() -> new TableNotFoundException(table.name()));
    }
}
