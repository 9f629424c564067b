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
package io.hudimor.reader.testing;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.collect.ImmutableList.toImmutableList;
import static com.google.common.io.MoreFiles.deleteRecursively;
import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;
import static java.util.Objects.requireNonNull;

/**
 * The tables of the corpus, which Hudi's real writers made.
 */
public final class CorpusFiles
{
    private static final Path TABLES = Path.of(requireNonNull(System.getProperty("hudimor.corpus"), "hudimor.corpus is not set"), "tables");
    private static final Path UNPACKED = temporaryFolder();
    private static final Map<String, Path> SHARED = new ConcurrentHashMap<>();

    private CorpusFiles() {}

    public static List<String> tableNames()
    {
        return filesUnder(TABLES).stream()
                .map(file -> file.getFileName().toString())
                .filter(name -> name.endsWith(".zip"))
                .map(name -> name.substring(0, name.length() - ".zip".length()))
                .collect(toImmutableList());
    }

    /**
     * The folder of a table that all tests share, and so must not change.
     */
    public static Path table(String name)
    {
        return SHARED.computeIfAbsent(name, _ -> copy(name, UNPACKED));
    }

    /**
     * Unpacks a private copy of a table into a new folder of that name under {@code parent}.
     */
    public static Path copy(String name, Path parent)
    {
        return unpack(TABLES.resolve(name + ".zip"), parent.resolve(name).toAbsolutePath().normalize());
    }

    /**
     * Tables that a snapshot query must refuse, each a zip beside a JSON file.
     */
    public static Path refusedFolder()
    {
        return TABLES.resolveSibling("refused");
    }

    public static Path unpack(Path archive, Path table)
    {
        try (ZipInputStream zip = new ZipInputStream(new BufferedInputStream(Files.newInputStream(archive)))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                Path target = table.resolve(entry.getName()).normalize();
                checkArgument(target.startsWith(table), "Entry is outside the table: %s", entry);
                Files.createDirectories(entry.isDirectory() ? target : target.getParent());
                if (!entry.isDirectory()) {
                    Files.copy(zip, target);
                }
            }
            return table;
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static List<Path> filesUnder(Path folder)
    {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile).sorted().collect(toImmutableList());
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * The recorded answers of Hudi's reader.
     */
    public static Path expectedRows(String name)
    {
        return TABLES.resolve(name + ".json");
    }

    /**
     * Removed when the tests end.
     */
    public static Path temporaryFolder()
    {
        try {
            Path folder = Files.createTempDirectory("hudi-corpus");
            Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(folder)));
            return folder;
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void delete(Path folder)
    {
        try {
            deleteRecursively(folder, ALLOW_INSECURE);
        }
        catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
