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
package io.hudimor.peer.drawn;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

import static com.google.common.collect.ImmutableList.toImmutableList;

/**
 * A drawn table as it was at a {@code !keep} statement of its scenario.
 */
public record KeptCopy(Path folder)
{
    /**
     * The table's name in SQL.
     */
    public String name()
    {
        return DrawnTables.SCHEMA + "." + folder.getFileName();
    }

    /**
     * The file with the writer's own read.
     */
    public Path recording()
    {
        return Path.of(folder + ".json");
    }

    public boolean exists()
    {
        return Files.exists(recording());
    }

    public boolean hasMetadataTable()
    {
        return Files.exists(folder.resolve(".hoodie/metadata"));
    }

    public boolean wasCleaned()
            throws IOException
    {
        return timelineFiles().stream().anyMatch(file -> file.endsWith(".clean"));
    }

    public boolean hasPendingCompaction()
            throws IOException
    {
        List<String> files = timelineFiles();
        return files.stream()
                .filter(file -> file.endsWith(".compaction.requested"))
                .map(file -> file.substring(0, file.indexOf('.')))
                .anyMatch(instant -> files.stream().noneMatch(file -> file.startsWith(instant) && file.endsWith(".commit")));
    }

    private List<String> timelineFiles()
            throws IOException
    {
        Path timeline = folder.resolve(".hoodie/timeline");
        try (Stream<Path> files = Files.list(Files.isDirectory(timeline) ? timeline : folder.resolve(".hoodie"))) {
            return files.map(file -> file.getFileName().toString()).collect(toImmutableList());
        }
    }
}
