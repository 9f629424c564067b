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
package io.hudimor.reader.scan;

import com.google.common.base.Suppliers;
import io.hudimor.reader.format.FormatOptions;
import io.hudimor.reader.index.IndexServices;
import io.hudimor.reader.plan.TableLoader;
import io.hudimor.reader.timeline.HeldFiles;
import io.trino.filesystem.Location;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Opens tables for planning. It lists each table's timeline once, so all its scans of a table see the same commit. Thread-safe.
 */
public final class Transaction
        implements AutoCloseable
{
    private final TableLoader loader;
    private final IndexServices services;
    private final FormatOptions formats;
    private final HeldFiles held;
    private final Map<Location, Supplier<Optional<Table>>> tables = new ConcurrentHashMap<>();

    Transaction(TableLoader loader, IndexServices services, FormatOptions formats)
    {
        this.formats = formats;
        this.loader = loader;
        this.services = services;
        this.held = loader.beginTransaction();
    }

    /**
     * Returns empty if the folder holds no table, and refuses a table that cannot be read.
     */
    public Optional<Table> open(TableFolder folder)
    {
        return tables.computeIfAbsent(folder.location(), _ -> Suppliers.memoize(() -> load(folder))).get();
    }

    /**
     * Gives back the memory of the commits that were read.
     */
    @Override
    public void close()
    {
        held.release();
    }

    private Optional<Table> load(TableFolder folder)
    {
        return loader.load(folder.storage(), folder.location(), held).map(table -> new Table(table, services, folder.storage(), formats));
    }
}
