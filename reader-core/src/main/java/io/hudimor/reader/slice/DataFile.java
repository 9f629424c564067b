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

import java.util.List;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * A base or log file in a partition, with its name parsed.
 */
public record DataFile(ListedFile file, DataFileName name)
{
    /**
     * Returns the base and log files in a partition's listing, without the files of its subfolders.
     */
    public static List<DataFile> among(List<ListedFile> files)
    {
        return files.stream()
                .filter(file -> file.folder().isEmpty())
                .flatMap(file -> DataFileName.parse(file.name()).map(name -> new DataFile(file, name)).stream())
                .collect(toImmutableList());
    }
}
