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
package io.hudimor.reader.storage;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.airlift.slice.Slice;
import io.hudimor.reader.error.HudiErrorCode;
import io.trino.filesystem.Location;
import io.trino.filesystem.TrinoFileSystem;
import io.trino.filesystem.TrinoInput;
import io.trino.filesystem.TrinoInputFile;
import io.trino.spi.TrinoException;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.UnaryOperator;

import static com.google.common.base.Throwables.getCausalChain;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static io.airlift.slice.Slices.EMPTY_SLICE;
import static io.airlift.slice.Slices.wrappedBuffer;
import static io.hudimor.reader.error.FileErrors.corrupt;
import static io.hudimor.reader.error.FileErrors.isMissingFile;
import static io.hudimor.reader.error.FileErrors.overLimit;
import static io.hudimor.reader.error.FileErrors.unreadable;
import static java.util.Objects.requireNonNull;

/**
 * The read-only part of a file system, with our own errors and a count of what was read. Thread-safe.
 * No stream stays open between calls, so nothing that reads through this class needs closing.
 */
public final class Storage
{
    private static final int MAX_WHOLE_FILE_BYTES = 512 << 20;

    private final TrinoFileSystem fileSystem;
    private final UnaryOperator<FileBytes> opened;
    private final LongAdder bytesRead = new LongAdder();
    private final LongAdder readNanos = new LongAdder();

    public Storage(TrinoFileSystem fileSystem)
    {
        this(fileSystem, UnaryOperator.identity());
    }

    private Storage(TrinoFileSystem fileSystem, UnaryOperator<FileBytes> opened)
    {
        this.fileSystem = requireNonNull(fileSystem, "fileSystem is null");
        this.opened = opened;
    }

    /**
     * Returns the same file system with counts of its own, where each file is opened through a wrapper, such as a cache.
     */
    public Storage wrapping(UnaryOperator<FileBytes> wrapper)
    {
        return new Storage(fileSystem, wrapper);
    }

    public static Location resolve(Location folder, String relativePath)
    {
        return relativePath.isEmpty() ? folder : folder.appendPath(relativePath);
    }

    /**
     * Returns a relative path without leading, trailing and doubled slashes. That is the folder in which Hudi stores a partition.
     */
    public static String normalize(String path)
    {
        return String.join("/", Splitter.on('/').omitEmptyStrings().split(path));
    }

    /**
     * Returns whether a relative path names something below its folder, in the only way that a listing would.
     */
    public static boolean staysInside(String path)
    {
        return Splitter.on('/').splitToStream(path).noneMatch(level -> level.isEmpty() || level.equals(".") || level.equals(".."));
    }

    public long bytesRead()
    {
        return bytesRead.sum();
    }

    public long readNanos()
    {
        return readNanos.sum();
    }

    /**
     * Opens the first {@code length} bytes of a file, and makes no call until they are read. If the time is unknown, a file cache asks the store for it.
     */
    public FileBytes open(Location location, long length, long modifiedMillis)
    {
        return opened.apply(new StoredBytes(location, length, modifiedMillis, modifiedMillis == ListedFile.UNKNOWN_TIME));
    }

    /**
     * Opens a file that Hudi named. A file cache gets even an unknown time as it is, so that a hit costs no request.
     */
    public FileBytes open(Location folder, ListedFile file)
    {
        return opened.apply(new StoredBytes(folder.appendPath(file.path()), file.length(), file.modifiedMillis(), false));
    }

    public static Slice readWhole(FileBytes file)
    {
        if (file.length() > MAX_WHOLE_FILE_BYTES) {
            throw overLimit(file.name(), "the size in bytes", file.length(), MAX_WHOLE_FILE_BYTES);
        }
        return file.length() == 0 ? EMPTY_SLICE : file.read(0, (int) file.length());
    }

    public Optional<Slice> readIfExists(Location location, int maxLength)
    {
        try (InputStream input = fileSystem.newInputFile(location).newStream()) {
            byte[] bytes = input.readNBytes(maxLength + 1);
            if (bytes.length > maxLength) {
                throw overLimit(location.toString(), "the size in bytes", bytes.length, maxLength);
            }
            bytesRead.add(bytes.length);
            return Optional.of(wrappedBuffer(bytes));
        }
        catch (IOException | RuntimeException e) {
            if (isMissingFile(e)) {
                return Optional.empty();
            }
            throw failure(location, e);
        }
    }

    public boolean exists(Location file)
    {
        try {
            return fileSystem.newInputFile(file).exists();
        }
        catch (IOException | RuntimeException e) {
            throw failure(file, e);
        }
    }

    public long length(Location file)
    {
        try {
            return fileSystem.newInputFile(file).length();
        }
        catch (IOException | RuntimeException e) {
            throw failure(file, e);
        }
    }

    /**
     * Lists every file at any depth, hidden ones too.
     */
    public List<ListedFile> listFiles(Location folder)
    {
        return list(folder, FileListing::all);
    }

    /**
     * Returns the files whose paths start with a digit, as those of a timeline do. An object store is not asked for the folders beside them.
     */
    public List<ListedFile> listNumberedFiles(Location folder)
    {
        return list(folder, FileListing::numbered);
    }

    /**
     * Lists every file but those in one folder directly inside. An object store is asked for no more than a page of those.
     */
    public List<ListedFile> listFilesExcept(Location folder, String innerFolder)
    {
        return list(folder, listing -> listing.except(innerFolder + "/"));
    }

    private List<ListedFile> list(Location folder, FileListing.Selection selection)
    {
        try {
            return selection.from(new FileListing(fileSystem, folder));
        }
        catch (IOException | RuntimeException e) {
            throw failure(folder, e);
        }
    }

    /**
     * Returns the names of the folders directly inside, sorted.
     */
    public List<String> listFolders(Location folder)
    {
        try {
            return fileSystem.listDirectories(folder).stream()
                    .map(child -> CharMatcher.is('/').trimTrailingFrom(child.path()))
                    .map(path -> path.substring(path.lastIndexOf('/') + 1))
                    .sorted()
                    .collect(toImmutableList());
        }
        catch (IOException | RuntimeException e) {
            throw failure(folder, e);
        }
    }

    private static TrinoException failure(Location location, Exception failure)
    {
        return switch (failure) {
            // Under a code that is not ours, a decoder above would take the failure for damage.
            case TrinoException ours when HudiErrorCode.of(ours).isPresent() -> ours;
            case IOException cause -> unreadable(location.toString(), cause);
            default -> unreadable(location.toString(), new IOException(failure.getMessage(), failure));
        };
    }

    private final class StoredBytes
            implements FileBytes
    {
        private final Location location;
        private final long length;
        private final long modifiedMillis;
        private final boolean needsStoresTime;

        StoredBytes(Location location, long length, long modifiedMillis, boolean needsStoresTime)
        {
            this.location = location;
            this.length = length;
            this.modifiedMillis = modifiedMillis;
            this.needsStoresTime = needsStoresTime;
        }

        @Override
        public String name()
        {
            return location.toString();
        }

        @Override
        public long length()
        {
            return length;
        }

        @Override
        public String identity()
        {
            return location + ":" + length + ":" + modifiedMillis;
        }

        @Override
        public void read(long position, byte[] buffer, int offset, int count)
        {
            checkRange(position, count);
            long start = System.nanoTime();
            try (TrinoInput input = inputFile().newInput()) {
                input.readFully(position, buffer, offset, count);
            }
            catch (IOException | RuntimeException e) {
                throw isCutShort(e, position + count) ? corrupt(name(), "it is shorter than the table says") : failure(location, e);
            }
            bytesRead.add(count);
            readNanos.add(System.nanoTime() - start);
        }

        /**
         * A broken connection also ends a read early, so only the store's word on the length counts.
         */
        private boolean isCutShort(Exception failure, long end)
        {
            try {
                return getCausalChain(failure).stream().anyMatch(EOFException.class::isInstance) && fileSystem.newInputFile(location).length() < end;
            }
            catch (IOException | RuntimeException _) {
                return false;
            }
        }

        private TrinoInputFile inputFile()
        {
            if (needsStoresTime) {
                return fileSystem.newInputFile(location, length);
            }
            return fileSystem.newInputFile(location, length, Instant.ofEpochMilli(modifiedMillis));
        }

        @Override
        public boolean isInMemory()
        {
            return false;
        }
    }
}
