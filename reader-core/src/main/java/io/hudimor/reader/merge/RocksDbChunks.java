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
package io.hudimor.reader.merge;

import com.google.common.primitives.Ints;
import org.jspecify.annotations.Nullable;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.CompressionType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteOptions;

import java.io.IOException;
import java.nio.file.Path;

import static java.util.Objects.requireNonNull;

/**
 * A throwaway RocksDB in a folder of its own. Keys only ascend, so its files never overlap and need no compaction.
 */
final class RocksDbChunks
        implements AutoCloseable
{
    private static final long WRITE_BUFFER_BYTES = 8 << 20;
    private static final int WRITE_BUFFERS = 2;
    private static final int MAX_OPEN_FILES = 256;

    static final long NATIVE_BYTES = WRITE_BUFFER_BYTES * WRITE_BUFFERS;

    private static @Nullable Throwable lastingLoadFailure;

    private final SpillFolder folder;
    private final Options options;
    private final WriteOptions writeOptions;
    private final RocksDB database;

    RocksDbChunks(Path root)
            throws IOException
    {
        loadLibrary();
        folder = new SpillFolder(root);
        options = new Options()
                .setCreateIfMissing(true)
                .setCompressionType(CompressionType.NO_COMPRESSION)
                .setDisableAutoCompactions(true)
                .setAvoidFlushDuringShutdown(true)
                .setWriteBufferSize(WRITE_BUFFER_BYTES)
                .setMaxWriteBufferNumber(WRITE_BUFFERS)
                .setMaxOpenFiles(MAX_OPEN_FILES)
                // A full disk must fail the write, and not wait for space.
                .setMaxBgErrorResumeCount(0)
                .setInfoLogLevel(InfoLogLevel.FATAL_LEVEL)
                .setTableFormatConfig(new BlockBasedTableConfig().setNoBlockCache(true));
        writeOptions = new WriteOptions().setDisableWAL(true);
        try {
            database = RocksDB.open(options, folder.path().toString());
        }
        catch (RocksDBException e) {
            release();
            throw new IOException(e.toString(), e);
        }
    }

    /**
     * RocksDB can try again only if it failed to write the library to disk. After any other failure it takes the library
     * to be still loading, so a second call would wait ten seconds and then report only the wait.
     */
    private static synchronized void loadLibrary()
            throws IOException
    {
        if (lastingLoadFailure != null) {
            throw new LibraryException(lastingLoadFailure);
        }
        try {
            RocksDB.loadLibrary();
        }
        catch (RuntimeException | LinkageError e) {
            if (!(e.getCause() instanceof IOException)) {
                lastingLoadFailure = e;
            }
            throw new LibraryException(e);
        }
    }

    void put(int chunk, byte[] data, int length)
            throws IOException
    {
        try {
            database.put(writeOptions, Ints.toByteArray(chunk), 0, Integer.BYTES, data, 0, length);
        }
        catch (RocksDBException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    byte[] get(int chunk)
            throws IOException
    {
        try {
            return requireNonNull(database.get(Ints.toByteArray(chunk)), "chunk is missing");
        }
        catch (RocksDBException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    public void close()
    {
        database.close();
        release();
    }

    private void release()
    {
        writeOptions.close();
        options.close();
        folder.close();
    }

    static final class LibraryException
            extends IOException
    {
        LibraryException(Throwable cause)
        {
            super(cause);
        }
    }
}
