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
package io.hudimor.reader.hfile;

import io.airlift.slice.Slice;
import io.hudimor.reader.storage.FileBytes;
import io.trino.spi.predicate.Range;
import io.trino.spi.predicate.ValueSet;

import java.util.Optional;

import static io.airlift.slice.Slices.wrappedBuffer;
import static io.trino.spi.type.VarcharType.VARCHAR;

/**
 * Reads version 3 HFiles, as written by HBase or by Hudi's own writer.
 */
public final class HFileReader
{
    private static final int TAIL_SIZE = 128 << 10;

    private final BlockSource source;
    private final LoadOnOpenSection section;

    private HFileReader(FileBytes bytes, HFileBlockCache cache, String identity, LoadOnOpenSection section)
    {
        this.source = new BlockSource(bytes, new BlockDecoder(bytes.name(), section.trailer().gzip()), cache, identity);
        this.section = section;
    }

    /**
     * @param identity names the content in the cache: the same identity must never stand for other bytes
     */
    public static HFileReader open(FileBytes bytes, HFileBlockCache cache, String identity)
    {
        long trailerOffset = bytes.length() - Trailer.SIZE;
        if (cache.find(identity, trailerOffset, BlockKind.TRAILER) instanceof LoadOnOpenSection cached) {
            return new HFileReader(bytes, cache, identity, cached);
        }
        FileBytes buffered = BufferedTailBytes.readTail(bytes, TAIL_SIZE);
        LoadOnOpenSection section = LoadOnOpenSection.read(buffered);
        cache.keep(identity, trailerOffset, BlockKind.TRAILER, section);
        return new HFileReader(buffered, cache, identity, section);
    }

    /**
     * Returns the range of the keys that start with {@code prefix}. The upper bound need not be valid UTF-8.
     */
    public static Range prefixRange(Slice prefix)
    {
        byte[] after = KeyRanges.afterPrefix(prefix.getBytes(), prefix.length());
        if (after == null) {
            return Range.greaterThanOrEqual(VARCHAR, prefix);
        }
        return Range.range(VARCHAR, prefix, true, wrappedBuffer(after), false);
    }

    public long entryCount()
    {
        return section.trailer().entryCount();
    }

    public Optional<Slice> fileInfo(String name)
    {
        return Optional.ofNullable(section.fileInfo().get(name));
    }

    /**
     * @param keys is a set of {@code varchar} values
     */
    public HFileScanner scan(ValueSet keys)
    {
        return new HFileScanner(source, section, KeyRanges.of(keys));
    }
}
