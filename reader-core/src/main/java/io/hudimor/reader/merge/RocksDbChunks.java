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
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.CompressionType;
import org.rocksdb.InfoLogLevel;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteOptions;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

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

    private final Path folder;
    private final Options options;
    private final WriteOptions writeOptions;
    private final RocksDB database;

    RocksDbChunks(Path folder)
            throws IOException
    {
        loadLibrary();
        this.folder = folder;
        options = new Options()
                .setCreateIfMissing(true)
                .setCompressionType(CompressionType.NO_COMPRESSION)
                .setDisableAutoCompactions(true)
                .setAvoidFlushDuringShutdown(true)
                .setWriteBufferSize(WRITE_BUFFER_BYTES)
                .setMaxWriteBufferNumber(WRITE_BUFFERS)
                .setMaxOpenFiles(MAX_OPEN_FILES)
                // A full disk must fail the write, and not wait for space
                .setMaxBgErrorResumeCount(0)
                .setInfoLogLevel(InfoLogLevel.FATAL_LEVEL)
                .setTableFormatConfig(new BlockBasedTableConfig().setNoBlockCache(true));
        writeOptions = new WriteOptions().setDisableWAL(true);
        try {
            Files.createDirectories(folder.getParent());
            // It holds the table's rows
            Files.createDirectory(folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            database = RocksDB.open(options, folder.toString());
        }
        catch (RocksDBException | IOException e) {
            release();
            throw new IOException(e.toString(), e);
        }
    }

    private static void loadLibrary()
            throws IOException
    {
        try {
            RocksDB.loadLibrary();
        }
        catch (RuntimeException e) {
            throw new IOException("RocksDB's native library cannot be loaded", e);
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
        SpillSpace.remove(folder);
    }
}
