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

import io.hudimor.reader.storage.ListedFile;
import io.trino.filesystem.TrinoInputFile;

import java.io.IOException;
import java.time.Instant;
import java.util.Optional;

/**
 * Tells a file cache when two reads are of the same bytes. A log of table version 6 grows in place,
 * so the length is part of the key. Unlike in Trino's default key, so is the bucket.
 * <p>
 * A data file that an index or a commit named comes with {@link ListedFile#UNKNOWN_TIME}, which spares asking the store for its time.
 * Its name and length are enough, as the name holds an instant that the table never uses again.
 */
public final class FileCacheKeys
{
    private FileCacheKeys() {}

    /**
     * Returns empty for a file that must not be cached.
     */
    public static Optional<String> of(TrinoInputFile file)
            throws IOException
    {
        // Hudi rewrites these files in place, perhaps at the same length and within one tick of the store's clock.
        String name = file.location().fileName();
        if (name.startsWith("hoodie.properties") || name.equals("_version_") || name.equals("index.json")) {
            return Optional.empty();
        }
        // The plan of a pending instant is opened by name alone, so its key would cost as much as reading it.
        if (name.endsWith(".requested")) {
            return Optional.empty();
        }
        Instant modified = file.lastModified();
        // A rebuilt metadata table uses the same names again, and only their times tell the files apart.
        if (modified.toEpochMilli() == ListedFile.UNKNOWN_TIME && file.location().toString().contains("/.hoodie/")) {
            return Optional.empty();
        }
        return Optional.of(file.location() + "#" + modified + "#" + file.length());
    }
}
