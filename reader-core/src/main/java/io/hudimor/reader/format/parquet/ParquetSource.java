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
package io.hudimor.reader.format.parquet;

import io.hudimor.reader.storage.FileBytes;
import io.trino.parquet.AbstractParquetDataSource;
import io.trino.parquet.ParquetDataSourceId;
import io.trino.parquet.ParquetReaderOptions;

import java.util.function.Supplier;

/**
 * A file as Trino's Parquet reader takes it.
 */
class ParquetSource
        extends AbstractParquetDataSource
{
    private final Supplier<FileBytes> bytes;

    /**
     * @param bytes is not asked until a column is read
     */
    ParquetSource(String name, long length, Supplier<FileBytes> bytes, ParquetReaderOptions options)
    {
        super(new ParquetDataSourceId(name), length, options);
        this.bytes = bytes;
    }

    final FileBytes bytes()
    {
        return bytes.get();
    }

    @Override
    protected final void readInternal(long position, byte[] buffer, int offset, int length)
    {
        bytes().read(position, buffer, offset, length);
    }
}
