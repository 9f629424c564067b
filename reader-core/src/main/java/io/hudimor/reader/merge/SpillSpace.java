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
package io.hudimor.reader.merge;

import com.google.common.io.MoreFiles;
import com.google.common.primitives.Longs;
import io.airlift.log.Logger;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.UUID;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import static com.google.common.io.RecursiveDeleteOption.ALLOW_INSECURE;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

/**
 * The local folder that merges spill to. Each has a subfolder that names its process, so that what a crash left behind can be
 * told from what another server on this machine is using.
 */
public final class SpillSpace
{
    private static final Logger log = Logger.get(SpillSpace.class);
    private static final Pattern FOLDER = Pattern.compile("hudi-spill-(\\d{1,18})-(\\d+)-[0-9a-f-]{36}");

    private final Path root;

    public SpillSpace(Path root)
    {
        this.root = requireNonNull(root, "root is null");
    }

    public SpillStore newStore(String table, LongConsumer spilledBytes)
    {
        return new SpillStore(this, table, spilledBytes);
    }

    /**
     * Removes the folders of processes that have ended.
     */
    public void sweep()
    {
        if (!Files.isDirectory(root)) {
            return;
        }
        try (Stream<Path> folders = Files.list(root)) {
            folders.filter(SpillSpace::isAbandoned).forEach(SpillSpace::remove);
        }
        catch (IOException | UncheckedIOException e) {
            log.warn(e, "Cannot sweep spill path %s", root);
        }
    }

    Path root()
    {
        return root;
    }

    Path newFolder()
    {
        ProcessHandle process = ProcessHandle.current();
        return root.resolve("hudi-spill-%s-%s-%s".formatted(process.pid(), startSecond(process), UUID.randomUUID()));
    }

    static void remove(Path folder)
    {
        try {
            if (Files.exists(folder)) {
                MoreFiles.deleteRecursively(folder, ALLOW_INSECURE);
            }
        }
        catch (IOException e) {
            log.warn(e, "Cannot remove spill folder %s", folder);
        }
    }

    private static boolean isAbandoned(Path folder)
    {
        Matcher name = FOLDER.matcher(folder.getFileName().toString());
        // A restarted server can get its old process id again. Two processes can see a start time a second apart
        return name.matches() && ProcessHandle.of(Long.parseLong(name.group(1)))
                .filter(process -> Math.abs(startSecond(process) - requireNonNullElse(Longs.tryParse(name.group(2)), 0L)) <= 1)
                .isEmpty();
    }

    private static long startSecond(ProcessHandle process)
    {
        return process.info().startInstant().map(Instant::getEpochSecond).orElse(0L);
    }
}
