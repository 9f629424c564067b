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

import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.table.PropertiesFile;
import io.hudimor.reader.table.TableProperties;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

import static io.hudimor.reader.error.FileErrors.unreadable;

/**
 * A folder that may hold a table. Nothing here reads a timeline, so it also serves tables that are refused.
 */
public record TableFolder(TrinoFileSystem fileSystem, Location location)
{
    public boolean holdsTable()
    {
        return PropertiesFile.exists(storage(), location);
    }

    /**
     * Returns the entries of {@code hoodie.properties} that bear on reading, or empty if the folder holds no table.
     */
    public Optional<Map<String, String>> readProperties()
    {
        return PropertiesFile.read(storage(), location).map(TableProperties::values);
    }

    public List<String> listFolderNames()
    {
        return storage().listFolders(location);
    }

    /**
     * A store without folders says no if nothing lies below this one.
     */
    public boolean exists()
    {
        try {
            return fileSystem.directoryExists(location).orElse(false);
        }
        catch (IOException e) {
            throw unreadable(location.toString(), e);
        }
    }

    public TableFolder child(String name)
    {
        return new TableFolder(fileSystem, location.appendPath(name));
    }

    Storage storage()
    {
        return new Storage(fileSystem);
    }
}
