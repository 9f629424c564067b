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

import io.trino.spi.TrinoException;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.function.LongConsumer;

import static com.google.common.base.Throwables.getRootCause;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_SPILL_FAILED;
import static java.util.Objects.requireNonNull;

/**
 * Chunks of bytes on disk, for one merge. Nothing is created until the first chunk comes, and closing removes it all.
 */
public final class SpillStore
        implements AutoCloseable
{
    private final SpillSpace space;
    private final String table;
    private final LongConsumer spilledBytes;
    // Only this class touches RocksDB, so its native library is loaded by the first spill.
    private @Nullable RocksDbChunks chunks;
    private int count;

    SpillStore(SpillSpace space, String table, LongConsumer spilledBytes)
    {
        this.space = space;
        this.table = table;
        this.spilledBytes = spilledBytes;
    }

    int put(byte[] data, int length)
    {
        try {
            if (chunks == null) {
                chunks = new RocksDbChunks(space.root());
            }
            chunks.put(count, data, length);
        }
        catch (RocksDbChunks.LibraryException | LinkageError e) {
            throw new TrinoException(
                    HUDI_SPILL_FAILED,
                    ("The merge of table %s cannot spill, as RocksDB's native library does not load: %s. "
                            + "Set ROCKSDB_SHAREDLIB_DIR to a writable folder that allows execution and restart the server, or raise merge_memory_budget").formatted(table, getRootCause(e)),
                    e);
        }
        catch (IOException e) {
            throw failure(e);
        }
        spilledBytes.accept(length);
        count++;
        return count - 1;
    }

    byte[] get(int chunk)
    {
        try {
            return requireNonNull(chunks, "nothing was spilled").get(chunk);
        }
        catch (IOException e) {
            throw failure(e);
        }
    }

    long retainedBytes()
    {
        return chunks == null ? 0 : RocksDbChunks.NATIVE_BYTES;
    }

    @Override
    public void close()
    {
        if (chunks != null) {
            chunks.close();
            chunks = null;
        }
    }

    private TrinoException failure(Throwable cause)
    {
        return new TrinoException(
                HUDI_SPILL_FAILED,
                "The merge of table %s cannot spill to %s: %s. Free space there, set hudi.spill-path to another disk, or raise merge_memory_budget".formatted(table, space.root(), cause),
                cause);
    }
}
