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
package io.hudimor.corpus;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;

public record TableFolder(Path path)
{
    private static final Pattern COMPLETED = Pattern.compile("(\\d+)(?:_(\\d+))?\\.(commit|deltacommit|replacecommit)");

    /**
     * A completed commit. Incremental ranges use {@code completed}, which before table version 8 is the requested time.
     */
    public record Commit(String requested, String completed, Path file) {}

    public static void deleteRecursively(Path folder)
            throws IOException
    {
        if (!Files.exists(folder)) {
            return;
        }
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }

    /**
     * The folder beside this one in which a scenario keeps a copy of the table.
     */
    public TableFolder copy(String name)
    {
        return new TableFolder(Path.of(path + "_" + name));
    }

    /**
     * File times are copied too, since before table version 8 they are the completion times.
     */
    public void copyTo(TableFolder target)
            throws IOException
    {
        deleteRecursively(target.path());
        copyRecursively(path, target.path());
    }

    private static void copyRecursively(Path source, Path target)
            throws IOException
    {
        Files.copy(source, target, COPY_ATTRIBUTES);
        // A Flink job that has just stopped may still be removing its heartbeats.
        if (Files.isDirectory(source) && !source.endsWith(".heartbeat")) {
            for (String name : source.toFile().list()) {
                copyRecursively(source.resolve(name), target.resolve(name));
            }
        }
    }

    /**
     * Leaves the table as if its last writer had died just before it committed.
     */
    public void uncommitLast()
            throws IOException
    {
        List<Commit> commits = commits();
        Files.delete(commits.get(commits.size() - 1).file());
    }

    public Path propertiesFile()
    {
        return path.resolve(".hoodie/hoodie.properties");
    }

    public Properties properties()
            throws IOException
    {
        Properties properties = new Properties();
        try (InputStream input = Files.newInputStream(propertiesFile())) {
            properties.load(input);
        }
        return properties;
    }

    public String type()
            throws IOException
    {
        return properties().getProperty("hoodie.table.type", "COPY_ON_WRITE");
    }

    public Path timeline()
    {
        return path.resolve(Files.isDirectory(path.resolve(".hoodie/timeline")) ? ".hoodie/timeline" : ".hoodie");
    }

    /**
     * The completed commits of the active timeline, in requested order.
     */
    public List<Commit> commits()
            throws IOException
    {
        Path timeline = timeline();
        try (Stream<Path> files = Files.list(timeline)) {
            return files.map(file -> COMPLETED.matcher(file.getFileName().toString()))
                    .filter(Matcher::matches)
                    .map(name -> new Commit(name.group(1), name.group(2) == null ? name.group(1) : name.group(2), timeline.resolve(name.group())))
                    .sorted(Comparator.comparing(Commit::requested))
                    .toList();
        }
    }
}
