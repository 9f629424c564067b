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
package io.hudimor.plugin.catalog;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import io.trino.filesystem.Location;
import io.trino.spi.TrinoException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

import static io.hudimor.reader.error.FileErrors.unreadable;
import static io.hudimor.reader.error.HudiErrorCode.HUDI_UNSUPPORTED_TABLE;

/**
 * Follows symbolic links to table folders, which Trino's local file system neither lists nor lists the files of.
 *
 * @param root the folder that local locations are relative to, if the catalog has one
 */
record LocalLinks(Optional<Path> root)
{
    private static final Set<String> SCHEMES = ImmutableSet.of("local", "file");

    List<String> linkedFolders(Location folder)
    {
        Path path = pathOf(folder).filter(Files::isDirectory).orElse(null);
        if (path == null) {
            return ImmutableList.of();
        }
        try (Stream<Path> children = Files.list(path)) {
            return children.filter(child -> Files.isSymbolicLink(child) && Files.isDirectory(child)).map(child -> String.valueOf(child.getFileName())).sorted().toList();
        }
        catch (IOException e) {
            throw unreadable(folder.toString(), e);
        }
    }

    Location resolve(Location table)
    {
        Path link = pathOf(table).filter(Files::isSymbolicLink).orElse(null);
        if (link == null) {
            return table;
        }
        try {
            Path top = root.orElseThrow().toRealPath();
            Path target = link.toRealPath();
            if (!target.startsWith(top)) {
                throw new TrinoException(HUDI_UNSUPPORTED_TABLE, "Table %s is a link to a folder outside local.location. Set local.location to a folder that holds both".formatted(table));
            }
            return Location.of(table.scheme().orElseThrow() + ":///" + top.relativize(target));
        }
        catch (IOException e) {
            throw unreadable(table.toString(), e);
        }
    }

    private Optional<Path> pathOf(Location location)
    {
        return root.filter(_ -> location.scheme().filter(SCHEMES::contains).isPresent()).map(folder -> folder.resolve(location.path()));
    }
}
