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
package io.hudimor.reader.index;

import com.google.common.collect.ImmutableList;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Longs;
import io.airlift.slice.XxHash64;
import io.hudimor.reader.schema.ScanColumn;
import io.hudimor.reader.storage.ListedFile;

import java.util.Base64;
import java.util.List;

import static io.airlift.slice.Slices.utf8Slice;
import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Makes the keys of the statistics and bloom filter indexes, which are hashes of a column, a partition and a file's name.
 */
final class HashedKeys
{
    private static final long SEED = 0xFFFF_FFFF_DABA_DABAL;

    private HashedKeys() {}

    static String ofColumn(ScanColumn column)
    {
        return shortHash(column.dottedPath());
    }

    static String ofPartition(String partition)
    {
        return shortHash(FilesIndex.keyOf(partition));
    }

    /**
     * Returns the hashes of a partition and a file, joined. A file of an unpartitioned table has two, as Hudi 0.14.0 hashes another partition name than later releases.
     */
    @SuppressWarnings("deprecation") // The format uses MD5.
    static List<String> ofFile(String partition, ListedFile file)
    {
        String name = Base64.getEncoder().encodeToString(Hashing.md5().hashString(file.name(), UTF_8).asBytes());
        return partition.isEmpty() ? ImmutableList.of(ofPartition(partition) + name, shortHash("") + name) : ImmutableList.of(ofPartition(partition) + name);
    }

    private static String shortHash(String text)
    {
        return Base64.getEncoder().encodeToString(Longs.toByteArray(XxHash64.hash(SEED, utf8Slice(text))));
    }
}
