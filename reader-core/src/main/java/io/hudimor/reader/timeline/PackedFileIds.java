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
package io.hudimor.reader.timeline;

import com.google.common.collect.ForwardingSetMultimap;
import com.google.common.collect.ImmutableSetMultimap;
import com.google.common.collect.SetMultimap;
import io.hudimor.reader.timeline.CommitMetadata.WrittenFile;
import org.jspecify.annotations.Nullable;

import java.util.Optional;
import java.util.Set;

import static com.google.common.collect.ImmutableSet.toImmutableSet;

/**
 * The ids of the file groups that a commit replaced, packed in the same way as file names. Immutable.
 */
final class PackedFileIds
        extends ForwardingSetMultimap<String, String>
{
    private final PackedFiles files;

    PackedFileIds(PackedFiles files)
    {
        this.files = files;
    }

    static WrittenFile asFile(String fileId)
    {
        return new WrittenFile(fileId, 0, 0, 0, 0, 0, Optional.empty());
    }

    PackedFiles files()
    {
        return files;
    }

    @Override
    public Set<String> get(@Nullable String partition)
    {
        return files.get(partition).stream().map(WrittenFile::name).collect(toImmutableSet());
    }

    @Override
    public Set<String> keySet()
    {
        return files.keySet();
    }

    /**
     * Unpacks every id. That is slow, so the methods that planning calls are overridden and do not use it.
     */
    @Override
    protected SetMultimap<String, String> delegate()
    {
        ImmutableSetMultimap.Builder<String, String> all = ImmutableSetMultimap.builder();
        files.forEach((partition, file) -> all.put(partition, file.name()));
        return all.build();
    }
}
