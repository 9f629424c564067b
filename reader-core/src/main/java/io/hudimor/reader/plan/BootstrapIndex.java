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

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import io.airlift.slice.Slice;
import io.hudimor.reader.hfile.HFileBlockCache;
import io.hudimor.reader.hfile.HFileEntries;
import io.hudimor.reader.hfile.HFileReader;
import io.hudimor.reader.slice.BaseFile;
import io.hudimor.reader.slice.BaseFile.BootstrapSource;
import io.hudimor.reader.slice.FileSlice;
import io.hudimor.reader.storage.FileBytes;
import io.hudimor.reader.storage.ListedFile;
import io.hudimor.reader.storage.Storage;
import io.hudimor.reader.timeline.InstantContent;
import io.trino.filesystem.Location;
import io.trino.spi.predicate.ValueSet;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Optional;
import java.util.function.Supplier;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Strings.nullToEmpty;
import static io.airlift.slice.Slices.utf8Slice;
import static io.airlift.slice.Slices.wrappedBuffer;
import static io.hudimor.reader.error.FileErrors.corrupt;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * Says which file holds the data columns of a bootstrap skeleton. Nothing is read until it is asked for. Thread-safe.
 */
final class BootstrapIndex
{
    private final Storage storage;
    private final Location folder;
    private final Supplier<HFileReader> index = Suppliers.memoize(this::open);

    BootstrapIndex(Storage storage, Location table)
    {
        this.storage = storage;
        this.folder = table.appendPath(".hoodie/.aux/.bootstrap/.fileids");
    }

    FileSlice withSource(FileSlice slice)
    {
        if (slice.base().filter(BaseFile::isSkeleton).isEmpty()) {
            return slice;
        }
        BaseFile base = new BaseFile(slice.base().orElseThrow().file(), Optional.of(find("part=%s;fileid=%s".formatted(slice.partition(), slice.fileId()))));
        return new FileSlice(slice.partition(), slice.fileId(), Optional.of(base), slice.logs());
    }

    private BootstrapSource find(String key)
    {
        HFileEntries entries = index.get().scan(ValueSet.of(VARCHAR, utf8Slice(key))).next();
        if (entries == null) {
            throw corrupt(folder.toString(), "the bootstrap index has no entry for " + key);
        }
        Slice value = wrappedBuffer(entries.data(), entries.valueStarts()[0], entries.valueEnds()[0] - entries.valueStarts()[0]);
        JsonNode status = InstantContent.parse(folder.toString(), value).path("bootstrapFileStatus");
        try {
            // The index stores an escaped URI, while a Location is not escaped.
            URI uri = new URI(status.path("path").path("uri").asText());
            checkArgument(uri.getScheme() != null && uri.getPath() != null);
            Location source = Location.of("%s://%s%s".formatted(uri.getScheme(), nullToEmpty(uri.getAuthority()), uri.getPath()));
            return new BootstrapSource(source.toString(), status.path("length").asLong());
        }
        catch (URISyntaxException | IllegalArgumentException _) {
            throw corrupt(folder.toString(), "the bootstrap index has no valid location for " + key);
        }
    }

    private HFileReader open()
    {
        ListedFile file = storage.listFiles(folder).stream()
                .filter(candidate -> candidate.path().endsWith(".hfile") && !candidate.name().startsWith("."))
                .findFirst()
                .orElseThrow(() -> corrupt(folder.toString(), "the bootstrap index is missing"));
        FileBytes bytes = storage.open(folder, file).fetched();
        return HFileReader.open(bytes, HFileBlockCache.disabled(), bytes.identity());
    }
}
