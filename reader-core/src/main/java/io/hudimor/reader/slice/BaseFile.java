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
package io.hudimor.reader.slice;

import io.hudimor.reader.storage.ListedFile;

import java.util.Optional;

/**
 * The base file of a slice.
 *
 * @param bootstrapSource the file that holds the data columns, where this one is a bootstrap skeleton
 */
public record BaseFile(ListedFile file, Optional<BootstrapSource> bootstrapSource)
{
    private static final String SKELETON_INSTANT = "00000000000001";

    public record BootstrapSource(String location, long length) {}

    public DataFileName parsedName()
    {
        return DataFileName.parse(file.name()).orElseThrow();
    }

    public boolean isSkeleton()
    {
        return parsedName().instant().equals(SKELETON_INSTANT);
    }
}
